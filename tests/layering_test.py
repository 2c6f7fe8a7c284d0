"""Checks that each folder uses only those below it, by its includes and by its symbols.

An include is not the only way up: a file could declare a function and leave a higher layer to
define it. So the compiled objects are read too, and each symbol that one needs must be defined in a
layer that it may use. Usage: layering_test.py BUILD_FOLDER
"""

import json
import os
import re
import subprocess
import sys
import unittest
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv.pop(1)).resolve()
SOURCE_SUFFIXES = (".c", ".cc", ".h", ".inc")

# From the top down, as docs/architecture.md draws it. A file belongs to the longest folder that its
# path begins with. It may use its own folder and the rows below, but not the others of its row,
# unless they are joined by "+".
ROWS = [
    ["tests/"],
    ["tools/", "examples/"],
    ["jit/jit.+jit/tier/"],
    ["jit/x64/"],
    ["jit/emit/"],
    ["jit/build/", "jit/regalloc/"],
    ["jit/passes/", "jit/code/"],
    ["jit/ir/"],
    ["interp/exec/"],
    ["interp/translate/"],
    ["interp/isa/"],
    ["runtime/api/+runtime/include/"],
    ["runtime/diagnostics/"],
    ["runtime/jdk/"],
    ["runtime/sandbox/"],
    ["runtime/service/"],
    ["runtime/link/"],
    ["runtime/vm/+runtime/object/+runtime/thread/"],
    ["runtime/classfile/", "runtime/options/"],
    ["gc/select/"],
    ["gc/g1/", "gc/shenandoah/", "gc/z/"],
    ["gc/core/concurrent/"],
    ["gc/core/compact/", "gc/core/cycle/", "gc/core/verify/"],
    ["gc/core/mark/"],
    ["gc/core/heap/"],
    ["gc/core/space/"],
    ["gc/", "gc/workgang/"],
    ["base/memory/"],
    ["base/"],
    ["base/os/"],
    ["base/check.+base/lock_order.", "base/sizes."],
]
PLACES = {folder: (row, group) for row, groups in enumerate(ROWS)
          for group in groups for folder in group.split("+")}

# Some folders may not use all that lies below them. Each is given with all that it may use.
RUNTIME_USES = ("runtime/", "base/", "gc/select/", r"gc/\w+\.")
NARROWER = {
    "examples/": ("examples/",),
    "interp/": ("interp/", *RUNTIME_USES),
    "jit/": ("jit/", "interp/", *RUNTIME_USES),
    "runtime/": RUNTIME_USES,
    "runtime/classfile/": ("runtime/classfile/", "base/"),
    "tests/gc/": ("tests/gc/", "gc/", "base/"),
}

# Packages and nested classes that are OpenJDK's own business, and not Java's API.
PRIVATE_NAME = re.compile(r'"[^"\n]*\b(jdk/internal/|sun/[a-z]|java/[\w/]+\$)')


def place_of(path: str) -> tuple[int, str]:
    """Its row and its group. A file outside every layer is an error."""
    return PLACES[max((folder for folder in PLACES if path.startswith(folder)), key=len)]


def may_use(user: str, used: str, at_link_time: bool = False) -> bool:
    """NARROWER binds only includes, since an inline function may call further down."""
    (user_row, user_group), (used_row, used_group) = place_of(user), place_of(used)
    if user_group != used_group and user_row >= used_row:
        return False
    return at_link_time or all(any(re.match(pattern, used) for pattern in patterns)
                               for folder, patterns in NARROWER.items() if user.startswith(folder))


def may_include(path: str, header: str) -> bool:
    """A relative path hides its layer, so only tests that may use every layer can have one."""
    if "../" in header:
        return path.startswith("tests/") and not path.startswith(tuple(NARROWER))
    return not header.startswith(tuple(PLACES)) or may_use(path, header)


def sources(*folders: str) -> Iterator[tuple[str, str]]:
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in SOURCE_SUFFIXES:
                yield str(path.relative_to(ROOT)), path.read_text()


