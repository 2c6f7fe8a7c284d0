"""Chooses the interpreter's superinstructions from traces of real programs.

    ninja -C build tools/runs/gangway_trace
    export GANGWAY_TRACE=$(mktemp -d)
    for set in libraries more-libraries; do
      python3 tests/java/compare.py --launcher build/tools/runs/gangway_trace --set $set
    done
    python3 tools/runs/choose.py $GANGWAY_TRACE/* > interp/isa/superinstructions.inc

Each trace weighs the same. Runs are taken greedily, by what they save given those
already taken, under the cost model of interp/translate/encoder.cc.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain, takewhile
from pathlib import Path

RUN_COUNT = 800
LONGEST_RUN = 4
DISPATCH_COST = 3
PICKS_PER_ROUND = 24
# Stretches that make up less of their program than this are left out.
SMALLEST_SHARE = 5e-5
# Other programs share these programs' idioms, but not their hot spots, so those count for less.
FLATTENING = 0.5
TWIN_WEIGHT = 0.5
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
                weights[stretch] += (count / total) ** FLATTENING
    for stretch, weight in list(weights.items()):
        for twin in twins_of(stretch):
            weights[twin] += TWIN_WEIGHT * weight
    return weights


def twins_of(stretch: Run) -> Iterator[Run]:
    """The libraries have few floats and no host functions, but doubles and calls stand for them."""
    if any(re.search("DK?$", name) for name, _ in stretch):
        yield tuple((re.sub("D(K?)$", r"F\1", name).replace("64", "32"), mask)
                    for name, mask in stretch
                    if not re.search("Sqrt|^[DF]To|Wide", name))
    if stretch[-1][0] == "Call":
        arguments = takewhile(lambda step: step[0] in ("Move", "Const"), reversed(stretch[:-1]))
        yield (*reversed(list(arguments)), ("CallNative", 0))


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
    users: dict[Run, set[Run]] = defaultdict(set)
    for stretch, places in fits.items():
        for run in chain(*places):
            users[run].add(stretch)
    chosen: dict[Run, int] = {}
    gains: Counter[Run] = Counter()
    counted: dict[Run, dict[Run, int]] = defaultdict(dict)
    changed = set(weights)
    while changed and len(chosen) < RUN_COUNT:
        for stretch in changed:
            gains.subtract(counted[stretch])
            # Whole numbers, so that the order of adding them does not matter.
            counted[stretch] = {run: int(gain * weights[stretch] * 1e12)
                                for run, gain in gains_in(fits[stretch], chosen).items()}
            gains.update(counted[stretch])
        best = nlargest(4 * PICKS_PER_ROUND, ((gain, run) for run, gain in gains.items() if gain))
        picked = apart([run for _, run in best])[:PICKS_PER_ROUND]
        chosen |= {run: cost_of(run) for run in picked}
        changed = {stretch for run in picked for stretch in users[run]}
    return list(chosen)[:RUN_COUNT]


def apart(runs: list[Run]) -> list[Run]:
    """Runs that overlap would claim the same gain, so a round takes no two such."""
    pairs: set[tuple[str, str]] = set()
    kept = []
    for run in runs:
        own = {(first[0], second[0]) for first, second in zip(run, run[1:])}
        if not own & pairs:
            kept.append(run)
            pairs |= own
    return kept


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
                gains[run] = max(gains.get(run, 0), gain / len(run) ** 2)
    return gains


def main() -> None:
    print("// Written by tools/runs/choose.py. Each step is an op and its Forwarded operands.")
    for run in sorted(choose(read(sys.argv[1:]))):
        steps = ", ".join(f"{{k{name}, {mask}}}" if mask else f"{{k{name}}}" for name, mask in run)
        print(f"{{{{{steps}}}}},")


if __name__ == "__main__":
    main()
