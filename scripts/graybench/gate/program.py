"""One side of the gate: a Google Benchmark executable, asked for its rows and run row by row."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from graybench import process
from graybench.comparison.verdicts import Finding, Verdict
from graybench.errors import UserError
from graybench.loader import load
from graybench.results import Benchmark

_UNAVAILABLE = re.compile(r"^unavailable: (.+?): (.*)$", re.MULTILINE)
_SPECIAL_IN_POSIX_PATTERNS = re.compile(r"[.\[\\()*+?{|^$]")


class NotMeasuredError(Exception):
    """A row gave no time. That ends the row, with this finding, and not the gate."""

    def __init__(self, name: str, verdict: Verdict, note: str) -> None:
        self.finding = Finding(name, verdict, note)


@dataclass(frozen=True)
class Listing:
    names: Sequence[str]
    unavailable: Mapping[str, str]
    complaint: str = ""  # the program's own word on an empty list, such as an invalid pattern


@dataclass(frozen=True)
class Program:
    side: str  # "base" or "head"
    path: Path
    args: Sequence[str] = ()

    def list_rows(self, selection: str, timeout: float) -> Listing:
        # What the program prints when nothing matches is a banner, and no benchmark's name.
        banner = set(self._list("^$", timeout).stdout.splitlines())

        def names(finished: process.Finished) -> list[str]:
            lines = [] if finished.status else finished.stdout.splitlines()
            return [line for line in dict.fromkeys(lines) if line and line not in banner]

        listed = self._list(selection, timeout)
        # Programs differ in how they exit when nothing matches, so ask for everything.
        if not names(listed) and not names(everything := self._list(".", timeout)):
            raise UserError(
                f"{self.path} lists no benchmarks ({everything.cause()}); "
                "is it a Google Benchmark program?"
            )
        unavailable = dict(_UNAVAILABLE.findall(listed.stderr))
        return Listing(names(listed), unavailable, listed.stderr.strip())

    def measure(
        self,
        name: str,
        min_time: float,
        timeout: float,
        variables: Mapping[str, str],
        repetitions: int = 1,
        under: process.Command = (),
    ) -> Benchmark:
        """Runs one row in a fresh process with these added variables, `under` a tool if given."""

        def failure(verdict: Verdict, cause: str) -> NotMeasuredError:
            return NotMeasuredError(name, verdict, f"in {self.side}: {cause}")

        escaped = _SPECIAL_IN_POSIX_PATTERNS.sub(r"\\\g<0>", name)
        with tempfile.TemporaryDirectory(prefix="graybench-") as scratch:
            out = Path(scratch, "row.json")
            flags = [
                f"--benchmark_filter=^{escaped}$",
                f"--benchmark_min_time={min_time:.9f}",
                f"--benchmark_repetitions={repetitions}",
                f"--benchmark_out={out}",
                "--benchmark_out_format=json",
            ]
            finished = self._run([*under, self.path], flags, timeout, variables)
            if finished.timed_out:
                raise failure(Verdict.ERROR, f"hung: no result within {timeout:g} s")
            if reason := dict(_UNAVAILABLE.findall(finished.stderr)).get(name):
                raise failure(Verdict.UNAVAILABLE, reason)
            if finished.status:
                raise failure(Verdict.ERROR, finished.cause(lines=1))
            try:
                row = load(out).benchmarks.get(name)
            except UserError as error:
                cause = str(error).removeprefix(f"{out}: ")
                raise failure(Verdict.ERROR, f"unreadable result: {cause}") from error
        if row is None:
            raise failure(Verdict.ERROR, "it is listed, but gave no result")
        if row.error:
            raise failure(Verdict.ERROR, row.error)
        if row.skipped:
            raise failure(Verdict.SKIPPED, row.skipped)
        return row

    def _list(self, selection: str, timeout: float) -> process.Finished:
        flags = ["--benchmark_list_tests=true", f"--benchmark_filter={selection}"]
        finished = self._run([self.path], flags, timeout, {})
        if finished.timed_out:
            raise UserError(f"{self.path} hung: it listed no benchmarks within {timeout:g} s")
        if finished.status < 0:
            raise UserError(f"{self.path} died while listing benchmarks: {finished.cause()}")
        return finished

    def _run(
        self, command: process.Command, flags: list[str], timeout: float, extra: Mapping[str, str]
    ) -> process.Finished:
        # The library takes any flag from the environment too, BENCHMARK_DRY_RUN for one.
        env = {key: value for key, value in os.environ.items() if not key.startswith("BENCHMARK_")}
        return process.run([*command, *self.args, *flags], timeout, {**env, **extra})
