"""Jetty under load from wrk: requests a second, tail latency and memory, for each collector."""

import re
import subprocess
from pathlib import Path
from statistics import median

from tools.bench.harness import HERE, Bench, BenchError, Vm, execute
from tools.bench.table import print_comparison

JARS = [Path(f"/usr/share/java/{name}.jar")
        for name in ("jetty9-server", "jetty9-http", "jetty9-io", "jetty9-util", "servlet-api")]
WARM_UP_SECONDS = 15
SECONDS = 8


def load(port: str, seconds: int) -> tuple[float, float]:
    """Gives the requests a second, and the 99.9th percentile in milliseconds."""
    report = execute(["wrk", "--threads=1", "--connections=16", f"--duration={seconds}s",
                      f"--script={HERE / 'servers/report.lua'}", f"http://127.0.0.1:{port}/"])
    requests, microseconds, errors = map(float, report.stdout.splitlines()[-1].split())
    if errors:
        raise BenchError(f"some requests failed:\n{report.stdout}")
    return requests / seconds, microseconds / 1000


def measure(vm: Vm, class_path: str) -> dict[str, float]:
    command = [*vm.command, "-Xmx256m", "-cp", class_path, "JettyServer", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as server:
        port = server.stdout.readline().strip() if server.stdout else ""
        if not port:
            raise BenchError(f"Jetty did not start on {vm.name}")
        load(port, WARM_UP_SECONDS)
        rate, tail = load(port, SECONDS)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
    return {"requests a second": rate, "99.9th percentile, ms": tail,
            "peak memory, MiB": int(peak[0]) / 1024}


def run(bench: Bench) -> None:
    class_path = ":".join(map(str, [bench.compile("servers", *JARS), *JARS]))
    for collector in ("G1", "Shenandoah", "Z"):
        vms = [vm.with_options(f"-XX:+Use{collector}GC") for vm in (bench.gangway, bench.hotspot)]
        runs = bench.in_turns(vms, lambda vm: measure(vm, class_path))
        print_comparison(collector, {
            vm: {name: median(run[name] for run in runs[vm]) for name in runs[vm][0]}
            for vm in vms})
