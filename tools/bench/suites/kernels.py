"""Warm speed, in milliseconds per kernel."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.table import print_table

MEAN = "geometric mean"


def time_each(bench: Bench, vms: Sequence[Vm], classes: Path, main: str) -> dict[str, list[float]]:
    """Runs a class that prints lines of a name, milliseconds and a checksum.

    Gives, for each name and for their mean, the time on each VM.
    """
    def measure(vm: Vm) -> dict[str, tuple[float, str]]:
        lines = bench.time(vm, ["-cp", classes, main]).stdout.splitlines()
        return {name: (float(millis), checksum) for name, millis, checksum in map(str.split, lines)}

    results = bench.in_turns(vms, measure)
    require_agreement(main, (
        (vm, "\n".join(f"{name} {checksum}" for name, (_, checksum) in result.items()))
        for vm in vms for result in results[vm]))
    times = {name: [median(result[name][0] for result in results[vm]) for vm in vms]
             for name in results[vms[0]][0]}
    return times | {MEAN: [geometric_mean(column) for column in zip(*times.values())]}


def compare(bench: Bench, classes: Path, main: str) -> None:
    vms = [bench.gangway.warmed, bench.c1.warmed, bench.jit.warmed, bench.interpreter]
    names = [vm.name for vm in vms]
    rows: list[list[str | float]] = [["", *names[:2], "speed", names[2], "speed", names[3]]]
    for name, (ours, c1, jit, interpreted) in time_each(bench, vms, classes, main).items():
        rows.append([name, ours, c1, c1 / ours, jit, jit / ours, interpreted])
    print_table(rows)


def run(bench: Bench) -> None:
    compare(bench, bench.workloads, "Kernels")
