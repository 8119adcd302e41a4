"""`repeats RESULT.json...`: how well the rankings of several runs on one machine agree."""

import argparse
from collections.abc import Iterator, Sequence

from graybench import arguments
from graybench.errors import Exit, UserError
from graybench.results.loader import load
from graybench.shootout.ranking.agreement import MOST_SHARE, Agreement, agreement
from graybench.shootout.ranking.runs import runs_of
from graybench.shootout.ranking.tolerance import (
    CLOSE_TOLERANCE,
    ROUGH_ABOVE,
    Kind,
    is_synced,
    kind_of,
)
from graybench.tables import printable, terminal_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="+", metavar="RESULT.json", help="three or more runs of the same rows"
    )
    arguments.add_no_install(parser)


def execute(args: argparse.Namespace) -> Exit:
    if len(args.results) < 3:
        raise UserError("name three runs or more: the median of two hides half of each move")
    found = agreement(runs_of([load(path) for path in args.results]))
    if not found.rows:
        raise UserError("no job of the shoot-out has the same rows in all of these runs")
    print(terminal_table([f"Over {len(args.results)} runs", ""], list(_counts(found)), right=[1]))
    if exceptions := list(_exceptions(found)):
        print("", *map(printable, exceptions), sep="\n")
    return Exit.OK


def _counts(found: Agreement) -> Iterator[Sequence[str]]:
    for kind in Kind:
        if held := [series.holds for series in found.rows if kind_of(series.row) is kind]:
            what = f"{kind.value} that held within {kind.tolerance:.0%}, relative to the winner"
            yield what, f"{sum(held)} of {len(held)}"
    yield (
        "Pairs with different places that another run reversed",
        f"{len(found.reversed)} of {len(found.parted)}",
    )
    yield (
        "Controls that shared their twin's place",
        f"{sum(found.controls)} of {len(found.controls)}",
    )
    yield f"Shares wholly above {MOST_SHARE}", str(len(found.above_ceiling))

    output = [series for series in found.rows if kind_of(series.row) is Kind.SINK]
    synced = [series.holds for series in output if is_synced(series.row)]
    unsynced = [s.holds_within(CLOSE_TOLERANCE) for s in output if not is_synced(s.row)]
    resolved = [each <= ROUGH_ABOVE for each in found.output_resolutions]
    for what, held in {
        f"Rows to a pipe or an unsynced file that held within {CLOSE_TOLERANCE:.0%}": unsynced,
        f"Their jobs, in each run, with a resolution of at most {ROUGH_ABOVE:.0%}": resolved,
        f"Rows to a synced file that held within {Kind.SINK.tolerance:.0%}": synced,
    }.items():
        if held:
            yield what, f"{sum(held)} of {len(held)}"


def _exceptions(found: Agreement) -> Iterator[str]:
    for series in found.rows:
        if not series.holds:
            moves = ", ".join(f"{move - 1:+.0%}" for move in series.moves)
            yield f"Moved: {series.row.entry.name} ({moves})"
    for first, second in found.reversed:
        yield f"Reversed: {first.row.entry.name} and {second.row.entry.name}"
    for name in dict.fromkeys(standing.row.entry.name for standing in found.above_ceiling):
        yield f"Above its ceiling: {name}"
