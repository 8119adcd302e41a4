"""Where the programs come from: a checkout's build, or an installation."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from graybench import cmake
from graybench.errors import UserError

_TARGETS = {"bench_gray": "bench_gray", "gray": "gray_cli"}


def add_flags(parser: argparse.ArgumentParser, flag: str, name: str) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either(flag, type=Path, metavar="FILE", help=f"use this {name}, and build nothing")
    either("--build", type=Path, metavar="DIR", help="the build folder (default: build)")


def checkout() -> Path | None:
    """The source tree that this package lies in, unless it has been installed."""
    root = Path(__file__).resolve().parents[3]
    return root if (root / "bench" / "suite" / "CMakeLists.txt").is_file() else None


def provide(names: list[str], build: Path | None = None) -> Path:
    """The path of the first of the programs. In a checkout, all are brought up to date."""
    source = checkout()
    if not source:
        if build:
            raise UserError("--build needs a checkout; name an installed program with --bench")
        return _installed(names[0])
    folder = (build or source / "build").resolve()
    new = not (folder / "CMakeCache.txt").exists()
    print(f"Building in {folder}{'; this takes a few minutes' if new else ''}", file=sys.stderr)
    if not new and os.environ.get("CXX"):
        print("That folder keeps its compiler: CXX applies to a new one only", file=sys.stderr)
    for name in names:
        cmake.build(source, folder, _TARGETS[name], ["-DGRAY_BUILD_TESTS=OFF"] if new else [])
    return folder / names[0]


def _installed(name: str) -> Path:
    beside = [str(Path(path).parent) for path in (sys.argv[0], sys.executable)]
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *beside]))
    if not found:
        raise UserError(f"{name} is not on PATH; install it with `cmake --install`")
    return Path(found).absolute()