def include_faults(files: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{path} may not include {header}" for path, text in files
            for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.M)
            if not may_include(path, header)]


def symbol_faults(symbols: Iterable[tuple[str, str, str]]) -> list[str]:
    """Takes a source file, one of nm's letters and a name for each symbol."""
    definers, users = defaultdict(list), defaultdict(list)
    for source, kind, name in symbols:
        if kind in "Uwv":
            users[name].append(source)
        elif kind in "BDRT":  # An inline function is weak, and its header has been checked.
            definers[name].append(source)
    return [f"{user} may not use {name}, which {definers[name][0]} defines"
            for name in users if name in definers for user in users[name]
            if not any(may_use(user, definer, at_link_time=True) for definer in definers[name])]


def built_symbols() -> Iterator[tuple[str, str, str]]:
    source_of = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = os.path.relpath((BUILD / entry["file"]).resolve(), ROOT)
        is_product = source.startswith(("base/", "gc/", "runtime/", "interp/", "jit/", "tools/"))
        if is_product and source.endswith(".cc") and (BUILD / entry["output"]).exists():
            source_of[entry["output"]] = source
    listing = subprocess.check_output(
        ["nm", "--print-file-name", "--extern-only", "--demangle", *source_of],
        cwd=BUILD, text=True)
    for file, kind, name in re.findall(r"^(.+?):[0-9a-f ]{16} (\w) (.+)$", listing, re.M):
        yield source_of[file], kind, name


class Layers(unittest.TestCase):
    maxDiff = None

    def test_includes_point_down(self):
        files = list(sources("base", "gc", "runtime", "interp", "jit", "tools", "examples",
                             "tests"))
        self.assertGreater(len(files), 500)
        self.assertEqual(include_faults(files), [])

    def test_symbols_point_down(self):
        symbols = list(built_symbols())
        self.assertGreater(len(symbols), 5000)
        self.assertEqual(symbol_faults(symbols), [])

    def test_only_the_jdk_layer_has_openjdks_private_names(self):
        files = sources("base", "gc", "runtime", "interp", "jit", "tools")
        naming = [path for path, text in files if PRIVATE_NAME.search(text)]
        self.assertEqual([path for path in naming if not path.startswith("runtime/jdk/")], [])

    def test_only_a_few_files_ask_for_the_librarys_release(self):
        files = sources("base", "gc", "runtime", "interp", "jit", "tools")
        asking = [path for path, text in files if re.search(r"Release::k\d|kJava25", text)]
        allowed = ("runtime/jdk/bindings/", "runtime/jdk/releases/", "runtime/classfile/")
        self.assertEqual([path for path in asking if not path.startswith(allowed)], [])

    def test_only_base_knows_the_emergency_reserve(self):
        files = sources("gc", "runtime", "interp", "jit", "tools")
        inner = re.compile("PreallocatedBlock|EmergencyReserve|base/os/preallocation")
        self.assertEqual([path for path, text in files if inner.search(text)], [])

    def test_the_public_header_stands_alone(self):
        for path, text in sources("runtime/include"):
            self.assertNotRegex(text, r'#\s*include\s*("|<absl/)', path)

    def test_no_include_goes_round_the_rows(self):
        for path, header in [("runtime/link/a.cc", "../object/class.h"),
                             ("tests/gc/a.cc", "../../gc/heap.h"),
                             ("examples/a.c", "runtime/include/gangway.h"),
                             ("runtime/object/a.cc", "runtime/include/gangway.h")]:
            self.assertFalse(may_include(path, header), f"{path} includes {header}")

    def test_every_row_refuses_every_higher_one(self):
        for user, (user_row, user_group) in PLACES.items():
            for used, (used_row, used_group) in PLACES.items():
                if user_row < used_row or user_group == used_group:
                    continue
                self.assertTrue(include_faults([(f"{user}a.cc", f'#include "{used}b.h"')]))
                symbols = [(f"{user}a.cc", "U", "f"), (f"{used}b.cc", "T", "f")]
                self.assertTrue(symbol_faults(symbols))


unittest.main()
