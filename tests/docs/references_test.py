"""What the manual's prose names must exist: commands, options, functions, files and links."""

import json
import re
import unittest

from tests.docs.manual import BLOCKS, PAGES
from tests.hosts.support import BUILD, ROOT, InFolder

COMMAND = re.compile(
    r"(?:\w+=\S+ )*(?:gangway|fuzzer|meson|ninja|cmake|cc|kill|python3|java|build/\S+) ")
# Commands in prose, other than ./dev's, with the test that runs each.
RUN_BY = {
    "cc host.c $(pkg-config --cflags --libs gangway)": "hosts/install_test.py test_install",
    "cc -static host.c $(pkg-config --static --cflags --libs gangway)":
        "hosts/install_test.py test_install",
    "fuzzer --classes FILE": "fuzz/meson.build fuzz-one-input",
    "gangway --help": "hosts/launcher_test.py test_help_and_version",
    "gangway --version": "hosts/launcher_test.py test_help_and_version",
    "gangway [options] -jar FILE.jar [arguments]":
        "hosts/launcher_test.py test_class_path_and_argument_files",
    "gangway [options] -m MODULE[/CLASS] [arguments]": "hosts/command_line_test.py test_modules",
    "gangway --java-home FOLDER -Xshare:dump": "hosts/command_line_test.py test_a_smaller_image",
    "gangway [options] CLASS [arguments]": "hosts/launcher_test.py test_ends_as_java_does",
    "gangway [options] FILE.java [arguments]": "hosts/launcher_test.py test_source_files",
    "kill -QUIT PID": "diagnostics/diagnostics_test.py test_signals",
    "kill -USR1 PID": "diagnostics/diagnostics_test.py test_signals",
    "meson configure build -Dmodules=java.base": "hosts/install_test.py test_install_from_a_clone",
    "meson install -C build": "hosts/install_test.py test_install",
}


def spans(pattern, pages=PAGES):
    found = {span for name in pages for span in PAGES[name].spans if re.match(pattern, span)}
    assert found, pattern
    return sorted(found)


class References(InFolder):
    def test_commands_are_run(self):
        self.assertCountEqual(spans(COMMAND), RUN_BY)
        for file, test in map(str.split, RUN_BY.values()):
            self.assertRegex((ROOT / "tests" / file).read_text(), rf"def {test}\(|test\('{test}'")

    def test_dev_commands_name_what_exists(self):
        usage = self.output(ROOT / "dev", "help")
        tests = json.loads((BUILD / "meson-info/intro-tests.json").read_text())
        names = {*re.findall(r"[\w-]+", usage), *(test["name"] for test in tests),
                 *(suite.split(":")[-1] for test in tests for suite in test["suite"]),
                 *(path.stem for path in ROOT.glob("tools/bench/suites/*.py"))}
        lines = [line.split("#")[0] for block in BLOCKS for line in block.text.splitlines()]
        for line in [*spans(r".*\./dev "), *(line for line in lines if "./dev " in line)]:
            with self.subTest(line):
                command, *words = line.split("./dev ")[1].split(" -")[0].split()
                self.assertRegex(usage, rf"(?m)^  {command} ")
                self.assertLessEqual({word for word in words if not word.isupper()}, names)

    def test_the_launcher_takes_each_option(self):
        usage = self.output(BUILD / "gangway", "--help")
        # These two pages also name the options of the project's own tools.
        pages = PAGES.keys() - {"docs/testing.md", "docs/performance.md"}
        for option in spans(r"--?[a-zA-Z]", pages):
            if not re.search(rf"(?m)^  {re.escape(option.split('=')[0])}", usage):
                self.output(BUILD / "gangway", "-XX:+UseZGC", *option.split(), "--version")

    def test_the_header_has_each_name(self):
        header = (ROOT / "runtime/include/gangway.h").read_text()
        self.assertLessEqual(set(spans(r"(?i)gw_\w+$")) - {"GW_ASSERT", "GW_CHECK"},
                             set(re.findall(r"\w+", header)))

    def test_files_exist(self):
        paths = spans(r"(?:\.ci|base|docs|examples|gc|interp|jit|runtime|tests|tools)/[\w./]*$")
        self.assertEqual([path for path in paths if not (ROOT / path).exists()], [])

    def test_links_lead_somewhere(self):
        for page in PAGES.values():
            for link in page.links:
                with self.subTest(page=page.name, link=link):
                    file, _, anchor = link.partition("#")
                    target = (page.path.parent / file).resolve() if file else page.path
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, PAGES[str(target.relative_to(ROOT))].anchors)

    def test_the_readme_lists_every_page(self):
        self.assertLessEqual(PAGES.keys() - {"README.md"}, set(PAGES["README.md"].links))


unittest.main()
