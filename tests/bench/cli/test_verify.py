"""gray verify: verdicts on known walks, and files as people save them."""

import pytest
from walks import assert_refused, closed_text

# The Rock Game's official sample, which is not the reflected code.
SAMPLE = ["OOO", "OXO", "OXX", "OOX", "XOX", "XXX", "XXO", "XOO", "OOO"]
CLEAN = "".join(f"{state}\n" for state in SAMPLE)


def lines(text):
    return "".join(f"{word}\n" for word in text.split()).encode()


@pytest.mark.parametrize(
    ("walk", "words"),
    [
        (CLEAN, "3"),
        ("OOO XOO XXO OXO OXX XXX XOX OOX OOO", "3"),
        ("OOO OOX XOX XOO XXO OXO OXX XXX", "3 --open"),
        ("OOO OOX XOX XOO XXO OXO OXX XXX", "3 --end XXX"),
        ("XXX XXO XOO XOX OOX OOO OXO OXX XXX", "3 --start XXX"),
        ("O X O", "1"),
        ("00 01 11 10 00", "2 --format bits"),
        ("1 0 2 3", "2 --format dec --start 1 --end 3"),
        ("1 0 1 0", "2 --format flips"),
    ],
)
def test_valid_walks(gray, walk, words):
    output = gray.output("verify", *words.split(), "--strict", input=lines(walk))
    assert output.startswith(b"valid")


@pytest.mark.parametrize(
    ("walk", "words", "line", "cause"),
    [
        ("XXX XXO XOO XOX OOX OOO OXO OXX XXX", "3", 1, "must start at OOO"),
        ("0 1 0 1 0 1 0 1", "3 --format dec --open", 3, "repeats"),
        ("0 1 3 7 5 2 6 4", "3 --format dec --open", 6, "5 to 2 changes 3 bits"),
        ("OOO OOX XOX XOO XXO OXO OXX XXX", "3", 9, "--open"),
        ("OOO OOX XOX XOO XXO OXO OXX XXX OOO", "3", 9, "changes 3 bits"),
        ("OOO OOX XOX XOO XXO OXO OXX XXX", "3 --end OOX", 8, "must end at OOX"),
        ("OO OX XX XO XX", "2", 5, "must close at OO"),
        ("O X O", "1 --open", 3, "no closing line"),
        ("O X O X", "1", 4, "after the end"),
        ("OO OX", "2", 3, "after 2 of 4 states"),
        ("", "2", 1, "after 0 of 4 states"),
        ("OO OXX", "2", 2, "length 3"),
        ("OO XX oops", "2", 2, "changes 2 bits"),
        ("0 4", "2 --format dec", 2, "from 0 to 3"),
        ("0 -1", "2 --format dec", 2, "'-1'"),
        ("0 2", "2 --format flips", 2, "from 0 to 1"),
        ("0 0", "2 --format flips", 2, "repeats"),
    ],
)
def test_the_first_bad_line_is_named_with_its_cause(gray, walk, words, line, cause):
    result = gray("verify", *words.split(), input=lines(walk))
    assert result.returncode == 1
    assert f"line {line}:" in result.stderr.decode()
    assert cause in result.stderr.decode()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.lower(),
        CLEAN.replace("O", "0").replace("X", "1"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.rstrip(),
        " ".join(SAMPLE),
        "\u00a0".join(SAMPLE),
        ", ".join(SAMPLE),
        ";".join(SAMPLE),
        " -> ".join(SAMPLE),
        str(SAMPLE),
        "Gray walk for N = 3\n\nstate\n" + CLEAN,
        "3-bit Gray code\n" + CLEAN,
        "n=10\n3 bit Gray code\nGray code [3 bits]\n" + CLEAN,
        "# made by hand\n" + CLEAN + "# the end",
    ],
)
def test_a_walk_as_people_save_it_is_valid_but_not_strictly(gray, tmp_path, text):
    path = tmp_path / "my walk.txt"
    path.write_bytes(text.encode())
    assert gray.output("verify", 3, path).startswith(b"valid")
    assert gray("verify", 3, path, "--strict").returncode == 1


