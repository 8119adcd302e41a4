"""The statistics, on seeded samples of known truth: drift, rare costs and a busy neighbour."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from graybench import stats
from graybench.stats import Rates, Slices

SEEDS = range(20)
PROCESSES, TURNS, SLICES_A_TURN = 24, 4, 8
COUNT = PROCESSES * TURNS * SLICES_A_TURN
STEPS = 64  # slices in the whole work, of one step each
RULER = np.array([(index & -index).bit_length() for index in range(STEPS)])


def load_of(random):
    """Whether a neighbour is at work in each slice: mostly, in bursts, and more as time goes on."""
    chance = np.linspace(0.7, 0.95, COUNT // 4)
    return np.repeat(random.random(COUNT // 4) < chance, 4)


def slices_of(random, costs, slowdown, kinds=RULER):
    """`costs` is what each slice of the work really takes; a neighbour multiplies that."""
    index = np.arange(COUNT) % STEPS
    seconds = np.broadcast_to(costs, STEPS)[index] * random.lognormal(0, 0.003, COUNT)
    seconds *= np.where(load_of(random), slowdown * random.uniform(1, 1.1, COUNT), 1)
    processes = np.arange(COUNT) // (TURNS * SLICES_A_TURN)
    return Slices(kinds[index], np.ones(COUNT, dtype=np.int64), seconds, processes)


def undisturbed(slices):
    times, _ = stats.undisturbed_times(slices, STEPS)
    return Rates([1 / time for time in times], undisturbed=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_neighbour_that_slows_rows_unequally_does_not_move_their_ratio(seed):
    random = np.random.default_rng(seed)
    busy, patient = slices_of(random, 1.0, 1.9), slices_of(random, 1.2, 1.1)
    assert np.median(busy.paces / patient.paces) > 1  # paired medians would pick the wrong row
    lead = undisturbed(busy).over(undisturbed(patient))
    assert lead.value == pytest.approx(1.2, rel=0.03)
    assert stats.places([undisturbed(patient), undisturbed(busy)]) == [2, 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_rare_costly_slices_count_in_full(seed):
    costs = np.where(np.arange(STEPS) % 16 == 0, 20.0, 1.0)
    kinds = np.minimum(np.where(RULER == 0, 5, RULER), 5)
    slices = slices_of(np.random.default_rng(seed), costs, 1.8, kinds)
    assert 1 / undisturbed(slices).interval.value == pytest.approx(costs.sum(), rel=0.05)


def test_kinds_weigh_as_in_one_pass_however_the_last_pass_ends():
    kinds, seconds = np.array([0, 1, 1, 1] * 3 + [0]), np.array([9.0, 1, 1, 1] * 3 + [9])
    times, _ = stats.undisturbed_times(Slices(kinds, np.full(13, 5), seconds, np.arange(13)), 20)
    assert times == pytest.approx([12] * 5)


def test_the_share_of_disturbed_slices_is_told():
    _, share = stats.undisturbed_times(slices_of(np.random.default_rng(0), 1.0, 1.9), STEPS)
    assert share == pytest.approx(0.825, abs=0.06)


def test_one_lucky_process_wins_no_place():
    lucky, same = Rates([1.08, 1, 1, 1, 1], True), Rates([1.01, 1, 1, 1, 1], True)
    assert stats.places([lucky, same]) == [1, 1]


def test_a_row_and_its_control_share_a_place():
    shared = 0
    for seed in range(100):
        random = np.random.default_rng(seed)
        twins = [undisturbed(slices_of(random, 1.0, 1.9)) for _ in range(2)]
        shared += stats.places(twins) == [1, 1]
    assert shared >= 95


@pytest.mark.parametrize("seed", SEEDS)
def test_a_drifting_sink_moves_no_ratio_and_splits_no_twins(seed):
    random = np.random.default_rng(seed)
    drift = np.linspace(1, 2, 90)

    def typical(cost):
        seconds = cost * drift * random.lognormal(0, 0.05, drift.size)
        ones = np.ones(drift.size, dtype=np.int64)
        times = stats.quiet_times(Slices(ones, ones, seconds, ones), 1)
        return Rates([1 / time for time in times])

    rows = [typical(1), typical(1), typical(1.3)]
    assert rows[0].over(rows[2]).value == pytest.approx(1.3, rel=0.08)
    assert stats.places(rows) == [1, 1, 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pipe_that_is_slow_in_most_slices_keeps_its_rate(seed):
    random = np.random.default_rng(seed)
    seconds = random.lognormal(0, 0.03, 54) * np.where(np.arange(54) % 5 < 3, 3, 1)
    ones = np.ones(seconds.size, dtype=np.int64)
    times = stats.quiet_times(Slices(ones, ones, seconds, ones), 1)
    assert stats.centre(times).value == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("seed", SEEDS)
def test_places_follow_the_rates_and_part_only_rows_that_differ(seed):
    random = np.random.default_rng(seed)
    rows = [
        Rates(list(random.lognormal(random.uniform(0, 2), random.choice([0.01, 0.1]), 7)))
        for _ in range(10)
    ]
    ranked = sorted(zip(stats.places(rows), rows, strict=True), key=lambda e: -e[1].interval.value)
    numbers = [place for place, _ in ranked]
    assert numbers == sorted(numbers)
    assert set(numbers) == set(range(1, numbers[-1] + 1)) != {1}
    for place, row in ranked:
        assert all(row.beats(other) for later, other in ranked if later > place)


@pytest.mark.parametrize(
    ("count", "low", "high"),
    [(1, 1, 1), (5, 1, 5), (8, 1, 8), (9, 2, 8), (20, 6, 15), (100, 40, 61)],
)
def test_the_interval_of_a_median_has_the_ranks_of_the_sign_test(count, low, high):
    interval = stats.centre(range(count, 0, -1))
    assert (interval.low, interval.value, interval.high) == (low, (count + 1) / 2, high)


def test_ties_agree_with_an_exact_u_test():
    random = np.random.default_rng(1)
    outcomes = set()
    for _ in range(200):
        pair = [list(random.lognormal(mean, 0.3, 7)) for mean in (0, 0.3)]
        slower, faster = sorted(pair, key=np.median)
        lead = mannwhitneyu(faster, slower, alternative="greater", method="exact").pvalue <= 0.025
        assert Rates(faster).beats(Rates(slower)) == lead
        outcomes.add(lead)
    assert outcomes == {True, False}
