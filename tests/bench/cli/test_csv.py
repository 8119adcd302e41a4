"""Delimited tables are split by RFC 4180, whatever their notes hold."""

import csv
import io
import random

import pytest
from walks import assert_refused

NOTES = ["", "", "home", "#", "#1 sensor", "# x", "see #2", "// x", "a,b", "a; b", "a|b", "a\tb"]
NOTES += ["two\nlines", "a\r\n#b", 'say "hi"', '5" pipe', "(see", ",", ";", " x", "Total", "n/a"]


@pytest.fixture
def verify(gray):
    def run(text, *words, n=2):
        return gray("verify", n, "--format", "bits", *words, input=text.encode())

    return run


def random_walk(n, choices):
    """The reflected cycle with its bits shuffled, from any of its states, and back to that."""
    bits = choices.sample(range(n), n)
    offset = choices.randrange(2**n)
    codes = [i ^ i >> 1 ^ offset for i in [*range(2**n), 0]]
    return ["".join(str(code >> bit & 1) for bit in bits) for code in codes]


def with_an_error(walk, choices):
    walk = list(walk)
    at = choices.choice([0, choices.randrange(len(walk) - 1)])
    kind = choices.choice(["flip", "typo", "empty", "drop", "repeat"])
    state = walk[at]
    walk[at : at + 1] = {
        "flip": ["10"[int(state[0])] + state[1:]],
        "typo": [state[:-1] + "O"],
        "empty": [""],
        "drop": [],
        "repeat": [state, state],
    }[kind]
    return walk


def write_table(walk, seed):
    """The same seed gives the same layout. Returns the text, and the options that it needs."""
    choices = random.Random(seed)
    names = ["state", *choices.sample(["step", "note", "why", "my note"], choices.randint(1, 3))]
    choices.shuffle(names)
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=choices.choice(",;\t| "),
        quoting=choices.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        lineterminator="\r\n",
    )
    columns = [[], ["--column", names.index("state") + 1]]
    if choices.random() < 0.7:
        writer.writerow(names)
        columns.append(["--column", "state"])
    options = choices.choice(columns)
    notes = choices.sample(NOTES, choices.choice([1, 2, 3, len(NOTES)]))
    for step, state in enumerate(walk):
        cells = {"state": state, "step": step}
        writer.writerow(cells.get(name, choices.choice(notes)) for name in names)
    return text.getvalue(), options


def check_table(verify, seed):
    choices = random.Random(f"walk {seed}")
    n = choices.choice([2, 3, 4, 7])
    walk = random_walk(n, choices)
    rules = ["--start", "any"]
    if choices.random() < 0.5:
        walk.pop()
        rules.append("--cyclic")
    text, options = write_table(walk, seed)
    result = verify(text, *rules, *options, n=n)
    assert result.returncode == 0, (text, options, result.stderr)
    text, options = write_table(with_an_error(walk, choices), seed)
    assert verify(text, *rules, *options, n=n).returncode in (1, 2), (text, options)


def test_whatever_the_csv_module_writes_is_valid_until_an_error_is_planted(verify):
    for seed in range(300):
        check_table(verify, seed)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("state,note\n00,\n01,home\n11,\n10,\n", "state"),
        ('state,note\n00,"home; zero"\n01,b\n11,c\n10,d\n', "state"),
        ('state,note\n00,"home\nposition"\n01,b\n11,c\n10,d\n', "state"),
        ("state,note\n00\n01,home\n11\n10\n", "state"),
        ("state  note\n00\n01     home\n11\n10\n", "state"),
        ("Gray code\n00\n01\n11\n10\n", "Gray code"),
        ("step,Gray code\n0,00\n1,01\n2,11\n3,10\n", "Gray code"),
        ("plain code  Gray code\n00  00\n01  01\n10  11\n11  10\n", "Gray code"),
        ("step #,code #\n0,00\n1,01\n2,11\n3,10\n", "code #"),
        ("n,code\n0,00 # home, at rest\n# 1,10\n1,01\n2,11\n3,10\n", "code"),
    ],
)
def test_a_named_column_is_read(verify, text, column):
    result = verify(text, "--cyclic", "--column", column)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("|00|\n|01|\n|11|\n|10|\n", 1),
        ("|00|\n|01|\n|11|\n|10|\n", 2),
        ("||0|00|\n||1|01|\n||2|11|\n||3|10|\n", 4),
        ("# | n | code |\n| 0 | 00 |\n| 1 | 01 |\n| 2 | 11 |\n| 3 | 10 |\n", 2),
        (" 00 0\n 01 1\n 11 2\n 10 3\n", 1),
        (" 00 0\n 01 1\n 11 2\n 10 3\n", 2),
        ('why state\n# 00\n 01\n, 11\n"a b" 10\n', 2),
    ],
)
def test_a_space_or_a_bar_may_end_an_empty_cell(verify, text, column):
    result = verify(text, "--cyclic", "--column", column)
    assert result.returncode == 0, result.stderr
    assert verify(text.replace("11", "00"), "--cyclic", "--column", column).returncode == 1


