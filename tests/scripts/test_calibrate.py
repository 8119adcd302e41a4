"""The calibration's plan, its counting and its resumption."""

from collections import Counter

import pytest
from tools import graybench

from graybench import cmake
from graybench.calibrate import records
from graybench.calibrate.cases import CASES, Trial, plan
from graybench.calibrate.summary import tally
from graybench.calibrate.trials import Outcome
from graybench.commands import calibrate

SAME, SLOW5, SLOW10 = CASES[:3]


def outcome(slower=(), undecided=()):
    return {"gate": Outcome(list(slower), [], list(undecided), {}, 1.0)}


def test_the_plan_covers_rebuilds_and_every_row():
    heads = Counter(trial.head for trial in plan([SAME, SLOW5]))
    assert heads == {"base": 25, "rebuilt": 25} | dict.fromkeys(
        ["multiply_5", "store_5", "sort_5", "chase_5"], 5
    )


@pytest.mark.parametrize(
    ("case", "odd_outcome", "odd_runs", "met"),
    [
        (SAME, outcome(undecided=["sort"]), 5, True),
        (SAME, outcome(undecided=["sort"]), 6, False),
        (SAME, outcome(slower=["sort"]), 1, False),
        (SLOW5, outcome(), 2, True),
        (SLOW5, outcome(), 3, False),
        (SLOW5, outcome(slower=["chase"]), 1, False),  # The first run slows `multiply`.
        (SLOW10, outcome(), 1, False),
    ],
)
def test_targets(case, odd_outcome, odd_runs, met):
    results = {
        trial: odd_outcome if trial.index < odd_runs else outcome(filter(None, [trial.slow_row]))
        for trial in plan([case])
    }
    (counted,) = tally(results)
    assert (counted.runs, counted.meets_target) == (case.runs, met)


def test_a_calibration_goes_on_where_it_stopped(tmp_path, monkeypatch):
    ran = []
    monkeypatch.setattr(cmake, "build", lambda *_: None)
    monkeypatch.setattr(calibrate, "run_trial", lambda trial, *_: ran.append(trial) or outcome())
    words = ["calibrate", "--out", tmp_path, "--case", "same", "--runs", "3"]
    assert graybench(*words, "--stop-after", "1e-9") == 3
    records.save(tmp_path / "trials", Trial(SAME, 1), outcome(slower=["sort"]))
    assert graybench(*words) == 1
    assert [trial.index for trial in ran] == [0, 2]
    assert "| no change | gate | 3 |  | 1 | 0 | 0 |" in (tmp_path / "summary.md").read_text()
