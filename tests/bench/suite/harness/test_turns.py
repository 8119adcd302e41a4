"""bench_gray's turns: slices add up to the work that was asked for, in every family."""

import json
import resource
from pathlib import Path

import pytest
from walks import assert_refused

WALL = "/process_time/real_time"


def take(bench_gray, folder, *lines, n=16):
    (folder / "turns").write_text("\n".join(lines))
    return bench_gray(f"--gray_n={n}", f"--gray_turns={folder / 'turns'}", cwd=folder)


def slices(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line)["slices"] for line in result.stdout.splitlines()]


def test_every_row_does_the_second_half_of_its_work_and_all_of_it_again(bench_gray, tmp_path):
    context = json.loads(bench_gray.output("--gray_n=16", "--gray_describe"))["context"]
    rows = [row for row in json.loads(context["gray_rows"]) if not row["unavailable"]]
    lines, wanted = [], []
    for row in rows:
        steps, least = row["steps"], row["least"]
        if row["delivers"] or row["name"].startswith("limit/"):
            first, end, size = steps - least, steps, least
        else:
            first, end, size = (
                (steps // 2 if row["seeks"] else 0),
                2 * steps,
                max(least, steps // 4),
            )
        first -= first % size
        if not row["means"]:
            lines.append(f"time {row['name']} 0 {first} {end} {size}")
            wanted.append(end - first)
    taken = slices(take(bench_gray, tmp_path, *lines))
    assert [sum(steps for _, steps, *_ in each) for each in taken] == wanted


@pytest.mark.parametrize("name", ["walk/ruler/n:16", "walk/dfs/n:16", f"emit/dfs/null/n:16{WALL}"])
def test_a_walk_is_cut_alike_whether_or_not_it_can_seek(bench_gray, tmp_path, name):
    (taken,) = slices(take(bench_gray, tmp_path, f"time {name} 0 0 65536 8192"))
    assert [steps for _, steps, *_ in taken] == [8192] * 8
    assert [kind for kind, *_ in taken] == [64, 0, 1, 0, 2, 0, 1, -1]


@pytest.mark.parametrize("name", ["walk/ruler/n:16", "walk/dfs/n:16"])
def test_slices_and_their_clock_probes_are_separate_parts_of_the_turn(bench_gray, tmp_path, name):
    turn = json.loads(take(bench_gray, tmp_path, f"time {name} 0 0 65536 4096").stdout)
    assert all(probe > 0 for *_, probe in turn["slices"])
    assert sum(time + probe for *_, time, probe in turn["slices"]) <= turn["took"]


def test_the_stretches_of_a_long_walk_are_of_different_kinds(bench_gray, tmp_path):
    (taken,) = slices(take(bench_gray, tmp_path, f"time walk/simd/n:24 0 0 {2**24} 4096", n=24))
    assert len({kind for kind, *_ in taken[1:-1:2]}) == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("verify nothing", "there is no row 'nothing'"),
        (f"verify write/write/pipe/block/n:16{WALL}@5000", "there is no row"),
        ("dance walk/xor/n:16", "no turn"),
        ("time walk/xor/n:16 0 0", "no turn"),
        ("time walk/xor/n:16 0 0 8192 0", "no turn"),
        ("time walk/xor/n:16 0 0 8192 16", "no turn"),
        ("time walk/xor/n:16 0 100 8192 4096", "no turn"),
        ("time walk/dfs/n:16 0 4096 65536 4096", "no turn"),
        (f"time write/write/pipe/block/n:16{WALL} 0 0 131072 65536", "no turn"),
        (f"time write/mmap/pipe/block/n:16{WALL} 0 0 65536 65536", "there is no row"),
    ],
)
def test_a_turn_that_cannot_be_taken_is_refused(bench_gray, tmp_path, line, cause):
    assert_refused(take(bench_gray, tmp_path, line), cause)


def test_a_turn_of_an_unavailable_row_is_refused(bench_gray, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    line = f"verify parallel/simd/n:4/omp:2{WALL}"
    assert_refused(take(bench_gray, tmp_path, line, n=4), "fewer blocks than threads")


def test_a_row_writes_in_pieces_of_the_size_that_its_turn_names(bench_gray, tmp_path):
    """A reaped child's system calls are added to its parent's in /proc."""

    def write_calls(size):
        def so_far():
            return int(Path("/proc/self/io").read_text().split("syscw:")[1].split()[0])

        before = so_far()
        slices(
            take(
                bench_gray,
                tmp_path,
                f"time write/write/pipe/block/n:16{WALL}@{size} 0 0 65536 65536",
            )
        )
        return so_far() - before

    assert write_calls(4096) - write_calls(65536) == pytest.approx(17 * (16 - 1), abs=10)


def test_memory_that_rows_share_is_not_counted_against_them(bench_gray, sanitized, tmp_path):
    if sanitized:
        pytest.skip("a sanitizer cannot start under an address-space limit")
    turns = tmp_path / "turns"
    turns.write_text("".join(f"time table/{s}/n:28 0 0 4096 4096\n" for s in ("simd", "xor")))
    room = 1900 << 20  # for one table of 1 GiB and the search beside it, and not for two
    result = bench_gray(
        "--gray_n=28",
        f"--gray_turns={turns}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (room, room)),
    )
    assert len(slices(result)) == 2
