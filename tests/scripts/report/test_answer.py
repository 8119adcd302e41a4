"""The sentences for each job: they say what its table says."""

import random
import re

import pytest
from shootouts import STEADY, WALL, described_family, run_of, timed

from graybench.report import ranking_file, tabulate, worth
from graybench.report.answer import Answer
from graybench.shootout.ranking.jobs import contests

FIRM = "This result is firm: differences under 0.6% may be noise."
LOOP = ("binary", "for_each_flip", "simd_binary", "simd", "openmp", "ruler")


def contest_of(rates, *others, usual="plain", names=(), **context):
    rows = [timed(f"job/{name}/n:30", rate) for name, rate in rates.items()]
    family = described_family("job", dict.fromkeys([*rates, *names], ""), usual=usual)
    return contests([run_of(*rows, *others, **family | context)])[0]


def sentence(rates, *others, **options):
    return Answer(contest_of(rates, *others, **options).rankings[0]).sentence


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        (
            {"simd": 72, "auto": 60, "ruler": 12, "plain": 8},
            "Use simd. It reaches 18.0 G states/s. That is 1.20x as fast as the next best, auto, "
            "and 9.00x as fast as the usual plain.",
        ),
        (
            {"simd": 72, "auto": 71.9, "plain": 8},
            "Use simd or auto, which tie. Of those, simd reaches 18.0 G states/s. "
            "That is 9.00x as fast as the best outside the tie, the usual plain.",
        ),
        (
            {"plain": 8, "dfs": 2},
            "Use plain. It reaches 2.00 G states/s. That is 4.00x as fast as the next best, dfs.",
        ),
        (
            {"ruler": 8.01, "plain": 8},
            "Use ruler or plain, which tie. Of those, ruler reaches 2.00 G states/s. "
            "The run shows no sure lead over the usual plain.",
        ),
        (
            dict.fromkeys("abcdef", 4),
            "Use a, b, c, d, e or f, which tie. Of those, a reaches 1.00 G states/s.",
        ),
    ],
)
def test_what_to_use_and_its_leads(rates, expected):
    assert sentence(rates) == f"{expected} {FIRM}"


def test_an_older_file_hides_no_tie_and_does_not_call_scalar_xor_usual():
    rates = {"simd": 72, "xor_autovec": 71.9, "ruler": 12, "xor": 8}
    run = run_of(*(timed(f"walk/{name}/n:30", rate) for name, rate in rates.items()))
    text = Answer(contests([run])[0].rankings[0]).sentence
    assert text.startswith("Use simd or xor_autovec, which tie.")
    assert "usual" not in text


def test_cycles_share_and_note():
    family = described_family("job", {"a": ""}, ceiling="limit/l1", note="It only stores.")
    rows = timed("job/a/n:30", 72, control=2), timed("limit/l1", 80)
    (contest,) = contests([run_of(*rows, gray_clock_mhz="3600", **family)])
    job = ranking_file.job(contest.rankings[0])
    assert job["answer"].startswith(
        "Use a. It reaches 18.0 G states/s (0.200 cycles per state), which is 90% of the ceiling."
    )
    assert job["answer"].endswith("It only stores.")
    assert [row["cycles_per_item"] for row in job["rows"]] == [0.2, 0.4]  # with its control


def test_output_has_no_cycles():
    run = run_of(timed(f"write/write/pipe/block/n:24{WALL}", 2), gray_clock_mhz="3600")
    (row,) = ranking_file.job(contests([run])[0].rankings[0])["rows"]
    assert row["cycles_per_item"] is None


