"""gray solve, with gray verify as the judge of what it prints."""

import random
import subprocess

import pytest


@pytest.fixture
def forbid(tmp_path):
    def save(content):
        path = tmp_path / "forbidden.txt"
        path.write_bytes(content.encode())
        return ["--forbid", path]

    return save


def solve_and_verify(gray, *words):
    walk = gray.output("solve", *words)
    return walk, gray.output("verify", *words, "--strict", input=walk).decode()


def assert_refused(result, status, message):
    assert (result.returncode, result.stdout) == (status, b"")
    assert message in result.stderr.decode()


@pytest.mark.parametrize("words", [[], ["--open"], ["--start", "XOXOXOXOXOXOXO"]])
def test_without_constraints_it_is_the_reflected_walk(gray, words):
    assert gray.output("solve", 14, *words) == gray.output("emit", 14, *words)


@pytest.mark.parametrize("order", ["msb", "lsb"])
@pytest.mark.parametrize("form", ["ox", "bits", "dec", "u32", "flips"])
@pytest.mark.parametrize("ending", ["closed", "open", "end"])
def test_every_combination_passes_the_verifier(gray, forbid, form, order, ending):
    spell = str if form in ("dec", "u32") else "{:05b}".format
    words = ["--format", form, "--order", order, "--start", spell(6)]
    words += forbid(f"{spell(0)}\n{spell(28)}\n")
    words += {"closed": [], "open": ["--open"], "end": ["--end", spell(31)]}[ending]
    assert "walk over 30 states" in solve_and_verify(gray, 5, *words)[1]


def test_the_atcoder_samples(gray):
    assert gray.output("solve", 2, "--format=dec", "--start=1", "--end=3") == b"1\n0\n2\n3\n"
    result = gray("solve", 3, "--format=dec", "--start=2", "--end=1")
    assert_refused(result, 1, "2 and 1 differ in 2 bits")


def test_many_forbidden_states_in_a_large_cube(gray, forbid):
    rng = random.Random(1)
    uppers = rng.sample(range(1, 1 << 15), 1000)
    states = [2 * upper + (upper.bit_count() + i) % 2 for i, upper in enumerate(uppers)]
    words = ["--format=dec", *forbid(" ".join(map(str, states)))]
    walk = [int(line) for line in solve_and_verify(gray, 16, *words)[0].split()]
    assert sorted(walk[1:] + states) == list(range(1 << 16))


def test_it_streams_at_32_bits(gray):
    words = [gray.path, "solve", "32", "--end", "O" + "X" * 31]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"O" * 32 + b"\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "text",
    ["\ufeffXXO\r\nXXX\r\n", "Forbidden states\n\nxxo, xxx", "110;111;110 # twice", "[XXX, XXO]"],
)
def test_the_list_is_read_as_people_write_it(gray, forbid, text):
    clean = gray.output("solve", 3, *forbid("XXO\nXXX\n"))
    assert gray.output("solve", 3, *forbid(text)) == clean


def test_an_empty_list_forbids_nothing(gray, forbid):
    assert gray.output("solve", 3, *forbid("")) == gray.output("emit", 3)


def test_the_verifier_holds_a_walk_to_the_list(gray, forbid):
    result = gray("verify", 3, *forbid("XXO XXX"), input=gray.output("emit", 3))
    assert_refused(result, 1, "line 5: XXO is forbidden")


@pytest.mark.parametrize(
    ("words", "text", "status", "message"),
    [
        ([3], "XXX", 1, "4 even and 3 odd states are free"),
        ([18, "--format=dec", "--time-limit=0"], "1 6", 3, "undecided"),
        ([3], "OOO XXX", 2, "the start, OOO, is forbidden"),
        ([3, "--end=XXX"], "XXX", 2, "the end, XXX, is forbidden"),
        ([3], "XXX\nXO\n", 2, "line 2: 'XO' has length 2"),
        ([3, "--start=XOXO"], "", 2, "--start: 'XOXO' has length 4"),
        ([27], "not read", 2, "N must be at most 26"),
        *[([3, f"--time-limit={bad}"], "", 2, "number of seconds") for bad in ("-1", "nan", "1m")],
    ],
)
def test_without_a_walk_it_says_why_and_keeps_the_old_file(
    gray, forbid, tmp_path, words, text, status, message
):
    kept = tmp_path / "walk.txt"
    kept.write_text("old")
    assert_refused(gray("solve", *words, *forbid(text), "-o", kept), status, message)
    assert kept.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_it_writes_a_file(gray, forbid, tmp_path):
    words = [4, *forbid("XXXX XXXO")]
    assert gray.output("solve", *words, "-o", tmp_path / "walk") == b""
    assert (tmp_path / "walk").read_bytes() == gray.output("solve", *words)
