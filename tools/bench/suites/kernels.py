"""The interpreter's warm speed, in milliseconds per kernel."""

from pathlib import Path
from statistics import geometric_mean, median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.table import print_table


def compare(bench: Bench, classes: Path, main: str) -> None:
    """Runs a class that prints lines of a name, milliseconds and a checksum."""
    def measure(vm: Vm) -> dict[str, tuple[float, str]]:
        lines = bench.time(vm, ["-cp", classes, main]).stdout.splitlines()
        return {name: (float(millis), checksum) for name, millis, checksum in map(str.split, lines)}

    vms = [bench.gangway.warmed, bench.xint, bench.jit.warmed]
    results = bench.in_turns(vms, measure)
    require_agreement(main, (
        (vm, "\n".join(f"{name} {checksum}" for name, (_, checksum) in result.items()))
        for vm in vms for result in results[vm]))

    times = {name: [median(result[name][0] for result in results[vm]) for vm in vms]
             for name in results[vms[0]][0]}
    times["geometric mean"] = [geometric_mean(column) for column in zip(*times.values())]
    rows: list[list[str | float]] = [["", vms[0].name, vms[1].name, "speed", vms[2].name, "speed"]]
    for name, (ours, xint, jit) in times.items():
        rows.append([name, ours, xint, xint / ours, jit, jit / ours])
    print_table(rows)


def run(bench: Bench) -> None:
    compare(bench, bench.workloads, "Kernels")
