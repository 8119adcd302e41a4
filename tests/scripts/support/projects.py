"""A repository whose "build" copies a stand-in, with a commit for each set of times."""

from pathlib import Path

from stand_in import stand_in
from tools import commit_all, git

# A verdict then takes 2 or 3 pairs, which is enough where times are made up.
CONFIG = """
false_alarm_percent = 50
[build]
command = "cp bench.sh bench"
executable = "bench"
layouts = 1
keep = 99
"""
BROKEN = None
# Make starts a process for each progress message, and those are much of a small build's time.
CMAKE_HEAD = """cmake_minimum_required(VERSION 3.25)
set_property(GLOBAL PROPERTY RULE_MESSAGES OFF)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
"""
CMAKE_LISTS = CMAKE_HEAD
CMAKE_LISTS += """project(example NONE)
add_custom_command(OUTPUT bench DEPENDS bench.sh
  COMMAND cp ${CMAKE_SOURCE_DIR}/bench.sh bench
  COMMAND echo built >> ${LOG})
add_custom_target(program DEPENDS bench)
"""


def enter_project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    git("init", "--template=")
    Path("gate.toml").write_text(CONFIG)


def enter_cmake_project(tmp_path, monkeypatch):
    """With one commit, which CMake builds. Each build adds a line to ../log."""
    enter_project(tmp_path, monkeypatch)
    Path("CMakeLists.txt").write_text(CMAKE_LISTS)
    Path("gate.toml").write_text(
        'filter = "^a"\nfalse_alarm_percent = 50\n'
        '[build]\ntarget = "program"\nexecutable = "bench"\nlayouts = 1\n'
        f'cmake_args = ["-DLOG={tmp_path}/log"]'
    )
    stand_in(Path("bench.sh"), {"a": 100, "not selected": 1})
    commit_all("First")


def commits_of(*versions):
    """Each version is a stand-in's rows, the time of the row `a`, or BROKEN."""
    commits = []
    for number, version in enumerate(versions):
        if version is BROKEN:
            Path("bench.sh").unlink(missing_ok=True)
        else:
            stand_in(Path("bench.sh"), version if isinstance(version, dict) else {"a": version})
        commits.append(commit_all(f"Change {number}"))
    return commits


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
