"""gray verify on tables and source code: read rightly or refused, and never called invalid."""

import random

import pytest
from walks import assert_refused, reflected

GRAY = [0, 1, 3, 2, 6, 7, 5, 4]


def rows(row, head="", tail=""):
    """A layout with a row for each state. It gives the text, and the line of each entry."""

    def lay_out(walk, n):
        text = head
        for i, state in enumerate(walk):
            bits = f"{state:0{n}b}"
            text += row.format(*bits, i=i, j=i + 1, s=state, b=bits, count=f"{i:0{n}b}", n=n) + "\n"
        return text + tail, lambda place: head.count("\n") + 1 + place

    return lay_out


def listed(entry, head, tail, per_line=1000, between=", "):
    def lay_out(walk, n):
        entries = [entry.format(s=state, b=f"{state:0{n}b}", n=n) for state in walk]
        lines = [between.join(entries[i : i + per_line]) for i in range(0, len(walk), per_line)]
        text = head + (between.strip() + "\n    ").join(lines) + tail
        return text, lambda place: head.count("\n") + 1 + place // per_line

    return lay_out


ANY_WIDTH = {
    "b-file": ("dec", rows("{i} {s}", "# n a(n)\n")),
    "bare b-file": ("dec", rows("{j} {s}")),
    "index last": ("dec", rows("{s},{i}")),
    "csv": ("bits", rows("{j},{b}", "position,code\n")),
    "csv of numbers": ("dec", rows("{i},{s}", "Decimal,Gray\n")),
    "state is the index": ("bits", rows("S{i},{b}", "state,output\n")),
    "named rows": ("bits", rows("sector {i};{b};as built")),
    "remarks": ("bits", rows('{i},{b},"worn, #{i}"', "Wheel B, as measured\n\nstep,code,note\n")),
    "angles": ("bits", rows("{i}\t{i}.5\t{b}", "step\tangle\tcode\n")),
    "units": ("bits", rows("{i},{b}", "step,code\n(count),(bits)\n")),
    "settings": ("bits", rows("{i},{b}", "Tracks,12\nSectors,4096\n\nstep,code\n")),
    "pandas": ("dec", rows("{i},{s}", ",0\n")),
    "data frame": ("dec", rows("{i}     {s}", "In [3]: frame\nOut[3]:\n   gray\n")),
    "text cells": ("bits", rows('{i},="{b}"', "n,code\n")),
    "markdown": ("bits", rows("| {i} | `{b}` |", "| n | code |\n|--:|:-|\n")),
    "markdown column": ("bits", rows("| {b} |", "| code |\n| --- |\n")),
    "boxed": ("dec", rows("| {i} | {s} |", "+---+---+\n| n | g |\n+===+===+\n", "+---+---+\n")),
    "numbered": ("bits", rows("{j}. {b}")),
    "steps": ("dec", rows("Step {i}: {s}")),
    "assignments": ("dec", rows("rom[{i}] = {n}'d{s};")),
    "case items": ("bits", rows("  {n}'d{i}: gray = {n}'b{b};")),
    "verilog": ("bits", rows("{n}'b{b}, // {i}")),
    "readmemb": ("bits", rows("{b} // row {i}", "// track\n")),
    "block comments": ("dec", rows("/* {i} */ 0x{s:X}U,", "/*\n * 1 2\n */\nint t[] = {\n", "};")),
    "c": ("dec", listed("0x{s:02x}", "// Track\nstatic const uint8_t t[8] = {\n", ",\n};\n", 4)),
    "c on a line": ("dec", listed("{s}", "#include <stdint.h>\nuint8_t t[1 << 3] = {", "};\n")),
    "c++": ("bits", listed("0b{b}", "constexpr std::array<int, 8> t{", "};\n", 4)),
    "rust": ("dec", listed("{s}", "const T: [u8; 8] = [", "];\n", 4)),
    "systemverilog": ("bits", listed("{n}'h{s:x}", "logic [2:0] t [0:7] = '{", "};\n")),
    "tuple": ("dec", listed("{s}", "x = (", ")\n")),
    "numpy": ("dec", listed("{s}", ">>> gray(3)\narray([", "], dtype=uint8)\n>>>\n", 6)),
    "notebook": ("bits", listed("'{b}'", "In [2]: gray(3)\nOut[2]: [", "]\n")),
    "r": ("dec", listed("{s}", "> gray(3)\n[1] ", "\n", between=" ")),
    "shell": ("dec", listed("{s}", "$ ./a.out 3\nGray code: ", "\n", between=" ")),
}
THREE_BITS = {
    "column per bit": ("bits", rows("{0},{1},{2}", "g2,g1,g0\n")),
    "bare bits": ("dec", rows("{0} {1} {2}")),
    "indexed bits": ("ox", rows("{i}\t{0}\t{1}\t{2}", "n\tA\tB\tC\n")),
    "bus": ("bits", rows("{0},{1},{2}", "g[2],g[1],g[0]\n")),
    "matrix": ("bits", rows("  {{{0}, {1}, {2}}},", "bool t[8][3] = {\n", "};\n")),
    "bits in a cell": ("bits", rows("{i} | {0} {1} {2}")),
}
LAYOUTS = [(name, 3) for name in ANY_WIDTH | THREE_BITS] + [(name, 8) for name in ANY_WIDTH]


