"""The time and memory that Hello takes, from a folder and from a jar."""

from pathlib import Path
from statistics import median

from tools.bench.harness import Bench, execute, require_agreement
from tools.bench.table import print_comparison


def compare(bench: Bench, title: str, arguments: list[str | Path]) -> None:
    vms = [bench.gangway, bench.xint, bench.jit]
    weighed = bench.in_turns(vms, lambda vm: bench.time_and_weigh(vm, arguments))
    timed = bench.in_turns(vms, lambda vm: bench.time(vm, arguments), runs=7 * bench.runs)
    require_agreement(title, ((vm, run.stdout) for vm in vms for run in timed[vm]))
    print_comparison(title, {vm: {
        "wall, ms": median(run.seconds for run in timed[vm]) * 1000,
        "peak resident, MiB": median(run.peak_mib for run in weighed[vm]),
    } for vm in vms})


def run(bench: Bench) -> None:
    jar = bench.scratch / "hello.jar"
    execute([bench.jdk / "bin/jar", "cfe", jar, "Hello", "-C", bench.workloads, "."])
    compare(bench, "Hello, folder", ["-cp", bench.workloads, "Hello"])
    compare(bench, "Hello, jar", ["-jar", jar])