def test_an_index_shows_a_table_whose_notes_are_only_marks(verify):
    assert verify("00|#|0\n01|;|1\n11|#|2\n10|#|3\n", "--cyclic").returncode == 0


def test_notes_that_are_all_x_are_no_bits(verify):
    assert verify("00,x,x\n01,x,x\n11,x,x\n10,x,x\n", "--cyclic").returncode == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("state,spare\n00,\n01,11\n10,\n", "line 4: 01 to 10"),
        ("state,spare\n00\n01,11\n10\n", "line 4: 01 to 10"),
        ("state,spare\n00,01\n11,10\n00,\n", "columns 'state', 'spare'"),
    ],
)
def test_the_cells_of_a_table_are_not_strung_into_a_walk(verify, text, cause):
    result = verify(text, "--cyclic")
    assert result.returncode != 0
    assert cause in result.stderr.decode()


@pytest.mark.parametrize(
    ("text", "line", "entry"),
    [
        ("gray,note\n0O,home\n01,a\n11,b\n10,c\n00,d\n", 2, "0O"),
        ("gray,note\nHOME,home\n01,a\n11,b\n10,c\n00,d\n", 2, "HOME"),
        ("0O,home\n01,a\n11,b\n10,c\n00,d\n", 1, "0O"),
        ("0,HOME\n1,01\n2,11\n3,10\n4,00\n", 1, "HOME"),
        ("HOME,0\n01,1\n11,2\n10,3\n00,4\n", 1, "HOME"),
        ("state id why\nHOME 1 a\n01 2 b\n11 3 c\n10 4 d\n00 5 e\n", 2, "HOME"),
        ("# gray,note\nHOME,home\n01,a\n11,b\n10,c\n00,d\n", 2, "HOME"),
        ("rom[0] = HOME;\nrom[1] = 01;\nrom[2] = 11;\nrom[3] = 10;\nrom[4] = 00;\n", 1, "HOME"),
        ("HOME 0 7\n0 1 5\n1 1 9\n1 0 7\n0 0 5\n", 1, "HOME"),
        ("S0,HOME\nS1,01\nS2,11\nS3,10\nS4,00\n", 1, "HOME"),
        ("home,4096\na,01\nb,11\nc,10\nd,00\n", 1, "4096"),
        ("state\nHOME\n01\n11\n10\n00\n", 2, "HOME"),
        ("track = [HOME,\n  01, 11, 10, 00]\n", 1, "HOME"),
    ],
)
def test_a_bad_first_row_is_neither_a_header_nor_a_title(verify, text, line, entry):
    assert_refused(verify(text, "--cyclic", "--start", "any"), f"line {line}:", f"'{entry}'")


def test_a_setting_that_fits_the_table_is_refused_with_the_remedy(verify):
    text = "Rows,4096\na,00\nb,01\nc,11\nd,10\n"
    assert_refused(verify(text, "--cyclic"), "line 1:", "title, start it with #")
    assert verify("# " + text, "--cyclic").returncode == 0


@pytest.mark.parametrize("start", ["00", "any"])
@pytest.mark.parametrize(
    "text",
    [
        'code <= "00" when "00",\n  "10" when "01",\n  "11" when "10",\n  "01" when others;\n',
        "a 0 00\nb c 00 01\nd 2 11\ne 3 10\n",
    ],
)
def test_rows_that_do_not_line_up_are_not_called_invalid(verify, text, start):
    assert_refused(verify(text, "--cyclic", "--column", 3, "--start", start), "line ")


def test_lines_are_counted_through_quoted_line_breaks(verify):
    result = verify('state,note\n00,"a\r\nb\nc"\n01,\n10,\n11,\n', "--cyclic")
    assert (result.returncode, b"line 6: 01 to 10" in result.stderr) == (1, True)


def test_a_row_may_have_65536_bytes_wherever_the_buffer_ends(verify):
    def table(size):
        walk = random_walk(3, random.Random(1))
        note = "a\n" * 30000
        return "state,note\n" + "".join(f'{state},"{note:.<{size - 6}}"\n' for state in walk)

    assert verify(table(65536), "--start", "any", n=3).returncode == 0
    assert_refused(verify(table(65537), "--start", "any", n=3), "line 2:", "65536 bytes")
