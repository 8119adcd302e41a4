"""--forbid: a list or a table gives exactly its states, or a message that names the line."""

import subprocess
from pathlib import Path

import pytest
from walks import assert_refused


@pytest.fixture
def solve(gray, tmp_path):
    def run(text, *words, n=3, form="dec"):
        path = tmp_path / "forbidden"
        path.write_bytes(text.encode())
        return gray("solve", n, "--format", form, "--forbid", path, *words)

    return run


def avoided(result, n=3):
    assert result.returncode == 0, result.stderr
    return set(range(2**n)) - set(map(int, result.stdout.split()))


@pytest.mark.parametrize(
    "text",
    [
        "index,state\n1,4\n2,5\n",
        "\ufeffINDEX ; State ;\r\n1;4;\r\n\r\n;;\r\n2;5;",
        "index,state\r1,4\r2,5\r",
        "state\tid\n4\t17\n5\t3\n",
        '"index","state"\n"1","4"\n"2","5"\n',
        ",state\n3,4\n7,5\n",
        '"","x"\n"1",4\n"2",5\n',
        "index, code\n0.0, 4.0\n1.0, 5.0\n",
        "row  value\n  1      4\n  2      5\n",
        'cost,forbidden_state,why\n1,4,"worn, #2"\n7,5\n',
        "state,why,who\n4,worn,Ann\n5,bent,Bob # twice\n# the end\n",
        'why,state\n"#1 sensor",4\nsee #2,5\n',
        'state,why\n4,"see\n6"\n5,\n',
        "why,state\nhot,4\n# checked, twice\ncold,5\n",
        "index,state\n1,4 # worn, bent\n# 9,6\n2,5\n",
        "Blocked track positions\n\nindex,state\n1,4\n2,5\n",
        "sep=;\nindex;state\n1;4\n2;5\n",
        "```csv\nindex,state\n1,4\n2,5\n```\n",
        "# index,state\n1,4\n2,5\n",
        "#,state\n1,4\n2,5\n",
        "# n a(n)\n0 4\n1 5\n",
        "| n | state |\n|---|---|\n| 1 | 4 |\n| 2 | 5 |\n",
    ],
)
def test_a_table_gives_its_column_of_states_and_says_so(solve, text):
    result = solve(text)
    assert avoided(result) == {4, 5}
    assert b"is a table, and column '" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "index,state\n1,XOO\n2,101\n",
        "1,100\n2,101\n",
        "# worn, bent\n1, XOO\n2, XOX\n",
        "# code,n\n100,1\n101,2\n",
        "Rows,4096\n1,100\n2,101\n",
        "Rows,4096\n# n,code\n1,100\n2,101\n",
        "code,why\n100,NaN\n101,worn\n",
        "position,code,why\n7,100,worn\n3,101,bent\n",
        "g2,g1,g0\n1,0,0\n1,0,1\n",
        "1 0 0\n1 0 1\n",
        "3'b100, // 0\n3'b101, // 1\n",
    ],
)
def test_a_table_of_letters(solve, text):
    table = solve(text, form="ox")
    assert (table.returncode, table.stdout) == (0, solve("XOO XOX", form="ox").stdout)


def test_a_column_may_be_chosen(solve):
    assert_refused(solve("from,to\n4,6\n5,7\n"), "--forbid-column")
    assert avoided(solve("from,to\n4,6\n5,7\n", "--forbid-column", "to")) == {6, 7}
    assert avoided(solve("1 4\n2 5\n", "--column", 2)) == {4, 5}


def test_a_table_longer_than_any_buffer(gray, tmp_path):
    path = tmp_path / "forbidden.csv"
    rows = "".join(f"{index},{2**16 + index}\r\n" for index in range(2**16))
    words = ["verify", 17, "--format", "dec", "--forbid", path]
    path.write_text("index,state\n" + rows)
    walk = gray.output("emit", 16, "--format", "dec")
    assert b"over 65536 states" in gray.output(*words, input=walk)
    path.write_text("index,state\n" + rows + "65536,oops\n")
    assert_refused(gray(*words, input=walk), "line 65538:", "'oops'")