@pytest.mark.parametrize(
    ("factors", "fields", "words"),
    [
        (STEADY, {"control": 1}, "firm: differences under 0.6%"),
        (STEADY, {"control": 1.06}, "fair: differences under 6.6%"),
        (STEADY, {"control": 1.5}, "rough: differences under 50.9%"),
        (STEADY, {"control": 3.7}, "rough: differences under 3.7x"),
        ([1 + step / 1e6 for step in range(9)], {"control": 1}, "firm: differences under 0.1%"),
        ((0.7, 0.8, 1, 1.1, 1.2), {}, "rough: differences under 30.0%"),
        ((1,), {}, "rough: there are too few timings"),
    ],
)
def test_how_sure_an_answer_is(factors, fields, words):
    assert f"This result is {words}" in sentence({}, timed("job/a/n:30", 72, factors, **fields))


def test_a_synced_file_is_always_rough():
    (contest,) = contests([run_of(timed(f"write/write/synced/block/n:22{WALL}", 2))])
    assert re.search("is rough: .* a disk's speed", Answer(contest.rankings[0]).sentence)


def test_an_unsafe_row_is_never_advised():
    rates = {"vmsplice_reuse": 9, "write": 2}
    unsafe, safe = (timed(f"write/{k}/pipe/block/n:24{WALL}", v) for k, v in rates.items())
    alone, both = (
        Answer(contests([run_of(*r)])[0].rankings[0]) for r in ([unsafe], [unsafe, safe])
    )
    assert alone.sentence == "No safe row ran."
    assert both.sentence == f"Use write. It reaches 2.00 GB/s. {FIRM}"


def test_a_lead_that_comes_with_more_threads_says_so():
    text = sentence({"b": 4}, timed(f"job/a/n:30{WALL}", 8, label="threads=2"))
    assert "next best, b. That lead needs a spare CPU" in text


def test_a_lead_that_one_thread_shares_needs_no_spare_cpu():
    text = sentence({"b": 7.99, "c": 1}, timed(f"job/a/n:30{WALL}", 8, label="threads=2"))
    assert text.startswith("Use a (2 threads) or b, which tie.")
    assert "spare CPU" not in text


@pytest.mark.parametrize(("runner_up", "is_doubted"), [(6, True), (4, False)])
def test_a_lead_within_the_noise_is_doubted(runner_up, is_doubted):
    text = sentence({"b": runner_up}, timed("job/a/n:30", 8, control=1.5))
    assert text.startswith("Use a. ")
    assert ("The lead over b is within the run's noise" in text) == is_doubted


def test_a_loop_says_what_order_lanes_and_threads_are_each_worth():
    rates = {"binary": 2, "for_each_flip": 3, "simd_binary": 23.9, "simd": 24, "ruler": 1}
    threaded = timed(f"job/openmp/n:30{WALL}", 42, omp=2)
    (ranking,) = contest_of(rates, threaded, usual="ruler").rankings
    text = Answer(ranking).sentence
    assert (
        "SIMD lanes are worth 8.00x and 2 threads are worth 1.75x. Over plain counting, "
        "Gray order is worth 1.00x (a tie) in lanes and 1.50x without lanes."
    ) in text
    assert "ruler" not in text
    (other,) = contest_of(rates | {"simd_binary": 16, "for_each_flip": 6}).rankings
    assert worth.overall([ranking, other]) == (
        "Gray order helps a little. Across 2 main loops in SIMD lanes, it is 1.00x to 1.50x as "
        "fast as plain counting that also updates its result for each bit that changes. "
        "There the lanes themselves are worth 4.00x to 8.00x, and using every CPU another 1.75x."
    )


def test_updating_is_compared_with_recomputing_at_the_size_that_both_have():
    rates = {"simd/n:26": 8, "simd_binary/n:26": 8, "for_each_flip/n:26": 2}
    rates |= {"for_each_flip/n:20": 3, "scratch/n:20": 0.25}
    context = described_family("job", dict.fromkeys((*LOOP, "scratch"), ""))
    ratio = '{"top": "job/for_each_flip", "bottom": "job/scratch", "also_at_worst": false}'
    families = context["gray_families"].replace('"ratios": []', f'"ratios": [{ratio}]')
    run = run_of(*(timed(f"job/{k}", v) for k, v in rates.items()), gray_families=families)
    text = worth.overall(contests([run])[0].rankings)
    assert text.startswith("Gray order does not help.")
    assert "is 12.0x as fast as computing it afresh for each state (n=20)." in text


