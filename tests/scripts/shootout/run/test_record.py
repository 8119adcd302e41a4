"""From the turns that were taken to the result file."""

import numpy as np
import pytest

from graybench.shootout.run.bench import Description, RowSpec, TurnResult
from graybench.shootout.run.estimates import TimedTurn
from graybench.shootout.run.record import document
from graybench.shootout.run.turns import ScheduledRow, TurnShape


@pytest.mark.parametrize("writes_output", [False, True])
@pytest.mark.parametrize(("own", "again"), [(5, 5), (5, 4), (4, 5), (5, 1)])
def test_a_control_need_not_have_as_many_repetitions_as_its_twin(own, again, writes_output):
    spec = RowSpec("walk/a/n:4", writes_output=writes_output)

    def turns(copy, processes, nanoseconds):
        result = TurnResult(np.array([(0, 1, nanoseconds, 2000)]), 1.0, 1.0, "", {})
        row = ScheduledRow(spec, TurnShape(1, 1, 0), 1.0, "walk", "walk", copy)
        return {row: [TimedTurn(process, result) for process in range(processes)]}

    timings = turns(0, own, 100) | turns(1, again, 125)
    rows = document(Description({}, None, [spec]), [spec], timings, {})["benchmarks"]
    assert [row["real_time"] for row in rows] == pytest.approx([100] * own)
    controls = [row["control"] for row in rows if "control" in row]
    assert controls == pytest.approx([1.25] * min(own, again))


def test_the_clock_rate_is_the_probes_cycles_over_its_time_without_reading_the_clock():
    spec = RowSpec("walk/a/n:4")
    result = TurnResult(np.array([(0, 1, 100, 2030)]), 1.0, 1.0, "", {})
    timings = {ScheduledRow(spec, TurnShape(1, 1, 0), 1.0, "walk", "walk"): [TimedTurn(0, result)]}
    probe = {"gray_probe_cycles": "6000", "gray_clock_read_ns": "30"}
    contexts = [
        document(Description(known, None, [spec]), [spec], timings, {})["context"]
        for known in (probe, {})
    ]
    assert [each.get("gray_clock_mhz") for each in contexts] == ["3000", None]
