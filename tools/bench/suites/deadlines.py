"""How late timeouts and slices end in ordinary library code, and how many timeouts are fatal."""

from tools.bench.harness import Bench, execute
from tools.bench.suites.tenants import class_path_of
from tools.bench.table import print_table

ROUNDS = {"println": 2000, "logging": 2000, "tenant": 2000, "parallel_stream": 2000,
          "synchronized_search": 1000, "deflating": 500, "large_array": 50, "system_gc": 50}


def run(bench: Bench) -> None:
    class_path = class_path_of(bench, "Tenant")
    rows: list[list[str | float]] = [["ms late", "rounds", "fatal", "timeout: median", "99%",
                                      "worst", "slice: median", "99%", "worst"]]
    for load, rounds in ROUNDS.items():
        host = bench.build / "tools/bench/deadlines"
        fatal, *delays = execute([host, class_path, load, str(rounds)]).stdout.split()
        rows.append([load, rounds, int(fatal), *map(float, delays)])
    print_table(rows)
