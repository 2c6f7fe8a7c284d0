"""Whole runs of programs that work with Gson, Guava, Rhino, H2 and ECJ."""

from pathlib import Path
from statistics import median

from tools.bench.harness import HERE, Bench, Vm, execute, require_agreement
from tools.bench.table import print_comparison

# The jar and the size of each program in libraries/.
PROGRAMS = {
    "Gson": ("gson", 10),
    "Guava": ("guava", 20),
    "Rhino": ("js", 10),
    "H2": ("h2", 10),
    "Ecj": ("ecj", 20),
}


def run(bench: Bench) -> None:
    classes = bench.scratch / "libraries"
    jars = {name: f"/usr/share/java/{jar}.jar" for name, (jar, _) in PROGRAMS.items()}
    execute([bench.jdk17 / "bin/javac", "-encoding", "UTF-8", "-cp", ":".join(jars.values()),
             "-d", classes, *(HERE / "libraries").glob("*.java")])
    vms = [bench.gangway, bench.xint, bench.jit]
    seconds: dict[Vm, dict[str, float]] = {vm: {} for vm in vms}
    for name, (_, size) in PROGRAMS.items():
        arguments: list[str | Path] = ["-Xmx512m", f"-Djdk.home={bench.jdk17}", "-cp",
                                       f"{classes}:{jars[name]}", f"{name}Work", str(size)]
        runs = bench.in_turns(vms, lambda vm: bench.time(vm, arguments))
        require_agreement(name, ((vm, run.stdout) for vm in vms for run in runs[vm]))
        for vm in vms:
            seconds[vm][name] = median(run.seconds for run in runs[vm])
    print_comparison("wall, s", seconds)
