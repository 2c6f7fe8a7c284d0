"""Runs workloads on Gangway and on HotSpot, checks that they agree, and prints the ratios.

Each module in suites/ is a suite: its docstring describes it, and its run(bench) prints it.
"""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from tools.bench import suites
from tools.bench.harness import Bench, BenchError


def main() -> int:
    modules = {module.name: importlib.import_module(f"{suites.__name__}.{module.name}")
               for module in pkgutil.iter_modules(suites.__path__)}
    summaries = {name: str(module.__doc__).splitlines()[0] for name, module in modules.items()}
    parser = argparse.ArgumentParser(
        prog="./dev bench", formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Measures Gangway beside the HotSpot of the JDK that it was built on.",
        epilog="suites:\n" + "\n".join(f"  {name:12}{text}" for name, text in summaries.items()))
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--runs", type=int, default=3, help="runs to take the median of")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for name in arguments.suites:
        if name not in modules:
            parser.error(f"no suite is named {name}; choose from {', '.join(modules)}")

    try:
        bench = Bench(arguments.build.resolve(), arguments.runs)
        print(f"The peer is {bench.hotspot.name}, in {bench.jdk}")
        for name in arguments.suites or modules:
            print(f"\n== {name}: {summaries[name]}", flush=True)
            modules[name].run(bench)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


sys.exit(main())
