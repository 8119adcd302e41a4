"""What the gate builds is the named version, by today's tools, in Release, and out of the way."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import CMAKE_HEAD, enter_project, snapshot
from tools import commit_all, git

from graybench.errors import UserError
from graybench.regressions.gate import builds
from graybench.regressions.gate.config import BuildSettings
from graybench.system import cmake

COMPILED = CMAKE_HEAD + "project(example C)\n{}\nadd_executable(bench main.c)\n"
MAIN = """
#include <stdio.h>
#ifndef MARK
#define MARK "plain"
#endif
int main(void) {
#ifdef NDEBUG
  puts("release " MARK);
#else
  puts("debug " MARK);
#endif
}
"""
# With no compiler: its "program" prints what the line in braces puts in SAID, and the file `data`.
SCRIPTED = (
    CMAKE_HEAD
    + """project(example NONE)
{}
file(WRITE ${{CMAKE_BINARY_DIR}}/said "#!/bin/sh\\necho ${{SAID}}")
add_custom_command(OUTPUT bench DEPENDS data ${{CMAKE_BINARY_DIR}}/said
  COMMAND cat said ${{CMAKE_SOURCE_DIR}}/data > bench COMMAND chmod +x bench)
add_custom_target(all_of_it ALL DEPENDS bench)
"""
)
DESCRIBE = """execute_process(COMMAND git describe --tags --dirty OUTPUT_VARIABLE SAID
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    Path("main.c").write_text(MAIN)
    Path("data").write_text("")


def built(version, **settings):
    settings = BuildSettings(layouts=1, **(settings or {"executable": "bench"}))
    (program,) = builds.executables(builds.identify(version), settings, Path("../cache"))
    return program


def said(version, **settings):
    return subprocess.check_output(built(version, **settings), text=True).strip()


def leave_debug_build(path, *flags):
    subprocess.run(["cc", *flags, "main.c", "-o", path], check=True)
    os.utime(path, (2**31, 2**31))  # newer than anything that a build can make


def test_a_project_that_builds_into_its_sources_neither_writes_there_nor_reads_the_user_s_build():
    in_source = "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)"
    Path("CMakeLists.txt").write_text(COMPILED.format(in_source))
    commit_all("First")
    assert said(".", target="bench") == "release plain"
    assert git("status", "--short") == ""

    Path("bin").mkdir()
    leave_debug_build("bin/bench")
    before = snapshot()
    assert said(".", target="bench") == "release plain"
    assert snapshot() == before


@pytest.mark.parametrize("version", [".", "HEAD"])
def test_a_command_remakes_the_objects_and_programs_that_it_finds(version):
    Path("Makefile").write_text("CFLAGS = -DNDEBUG\nmain: main.o")
    leave_debug_build("main.o", "-c")
    leave_debug_build("main")
    commit_all("Everything")
    assert said(version, command=("make",), executable="main") == "release plain"


def test_a_new_default_and_a_removed_file_reach_the_cached_build():
    option = 'option(FAST "" {})\nfile(GLOB extra RELATIVE ${{CMAKE_SOURCE_DIR}} *.extra)\n'
    option += 'set(SAID "${{FAST}} ${{extra}}")'
    Path("CMakeLists.txt").write_text(SCRIPTED.format(option.format("ON")))
    Path("a.extra").touch()
    assert said(".") == "ON a.extra"
    Path("CMakeLists.txt").write_text(SCRIPTED.format(option.format("OFF")))
    Path("a.extra").rename("b.extra")
    assert said(".") == "OFF b.extra"


def test_a_restored_file_is_rebuilt_though_it_is_old_and_an_untouched_one_is_not():
    Path("CMakeLists.txt").write_text(COMPILED.format(""))
    linked = built(".").stat().st_mtime_ns
    assert built(".").stat().st_mtime_ns == linked
    Path("main.c").write_text(MAIN.replace("plain", "older"))
    os.utime("main.c", (10**9, 10**9))
    assert said(".") == "release older"


def test_a_subdirectory_sees_the_rest_of_its_repository_and_links_do_not_lead_back():
    Path("sub").mkdir()
    Path("out").mkdir()
    Path("sub/out").symlink_to(Path("out").absolute())
    Path("sub/data").symlink_to("../data")
    Path("said.cmake").write_text("set(SAID above)\nfile(TOUCH ${CMAKE_SOURCE_DIR}/out/written)")
    Path("sub/CMakeLists.txt").write_text(SCRIPTED.format("include(../said.cmake)"))
    commit_all("First")
    assert said("./sub") == "above"
    assert not Path("out/written").exists()


def test_a_folder_that_is_moved_away_and_linked_to_keeps_its_files():
    Path("CMakeLists.txt").write_text(SCRIPTED.format("file(READ folder/file SAID)"))
    Path("folder").mkdir()
    Path("folder/file").write_text("kept")
    assert said(".") == "kept"
    Path("folder").rename("../away")
    Path("folder").symlink_to("../away")
    assert said(".") == Path("../away/file").read_text() == "kept"


@pytest.mark.parametrize("how", ["CC", "toolchain file", "command"])
def test_a_compiler_that_changes_behind_one_path_outdates_the_cache(how, tmp_path, monkeypatch):
    def install(mark):
        """Behind a wrapper that stays the same, as ccache does."""
        version = f'[ "$1" = --version ] && echo {mark} && exit'
        (tmp_path / "real").write_text(f'{version}\nexec cc \'-DMARK="{mark}"\' "$@"')

    wrapper = tmp_path / "compiler"
    wrapper.write_text(f"#!/bin/sh\n. '{tmp_path}/real'")
    wrapper.chmod(0o755)
    Path("CMakeLists.txt").write_text(COMPILED.format(""))
    commit_all("First")
    settings = {"executable": "bench"}
    if how == "toolchain file":
        (tmp_path / "tools.cmake").write_text(f"set(CMAKE_C_COMPILER {wrapper})")
        settings["cmake_args"] = (f"-DCMAKE_TOOLCHAIN_FILE={tmp_path}/tools.cmake",)
    else:
        monkeypatch.setenv("CC", str(wrapper))
    if how == "command":
        settings = {"command": ("make", "CFLAGS=-DNDEBUG", "main"), "executable": "main"}
    for mark in ("gcc", "clang"):
        install(mark)
        assert said("HEAD", **settings) == f"release {mark}"


def test_a_package_that_is_upgraded_outdates_the_cache(tmp_path):
    package = tmp_path / "prefix" / "ThingConfig.cmake"
    package.parent.mkdir()
    Path("CMakeLists.txt").write_text(
        SCRIPTED.format(f"find_package(Thing PATHS {package.parent})")
    )
    commit_all("First")
    for day, version in enumerate(("one", "two"), 1):
        package.write_text(f'set(SAID {version} CACHE STRING "")')
        os.utime(package, (day * 86400, day * 86400))  # Packages keep the date of their making.
        assert said("HEAD") == version


def test_a_multi_config_generator_builds_release_or_what_is_asked_for(monkeypatch):
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja Multi-Config")
    Path("CMakeLists.txt").write_text(COMPILED.format(""))
    assert said(".", target="bench") == "release plain"
    assert said(".", target="bench", cmake_args=("-DCMAKE_BUILD_TYPE=debug",)) == "debug plain"
    own_build = cmake.build(Path(), Path("../build"), "bench") / "bench"
    assert subprocess.check_output(own_build) == b"release plain\n"
    Path("CMakeLists.txt").write_text(SCRIPTED.format(""))
    with pytest.raises(UserError, match=r"no configuration Release; .* one of: Debug, Fast$"):
        built(".", executable="bench", cmake_args=("-DCMAKE_CONFIGURATION_TYPES=Debug;Fast",))


def test_git_describe_answers_as_in_the_user_s_clone(tmp_path, monkeypatch):
    Path("CMakeLists.txt").write_text(SCRIPTED.format(DESCRIBE))
    commit_all("Before")
    commit_all("First")
    git("tag", "--annotate", "--message", "One", "v1")
    commit_all("Second")
    git("clone", "--depth=2", Path.cwd().as_uri(), tmp_path / "shallow")
    expected = git("describe", "--tags")
    monkeypatch.setenv("GIT_DIR", str(Path(".git").absolute()))  # as in a hook
    assert [said("v1"), said("HEAD"), said(".")] == ["v1", expected, expected]
    Path("data").write_text("\n")
    assert said(".") == f"{expected}-dirty"

    monkeypatch.delenv("GIT_DIR")
    shutil.rmtree("../cache")
    monkeypatch.chdir(tmp_path / "shallow")
    assert said("HEAD") == expected
