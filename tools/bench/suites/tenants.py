"""Two real plugins: started cold and from a template, their memory, and a warm request."""

from pathlib import Path
from statistics import median

from tools.bench.harness import Bench, execute, require_agreement
from tools.bench.suites.embed import medians_of, parse, print_figures
from tools.bench.table import print_comparison

# The jars of each class in plugins/.
PLUGINS = {
    "Tenant": ("jackson-databind", "jackson-core", "jackson-annotations", "freemarker"),
    "Pricer": ("gson", "guava", "js"),
}


def class_path_of(bench: Bench, wanted: str) -> str:
    jars = {plugin: [Path(f"/usr/share/java/{name}.jar") for name in names]
            for plugin, names in PLUGINS.items()}
    classes = bench.compile("plugins", *(jar for each in jars.values() for jar in each))
    return ":".join(map(str, [classes, *jars[wanted]]))


def run(bench: Bench) -> None:
    for plugin in PLUGINS:
        class_path = class_path_of(bench, plugin)
        host: list[str | Path] = [bench.build / "tools/bench/tenants", class_path, plugin]
        print(plugin)
        print_figures(medians_of([parse(execute(host).stdout) for _ in range(bench.runs)]))

        vms = [bench.gangway, bench.c1, bench.jit]
        runs = bench.in_turns(vms, lambda vm: bench.time(vm, ["-cp", class_path, plugin]))
        require_agreement(plugin, ((vm, run.stdout) for vm in vms for run in runs[vm]))
        # Its last words are "request N us".
        print_comparison(plugin, {
            vm: {"warm request, µs": median(float(run.stderr.split()[-2]) for run in runs[vm])}
            for vm in vms})
