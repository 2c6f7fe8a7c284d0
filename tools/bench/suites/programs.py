"""Programs in everyday styles, in milliseconds each once warm."""

from tools.bench.harness import Bench
from tools.bench.suites.kernels import compare


def run(bench: Bench) -> None:
    compare(bench, bench.compile("programs"), "Programs")
