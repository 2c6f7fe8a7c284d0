"""Whole runs of programs that work with Gson, Guava, Rhino, H2 and ECJ, at three sizes."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

from tools.bench.harness import HERE, Bench, Vm, execute, require_agreement
from tools.bench.table import print_comparison

# The jar and the middle size of each program in libraries/.
PROGRAMS = {
    "Gson": ("gson", 10),
    "Guava": ("guava", 20),
    "Rhino": ("js", 10),
    "H2": ("h2", 10),
    "Ecj": ("ecj", 20),
}


def prepare(bench: Bench) -> Callable[[str, int], list[str | Path]]:
    """Compiles the programs. The result gives the arguments that run one at some size."""
    classes = bench.scratch / "libraries"
    jars = {name: f"/usr/share/java/{jar}.jar" for name, (jar, _) in PROGRAMS.items()}
    execute([bench.jdk / "bin/javac", "-encoding", "UTF-8", "-cp", ":".join(jars.values()),
             "-d", classes, *(HERE / "libraries").glob("*.java")])
    return lambda name, size: ["-Xmx512m", f"-Djdk.home={bench.jdk}", "-cp",
                               f"{classes}:{jars[name]}", f"{name}Work", str(size)]


def run(bench: Bench) -> None:
    arguments = prepare(bench)
    vms = [bench.gangway, bench.interpreter, bench.jit]
    seconds: dict[Vm, dict[str, float]] = {vm: {} for vm in vms}
    for name, (_, middle) in PROGRAMS.items():
        for size in (middle // 10, middle, middle * 10):
            runs = bench.in_turns(vms, lambda vm: bench.time(vm, arguments(name, size)))
            require_agreement(name, ((vm, run.stdout) for vm in vms for run in runs[vm]))
            for vm in vms:
                seconds[vm][f"{name} {size}"] = median(run.seconds for run in runs[vm])
    print_comparison("wall, s", seconds)
