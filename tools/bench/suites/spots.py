"""Single operations that are native code or system calls on both VMs, in milliseconds each."""

from tools.bench.harness import Bench
from tools.bench.suites.kernels import compare


def run(bench: Bench) -> None:
    compare(bench, bench.workloads, "Spots")