@pytest.mark.parametrize(
    "text",
    [
        "4,5\n6,7\n",
        "4 5 6\n7\n",
        '"4","5",""\n"7",""\n6',
        "state\n4\n5\n6\n7\n",
        "id,\n7,\n6,\n5,\n4,\n",
        "Forbidden states\n4 5\n6 7\n",
        "Keep away:\n4 5\n6 7\n",
        "Worn out, says Ann\n4\n5\n6\n7\n",
        "blocked = [4, 5,\n  6, 7]\n",
        "sep=,\n4,5,6,7\n",
        "Wheel B, as measured\n4 -> 5 -> 6 -> 7\n",
        "array([4, 5, 6, 7])",
        "> blocked(3)\n[1] 4 5\n[3] 6 7\n",
        "In [1]: worn(2)\nOut[1]: array([4, 5, 6, 7], dtype=uint8)\n",
        "/* 1 */\nconst int worn[4] = {\n  0x4, 0b101, // 2\n  3'd6, 7u};\n",
        "| state |\n|---|\n| 4 |\n| 5 |\n| 6 |\n| 7 |\n",
        "# index of states\n4 5 6\n7\n",
        "# cost,weight\n4,5\n6,7\n",
    ],
)
def test_a_plain_list_is_not_taken_for_a_table(solve, text):
    assert avoided(solve(text)) == {4, 5, 6, 7}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("1,4\n2,5\n", 1, "or an index too"),
        ("Forbidden states\n4 0\n5 1\n", 2, "or an index too"),
        ("1) 4\n2) 5\n", 1, "or an index too"),
        (",0\n0,4\n1,5\n", 2, "or an index too"),
        ("1,0,0\n1,0,1\n", 1, "or the bits of one"),
        ("index\n1\n2\n", 1, "is an index"),
        ("state\n3  4\n7  5\n", 2, "names one column"),
        ("index,state\n1,2\n2,3\nSumme,5\n", 4, "row of totals"),
        ("name,state\na,2\nb,3\nTotal,5\n", 4, "row of totals"),
        ('state\n4\n""\n5\n', 3, "the entry is empty"),
        ("from,to\n4,5\n", 1, "columns 'from', 'to'"),
        ("id,cost\n4,3\n5,7\n", 1, "columns 'id', 'cost'"),
        ("state,next state\n4,5\n", 1, "cannot tell which"),
        ("state cost\n4 3\n5 7\n", 1, "cannot tell which"),
        ("index,state\n1,\n2,5\n", 2, "nothing in column 'state'"),
        ("index,state\n1,4\n2,5,6\n", 3, "has 3 cells"),
        ('state,why\n4,"see\n5,worn\n', 2, "quote"),
        ('state,why\n4,"see\n5,"worn"\n', 2, "quote"),
        ("why,state\n#1 sensor,5\nhot,6\ncold,7\n", 2, "a row or a comment"),
        ("why,state\nhot,6\n# 1,NaN\n", 3, "a row or a comment"),
        ("state,why\n4,hot\n#5,cold\n", 3, "a row or a comment"),
        ("id,state\n#1,5\n#2,6\n", 2, "a row or a comment"),
        ("# index,state\n#1,5\n2,6\n3,7\n", 2, "a row or a comment"),
        ("why,state\nhot,HOME\ncold,6\n", 2, "'HOME'"),
        ("n code\n1 4\n2\n", 3, "nothing in column"),
        ('index,state\n1,"1,004"\n', 2, "'1,004'"),
    ],
)
def test_an_ambiguous_table_is_refused(solve, text, line, cause):
    assert_refused(solve(text), f"line {line}:", cause)


