"""From what the user named (a revision, a source directory or an executable) to an executable.

Builds live in the user's cache directory, and leave the work tree and its index alone.
"""

import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graybench import cmake, git
from graybench.errors import UserError
from graybench.gate.checkout import check_out
from graybench.gate.config import BuildSettings

_BUILDS_KEPT = 12
_TOOLCHAIN_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH")


@dataclass(frozen=True)
class Version:
    label: str
    kind: Literal["executable", "directory", "revision"]
    path: Path  # for a revision, its repository
    commit: str = ""


def identify(word: str) -> Version:
    path = Path(word).absolute()
    is_executable = path.is_file() and os.access(path, os.X_OK)
    commit, repository = git.commit_of(word), git.top_level()
    if commit and repository:
        if is_executable or (path / "CMakeLists.txt").is_file():
            raise UserError(f"{word} is both a revision and a path; write {word}^0 or ./{word}")
        label = commit[:10] if commit.startswith(word) else f"{word} ({commit[:10]})"
        return Version(label, "revision", repository, commit)
    if is_executable:
        return Version(word, "executable", path)
    if word and path.is_dir():
        return Version(word, "directory", path.resolve())
    if path.is_file():
        raise UserError(f"{word} is not executable; for stored results, use `compare`")
    where = "this repository" if repository else f"a repository: {git.why_no_repository()}"
    raise UserError(f"{word!r} is not an executable, a directory or a revision of {where}")


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graybench"


def executable(version: Version, settings: BuildSettings, cache: Path) -> Path:
    """Builds the version if need be. The build tool checks even a cached one, which is quick."""
    if version.kind == "executable":
        return version.path
    toolchain = [*map(os.environ.get, _TOOLCHAIN_VARIABLES), *map(shutil.which, ("c++", "cmake"))]
    identity = repr((version.commit or version.path, settings, toolchain))
    builds = cache.absolute() / "gate-builds"
    entry = builds / hashlib.sha256(identity.encode()).hexdigest()[:16]
    with _exclusive(entry) as cached:
        print(f"{'updating' if cached else 'building'} {version.label}", file=sys.stderr)
        try:
            if version.commit:
                _build_revision(version, settings, entry)
            else:
                _build(version.path, settings, entry)
        except UserError as error:
            raise UserError(f"{version.label}: {error}") from error
    _prune(builds)
    built = entry / "build" / (settings.executable or settings.target)
    if not built.is_file():
        raise UserError(f"the build made no {built}; set `executable` under [build] in the config")
    return built


@contextmanager
def _exclusive(entry: Path) -> Iterator[bool]:
    """Locks a cache entry, and says whether it holds an earlier build."""
    entry.mkdir(parents=True, exist_ok=True)
    with (entry / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # A killed compiler leaves half an object file, which Make takes for a whole one.
        unfinished = entry / "unfinished"
        if unfinished.exists():
            for part in ("source", "build"):
                shutil.rmtree(entry / part, ignore_errors=True)
        unfinished.touch()
        try:
            yield (entry / "build").exists()
        except UserError:
            unfinished.unlink()
            raise
        unfinished.unlink()


def _build_revision(version: Version, settings: BuildSettings, entry: Path) -> None:
    """A failure is not kept: its cause may be a submodule that the user then fetches."""
    source, build = entry / "source", entry / "build"
    try:
        if not build.exists():
            shutil.rmtree(source, ignore_errors=True)
            check_out(version.path, version.commit, source)
        _build(source, settings, entry)
    except UserError:
        shutil.rmtree(build, ignore_errors=True)
        raise


def _build(source: Path, settings: BuildSettings, entry: Path) -> None:
    cmake.build(source / settings.source, entry / "build", settings.target, settings.cmake_args)


def _prune(builds: Path) -> None:
    by_last_use = sorted(builds.iterdir(), key=lambda entry: entry.stat().st_mtime)
    for entry in by_last_use[:-_BUILDS_KEPT]:
        shutil.rmtree(entry, ignore_errors=True)