def gray_code(n):
    return [int(line.replace("O", "0").replace("X", "1"), 2) for line in reflected(n)]


def first_misstep(walk):
    """The place of the first state that is at fault, in a cycle from 0 that has one."""
    if walk[0] != 0:
        return 0
    steps = (i for i in range(1, len(walk)) if (walk[i] ^ walk[i - 1]).bit_count() != 1)
    return next(steps, len(walk) - 1 if walk[-1].bit_count() != 1 else None)


@pytest.fixture
def verify(gray):
    def run(text, words="--format bits", n=3):
        return gray("verify", n, "--cyclic", *words.split(), input=text.encode())

    return run


@pytest.mark.parametrize(("name", "n"), LAYOUTS)
def test_a_layout_is_read_and_a_swap_in_it_is_found(verify, name, n):
    form, lay_out = (ANY_WIDTH | THREE_BITS)[name]
    text = lay_out(gray_code(n), n)[0]
    for saved in [text, "\ufeff" + text.replace("\n", "\r\n")]:
        result = verify(saved, f"--format {form}", n)
        assert result.returncode == 0, result.stderr
    choices = random.Random(f"{name} {n}")
    for _ in range(3):
        walk = gray_code(n)
        a, b = choices.sample(range(2**n), 2)
        walk[a], walk[b] = walk[b], walk[a]
        text, line_of = lay_out(walk, n)
        result = verify(text, f"--format {form}", n)
        place = first_misstep(walk)
        assert result.returncode == (0 if place is None else 1), (text, result.stderr)
        assert place is None or f"line {line_of(place)}:" in result.stderr.decode()


def test_rows_that_are_swapped_with_their_index_are_invalid(verify):
    result = verify("0 0\n1 1\n5 7\n3 2\n4 6\n2 3\n6 5\n7 4\n", "--format dec")
    assert result.returncode == 1
    assert b"line 3: 1 to 7" in result.stderr


def test_one_of_several_columns_must_be_chosen(verify):
    text = rows("{i}\t{count}\t{b}", "step\tbinary\tgray\n")(GRAY, 3)[0]
    assert_refused(verify(text), "line 1:", "columns 'binary', 'gray' holds", "--column")
    for column in ["gray", "GRAY", "3"]:
        assert b"(in column 'gray')" in verify(text, f"--format bits --column {column}").stdout
    wrong = verify(text, "--format bits --column binary")
    assert (wrong.returncode, b"line 4:" in wrong.stderr) == (1, True)
    for column in ["grey", "0", "4"]:
        assert_refused(verify(text, f"--column {column}"), "none of", "'step', 'binary', 'gray'")
    assert_refused(verify(text.replace("binary", "gray"), "--column gray"), "several")
    assert_refused(verify(text, "--column gray --strict"), "--strict")


