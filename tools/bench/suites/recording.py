"""What recording for the GC report costs."""

from statistics import median

from tools.bench.harness import Bench, require_agreement
from tools.bench.table import print_comparison


def run(bench: Bench) -> None:
    recording = bench.gangway.with_options(f"-XX:GCReport={bench.scratch / 'gc.html'}",
                                           name="with -XX:GCReport")
    arguments = ["-cp", str(bench.workloads), "-Xmx512m", "Cache"]
    results = bench.in_turns([bench.gangway, recording], lambda vm: bench.time(vm, arguments))
    require_agreement("Cache", ((vm, each.stdout) for vm, runs in results.items() for each in runs))
    print_comparison("-Xmx512m Cache", {
        vm: {"wall, s": median(each.seconds for each in runs)} for vm, runs in results.items()})
