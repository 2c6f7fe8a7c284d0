"""Chooses the interpreter's superinstructions from traces of real programs.

    ninja -C build tools/runs/gangway_trace
    GANGWAY_TRACE=a.trace build/tools/runs/gangway_trace -cp ... Main
    python3 tools/runs/choose.py *.trace > interp/isa/superinstructions.inc

Each trace weighs the same. Runs are taken greedily, by what they save given those
already taken, under the cost model of interp/translate/encoder.cc.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

RUN_COUNT = 480
LONGEST_RUN = 6
DISPATCH_COST = 3
PICKS_PER_ROUND = 12
# Stretches that make up less of their program than this are left out.
SMALLEST_SHARE = 2e-5
# These are rare, slow anyway, or not where the trace saw them.
NEVER_JOINED = {"Link", "Forward", "Count", "Exit", "CheckStack", "TryLeaf"}

Step = tuple[str, int]
Run = tuple[Step, ...]


def read(paths: list[str]) -> dict[Run, float]:
    weights: dict[Run, float] = defaultdict(float)
    for path in paths:
        counts: Counter[Run] = Counter()
        for line in Path(path).read_text().splitlines():
            times, *words = line.split()
            counts[tuple((word[:-2], int(word[-1])) for word in words)] += int(times)
        total = sum(count * len(stretch) for stretch, count in counts.items())
        for stretch, count in counts.items():
            if count * len(stretch) >= SMALLEST_SHARE * total:
                weights[stretch] += count / total / len(paths)
    return weights


def runs_at(stretch: Run, start: int) -> Iterator[Run]:
    """The runs that fit here: with all the forwarding that there is, and with none."""
    exact: Run = ()
    has_result = False
    for name, forwarded in stretch[start:start + LONGEST_RUN]:
        if name in NEVER_JOINED:
            return
        exact += ((name, forwarded if has_result else 0),)
        has_result = has_result or writes(name)
        if len(exact) > 1:
            yield exact
            if any(mask for _, mask in exact):
                yield tuple((op, 0) for op, _ in exact)


def writes(name: str) -> bool:
    return not name.startswith(("If", "Loop", "Put", "Cast", "Null", "Monitor", "Nop", "Keep"))


def cost_of(run: Run) -> int:
    return DISPATCH_COST - sum(mask.bit_count() for _, mask in run)


def choose(weights: dict[Run, float]) -> list[Run]:
    fits = {stretch: [list(runs_at(stretch, i)) for i in range(len(stretch))]
            for stretch in weights}
    chosen: dict[Run, int] = {}
    while len(chosen) < RUN_COUNT:
        gains: dict[Run, float] = defaultdict(float)
        for stretch, places in fits.items():
            for run, gain in gains_in(places, chosen).items():
                gains[run] += gain * weights[stretch]
        # Runs that overlap would claim the same gain, so a round takes no two such.
        pairs: set[tuple[str, str]] = set()
        picked = 0
        for run in sorted(gains, key=gains.__getitem__, reverse=True)[:4 * PICKS_PER_ROUND]:
            own = {(first[0], second[0]) for first, second in zip(run, run[1:])}
            if picked < PICKS_PER_ROUND and not own & pairs:
                chosen[run] = cost_of(run)
                pairs |= own
                picked += 1
        if picked == 0:
            break
    return list(chosen)[:RUN_COUNT]


def gains_in(places: list[list[Run]], chosen: dict[Run, int]) -> dict[Run, float]:
    """What each further run would save in one stretch."""
    size = len(places)
    steps = [[(1, DISPATCH_COST)] + [(len(run), chosen[run]) for run in runs if run in chosen]
             for runs in places]
    before = [0] + [size * DISPATCH_COST] * size
    after = [0] * (size + 1)
    for i in range(size):
        for length, cost in steps[i]:
            before[i + length] = min(before[i + length], before[i] + cost)
    for i in reversed(range(size)):
        after[i] = min(after[i + length] + cost for length, cost in steps[i])
    gains: dict[Run, float] = {}
    for i, runs in enumerate(places):
        for run in runs:
            gain = after[0] - (before[i] + cost_of(run) + after[i + len(run)])
            # A long run fits fewer of the programs that were not traced.
            if gain > 0:
                gains[run] = max(gains.get(run, 0), gain / len(run) ** 0.75)
    return gains


def main() -> None:
    print("// Written by tools/runs/choose.py. Each step is an op and its Forwarded operands.")
    for run in sorted(choose(read(sys.argv[1:]))):
        steps = ", ".join(f"{{k{name}, {mask}}}" if mask else f"{{k{name}}}" for name, mask in run)
        print(f"{{{{{steps}}}}},")


if __name__ == "__main__":
    main()
