"""Configuring and building a CMake project."""

import os
from collections.abc import Sequence
from pathlib import Path

from graybench import cpus, process
from graybench.errors import UserError


def build(source: Path, directory: Path, target: str, arguments: Sequence[str] = ()) -> None:
    """Brings a Release build of `target` up to date. Its output is shown only on failure."""
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(cpus.usable())
    steps: list[process.Command] = [
        ["cmake", "-S", source, "-B", directory, "-DCMAKE_BUILD_TYPE=Release", *arguments],
        ["cmake", "--build", directory, "--target", target, "--parallel", jobs],
    ]
    for step in steps:
        finished = process.run(step)
        if finished.status:
            # Ninja passes the compiler's messages on through stdout, and Make through stderr.
            lines = finished.stdout.splitlines()[-30:] + finished.stderr.splitlines()[-30:]
            raise UserError("\n".join([f"the build of {target} failed:", *lines]))
