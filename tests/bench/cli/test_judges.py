"""gray rocks and gray roads, against judges written from the problems' statements."""

import random
import subprocess
import threading
from itertools import pairwise

import pytest


@pytest.mark.parametrize("n", range(1, 16))
def test_rocks_visits_every_state_and_comes_home(gray, n):
    lines = gray.output("rocks", input=b"%d\n" % n).decode().splitlines()
    assert lines[0] == lines[-1] == "O" * n
    assert len(lines) - 1 == len(set(lines)) == 2**n
    assert set("".join(lines)) == {"O", "X"}
    assert all(sum(x != y for x, y in zip(a, b, strict=True)) == 1 for a, b in pairwise(lines))


@pytest.mark.parametrize("text", [b"1", b"\xef\xbb\xbf1\r\n", b"\n 1 \n\n"])
def test_rocks_takes_n_however_it_was_saved(gray, text):
    assert gray.output("rocks", input=text) == b"O\nX\nO\n"


def read_roads(lines, n):
    """The length of each road, under both orders of its ends."""
    roads = {}
    for rows, (down, right) in ((n, (0, 1)), (n - 1, (1, 0))):
        for row in range(1, rows + 1):
            lengths = [int(word) for word in lines.readline().split()]
            assert len(lengths) == n - right
            for column, length in enumerate(lengths, 1):
                a, b = (row, column), (row + down, column + right)
                roads[a, b] = roads[b, a] = length
    return roads


@pytest.mark.parametrize("n", range(2, 33))
def test_roads_tracks_a_thief_over_pipes(gray, n):
    rng = random.Random(n)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([gray.path, "roads"], **pipes) as process:
        watchdog = threading.Timer(60, process.kill)  # an answer that is not flushed would hang
        watchdog.start()
        try:
            print(n, 1024, file=process.stdin, flush=True)
            roads = read_roads(process.stdout, n)
            assert min(roads.values()) > 0
            assert sum(roads.values()) // 2 <= 48000
            thief = (1, 1)
            for _ in range(1024):
                walked = 0
                down, right = rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
                for _ in range(rng.randrange(n)):
                    if rng.random() < 0.2:
                        down, right = right, -down
                    step = (thief[0] + down, thief[1] + right)
                    if (thief, step) in roads:
                        walked ^= roads[thief, step]
                        thief = step
                print(walked, file=process.stdin, flush=True)
                assert process.stdout.readline() == "{} {}\n".format(*thief)
            assert process.wait() == 0  # without waiting for the judge to hang up
        finally:
            watchdog.cancel()


def test_roads_totals(gray):
    assert gray.output("roads", "--totals", 32) == b"binary 136224\ngray 84480\ninterleaved 47616\n"
    assert gray.output("roads", "--totals", 2) == b"binary 6\ngray 6\ninterleaved 6\n"


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["rocks"], b"", "the input ends before N"),
        (["rocks"], b"16", "from 1 to 15, not '16'"),
        (["rocks"], b"three", "not 'three'"),
        (["rocks"], b"9" * 10000, "from 1 to 15"),
        (["roads"], b"33 1", "from 2 to 32, not '33'"),
        (["roads"], b"2", "the input ends before the number of thefts"),
        (["roads"], b"2 3\n1\n", "the input ends before the XOR for theft 2 of 3"),
        (["roads"], b"2 2\n1\n4\n", "is 4, which no route from row 1, column 2 gives"),
        (["roads", "--totals", 1], b"", "--totals must be a whole number from 2 to 32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(gray, words, text, message):
    result = gray(*words, input=text)
    assert result.returncode == 2
    assert message in result.stderr.decode()
