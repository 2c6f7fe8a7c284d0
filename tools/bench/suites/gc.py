"""Wall time, memory and pauses under heavy allocation."""

import re
from collections.abc import Sequence
from statistics import median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.table import print_comparison, print_table

PAUSE = re.compile(r" Pause .* ([0-9.]+)ms$", re.MULTILINE)
COPIED = re.compile(r" Copied (\d+) bytes")
YOUNG_PAUSE = re.compile(r" Pause Young .* ([0-9.]+)ms$", re.MULTILINE)
GAP = re.compile(r"longest gap (\d+) us")


def compare(bench: Bench, vms: Sequence[Vm], arguments: str) -> None:
    log = bench.scratch / "gc.log"

    def measure(vm: Vm) -> tuple[str, dict[str, float]]:
        log.unlink(missing_ok=True)
        result = bench.time_and_weigh(
            vm, [f'-Xlog:gc:file="{log}"', "-cp", bench.workloads, *arguments.split()])
        text = log.read_text()
        figures = {
            "wall, s": result.seconds,
            "peak resident, MiB": result.peak_mib,
            "longest pause, ms": max(map(float, PAUSE.findall(text)), default=0.0),
            "full collections": text.count("Pause Full"),
        }
        if gap := GAP.search(result.stderr):
            figures["longest gap, ms"] = int(gap[1]) / 1000
        return result.stdout, figures

    results = bench.in_turns(vms, measure)
    require_agreement(arguments, ((vm, output) for vm in vms for output, _ in results[vm]))
    print_comparison(arguments, {
        vm: {name: median(figures[name] for _, figures in runs) for name in runs[0][1]}
        for vm, runs in results.items()})


def nanos_per_copied_byte(bench: Bench, workers: int, arguments: str) -> float:
    """All the time of young and mixed pauses, over the live bytes that they copied."""
    log = bench.scratch / "gc.log"
    log.unlink(missing_ok=True)
    bench.time(bench.gangway, [f"-XX:ParallelGCThreads={workers}", f'-Xlog:gc*:file="{log}"',
                               "-cp", bench.workloads, *arguments.split()])
    text = log.read_text()
    millis = sum(map(float, YOUNG_PAUSE.findall(text)))
    return millis * 1e6 / sum(map(int, COPIED.findall(text)))


def run(bench: Bench) -> None:
    tuned = bench.xint.with_options("-XX:MaxGCPauseMillis=10", name="-Xint, 10 ms goal")
    compare(bench, [bench.gangway, bench.xint, bench.jit], "-Xmx1g Trees")
    compare(bench, [bench.gangway, bench.xint, tuned, bench.jit], "-Xmx512m Cache")
    for arguments in ("-Xmx4g Cache 10000", "-Xmx512m Cache 1000 1000 4", "-Xmx512m Window",
                      "-Xmx512m Chains"):
        compare(bench, [bench.gangway, bench.xint, tuned], arguments)

    rows: list[list[str | float]] = [["pause per byte copied, ns", "1 worker", "2 workers"]]
    for arguments in ("-Xmx1g Trees", "-Xmx512m Cache", "-Xmx512m Window"):
        rows.append([arguments, *(
            median(nanos_per_copied_byte(bench, workers, arguments) for _ in range(bench.runs))
            for workers in (1, 2))])
    print_table(rows)