def test_snippets_are_those_of_the_choices_and_the_runner_up_without_repeats():
    code = {"aa": "open(aa, {buffer})", "bb": "open(bb, {buffer})", "cc": "by hand", "dd": "other"}
    rates = {"aa": 8.01, "bb": 8, "cc": 4, "dd": 2}
    rows = [timed(f"job/{name}/n:8", rate, label="buffer=4096") for name, rate in rates.items()]
    (contest,) = contests([run_of(*rows, **described_family("job", code))])
    assert Answer(contest.rankings[0]).snippets == {"aa": "open(aa, 4096)", "cc": "by hand"}


def random_contest(seed, names):
    """Rates in clusters, with spreads and a control that make ties and chains of ties common."""
    draw = random.Random(seed)
    rows = []
    for index, name in enumerate(names):
        rate = draw.choice([10, 10, 10, 6, 1]) * draw.uniform(0.96, 1.04)
        spread = draw.choice([0.001, 0.01, 0.05, 0.3])
        factors = [1 - spread * draw.random() for _ in range(9)]
        fields = {"disturbed": 0.5} if seed % 2 else {}
        fields |= {"control": draw.uniform(0.95, 1.05)} if index == 0 else {}
        fields |= {"omp": 2} if name == "openmp" else {}
        rows.append(timed(f"job/{name}/n:30", rate, factors, **fields))
    return contest_of({}, *rows, usual=names[-1], names=names)


def read_table(contest):
    """Each contestant's rate and place, and the last line, from the table as it is printed."""
    *lines, sureness = tabulate.standings(contest, labelled=False).rows
    rates, places = {}, {}
    for name, rate, *_, place in lines:
        number, prefix = rate.split()[:2]
        rates[name.split()[0]] = float(number) * {"G": 1e9, "M": 1e6}[prefix]
        places[name.split()[0]] = int(place.rstrip("="))
    return rates, places, sureness[1]


@pytest.mark.parametrize("names", [("aa", "bb", "cc", "dd", "ee", "plain"), LOOP])
def test_every_sentence_agrees_with_its_table(names):
    ties = 0
    for seed in range(100):
        contest = random_contest(seed, names)
        job = ranking_file.job(contest.rankings[0])
        text = job["answer"].replace(" (2 threads)", "")
        rates, places, sureness = read_table(contest)
        first = [name for name in rates if places[name] == 1]
        behind = [name for name in rates if places[name] > 1]
        ties += len(first) > 1

        advised, tie = re.match(r"Use (.*?)(, which tie)?\. ", text).groups()
        assert re.split(", | or ", advised) == first
        assert bool(tie) == (len(first) > 1)
        assert job["choices"] == [f"job/{name}/n:30" for name in first]

        leads = re.findall(r"([\d.]+)x as fast as (?:the [a-z ]+, )?(?:the usual )?(\w+)", text)
        assert [name for _, name in leads[:1]] == behind[:1]
        for ratio, name in leads:
            assert name in behind
            assert float(ratio) == pytest.approx(rates[first[0]] / rates[name], rel=0.015)

        width = rates[first[0]] / rates[first[-1]]
        if wide := re.search(rf"measured ([\d.]+)x the rate of {first[-1]}", text):
            assert float(wide[1]) == pytest.approx(width, rel=0.015)
        assert width > 1.09 if wide else width < 1.11

        word, noise = re.search(r"result is (\w+): differences under (\S+)", text).groups()
        assert sureness == f"{word} ({noise})"
        if names == LOOP:
            gain, tied = re.search(r"order is worth ([\d.]+)x( \(a tie\))? in", text).groups()
            assert float(gain) == pytest.approx(rates["simd"] / rates["simd_binary"], rel=0.015)
            assert bool(tied) == (places["simd"] == places["simd_binary"])
    assert 20 < ties < 100
