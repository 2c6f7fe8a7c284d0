"""A plugin on Jackson and FreeMarker: its first answer, its memory, and a warm request."""

from pathlib import Path
from statistics import median

from tools.bench.harness import Bench, execute, require_agreement
from tools.bench.suites.embed import medians_of, parse, print_figures
from tools.bench.table import print_comparison

JARS = [Path(f"/usr/share/java/{name}.jar")
        for name in ("jackson-databind", "jackson-core", "jackson-annotations", "freemarker")]


def run(bench: Bench) -> None:
    class_path = ":".join(map(str, [bench.compile("tenant", *JARS), *JARS]))
    host: list[str | Path] = [bench.build / "tools/bench/tenant", class_path]
    print_figures(medians_of([parse(execute(host).stdout) for _ in range(bench.runs)]))

    vms = [bench.gangway, bench.c1, bench.jit]
    runs = bench.in_turns(vms, lambda vm: bench.time(vm, ["-cp", class_path, "Tenant"]))
    require_agreement("Tenant", ((vm, run.stdout) for vm in vms for run in runs[vm]))
    # Its last words are "request N us".
    print_comparison("Tenant", {
        vm: {"warm request, µs": median(float(run.stderr.split()[-2]) for run in runs[vm])}
        for vm in vms})
