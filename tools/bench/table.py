"""Prints results in aligned columns."""

from collections.abc import Mapping, Sequence

from tools.bench.harness import Vm


def format_cell(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:.0f}" if isinstance(cell, int) or cell >= 100 else f"{cell:.2f}"


def print_table(rows: Sequence[Sequence[str | float]]) -> None:
    """The first row holds the headings, and the first column the names."""
    cells = [list(map(format_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for name, *values in cells:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, values, widths[1:])]), flush=True)


def print_comparison(title: str, figures: Mapping[Vm, Mapping[str, float]]) -> None:
    """One column for each VM. Beside each peer's figure stands the first VM's share of it."""
    ours, *peers = figures
    rows: list[list[str | float]] = [[title, ours.name]]
    for peer in peers:
        rows[0] += [peer.name, "share"]
    for measure, figure in figures[ours].items():
        rows.append([measure, figure])
        for peer in peers:
            theirs = figures[peer][measure]
            rows[-1] += [theirs, figure / theirs if theirs else "-"]
    print_table(rows)
    print()
