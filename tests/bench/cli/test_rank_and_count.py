"""gray rank, unrank and count, against published values."""

import re

import pytest

LAST = 2**64 - 1


@pytest.mark.parametrize(
    ("n", "rank", "state", "words"),
    [
        (3, 5, "111", ["--format=bits"]),
        (5, 28, "XOOXO", []),
        (5, 28, "OXOOX", ["--order=lsb"]),
        (6, 48, "101000", ["--format=bits"]),
        (1, 0, "O", []),
        (64, LAST, "1" + "0" * 63, ["--format=bits"]),
        (64, LAST, str(2**63), ["--format=dec"]),
        (5, 16, "24", ["--format=u32"]),
    ],
)
def test_rank_and_unrank_are_inverses(gray, n, rank, state, words):
    assert gray.output("unrank", n, rank, *words).decode() == f"{state}\n"
    assert gray.output("rank", state, *words).decode() == f"{rank}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["unrank", 3, 8], "past the end: the last rank is 7"),
        (["unrank", 64, LAST + 1], f"past the end: the last rank is {LAST}"),
        (["unrank", 3, "1.5"], "RANK must be a whole number"),
        (["unrank", 65, 0], "from 1 to 64"),
        (["unrank", 3, 1, "--format=flips"], "cannot write a single state"),
        (["rank", "X" * 65], "has length 65"),
        (["rank", ""], "has length 0"),
        (["rank", "12"], "give --format dec"),
        (["count", 6], "from 1 to 5"),
    ],
)
def test_bad_arguments_are_named(gray, words, message):
    result = gray(*words)
    assert (result.returncode, result.stdout) == (2, b"")
    assert message in result.stderr.decode()


@pytest.mark.parametrize(
    ("n", "a003042", "a003043"),
    [(1, 1, 1), (2, 2, 2), (3, 12, 18), (4, 2688, 5712), (5, 1813091520, 5859364320)],
)
def test_count(gray, build_dir, n, a003042, a003043):
    cache = (build_dir / "CMakeCache.txt").read_text()
    if n == 5 and re.search(r"^(GRAY_SANITIZE:\w+=.|CMAKE_BUILD_TYPE:\w+=Debug)", cache, re.M):
        pytest.skip("too slow without full optimisation")
    assert int(gray.output("count", n)) == a003042
    assert int(gray.output("count", n, "--open")) == a003043
