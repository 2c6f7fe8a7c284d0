"""A concurrent collector's pauses stay under a millisecond with 8 GiB live. It needs 14 GiB."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

WORKLOAD = Path(__file__).resolve().parents[2] / "tools/bench/workloads/Pauses.java"


def main(build: str, javac: str, collector: str) -> int:
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run([javac, "-d", classes, WORKLOAD], check=True)
        log = subprocess.check_output([Path(build) / "gangway", collector, "-Xmx13g", "-Xlog:gc*",
                                       "-cp", classes, "Pauses", "8500", "3000", "2"], text=True)
    pauses = [float(millis) for millis in re.findall(r" Pause .* ([0-9.]+)ms$", log, re.MULTILINE)]
    waits = [float(millis) for millis in re.findall(r"Time to safepoint: ([0-9.]+)ms", log)]
    live = max(int(kib) for kib in re.findall(r" Live (\d+)K", log))
    print(f"{len(pauses)} pauses with up to {live >> 10} MiB live: the longest took "
          f"{max(pauses)} ms, and the longest time to safepoint was {max(waits)} ms")
    return 0 if max(pauses) < 1 and live >= 8 << 20 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