def test_a_truth_table_is_chosen_by_its_first_bit(verify):
    text = "b2,b1,b0,g2,g1,g0\n"
    text += "".join(",".join(f"{i:03b}{state:03b}") + "\n" for i, state in enumerate(GRAY))
    assert_refused(verify(text), "'b2', 'g2'", "first bit")
    assert b"columns 'g2' to 'g0'" in verify(text, "--column g2").stdout
    assert verify(text, "--column 1").returncode == 1


def test_a_lone_column_may_be_named(verify):
    assert verify(rows("{b}", "Q1\n")(GRAY, 3)[0], "--column Q1").returncode == 0


@pytest.mark.parametrize(
    ("text", "form", "line", "cause"),
    [
        ("01020102\n", "flips", 1, "flips need separators"),
        ("1 2 1 3 1 2 1 3", "flips", 1, "count from 0"),
        ("0\n1\n3\n2\n6\n7\n5\n4\n", "ox", 1, "--format dec"),
        ("000\n001\n011\n010\n110\n111\n101\n100\n", "dec", 1, "--format bits"),
        ("OOO OOX OXX OXO XXO XXX XOX XOO", "dec", 1, "--format"),
        ("0\n1\n11\n10\n110\n111\n101\n100\n", "bits", 1, "leading zeros"),
        ("0-1-3-2-6-7-5-4", "dec", 1, "'0-1-3-2-6-7-5-4'"),
        ("0 1 3 2 6 7 5 4\n8 states\n", "dec", 2, "'8'"),
        ("0 1 3 2 6 7 5 4\n3 bits\n", "dec", 2, "start it with #"),
        ("3\n0\n1\n3\n2\n6\n7\n5\n4\n", "dec", 1, "may be N"),
        ("0 6\n1 7\n3 5\n2 4\n", "dec", 1, "down columns"),
        ("0 | 0 1 3 2\n4 | 6 7 5 4\n", "dec", 1, "address"),
        (str(list(enumerate(GRAY))), "dec", 1, "more than states"),
        ("0 1 2 3 4 5 6 7\n0 1 3 2 6 7 5 4\n", "dec", 1, "more than states"),
        ("first: 0 1 3 2\n6 7 5 4\n", "dec", 1, "may be a title"),
        (rows("{count} {b}")(GRAY, 3)[0], "bits", 1, "columns 1, 2"),
        (rows("{count},{s}", "binary,gray\n")(GRAY, 3)[0], "bits", 1, "--column"),
        (rows("{i},{b}", "n,code\n", "Total,8\n")(GRAY, 3)[0], "bits", 10, "totals"),
        ("a,b,c\n0,0,0\n0,0,1\n0,1,1\n0,,0\n", "bits", 5, "for a bit"),
        ("2'b000 2'b001 2'b011 2'b010 2'b110", "bits", 1, "2'b110"),
        ("0 1 /* 3 2\n6 7 5 4", "dec", 1, "no */"),
        ("n,code\n", "dec", 1, "title"),
        ("3 8\n0 1 3 2 6 7 5 4\n", "dec", 1, "may be N or the length"),
        (rows("{i},", "step,code\n")(GRAY, 3)[0], "dec", 1, "only an index"),
        (rows("{j}", "step\n")(GRAY, 3)[0], "flips", 1, "only an index"),
        ("Output: 0\n1\n0\n2\n0\n1\n", "flips", 1, "may be a title"),
        ("Output: 0\n1\n0\n2\n0\n1\n0\n2\n", "flips --start XXX --end XOO", 1, "may be a title"),
        ("Output: 2\n6\n7\n5\n4\n0\n1\n3\n", "dec --start any", 1, "may be a title"),
        ("Bits [2, 1, 0]\n0 1 3 2 6 7 5 4\n", "dec", 1, "may be a title"),
        (rows("{s:.18e}")(GRAY, 3)[0], "dec", 1, "without an exponent"),
    ],
)
def test_what_is_not_understood_is_not_called_invalid(verify, text, form, line, cause):
    assert_refused(verify(text, f"--format {form}"), "cannot read", f"line {line}:", cause)


