"""The example hosts, the code in the guide, and the surface of the shared library."""

import re
import sys
import unittest

from tests.hosts.support import BUILD, JDK, PLUGINS, ROOT, InFolder

LIBRARY = BUILD / "libgangway.so"
HEADER = ROOT / "runtime/include/gangway.h"


class Examples(InFolder):
    def test_minimal(self) -> None:
        self.assertEqual(self.output(BUILD / "examples/minimal", PLUGINS), "42\n")

    def test_demo(self) -> None:
        self.assertRegex(self.output(BUILD / "examples/demo"),
                         r"(?s)GC\(\d+\) .*Low memory: .*dropped [1-9].*Round 10.*Done\n$")

    def test_tenants(self) -> None:
        output = self.output(BUILD / "examples/tenants")
        for line in ["tenant 13 is evicted: java.lang.OutOfMemoryError",
                     "tenant 37 is evicted: The call was interrupted",
                     "tenant 42 is evicted: The guest has exited with code 3",
                     "tenant 77: fetched sunshine", "97 tenants answered every request"]:
            self.assertIn(line, output)
        self.assertLess(output.index("tenant 0: answer 3"), output.index("tenant 37 is"))

    def test_game_loop(self) -> None:
        output = self.output(BUILD / "examples/game_loop")
        frames = [int(frame) for frame in re.findall(r"frame (\d+): the guard", output)]
        self.assertTrue(len(frames) == 3 and 0 < frames[0] < frames[1] < frames[2], output)

    def test_python(self) -> None:
        self.assertEqual(self.output(sys.executable, ROOT / "examples/host.py", LIBRARY, PLUGINS),
                         "42\nHello, \N{SNAKE}, from Python\n")

    def test_dlopen_from_cpp(self) -> None:
        self.assertEqual(self.output(BUILD / "tests/hosts/dlopen_host", LIBRARY, PLUGINS),
                         "before\nduring\nHello, world, from C++\nafter\n")

    def test_exports_are_the_header(self) -> None:
        exported = self.output("nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY)
        declared = re.findall(r"^GW_API [^(]*\b(gw_\w+)\(", HEADER.read_text(), re.M)
        self.assertCountEqual(exported.split(), declared)

    def test_the_guide(self) -> None:
        guide = (ROOT / "docs/embedding.md").read_text()
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", guide, re.M | re.S)
        (plugin,) = [text for kind, text in blocks if kind == "java"]
        (self.folder / "Plugin.java").write_text(plugin)
        self.output(ROOT / "tools/make_jar.sh", JDK, "plugin.jar", "Plugin.java")

        # The first host then calls each example, in order, before it frees its VM.
        first, *rest = [text for kind, text in blocks if kind == "c"]
        self.assertLess(len(first.splitlines()), 20)
        includes, main = first.split("\n\n")
        steps = "".join(f"  if (!error) error = {name}(vm);\n"
                        for name in re.findall(r"^gw_error\* (\w+)", "".join(rest), re.M))
        (self.folder / "guide.c").write_text("\n".join(
            [includes, *rest, main.replace("  error ? ", steps + "  error ? ")]))
        for compiler in [["cc", "-std=c99"], ["c++", "-std=c++11"]]:
            self.output(*compiler, "-pedantic", "-Wall", "-Werror", f"-I{HEADER.parent}", "guide.c",
                        LIBRARY, f"-Wl,-rpath,{BUILD}", "-o", "guide")
            self.assertEqual(self.output("./guide").splitlines(), [
                "Hello, world", "Hello, world", "plugin: working", "The task gave 42",
                "The call ran past its time limit", "! was stamped", "42"])


unittest.main()
