"""Which rows need more time: those whose figure is in doubt, and most of all a job's leader."""

from collections.abc import Mapping

from graybench.run.schedule import Entrant
from graybench.run.turnout import Turnout

_SETTLED = 0.005  # a doubt that more turns would not lessen
_SETTLED_TO_A_SINK = 0.03
_LEAST_NEED = 1 / 8  # a row may have settled on a neighbour's steady load, so it never stops
_LEADER = 5  # every other row of its job is measured against it


def needs(so_far: Mapping[Entrant, Turnout]) -> dict[Entrant, float]:
    """Each one's claim on the time that is left, where a row in doubt has 1."""
    rivals = [each for each in so_far if each.can_win and not each.copy]
    slowest_first = sorted(rivals, key=lambda each: -so_far[each].times[0] / each.offer.steps)
    leaders = {each.heat: each.offer for each in slowest_first}

    def need(each: Entrant) -> float:
        settled = _SETTLED_TO_A_SINK if each.offer.delivers else _SETTLED
        own = _LEAST_NEED * max(so_far[each].doubt / settled, 1)
        return min(own, 1) * (_LEADER if each.offer is leaders.get(each.heat) else 1)

    return {each: need(each) for each in so_far}
