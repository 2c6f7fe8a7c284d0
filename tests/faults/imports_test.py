"""The libraries allocate only through their own operator new, and share it with nobody."""

import re
import subprocess
import sys
import unittest

SHARED, STATIC = sys.argv[1:]

# Compiled code of Abseil's or libstdc++'s that would allocate, or free what Gangway allocated.
# _M_replace_cold only moves characters within a string.
ALLOCATING = re.compile(
    r"^operator (new|delete)|basic_string<.*>::(?!_M_replace_cold)|stream"
    r"|absl::.*(Error\(|ErrnoToStatus\(|StrCat|StrAppend|CatPieces|Pack|ToString|Escape|Replace)"
)


def symbols(*arguments: str) -> list[str]:
    listing = subprocess.check_output(["nm", "--demangle", "-j", *arguments], text=True)
    return [line for line in listing.splitlines() if line and not line.endswith(".o:")]


class Imports(unittest.TestCase):
    def test_no_import_allocates(self) -> None:
        for imports in symbols("-u", "-D", SHARED), symbols("-u", STATIC):
            self.assertIn("malloc", [name.split("@")[0] for name in imports])
            self.assertEqual([name for name in imports if ALLOCATING.search(name)], [])

    def test_the_static_library_defines_only_the_api(self) -> None:
        defined = symbols("--defined-only", "--extern-only", STATIC)
        self.assertIn("gw_vm_new", defined)
        self.assertEqual([name for name in defined if not name.startswith("gw_")], [])


unittest.main(argv=sys.argv[:1])
