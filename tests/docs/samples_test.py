"""Runs the manual's fenced blocks, and fails for one that nothing covers.

A block of kind `sh` is run as it stands, and one of kind `diagram` is a drawing. Any other needs
a test here that takes it through @covers.
"""

import re
import unittest
from pathlib import Path

from tests.docs.manual import BLOCKS, PAGES
from tests.hosts.support import BUILD, JDK, PLUGINS, ROOT, InFolder

HERE = Path(__file__).resolve().parent
COVERED = set()


def covers(page, *kinds):
    """Gives a test one more argument for each kind: the texts of the page's blocks of that kind."""
    groups = [[block for block in PAGES[page].blocks if block.kind == kind] for kind in kinds]
    assert all(groups), f"{page} lacks a block of one of the kinds {kinds}"
    COVERED.update(*groups)
    texts = [[block.text for block in group] for group in groups]
    return lambda test: lambda self: test(self, *texts)


class Samples(InFolder):
    def compile(self, source, *flags, compiler="cc"):
        self.output(compiler, *flags, "-pedantic", "-Wall", "-Werror", f"-I{ROOT}/runtime/include",
                    "-I.", source, BUILD / "libgangway.so", f"-Wl,-rpath,{BUILD}", "-o", "server")

    def make_jar(self, source):
        self.output(ROOT / "tools/make_jar.sh", JDK, "plugin.jar", source)

    def assert_shows(self, output, sample):
        """A line of dots stands for any lines, and offsets for any offsets."""
        lines = [r"(?:.*\n)*" if line.strip() == "..." else re.escape(line) + r"\n"
                 for line in sample.splitlines()]
        self.assertRegex(output, "(?m)^" + re.sub(r"0x[0-9a-f]+", "0x[0-9a-f]+", "".join(lines)))

    def test_every_block_is_covered(self):
        self.assertEqual([f"{block.page}:{block.line}" for block in BLOCKS
                          if block.kind not in ("sh", "diagram") and block not in COVERED], [])

    def test_shell_commands(self):
        (self.folder / "build").mkdir()
        for built in [BUILD / "gangway", BUILD / "examples", *BUILD.glob("libgangway.so*")]:
            (self.folder / "build" / built.name).symlink_to(built)
        for folder in ["examples", "runtime"]:
            (self.folder / folder).symlink_to(ROOT / folder)
        # ./dev would run this very test, so references_test.py and fresh_root.sh take those.
        commands = [line for block in BLOCKS if block.kind == "sh"
                    for line in block.text.splitlines() if "./dev " not in line]
        for command in dict.fromkeys(commands):
            with self.subTest(command):
                self.output("sh", "-ec", command)
                # A page that the command names must have been written.
                for page in re.findall(r"=(\S+\.html)", command):
                    (self.folder / page).unlink()

    @covers("README.md", "c")
    def test_first_host(self, hosts):
        (host,) = hosts
        self.assertIn(host, (ROOT / "examples/minimal.c").read_text())
        (self.folder / "host.c").write_text(host)
        self.compile("host.c")
        self.assertEqual(self.output("./server", PLUGINS), "42\n")

    def write_guide(self, plugins, first, rest):
        """The first host then calls each example, in order, before it frees its VM."""
        (self.folder / "Plugin.java").write_text("".join(plugins))
        self.make_jar("Plugin.java")
        includes, main = first.split("\n\n")
        steps = "".join(f"  if (!error) error = {name}(vm);\n"
                        for name in re.findall(r"^gw_error\* (\w+)", "".join(rest), re.M))
        (self.folder / "guide.c").write_text("\n".join(
            [includes, *rest, main.replace("  error ? ", steps + "  error ? ")]))

    @covers("docs/templates.md", "c")
    def test_templates(self, examples):
        guide = PAGES["docs/embedding.md"].blocks
        first, *rest = [block.text for block in guide if block.kind == "c"]
        macro = re.search(r"#define TRY.*?while \(0\)", "".join(rest), re.S).group() + "\n"
        self.write_guide([block.text for block in guide if block.kind == "java"], first,
                         [macro, *examples])
        self.compile("guide.c", "-std=c99")
        self.assertEqual(self.output("./server").splitlines()[:2],
                         ["Tenant 0 gives 42", "Tenant 1 gives 42"])

    @covers("docs/embedding.md", "java", "c")
    def test_embedding(self, plugins, hosts):
        first, *rest = hosts
        self.assertLess(len(first.splitlines()), 20)
        self.write_guide(plugins, first, rest)
        for compiler, standard in [("cc", "-std=c99"), ("c++", "-std=c++11")]:
            self.compile("guide.c", standard, compiler=compiler)
            self.assertEqual(self.output("./server").splitlines(), [
                "Hello, world", "Hello, world", "plugin: working", "The task gave 42",
                "The call ran past its time limit", "! was stamped", "42"])

    def run_server(self, grants, method):
        (self.folder / "grants.inc").write_text(grants)
        self.make_jar(HERE / "Plugin.java")
        self.compile(HERE / "server.c")
        return self.output("./server", self.folder / "plugin.jar", method, NOTE="granted")

    @covers("docs/permissions.md", "c", "text")
    def test_permissions(self, grants, denials):
        srv = self.folder / "srv"
        for folder in ["shared", "tenants/42/tmp"]:
            (srv / folder).mkdir(parents=True)
        (srv / "shared/greeting").write_text("hello")
        output = self.run_server("".join(grants).replace("/srv", str(srv)), "void explore()")
        self.assert_shows(output.replace(str(srv), "/srv"), *denials)
        self.assertEqual([path.read_text() for path in (srv / "tenants/42/tmp").iterdir()],
                         ["hello granted"])

    @covers("docs/network.md", "c", "text")
    def test_network(self, grants, denials):
        output = self.run_server("".join(grants), "void callItself()")
        self.assert_shows(re.sub(r"127.0.0.1:\d+", "127.0.0.1:25", output), *denials)

    @covers("docs/subprocesses.md", "c")
    def test_subprocesses(self, grants):
        self.assertEqual(self.run_server("".join(grants), "void runEcho()"), "from a child\n")

    @covers("docs/unsafe.md", "text")
    def test_unsafe(self, denials):
        self.assert_shows(self.run_server("", "void allocate()"), *denials)

    @covers("docs/diagnostics.md", "text")
    def test_mixed_trace(self, traces):
        self.assert_shows(self.run_server("", "void handle()"), *traces)

    @covers("docs/interpreter.md", "text")
    def test_disassembly(self, listings):
        self.make_jar(ROOT / "tests/interp/Samples.java")
        self.assert_shows(self.output(BUILD / "gangway", "-Xint",
                                      "--disassemble=Samples.polynomial",
                                      "-cp", "plugin.jar", "Samples"), *listings)

    @covers("docs/compiler.md", "text")
    def test_graph(self, graphs):
        if not (BUILD / "jit").exists():
            self.skipTest("this build has no compiler")
        self.make_jar(ROOT / "tests/jit/Passes.java")
        self.assert_shows(self.output(BUILD / "gangway", "-Xbatch", "-XX:CompileThreshold=200",
                                      "-XX:PrintGraph=Passes.loadedOnce",
                                      "-cp", "plugin.jar", "Passes"), *graphs)

    @covers("docs/performance.md", "")
    def test_figures_are_tables(self, tables):
        """./dev bench prints them; no test can expect the same times."""
        for table in tables:
            for part in table.split("\n\n"):
                for row in part.splitlines()[1:]:
                    self.assertRegex(row, r"\S +(?:[\d.]+|-)$")


unittest.main()
