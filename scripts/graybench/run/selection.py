"""Which rows a run takes. Plans name families and sizes, so a new contestant is always in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graybench.ceilings import ceiling_name
from graybench.errors import UserError
from graybench.results import short_name


@dataclass(frozen=True)
class Plan:
    name: str
    repetitions: int
    min_time: float  # seconds, for one repetition of one row
    rows: Sequence[str]  # patterns for whole short names
    too_slow: str  # rows that would take seconds each to say what a smaller size already has
    sizes: Sequence[int] = ()  # in place of bench_gray's own

    def takes(self, name: str) -> bool:
        wanted = any(re.fullmatch(pattern, name) for pattern in self.rows)
        return wanted and not re.fullmatch(self.too_slow, name)


# Nine is the fewest repetitions whose interval leaves out the best sample and the worst.
FULL = Plan(
    "full",
    repetitions=9,
    min_time=0.01,
    rows=(
        r"(walk|encode|write|subset_sum|search|limit)/.*",
        r"table/.*/n:(26|30)",
        r"parallel/.*/n:(24|30)/.*",
        r"emit/.*/null/n:24",
        r"emit/fused/(null/n:30|.*/n:24)",
        r"emit/simd/(pipe|file)/n:24",
    ),
    too_slow=r"(table|parallel)/(dfs|loopless)/n:30.*",
)
# Seven is the fewest with which a clear lead survives one disturbed sample.
QUICK = Plan(
    "quick",
    repetitions=7,
    min_time=0.004,
    rows=(
        r"walk/.*/n:(4|8|12|16|20|24)",
        r"table/.*/n:24",
        r"parallel/.*/n:24/.*",
        r"encode/.*/n:(8|16|24|30)",
        r"write/.*/(pipe|file)/line/n:16",
        r"write/.*/(pipe|file|synced)/block/n:20",
        r"write/.*/pipe/block/n:20/buf:.*",
        r"emit/(.*/null|fused/.*)/n:20",
        r"subset_sum/.*/n:20",
        r"search/.*/n:4",
        r"limit/.*",
    ),
    too_slow=r"write/iostream_endl/.*/n:20",
    sizes=(4, 8, 12, 16, 20, 24, 30),
)


def choose(offered: Sequence[str], plan: Plan, only: re.Pattern[str]) -> list[str]:
    """The full names to run: the plan's or the filter's, with the ceilings that they need."""
    planned = [name for name in offered if plan.takes(short_name(name))]
    if not only.pattern:
        return planned
    matching = [name for name in offered if only.search(name) or only.search(short_name(name))]
    if plan is QUICK:
        matching = [name for name in matching if name in planned] or matching
    if not matching:
        raise UserError(f"no row matches {only.pattern!r}; see bench_gray --benchmark_list_tests")
    ceilings = {ceiling_name(name) for name in matching}
    return [name for name in offered if name in matching or short_name(name) in ceilings]
