"""Virtual threads: the cost of starting and switching, and of a million that are parked."""

from statistics import median

from tools.bench.harness import Bench, Vm, require_agreement
from tools.bench.suites.gc import YOUNG_PAUSE
from tools.bench.suites.kernels import compare
from tools.bench.table import print_comparison

MILLION = 1_000_000


def park(bench: Bench) -> None:
    classes = bench.compile("virtual")
    log = bench.scratch / "gc.log"

    def with_parked(vm: Vm, count: int, *options: str) -> tuple[str, float, float]:
        """Gives the output, the resident MiB and the median young pause."""
        log.unlink(missing_ok=True)
        run = bench.time(vm, ["-Xmx4g", *options, f'-Xlog:gc:file="{log}"', "-cp", classes,
                              "Parked", str(count)])
        _, resident, _, first, last = run.stderr.split()
        pauses = YOUNG_PAUSE.findall(log.read_text())[int(first):int(last)]
        return run.stdout, int(resident) / 1024, median(map(float, pauses))

    def measure(vm: Vm) -> tuple[str, dict[str, float]]:
        output, resident, _ = with_parked(vm, MILLION)
        # Pauses are comparable only if the young generation has the same size.
        return output, {
            "resident, MiB": resident,
            "median young pause, ms": with_parked(vm, MILLION, "-Xmn64m")[2],
            "the same with none parked": with_parked(vm, 0, "-Xmn64m")[2],
        }

    vms = [bench.gangway, bench.xint, bench.jit]
    results = bench.in_turns(vms, measure)
    require_agreement("Parked", ((vm, output) for vm in vms for output, _ in results[vm]))
    print_comparison("A million parked", {
        vm: {name: median(figures[name] for _, figures in runs) for name in runs[0][1]}
        for vm, runs in results.items()})


def run(bench: Bench) -> None:
    if bench.release < 25:
        print(f"Skipped: the library of {bench.release} has no virtual threads.")
        return
    compare(bench, bench.compile("virtual"), "Switches")
    print()
    park(bench)
