"""Creating VMs and crossing the C API, beside HotSpot through JNI."""

from statistics import median

from tools.bench.harness import HERE, Bench, Vm, execute
from tools.bench.table import print_comparison

Figures = dict[tuple[str, str], float]


def parse(output: str) -> Figures:
    """From lines of "name value unit"."""
    return {(name, unit): float(value) for name, value, unit in map(str.split, output.splitlines())}


def medians_of(runs: list[Figures]) -> Figures:
    return {key: median(run[key] for run in runs) for key in runs[0]}


def print_figures(figures: Figures) -> None:
    for (name, unit), value in figures.items():
        print(f"{name} {value:g} {unit}")
    print()


def run(bench: Bench) -> None:
    classes = bench.compile("peers")
    baseline = bench.scratch / "jni_baseline"
    include, server = bench.jdk / "include", bench.jdk / "lib/server"
    execute(["cc", "-O2", HERE / "peers/jni_baseline.c", "-o", baseline, f"-I{include}",
             f"-I{include}/linux", f"-L{server}", f"-Wl,-rpath,{server}", "-ljvm"])

    ours = Vm("Gangway", (str(bench.build / "tools/bench/embed"), str(classes)))
    jit = Vm("HotSpot JIT", (str(baseline), f"-Djava.class.path={classes}", "-XX:+UseG1GC"))
    vms = [ours, jit.with_options("-Xint", name="HotSpot -Xint"), jit]
    runs = bench.in_turns(vms, lambda vm: parse(bench.time(vm, []).stdout))
    medians = {vm: medians_of(runs[vm]) for vm in vms}

    print_figures(medians[ours])
    print_comparison("Embedding", {
        vm: {", ".join(key): medians[vm][key] for key in medians[jit]} for vm in vms})