@pytest.mark.parametrize(
    "text", ["[0,1,3,2]", "Output: [0, 1, 3, 2]\n", "00 01 03 02", "```\n0.0 1.0 3.0 2.0\n```"]
)
def test_a_list_of_numbers(gray, text):
    assert gray("verify", 2, "--format", "dec", "--open", input=text.encode()).returncode == 0


def test_lines_are_counted_as_an_editor_shows_them(gray):
    result = gray("verify", 2, input=b"title\r\n\r\nOO OX\r\n\r\nXO\r\n")
    assert b"line 5:" in result.stderr


def test_raw_states_must_be_whole_and_in_range(gray):
    raw = gray.output("emit", 5, "--format", "u32")
    assert gray("verify", 5, "--format", "u32", input=raw).returncode == 0
    for bad, cause in [(raw[:-1], b"state 33: the input ends"), (raw[:4] + b"\0\1\0\0", b"5 bits")]:
        result = gray("verify", 5, "--format", "u32", input=bad)
        assert result.returncode == 1
        assert cause in result.stderr


def test_an_endless_word_is_refused_at_once(gray):
    assert_refused(gray("verify", 3, "/dev/zero"), "line 1:")


@pytest.mark.parametrize(("walk", "line"), [("OQ OX XX XO OO", 1), ("OO O1", 2)])
def test_a_word_that_is_no_state_is_unreadable_unless_the_form_is_strict(gray, walk, line):
    assert_refused(gray("verify", 2, input=lines(walk)), f"line {line}:", "is not a state")
    assert gray("verify", 2, "--strict", input=lines(walk)).returncode == 1


def test_a_large_file_is_read_from_where_it_stands_to_its_end(gray, tmp_path):
    path = tmp_path / "walk"
    walk = closed_text(20)
    for text, status in [(walk, 0), (walk[:21_000_000] + b"X" + walk[21_000_000:], 1)]:
        path.write_bytes(b"?" * 5000 + text)
        with path.open("rb", buffering=0) as file:
            file.seek(5000)
            result = gray("verify", 20, stdin=file)
        assert result.returncode == status
    assert b"line 1000001:" in result.stderr


def test_input_that_cannot_be_read_is_an_error_and_not_a_verdict(gray, tmp_path):
    assert_refused(gray("verify", 3, tmp_path / "missing"), "missing", "No such file")
    assert_refused(gray("verify", 3, tmp_path), "Is a directory")
    assert_refused(gray("verify", 3, input=CLEAN.encode("utf-16")), "UTF-16")


def test_a_long_walk_streams_through_a_pipe(gray):
    assert gray.output("verify", 18, input=closed_text(18)).startswith(b"valid")


def test_a_title_in_a_forbidden_list_is_never_dropped_in_silence(gray, tmp_path):
    path = tmp_path / "forbidden"
    words = ["verify", 2, "--forbid", path]
    path.write_text("states\nXO\nXX\n")
    result = gray(*words, input=b"OO OX OO")
    assert result.returncode == 0
    assert b"'states' in " in result.stderr
    for text, cause in [("avoid XO\nXX\n", "may be a title"), ("none\n", "is not a state")]:
        path.write_text(text)
        assert_refused(gray(*words, input=b"OO OX OO"), cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5\n1,024\n", "line 2: '1,024' may be one number or several"),
        ('"1,500"\n', "write 1500"),
        ("1 024\n", "leading zero"),
        ("1, 500\n", None),
        ("[1,500]", None),
        ("100,200,300", None),
        ("1,500,7", None),
    ],
)
def test_thousands_separators_in_a_list_are_not_taken_for_commas(gray, tmp_path, text, cause):
    path = tmp_path / "forbidden"
    path.write_text(text)
    result = gray("verify", 11, "--format", "dec", "--forbid", path)
    if cause:
        assert_refused(result, cause)
    else:
        assert f"after 0 of {2048 - text.count(',') - 1} states".encode() in result.stderr
