"""`run --record`, `--reader` and `--writer`: a user's own records, program and writer."""

import json
import re
import shlex
from pathlib import Path

import pytest
from tools import graybench

from graybench.results.loader import load
from graybench.system import programs

MANUAL = (Path(__file__).parents[4] / "docs" / "writers.md").read_text()
ONCE = "--benchmark_min_time=0.000001"
# A test that builds must not run beside another that does.
builds = pytest.mark.xdist_group("workload")


def names_in(job):
    return {row["name"] for row in job["rows"] if not row["control"]}


@pytest.fixture
def run(bench_gray, tmp_path):
    return lambda *words: graybench(
        "run", "--quick", "--bench", bench_gray.path, "--out", tmp_path / "out", *words
    )


def test_writers_are_ranked_behind_a_reader_whose_command_stays_text(run, tmp_path):
    command = 'wc -c # <b>"é" {n} $x_$ \\'
    assert run("--record", 70_000, "--reader", command, "--filter", "/(write|stdio)/") == 0
    (job,) = json.loads((tmp_path / "out" / "ranking.json").read_text())["jobs"]
    assert job["title"] == f"Write 70000-byte records to {command}"
    assert names_in(job) == {f"record/{name}/pipe/bytes:70000/n:6" for name in ("write", "stdio")}
    assert '<b>"é' not in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize("size", [1, 100, 4097, 16 << 20])
def test_a_reader_gets_whole_lines_of_the_size_asked_for(bench_gray, tmp_path, size):
    words = [f"--gray_record={size}", "--gray_reader=cat >got", "--benchmark_format=json"]
    output = bench_gray.output(ONCE, *words, "--benchmark_filter=/write/", cwd=tmp_path)
    (row,) = json.loads(output)["benchmarks"]
    first, _, records = (tmp_path / "got").read_bytes().partition(b"\n")
    count = 2 ** int(row["n"])
    assert (first, len(records), records.count(b"\n")) == (b"start", count * size, count)
    assert records[size - 1 :: size] == b"\n" * count


def test_every_writer_passes_verification_on_records(bench_gray, tmp_path):
    words = ["--gray_record=1000003", "--benchmark_filter=^record/.*/(pipe|file)/"]
    table = bench_gray.output(ONCE, *words, cwd=tmp_path).decode()
    assert all(f"record/{row}/" in table for row in ("vmsplice/pipe", "pwrite/file", "fmt/file"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-program", "exited with status 127"),
        ("cat; exit 3", "exited with status 3"),
        ("head -c 100000", "stopped reading before the end"),
        ("head -c 6553000", "stopped reading before the end"),  # The rest fits in the pipe.
        ("true", "stopped reading before the end"),
        ("kill -9 $$", "was ended by signal 9"),
    ],
)
def test_a_failing_reader_is_named(run, tmp_path, capsys, command, cause):
    assert run("--reader", command) == 2
    assert f"the reader '{command}' {cause}" in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--record", "0"], "from 1 to 16777216"),
        (["--record", "1k"], "from 1 to 16777216"),
        (["--reader", " "], "needs a command"),
        (["--writer", "mine.cpp"], "cannot go with --bench"),
        (["--workload", "mine.cpp", "--record", "9"], "--workload ranks loops"),
    ],
)
def test_bad_usage_is_refused(run, capsys, words, cause):
    assert run(*words) == 2
    assert cause in capsys.readouterr().err


def test_a_command_that_a_report_cannot_show_is_refused(run, capsys):
    with pytest.raises(SystemExit, match="2"):
        run("--reader", "cat\x1b")
    assert "control character" in capsys.readouterr().err


def test_the_manuals_command_has_rows(bench_gray):
    (command,) = re.findall(r"^scripts/run (.*--reader .*)$", MANUAL, re.MULTILINE)
    _, _, size, _, reader = shlex.split(command)
    flags = [f"--gray_record={size}", f"--gray_reader={reader}", "--benchmark_list_tests"]
    assert b"record/write/pipe/bytes:100/n:16" in bench_gray.output(*flags)


@builds
def test_the_manuals_writer_is_ranked_and_its_faults_are_named(
    build_dir, own_file, tmp_path, monkeypatch, capsys
):
    """One file serves for every case, since compiling it takes seconds."""
    blocks = re.findall(r"```cpp\n(.*?)```", MANUAL, re.DOTALL)
    source = next(block for block in blocks if "GRAY_WRITER" in block)
    refusal = 'if (fault_ == "refuse") throw gray::Unavailable("no luck");'
    faults = 'if (fault_ == "crash") std::abort(); if (fault_ == "wrong") text_.at(250) = 0;'
    source = source.replace("to_(to) {", "to_(to) {" + refusal)
    source = source.replace("gray::write_all", faults + "gray::write_all")
    source = source.replace("private:", 'private: std::string fault_ = std::getenv("FAULT");')
    path = own_file("my writer.cpp", "\ufeff" + source.replace("\n", "\r\n"))

    def run(fault, *words):
        monkeypatch.setenv("FAULT", fault)
        return graybench("run", "--quick", "--writer", path, "--out", tmp_path / "out", *words)

    assert run("", "--build", build_dir, "--filter", "^write/(my_writer|stdio)/pipe/line") == 0
    assert {each.name for each in load(tmp_path / "out" / "results.json").measured} == {
        "write/my_writer/pipe/line/n:16",
        "write/stdio/pipe/line/n:16",
        "limit/pipe",
    }
    monkeypatch.setattr(programs, "provide_own", lambda *_: build_dir / "bench_writer")
    for fault, cause in {
        "wrong": r"record/my_writer/pipe/\S+ failed: wrong result: record 3 differs",
        "crash": r"record/my_writer/pipe/\S+ crashed",
        "refuse": "writer my_writer is unavailable: no luck",
    }.items():
        assert run(fault, "--reader", "cat", "--filter", "my_writer|stdio") == 2
        assert re.search(cause, capsys.readouterr().err)
