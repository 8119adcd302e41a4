"""Which rows a run takes. Each family says which of its own are in the full and the quick plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graybench.errors import UserError
from graybench.results.filters import matches
from graybench.shootout.run.bench import Description, RowSpec


@dataclass(frozen=True)
class Plan:
    name: str
    seconds: float  # for verifying and timing together, however many rows there are
    seconds_a_row: float  # the most that a row gets, so that a run of few rows ends early
    processes: int
    output_weight: float  # multiplies the time for a row that writes to a pipe or a file

    def takes(self, spec: RowSpec) -> bool:
        return spec.quick if self is QUICK else spec.full


FULL = Plan("full", seconds=560, seconds_a_row=3, processes=48, output_weight=6)
QUICK = Plan("quick", seconds=72, seconds_a_row=0.6, processes=24, output_weight=0.8)


# With --quick, a filter may ask for any family at these sizes.
QUICK_SIZES = (4, 8, 12, 16, 20, 24, 30)


def has_match(description: Description, only: re.Pattern[str]) -> bool:
    return any(matches(only, spec.name) for spec in description.specs)


def choose(description: Description, plan: Plan, only: re.Pattern[str]) -> list[RowSpec]:
    """The plan's rows or the filter's, with the ceilings that they need."""
    specs = description.specs
    if not only.pattern:
        return [spec for spec in specs if plan.takes(spec)]
    matching = [spec for spec in specs if matches(only, spec.name)]
    planned = [spec for spec in matching if plan.takes(spec)]
    listed = [spec for spec in matching if spec.listed]
    chosen = planned if plan is QUICK and planned else listed
    if not chosen:
        raise UserError(f"no row matches {only.pattern!r}; see bench_gray --benchmark_list_tests")
    if all(spec.unavailable for spec in chosen):
        raise UserError(f"no chosen row can run here: {chosen[0].name}: {chosen[0].unavailable}")
    entries = (description.catalogue.entry(spec.short_name) for spec in chosen)
    ceilings = {entry.job.ceiling_at(entry.n) for entry in entries if entry}
    return [spec for spec in specs if spec in chosen or spec.short_name in ceilings]


def require_contestant(description: Description, chosen: Sequence[RowSpec], name: str) -> None:
    """Refuses a run in which no row of that contestant, which the user entered, would be timed."""
    entries = ((spec, description.catalogue.entry(spec.short_name)) for spec in chosen)
    own = [spec for spec, entry in entries if entry and entry.contestant.name == name]
    if not own:
        raise UserError(f"the filter leaves out every row of {name}")
    if all(spec.unavailable for spec in own):
        raise UserError(f"no row of {name} can run here: {own[0].unavailable}")
