"""What compiling costs, and warm speed under each collector."""

import re

from tools.bench.harness import Bench
from tools.bench.suites import libraries
from tools.bench.suites.kernels import MEAN, time_each
from tools.bench.table import print_table

COMPILED = re.compile(r" compiled .*: (\d+) bytecodes, (\d+) bytes, (\d+) us, (\d+) KiB$", re.M)


def print_costs(bench: Bench) -> None:
    """Bytecodes are counted in bytes, with those of inlined methods."""
    arguments = libraries.prepare(bench)
    logging = bench.gangway.with_options("-XX:+PrintCompilation")
    rows: list[list[str | float]] = [
        ["", "compilations", "ms", "bytecodes a second", "code, KiB", "peak memory, KiB"]]
    for name, (_, size) in libraries.PROGRAMS.items():
        log = bench.time(logging, arguments(name, 10 * size)).stdout
        bytecodes, code, micros, memory = zip(*(map(int, each) for each in COMPILED.findall(log)))
        rows.append([name, len(code), sum(micros) // 1000, sum(bytecodes) * 10**6 // sum(micros),
                     sum(code) // 1024, max(memory)])
    print_table(rows)


def print_collectors(bench: Bench) -> None:
    vms = [bench.gangway.warmed.with_options(f"-XX:+Use{name}GC", name=name)
           for name in ("G1", "Shenandoah", "Z")]
    rows: list[list[str | float]] = [
        ["geometric mean, ms", "G1", "Shenandoah", "speed", "ZGC", "speed"]]
    for classes, main in [(bench.workloads, "Kernels"), (bench.compile("programs"), "Programs")]:
        g1, shenandoah, z = time_each(bench, vms, classes, main)[MEAN]
        rows.append([main, g1, shenandoah, g1 / shenandoah, z, g1 / z])
    print_table(rows)


def run(bench: Bench) -> None:
    print_costs(bench)
    print()
    print_collectors(bench)
