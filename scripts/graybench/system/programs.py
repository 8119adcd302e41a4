"""Where the programs come from: a checkout's build, or an installation."""

import argparse
import os
import re
import shutil
import sys
from pathlib import Path

from graybench.errors import UserError
from graybench.system import cmake
from graybench.system.files import write_atomically

OWN_KINDS = ("strategy", "workload", "writer")  # what a user can enter from a file of their own
_STRATEGY_DEFINITION = re.compile(
    rb"^[ \t]*(?:\w+\s+)*(?:gray::)?Strategy\s+(\w+)\s*[{=]", re.MULTILINE
)
_TARGETS = {"gray": "gray_cli"}  # where CMake's name for a program is not that of its file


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
        built = cmake.build(
            source, folder, _TARGETS.get(name, name), ["-DGRAY_BUILD_TESTS=OFF"] if new else []
        )
    return built / names[0]


def own_name(file: Path) -> str:
    """The name that rows give to the contestant in a user's file."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", file.stem)


def provide_own(kind: str, file: Path, build: Path | None) -> Path:
    """Builds the suite around a user's file, which is all that a later call compiles again."""
    source, path = checkout(), file.resolve()
    if not source:
        raise UserError(f"--{kind} compiles a file with the suite, so it needs a checkout")
    if not path.is_file():
        raise UserError(f"--{kind}: {file} is not a file")
    if re.search(r'["\n\r]', str(path)):
        raise UserError(f"--{kind}: C++ cannot include {path}, for its quote or line break")
    header = f'#define GRAY_{kind.upper()}_NAME "{own_name(file)}"\n'
    if kind == "strategy":
        header += f"#define {_strategy_symbol(path)} gray_own_strategy\n"
    header += f'#include "{path}"\n'
    write_atomically((build or source / "build") / f"own_{kind}.hpp", os.fsencode(header))
    return provide([f"bench_{kind}"], build)


def _strategy_symbol(path: Path) -> str:
    """The file's name for its strategy. It gets another, since it may be a copy of one of ours."""
    symbols = _STRATEGY_DEFINITION.findall(path.read_bytes())
    if len(symbols) != 1:
        raise UserError(
            f"--strategy: {path} defines {len(symbols)} strategies. It must have exactly one, as "
            "in `extern const Strategy mine_strategy{...};`"
        )
    return str(symbols[0].decode())


def _installed(name: str) -> Path:
    beside = [str(Path(path).parent) for path in (sys.argv[0], sys.executable)]
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *beside]))
    if not found:
        raise UserError(f"{name} is not on PATH; install it with `cmake --install`")
    return Path(found).absolute()


def benchmark_environment() -> dict[str, str]:
    """The environment without its BENCHMARK_ variables, which Google Benchmark takes as flags."""
    return {key: value for key, value in os.environ.items() if not key.startswith("BENCHMARK_")}
