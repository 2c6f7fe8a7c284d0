"""Checks that includes point down the layers: tools and examples, interp, runtime, gc."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What the files under a folder may not include. Every line that matches a file applies to it.
FORBIDDEN = {
    "gc/": ["runtime/", "interp/", "tools/", "examples/", "tests/"],
    "gc/workgang/": ["gc/core/", "gc/g1/", "gc/shenandoah/", "gc/z/"],
    "gc/core/": ["gc/g1/", "gc/shenandoah/", "gc/z/"],
    "gc/g1/": ["gc/shenandoah/", "gc/z/"],
    "gc/shenandoah/": ["gc/g1/", "gc/z/"],
    "gc/z/": ["gc/g1/", "gc/shenandoah/"],
    "runtime/": ["interp/", "tools/", "examples/", "tests/"],
    "runtime/include/": ["gc/", "runtime/", "absl/"],
    "interp/": ["tools/", "examples/", "tests/"],
    "tools/": ["examples/", "tests/"],
    "examples/": ["gc/", "runtime/", "interp/", "tools/", "tests/"],
    "tests/gc/": ["runtime/", "interp/", "tools/"],
}


def main() -> int:
    faults = []
    checked = 0
    for folder, forbidden in FORBIDDEN.items():
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix not in (".c", ".cc", ".h", ".inc"):
                continue
            for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
                checked += 1
                if header.startswith(tuple(forbidden)) or "../" in header:
                    faults.append(f"{path.relative_to(ROOT)} may not include {header}")
    print(*faults, f"{checked} includes checked", sep="\n")
    return 1 if faults or checked == 0 else 0


sys.exit(main())
