"""One bench_gray process over the chosen rows, in random order, watched for progress."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from graybench import process
from graybench.errors import UserError
from graybench.loader import read_json
from graybench.progress import status_line
from graybench.results import short_name
from graybench.run.selection import Plan, choose

_UNAVAILABLE = re.compile(r"^unavailable: (\S+): (.*)", re.MULTILINE)
_STARTED = re.compile(r"Running (\S+) for (\d+)")
_LOG_PREFIX = "-- LOG("
_LOOK_EVERY = 0.5  # seconds; each look takes a moment of a CPU that a row may be using
_PLAIN_LINE_EVERY = 30


class Progress:
    """Counts repetitions from Google Benchmark's log.

    Its table would not do: that shows a row after the row's last repetition, which in a random
    order leaves the first half of the run silent.
    """

    def __init__(self, total: int) -> None:
        self.total = total
        self.started = 0
        self.row = ""
        self._iterations: dict[str, str] = {}

    def read(self, line: str) -> None:
        if found := _STARTED.search(line):
            self.row, iterations = found.groups()
            # A row's first repetition starts again and again, with more iterations each time.
            self.started += self._iterations.get(self.row, iterations) == iterations
            self._iterations[self.row] = iterations

    def describe(self, seconds: float) -> str:
        clock = f"{int(seconds) // 60}:{int(seconds) % 60:02}"
        return f"{min(self.started / self.total, 1):4.0%}  {clock}  {short_name(self.row)}"


def measure(bench: Path, plan: Plan, only: re.Pattern[str], scratch: Path) -> Any:
    """The decoded results. `scratch` is an empty folder, which the caller removes."""
    # Google Benchmark takes flags from the environment too.
    env = {key: value for key, value in os.environ.items() if not key.startswith("BENCHMARK_")}
    command = [str(bench), f"--gray_scratch={scratch}"]
    if plan.sizes:
        command.append(f"--gray_n={','.join(map(str, plan.sizes))}")
    listing = process.run([*command, "--benchmark_list_tests"], env=env)
    if listing.status:
        raise UserError(f"{bench} cannot list its rows: {listing.cause()}")
    unavailable = dict(_UNAVAILABLE.findall(listing.stderr))
    names = choose([*listing.stdout.split(), *unavailable], plan, only)
    count = sum(name not in unavailable for name in names)
    if not names:
        raise UserError(f"{bench} has none of the shoot-out's rows; is it bench_gray?")
    wanted = [name for name in names if not name.startswith("limit/")] or names
    if all(name in unavailable for name in wanted):
        raise UserError(f"no chosen row can run here: {wanted[0]}: {unavailable[wanted[0]]}")

    out = scratch / "results.json"
    command += [
        f"--benchmark_filter=^({'|'.join(map(re.escape, names))})$",
        f"--benchmark_repetitions={plan.repetitions}",
        f"--benchmark_min_time={plan.min_time}",
        "--benchmark_enable_random_interleaving=true",
        f"--benchmark_out={out}",
        "--v=2",
    ]
    print(f"Verifying and timing {count} rows, {plan.repetitions} times each", file=sys.stderr)
    _watch(command, env, scratch / "log", Progress(count * plan.repetitions))
    return read_json(out)


def _watch(command: Sequence[str], env: dict[str, str], log: Path, progress: Progress) -> None:
    with (
        log.open("wb") as sink,
        log.open(errors="replace") as source,
        status_line() as show,
        process.started(
            command, subprocess.Popen.kill, stdout=subprocess.DEVNULL, stderr=sink, env=env
        ) as child,
    ):
        _follow(child, source.read, progress, show)
    if child.returncode:
        lines = log.read_text(errors="replace").splitlines()
        said = [line for line in lines if not line.startswith((_LOG_PREFIX, "unavailable: "))]
        own = [line for line in said if line.startswith("bench_gray: ")]
        ending = process.Finished(child.returncode, "", "\n".join(own or said), False)
        raise UserError(f"bench_gray failed, so nothing was written: {ending.cause(lines=10)}")


def _follow(
    child: subprocess.Popen[bytes],
    read: Callable[[], str],
    progress: Progress,
    show: Callable[[str], None],
) -> None:
    begun = last_line = time.monotonic()
    unfinished = ""
    while child.poll() is None:
        time.sleep(_LOOK_EVERY)
        *lines, unfinished = (unfinished + read()).split("\n")
        for line in lines:
            progress.read(line)
        now = time.monotonic()
        show(progress.describe(now - begun))
        if not sys.stderr.isatty() and now - last_line >= _PLAIN_LINE_EVERY:
            print(progress.describe(now - begun), file=sys.stderr, flush=True)
            last_line = now
