"""Shenandoah and ZGC: pauses, their cost in wall time, and the gaps that a program sees."""

import re
from collections.abc import Sequence
from statistics import median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.suites.gc import GAP, PAUSE
from tools.bench.table import print_comparison

COLLECTORS = {"Shenandoah": "-XX:+UseShenandoahGC", "ZGC": "-XX:+UseZGC"}
OUR_SAFEPOINT = re.compile(r" Time to safepoint: ([0-9.]+)ms")
PEER_SAFEPOINT = re.compile(r" Reaching safepoint: (\d+) ns")
CYCLE = re.compile(r" Pause (?:Init Mark|Mark Start).* [0-9.]+ms$", re.MULTILINE)
STALL = re.compile(r" Allocation Stall \(.*\) [0-9.]+ms$|Pause (?:Degenerated|Full).*ms$",
                   re.MULTILINE)
PAUSE_WORKLOADS = ("-Xmx1g Pauses 212 2000 2", "-Xmx6g Pauses 2120 4000 2",
                   "-Xmx1g Pauses 212 2000 1000")


def measure(bench: Bench, vm: Vm, arguments: str) -> tuple[str, dict[str, float]]:
    log = bench.scratch / "gc.log"
    log.unlink(missing_ok=True)
    tags = "gc*" if vm.command[0] == bench.gangway.command[0] else "gc*,safepoint"
    result = bench.time_and_weigh(
        vm, [f'-Xlog:{tags}:file="{log}"', "-cp", bench.workloads, *arguments.split()])
    text = log.read_text()
    to_safepoint = [*map(float, OUR_SAFEPOINT.findall(text)),
                    *(int(nanos) / 1e6 for nanos in PEER_SAFEPOINT.findall(text))]
    figures = {
        "wall, s": result.seconds,
        "peak resident, MiB": result.peak_mib,
        "longest pause, us": 1000 * max(map(float, PAUSE.findall(text)), default=0.0),
        "longest time to safepoint, us": 1000 * max(to_safepoint, default=0.0),
        "concurrent cycles": len(CYCLE.findall(text)),
        "stalls": len(STALL.findall(text)),
    }
    if gap := GAP.search(result.stderr):
        figures["longest gap, ms"] = int(gap[1]) / 1000
    # Kernels prints its times too.
    return re.sub(r" \d+\.\d+ ", " ", result.stdout), figures


def compare(bench: Bench, vms: Sequence[Vm], arguments: str) -> None:
    results = bench.in_turns(vms, lambda vm: measure(bench, vm, arguments))
    require_agreement(arguments, ((vm, output) for vm in vms for output, _ in results[vm]))
    print_comparison(arguments, {
        vm: {name: median(figures[name] for _, figures in runs) for name in runs[0][1]}
        for vm, runs in results.items()})


def run(bench: Bench) -> None:
    g1 = bench.gangway.with_options("-XX:+UseG1GC", name="our G1")
    for name, option in COLLECTORS.items():
        ours = bench.gangway.with_options(option, name=name)
        peer = bench.hotspot.with_options("-Xint", option, name="HotSpot -Xint")
        for arguments in ("-Xmx256m Kernels", "-Xmx256m Trees 17 1"):
            compare(bench, [ours, g1], arguments)
        for arguments in ("-Xmx512m Cache", *PAUSE_WORKLOADS):
            compare(bench, [ours, peer], arguments)