@pytest.mark.parametrize(
    "entry",
    ["NaN", "-inf", "None", "n/a", "F", "FF", "0x1F", "beef", "five", "#N/A", "#DIV/0!", "4x", "?"],
)
@pytest.mark.parametrize(
    ("layout", "line"),
    [
        ("{}\n7\n", 1),
        ("state\n{}\n7\n", 2),
        ("Forbidden states\n\n{}\n7\n", 3),
        ("7\n{}\n", 2),
        ("index,state\n1,{}\n2,7\n", 2),
        ("state,index\n{},1\n7,2\n", 2),
    ],
)
def test_an_entry_that_is_not_understood_is_an_error_wherever_it_stands(solve, entry, layout, line):
    assert_refused(solve(layout.format(entry), n=4), f"line {line}:", f"'{entry}'")


@pytest.mark.parametrize(
    ("text", "line"),
    [("F\nE\n8\n9\n", 1), ("FF FE\n8\n", 1), ("not available\n8\n", 1), ("state\nto do\n8\n", 2)],
)
def test_several_bad_entries_do_not_make_a_title(solve, text, line):
    assert_refused(solve(text, n=4), f"line {line}:")


@pytest.mark.parametrize(
    "text",
    [
        "bad = [HOME,\n 6,\n 7]\n",
        "bad = [HOME, 6, 7]\n",
        "bad = [\n HOME, FAR_END,\n 6]\n",
        "int bad[] = {HOME,\n 6};\n",
        "bad <- c(HOME,\n 6)\n",
        '{\n "bad": ["HOME",\n 6]}\n',
        "bad: HOME,\n6,\n7\n",
        "HOME, END,\n6\n",
    ],
)
def test_a_bad_first_entry_is_no_part_of_a_title(solve, text):
    assert_refused(solve(text), "HOME")


@pytest.mark.parametrize("rows", ["101, NaN", "NaN, 101", "100\n101, NaN", "100\n101,HOME"])
def test_a_title_with_a_comma_does_not_turn_a_bad_entry_into_a_note(solve, rows):
    assert_refused(solve(f"Worn out, says Ann\n{rows}\n", form="bits"), "line 1:", "with #")


def test_a_missing_value_is_no_part_of_a_title(solve):
    assert_refused(solve("Avoid: NaN\n6\n"), "line 1:", "NaN")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("#1,5\n2,6\n3,7\n", 1, "a row or a comment"),
        ("hot,99\nwarm,4\ncool,5\ncold,6\n", 1, "'99'"),
        ("hot,99\n# checked, twice\ncold,6\n", 1, "'99'"),
        ("# why,code\nhot,HOME\ncold,6\n", 2, "'HOME'"),
        ("why code\nhot HOME\ncold 6\n", 2, "'HOME'"),
        ("| why | code |\n|---|---|\n| hot | HOME |\n| cold | 6 |\n", 3, "'HOME'"),
        ("17,HOME\n40,6\n41,7\n", 1, "'HOME'"),
        ("why,code\nhot,HOME\ncold,6\n", 2, "'HOME'"),
        ("n code cost\n1 4 3\n  5 7\n", 3, "does not line up"),
    ],
)
def test_a_chosen_column_loses_no_row(solve, text, line, cause):
    assert_refused(solve(text, "--column", 2), f"line {line}:", cause)


def test_repeats_take_no_memory(gray, tmp_path):
    def peak_kib(repeats):
        with subprocess.Popen(
            [gray.path, "solve", "4", "--format=dec", "--forbid=/dev/stdin", "-o", tmp_path / "w"],
            stdin=subprocess.PIPE,
        ) as process:
            for _ in range(repeats // 2**16):
                process.stdin.write(b"2\n3\n" * 2**15)
            process.stdin.flush()
            status = Path(f"/proc/{process.pid}/status").read_text()
        assert process.returncode == 0
        assert set(range(16)) - set(map(int, (tmp_path / "w").read_text().split())) == {2, 3}
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak_kib(2**23) - peak_kib(2**18) < 8192  # kept, the repeats would take 32 MiB


def test_a_header_without_rows_is_refused(solve):
    assert_refused(solve("index,state\n"), "no rows")


def test_a_missing_value_is_no_title_for_a_walk_either(gray):
    result = gray("verify", 1, "--format", "dec", input=b"NaN\n0\n1\n0\n")
    assert_refused(result, "line 1:")
