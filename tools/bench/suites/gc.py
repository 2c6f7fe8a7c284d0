"""Wall time, memory and pauses under heavy allocation."""

import re
from collections.abc import Sequence
from statistics import median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.table import print_comparison

PAUSE = re.compile(r" Pause .* ([0-9.]+)ms$", re.MULTILINE)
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


def run(bench: Bench) -> None:
    tuned = bench.xint.with_options("-XX:MaxGCPauseMillis=10", name="-Xint, 10 ms goal")
    compare(bench, [bench.gangway, bench.xint, bench.jit], "-Xmx1g Trees")
    compare(bench, [bench.gangway, bench.xint, tuned, bench.jit], "-Xmx512m Cache")