@pytest.mark.parametrize(
    ("spell", "cause"),
    [("{:,}", "thousands"), ("{:x}", "0x before")],
)
def test_numbers_written_in_another_way_are_not_called_invalid(verify, spell, cause):
    walk = gray_code(11)
    walk = walk[24:] + walk[:24] if "x" in spell else walk
    text = "".join(spell.format(state) + "\n" for state in walk)
    assert_refused(verify(text, "--format dec --start any", 11), cause)


@pytest.mark.parametrize(
    "title",
    [
        "from,to",
        "index,state",
        "Gray 3",
        "weights: 4 2 1",
        "Walk on {0,1}^3",
        "Gray code (3, 8)",
        "Bits [2, 1, 0] from the wheel code table",
        "see http://example.org/*.txt",
        "N = 3\nrows = 4\ncolumns = 2",
    ],
)
def test_a_walk_stays_a_walk_whatever_its_title_looks_like(verify, title):
    assert verify(title + "\n0,1\n3,2\n6,7\n5,4\n", "--format dec").returncode == 0


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("Rows,4096\n", "{j},{b}"),
        ("Rows,4096\n", "{b},{i}"),
        ("Rows,4096\n", "S{i},{b}"),
        ("Rows: 4096\n", "{i}: {b}"),
        ("Wheel 101\nRows: 4096\n", "{i}: {b}"),
        ("N = 3\n", "Step {i}: {b}"),
        ("Rows, 4096\n", "worn,{b}"),
        ("Rows;4096\n", "worn;{b};as built"),
        ("Rows,4096\nTracks,12\n", "{i},{b}"),
        ("Rows,4096\ng2,g1,g0,why\n", "{0},{1},{2},worn"),
        ("Rows,4096\n# why,code\n", "worn,{b}"),
        ("Title,Encoder,B\n# why,id,state\n", "worn,{i},{b}"),
        ("n,code\nn,code\n", "worn,{b}"),
        ("blocked\nSequence\nvalue\n", "{b}"),
        ("blocked\nn=3\n", "{b}"),
        ("blocked\nSequence\nstep,code\n", "{i},{b}"),
        ("why;code;who\n# a;b\n", "worn;{b};Ann"),
    ],
)
def test_a_setting_above_the_table_is_no_row(verify, head, row):
    result = verify(rows(row, head)(GRAY, 3)[0])
    assert result.returncode == 0, result.stderr
    assert verify(rows(row, head)([0, 1, 3, 2, 7, 6, 5, 4], 3)[0]).returncode == 1


@pytest.mark.parametrize(("start", "end"), [("int t[] = {", "};"), ('{"walk": [', "]}")])
def test_a_title_with_a_comma_is_no_header_of_an_array(verify, start, end):
    assert verify(f"from,to\n{start}0,1,\n3,2,\n6,7,\n5,4{end}", "--format dec").returncode == 0


def test_a_quote_that_its_line_does_not_close_hides_no_comment(verify):
    assert verify('"0 # the start\n1 3 2 6 7 5 4"\n', "--format dec").returncode == 0


def test_a_count_in_binary_is_invalid_under_any_title_but_an_index(verify):
    assert verify(rows("{i}", "code\n")(GRAY, 3)[0], "--format dec").returncode == 1


@pytest.mark.parametrize("text", ["0 0\n1 1\n", "step,code\n1,0\n2,1\n", "code,step\n0,1\n1,2\n"])
def test_a_walk_of_one_bit_looks_like_its_index(verify, text):
    assert verify(text, "--format dec", 1).returncode == 0
