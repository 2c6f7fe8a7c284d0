"""Compares random programs with HotSpot, once for each MODE, which is a list of options.

Usage: random_test.py LAUNCHER JDK SEED COUNT MODE...

Each batch of programs gives every mode another collector than the last batch did.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from random_java import sources

BATCH = 100
COLLECTORS = ["-XX:+UseG1GC", "-XX:+UseShenandoahGC", "-XX:+UseZGC"]


def differences(launcher, jdk, seeds, modes):
    with tempfile.TemporaryDirectory() as folder:
        def lines_of(*vm):
            return subprocess.run([*vm, "-cp", folder, "Main"], stdout=subprocess.PIPE, text=True,
                                  check=False).stdout.splitlines()

        files = sources(seeds)
        for name, text in files.items():
            Path(folder, name).write_text(text)
        subprocess.run([f"{jdk}/bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
                        "-nowarn", "-Xlint:none", *files], cwd=folder, check=True)
        expected = lines_of(f"{jdk}/bin/java", "-Xint", "-XX:+UseSerialGC")
        assert len(expected) == len(seeds)
        for number, mode in enumerate(modes, seeds[0] // BATCH):
            options = [COLLECTORS[number % len(COLLECTORS)], *mode.split()]
            actual = lines_of(launcher, *options)
            if differing := [line.split()[0] for line in expected if line not in actual]:
                yield f"with {' '.join(options)}, these seeds differ: {', '.join(differing)}"


def main():
    launcher, jdk, first, count, *modes = sys.argv[1:]
    seeds = range(int(first), int(first) + int(count))
    failures = 0
    for start in range(0, len(seeds), BATCH):
        for report in differences(launcher, jdk, seeds[start:start + BATCH], modes):
            print(report, flush=True)
            failures += 1
    print(f"{len(seeds)} programs in {len(modes)} modes, and {failures} runs that differ")
    sys.exit(1 if failures else 0)


main()
