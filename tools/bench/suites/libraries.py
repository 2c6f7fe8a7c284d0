"""Whole runs of programs that work with Gson, Guava, Rhino, H2 and ECJ."""

from pathlib import Path
from statistics import median

from tools.bench.harness import HERE, Bench, Vm, execute, require_agreement
from tools.bench.table import print_comparison, print_table

# The jar and the size of each program in libraries/.
PROGRAMS = {
    "Gson": ("gson", 10),
    "Guava": ("guava", 20),
    "Rhino": ("js", 10),
    "H2": ("h2", 10),
    "Ecj": ("ecj", 20),
}
LONGEST_SECONDS = 8


def run(bench: Bench) -> None:
    classes = bench.scratch / "libraries"
    jars = {name: f"/usr/share/java/{jar}.jar" for name, (jar, _) in PROGRAMS.items()}
    execute([bench.jdk / "bin/javac", "-encoding", "UTF-8", "-cp", ":".join(jars.values()),
             "-d", classes, *(HERE / "libraries").glob("*.java")])

    def arguments(name: str, size: int) -> list[str | Path]:
        return ["-Xmx512m", f"-Djdk.home={bench.jdk}", "-cp", f"{classes}:{jars[name]}",
                f"{name}Work", str(size)]

    vms = [bench.gangway, bench.xint, bench.jit]
    seconds: dict[Vm, dict[str, float]] = {vm: {} for vm in vms}
    for name, (_, size) in PROGRAMS.items():
        runs = bench.in_turns(vms, lambda vm: bench.time(vm, arguments(name, size)))
        require_agreement(name, ((vm, run.stdout) for vm in vms for run in runs[vm]))
        for vm in vms:
            seconds[vm][name] = median(run.seconds for run in runs[vm])
    print_comparison("wall, s", seconds)

    # Doubles the work until the JIT has made up for its start.
    rows: list[list[str | float]] = [["the JIT wins by", "size", "Gangway, s", "HotSpot JIT, s"]]
    for name, (_, size) in PROGRAMS.items():
        ours, jit = seconds[bench.gangway][name], seconds[bench.jit][name]
        while ours < min(jit, LONGEST_SECONDS):
            size *= 2
            ours, jit = (bench.time(vm, arguments(name, size)).seconds
                         for vm in (bench.gangway, bench.jit))
        rows.append([name if jit <= ours else f"{name} (not yet)", size, ours, jit])
    print_table(rows)
