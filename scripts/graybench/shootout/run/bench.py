"""Talking to bench_gray: asking for its rows, verifying them, and having it time turns.

The protocol is in bench_gray's turns.hpp. A row's whole work is a number of *steps*, such as the
states of a walk. A *slice* is a range of steps that gets one timing, and a *turn* is a few slices
of one row, timed one after another.
"""

import json
import re
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graybench.errors import UserError
from graybench.results.families import Catalogue, catalogue_of
from graybench.results.loader import parse
from graybench.results.model import chosen_clock, short_name
from graybench.system import process
from graybench.system.files import writing
from graybench.system.programs import benchmark_environment

_POLL_SECONDS = 0.1  # while verifying
_ROW_FAILURE = re.compile(r"bench_gray: (\S+) (?:failed: (.*)|(crashed))")


class RowFailedError(UserError):
    """bench_gray stopped because one row was wrong, threw an exception or crashed."""

    def __init__(self, message: str, row: str, cause: str) -> None:
        super().__init__(message)
        self.row = row  # its short name
        self.cause = cause


@dataclass(frozen=True, eq=False)
class RowSpec:
    """What bench_gray says of one of its rows, before anything is timed."""

    name: str  # in full, with Google Benchmark's suffixes
    n: int = 0
    items: int = 1  # in the whole work
    bytes: int = 0
    candidate_rows: Sequence[str] = ()  # for a ceiling that is the fastest of several rows
    unavailable: str = ""  # why it cannot run on this machine
    listed: bool = True  # whether bench_gray runs it when started by itself
    full: bool = True  # whether a full run takes it
    quick: bool = True  # whether a quick run takes it
    threads: int = 1
    writes_output: bool = False  # to a pipe or a file
    steps: int = 1  # in the whole work
    min_slice_steps: int = 1
    settling_steps: int = 0  # that bring the caches to a steady state, where that takes long
    can_seek: bool = True  # If not, its work can only be run from step 0.
    buffer_sizes: Sequence[int] = ()  # that its writer may be given
    buffer: int = 0  # the one of those with which it runs; 0 for the writer's default

    @property
    def name_in_orders(self) -> str:
        return f"{self.name}@{self.buffer}" if self.buffer else self.name

    @property
    def short_name(self) -> str:
        return short_name(self.name)

    @property
    def wall_clock(self) -> bool:
        return chosen_clock(self.name) == "real"


@dataclass(frozen=True)
class Description:
    """The answer to `bench_gray --gray_describe`: the machine, the families and the rows."""

    context: Mapping[str, Any]
    catalogue: Catalogue
    specs: Sequence[RowSpec]


@dataclass(frozen=True)
class Turn:
    """An order to time the steps from `first` to `end`, after `warm_up` steps that do not count."""

    spec: RowSpec
    copy: int  # 0, or 1 for the row's control, which has memory of its own
    first: int
    end: int
    slice: int  # steps in each slice
    warm_up: int = 0

    def line(self) -> str:
        """The order as bench_gray reads it."""
        # The warm-up may begin before step 0, and steps cannot be negative. They do wrap around at
        # the end of the work, so the same turn is asked for some whole passes later.
        passes = (self.warm_up + self.spec.steps - 1) // self.spec.steps
        shift = passes * self.spec.steps
        first, end = self.first + shift - self.warm_up, self.end + shift
        return f"time {self.spec.name_in_orders} {self.copy} {first} {end} {self.slice}\n"


@dataclass(frozen=True)
class TurnResult:
    # A line for each slice after the warm-up: kind, steps, nanoseconds, clock probe's nanoseconds.
    slices: NDArray[np.int64]
    seconds: float  # for the whole turn, with its untimed preparation and checks
    cpu_load: float  # CPU time over real time
    label: str
    counters: Mapping[str, float]

    @property
    def seconds_a_step(self) -> float:
        _, steps, nanoseconds, _ = self.slices.sum(axis=0).tolist()
        return float(max(nanoseconds, 1) / steps / 1e9)


