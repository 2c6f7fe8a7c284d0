"""Compares random programs with HotSpot: random_test.py LAUNCHER JDK SEED COUNT [OPTION...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from random_java import sources

BATCH = 100


def differences(launcher, jdk, seeds, options):
    with tempfile.TemporaryDirectory() as folder:
        files = sources(seeds)
        for name, text in files.items():
            Path(folder, name).write_text(text)
        subprocess.run([f"{jdk}/bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
                        "-nowarn", "-Xlint:none", *files], cwd=folder, check=True)
        expected, actual = (
            subprocess.run([*vm, "-cp", folder, "Main"], stdout=subprocess.PIPE, text=True,
                           check=False).stdout.splitlines()
            for vm in ([f"{jdk}/bin/java", "-Xint"], [launcher, *options]))
    assert len(expected) == len(seeds)
    return [line.split()[0] for line in expected if line not in actual]


def main():
    launcher, jdk, first, count, *options = sys.argv[1:]
    seeds = range(int(first), int(first) + int(count))
    failed = [seed for start in range(0, len(seeds), BATCH)
              for seed in differences(launcher, jdk, seeds[start:start + BATCH], options)]
    print(f"{len(seeds)} programs; seeds that differ: {', '.join(failed) or 'none'}")
    sys.exit(1 if failed else 0)


main()
