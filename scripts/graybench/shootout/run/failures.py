"""Leaves a wrong contestant out of a run, so that the others are still ranked."""

import sys
from collections.abc import Callable, Sequence

from graybench.results.families import Catalogue
from graybench.shootout.run.bench import RowFailedError, RowSpec
from graybench.shootout.run.estimates import Timings
from graybench.tables import printable

Failures = dict[RowSpec, str]  # why each row was left out


def measure_those_that_work(
    measure: Callable[[Sequence[RowSpec]], Timings], catalogue: Catalogue, chosen: Sequence[RowSpec]
) -> tuple[Timings, Failures]:
    """Measures the rows, and starts again without any contestant that fails.

    A contestant that is wrong at one size is trusted at none, so its whole family loses it.
    """
    contestant_of = {
        spec: (entry.family.name, entry.contestant.name)
        for spec in chosen
        if (entry := catalogue.entry(spec.short_name))
    }
    failures: Failures = {}
    while True:
        try:
            return measure([spec for spec in chosen if spec not in failures]), failures
        except RowFailedError as error:
            failed = next((spec for spec in contestant_of if spec.short_name == error.row), None)
            if not failed or failed in failures or not _is_own_fault(failed, error):
                raise
            culprit = contestant_of[failed]
            reason = f"{error.row} failed: {error.cause}"
            failures |= {spec: reason for spec in chosen if contestant_of.get(spec) == culprit}
            if all(spec in failures or spec.unavailable for spec in contestant_of):
                raise
            print(printable(f"Leaving out {culprit[1]}, since {reason}"), file=sys.stderr)


def _is_own_fault(spec: RowSpec, error: RowFailedError) -> bool:
    """A row that writes may also fail for a full disk, which would stop its rivals as well."""
    return not spec.writes_output or error.cause.startswith("wrong result")