@dataclass(frozen=True)
class Bench:
    """The program bench_gray. Every method starts fresh processes of it."""

    path: Path
    scratch: Path  # an empty folder, which the caller removes
    sizes: Sequence[int] = ()  # values of n, in place of each family's own
    record: str | None = None  # the bytes in a record of the user's
    reader: str | None = None  # a shell command that reads the pipe

    def describe(self) -> Description:
        finished = process.run(self._command("--gray_describe"), env=benchmark_environment())
        if finished.status:
            raise UserError(f"{self.path} cannot describe its rows: {finished.cause()}")
        try:
            results = parse(json.loads(finished.stdout), str(self.path))
            context = dict(results.context)
            specs = [_row_spec(row) for row in json.loads(context.pop("gray_rows"))]
        except (KeyError, ValueError) as error:
            raise UserError(f"{self.path} describes no rows; is it bench_gray?") from error
        return Description(context, catalogue_of(results), specs)

    def verify(self, batches: Sequence[Sequence[RowSpec]], show: Callable[[int], None]) -> None:
        """Checks all that each row produces, and calls `show` with the number checked so far.

        Each batch has a process. Nothing is being timed, so they all run at once.
        """
        with ExitStack() as running:
            children = {}
            for number, batch in enumerate(batches):
                name = f"verify-{number}"
                script = "".join(f"verify {spec.name_in_orders}\n" for spec in batch)
                children[name] = self._start(name, script, running)
            outputs = [self.scratch / f"{name}.out" for name in children]
            while children:
                time.sleep(_POLL_SECONDS)
                show(sum(path.read_text().count("\n") for path in outputs))
                for name, child in list(children.items()):
                    if child.poll() is not None:
                        self._finish(name, children.pop(name))

    def take(self, turns: Sequence[Turn]) -> list[TurnResult]:
        """Times the turns, in order, in one process."""
        with ExitStack() as running:
            child = self._start("turns", "".join(turn.line() for turn in turns), running)
            lines = self._finish("turns", child)
        return [_result(turn, json.loads(line)) for turn, line in zip(turns, lines, strict=True)]

    def _command(self, flag: str) -> list[str]:
        settings = {
            "scratch": self.scratch,
            "n": ",".join(map(str, self.sizes)) or None,
            "record": self.record,
            "reader": self.reader,
        }
        flags = [f"--gray_{key}={value}" for key, value in settings.items() if value is not None]
        return [str(self.path), *flags, flag]

    def _start(self, name: str, script: str, running: ExitStack) -> subprocess.Popen[bytes]:
        path = self.scratch / name
        with writing(path):
            path.write_text(script)
        # Output goes to files: reading a pipe would wake this process while a slice is timed.
        out = running.enter_context(path.with_suffix(".out").open("wb"))
        err = running.enter_context(path.with_suffix(".err").open("wb"))
        child = process.started(
            self._command(f"--gray_turns={path}"),
            stop=process.kill_tree,
            stdout=out,
            stderr=err,
            env=benchmark_environment(),
        )
        return running.enter_context(child)

    def _finish(self, name: str, child: subprocess.Popen[bytes]) -> list[str]:
        """Waits for the process, and returns its lines of output: one for each order."""
        if child.wait():
            with (self.scratch / f"{name}.err").open("rb") as err:
                cause = process.describe_end(child.returncode, process.read_tail(err), lines=10)
            message = f"bench_gray failed, so nothing was written: {cause}"
            if named := _ROW_FAILURE.search(cause):
                raise RowFailedError(message, named[1], named[2] or f"it {named[3]}")
            raise UserError(message)
        return (self.scratch / f"{name}.out").read_text().splitlines()


def _row_spec(record: Any) -> RowSpec:
    return RowSpec(
        name=record["name"],
        n=record["n"],
        items=record["items"],
        bytes=record["bytes"],
        candidate_rows=record["means"],
        unavailable=record["unavailable"],
        listed=record["listed"],
        full=record["full"],
        quick=record["quick"],
        threads=record["threads"],
        writes_output=record["delivers"],
        steps=record["steps"],
        min_slice_steps=record["least"],
        settling_steps=record["settling"],
        can_seek=record["seeks"],
        buffer_sizes=record.get("buffers", ()),
    )


def _result(turn: Turn, record: Any) -> TurnResult:
    slices = np.array(record["slices"], dtype=np.int64)
    _, steps, nanoseconds, _ = slices.T
    steps_before = np.cumsum(steps) - steps
    counted = slices[steps_before >= turn.warm_up]
    cpu_load = record["cpu_time"] / max(1, int(nanoseconds.sum()))
    return TurnResult(counted, record["took"] / 1e9, cpu_load, record["label"], record["counters"])
