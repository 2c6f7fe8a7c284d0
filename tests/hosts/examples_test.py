"""The example hosts, and the surface of the shared library."""

import os
import re
import sys
import unittest

from tests.hosts.support import BUILD, PLUGINS, ROOT, InFolder

LIBRARY = BUILD / "libgangway.so"
HEADER = ROOT / "runtime/include/gangway.h"

needs_plain_library = unittest.skipIf(bool(os.environ.get("GANGWAY_SANITIZER")),
                                      "only a sanitized host can load a sanitized library")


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

    @needs_plain_library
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


unittest.main()
