"""Independent work on two threads and on two VMs, and how fast a young pause copies."""

from statistics import median

from tools.bench.harness import Bench, Vm, execute, require_agreement
from tools.bench.suites.gc import YOUNG_PAUSE
from tools.bench.table import print_comparison, print_table


def scale(bench: Bench) -> None:
    outputs = [execute([bench.build / "tools/bench/scaling", bench.workloads]).stdout
               for _ in range(bench.runs)]
    runs = [{name: float(millis) for name, millis in map(str.split, output.splitlines())}
            for output in outputs]
    rows: list[list[str | float]] = [["", "ms", "throughput"]]
    for name in runs[0]:
        threads = 1 if name == "one_thread" else 2
        rows.append([name, median(run[name] for run in runs),
                     median(threads * run["one_thread"] / run[name] for run in runs)])
    print_table(rows)
    print()


def copy(bench: Bench) -> None:
    log = bench.scratch / "gc.log"
    vms = [bench.gangway, bench.xint]
    pauses: dict[Vm, dict[str, float]] = {vm: {} for vm in vms}
    for workers in (1, 2):
        def measure(vm: Vm) -> tuple[str, float]:
            log.unlink(missing_ok=True)
            run = bench.time(vm, ["-Xms512m", "-Xmx512m", "-Xmn128m", f'-Xlog:gc:file="{log}"',
                                  f"-XX:ParallelGCThreads={workers}", "-cp", bench.workloads,
                                  "Survivors"])
            return run.stdout, median(map(float, YOUNG_PAUSE.findall(log.read_text())))

        results = bench.in_turns(vms, measure)
        require_agreement("Survivors", ((vm, output) for vm in vms for output, _ in results[vm]))
        for vm in vms:
            pauses[vm][f"workers: {workers}"] = median(pause for _, pause in results[vm])
    print_comparison("Survivors: median young pause, ms", pauses)


def run(bench: Bench) -> None:
    scale(bench)
    copy(bench)
