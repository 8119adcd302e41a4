"""The gate on other projects: finding the program, building by a command, and layouts."""

import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from projects import CMAKE_HEAD, commits_of, enter_project, snapshot
from stand_in import stand_in
from tools import commit_all, graybench, verdicts

from graybench.errors import UserError
from graybench.regressions.gate import builds, targets
from graybench.regressions.gate.config import BuildSettings
from graybench.regressions.gate.program import Program

# Any library of that name will do, since nothing is run.
CMAKE_LISTS = CMAKE_HEAD
CMAKE_LISTS += """project(example C)
add_library(benchmark STATIC main.c)
add_executable(tool main.c)
function(timed name)
  add_executable(${name} main.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
  target_link_libraries(${name} benchmark)
endfunction()
"""
MAIN = """
#include <stdio.h>
int main(void) { printf("%lu", (unsigned long)main % 4096); }
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    Path("main.c").write_text(MAIN)


def built(**settings):
    cache = Path("../a cache")
    return builds.executables(builds.identify("."), BuildSettings(**settings), cache)


def places_in_a_cache_line(executables):
    return Counter(int(subprocess.check_output(each)) % 64 // 16 * 16 for each in executables)


def test_the_one_benchmark_is_found_behind_its_option_and_linked_at_every_alignment():
    option = 'option(MY_BENCHMARKS "" OFF)\nif(MY_BENCHMARKS)\ntimed(speed)\nendif()'
    Path("CMakeLists.txt").write_text(CMAKE_LISTS + option)
    layouts = built()
    assert [each.parent.name + "/" + each.stem for each in layouts] == ["bin/speed"] * 8
    assert places_in_a_cache_line(layouts) == {0: 2, 16: 2, 32: 2, 48: 2}

    linked = [each.stat().st_mtime_ns for each in layouts]
    assert [each.stat().st_mtime_ns for each in built()] == linked
    Path("main.c").write_text(MAIN.replace("% 4096", "* 0"))
    assert places_in_a_cache_line(built()) == {0: 8}


def test_several_benchmarks_or_none_are_listed(tmp_path):
    def chosen(name=""):
        return targets.choose(Path.cwd(), tmp_path / "build", name, [], os.environ)

    Path("CMakeLists.txt").write_text(CMAKE_LISTS)
    with pytest.raises(UserError, match=r"no executable links .* The executables: tool$"):
        chosen()
    Path("CMakeLists.txt").write_text(CMAKE_LISTS + "timed(b)\ntimed(a)")
    with pytest.raises(UserError, match=r"choose one with --target.*: a, b$"):
        chosen()
    assert chosen("b").executable == tmp_path / "build/bin/b"


def test_a_command_gets_layouts_only_if_it_takes_ldflags():
    Path("Makefile").write_text("main: main.c")
    layouts = built(command=("make",), executable="main", layouts=4)
    assert places_in_a_cache_line(layouts) == {0: 1, 16: 1, 32: 1, 48: 1}
    assert len(built(command=("cc", "main.c"), executable="a.out")) == 1


@pytest.mark.parametrize(
    "line", ["mkdir once && make main", "env -u LIBRARY_PATH cc $LDFLAGS main.c -o main"]
)
def test_a_build_that_cannot_take_layouts_does_without(line, capsys):
    assert len(built(command=("sh", "-c", line), executable="main")) == 1
    assert "Trying one layout" in capsys.readouterr().err


def test_a_command_builds_uncommitted_work_in_a_copy_without_what_git_ignores():
    Path(".gitignore").write_text("/bench")
    Path("gate.toml").write_text(Path("gate.toml").read_text().replace("cp ", "cp -n "))
    commits_of(100)
    stand_in(Path("bench"), {"a": 100})
    stand_in(Path("bench.sh"), {"a": 200})
    before = snapshot()
    assert verdicts("gate", "HEAD", ".") == (1, {"a": "slower"})
    assert snapshot() == before


def test_a_project_without_cmake_is_told_about_the_command(capsys):
    Path("gate.toml").unlink()
    commit_all("First")
    assert graybench("gate", "HEAD", ".") == 2
    assert "`command` and `executable`" in capsys.readouterr().err


def test_each_process_draws_a_layout():
    layouts = [stand_in(Path.cwd() / str(time), {"a": time}) for time in (1, 2)]
    program = Program("base", layouts[0], layouts=layouts)
    times = {round(program.measure("a", 0.01, 60, {}).time() * 1e9) for _ in range(40)}
    assert times == {1, 2}
