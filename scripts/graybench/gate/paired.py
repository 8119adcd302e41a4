"""Verdicts from timings: pairs of fresh processes, until each row is decided or time is up."""

import os
import random
import re
import sys
import time
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import median

from graybench.comparison.verdicts import Finding, Rule, Verdict
from graybench.gate import sequential
from graybench.gate.config import Config, RowSettings
from graybench.gate.program import NotMeasuredError, Program
from graybench.progress import status_line

PairTimer = Callable[[str], tuple[float, float]]  # a row's name to its base and head times

_MAY_USE_THREADS = re.compile(r"/(real_time|manual_time|process_time|threads:(?!1$))")


@dataclass
class _Trial:
    """The evidence so far on one row."""

    name: str
    rule: Rule
    alpha: float
    pairs: list[tuple[float, float]] = field(default_factory=list)
    ratios: list[float] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, base: float, head: float) -> None:
        self.pairs.append((base, head))
        insort(self.ratios, head / base)

    def decided(self) -> bool:
        estimate = sequential.estimate(self.ratios, self.alpha)
        return self.rule.verdict(estimate) is not Verdict.UNDECIDED

    def finding(self) -> Finding:
        if not self.pairs:
            return Finding(self.name, Verdict.UNDECIDED, "time ran out before its turn")
        estimate = sequential.estimate(self.ratios, self.alpha)
        verdict, note = self.rule.final_verdict(estimate)
        if verdict is Verdict.UNDECIDED:
            note = "time ran out"
        base, head = (median(side) for side in zip(*self.pairs, strict=True))
        threshold = self.rule.threshold_percent
        return Finding(self.name, verdict, note, estimate, base, head, len(self.pairs), threshold)


def decide(
    names: Sequence[str],
    time_pair: PairTimer,
    config: Config,
    clock: Callable[[], float] = time.monotonic,
) -> list[Finding]:
    """The rows share the chance of a false alarm equally, and the time too while they need it."""
    undecided = []
    for name in names:
        settings = config.for_row(name)
        rule = Rule(settings.threshold_percent, settings.margin_percent)
        undecided.append(_Trial(name, rule, config.false_alarm_percent / 100 / len(names)))

    findings: list[Finding] = []
    deadline = clock() + config.time_budget_seconds
    with status_line() as show:
        while undecided and (start := clock()) < deadline:
            show(f"{len(findings)} of {len(names)} decided; at most {deadline - start:.0f} s left")
            trial = min(undecided, key=lambda trial: trial.seconds)
            try:
                trial.add(*time_pair(trial.name))
                finding = trial.finding() if trial.decided() else None
            except NotMeasuredError as error:
                finding = error.finding
            trial.seconds += clock() - start
            if finding:
                findings.append(finding)
                undecided.remove(trial)
    return findings + [trial.finding() for trial in undecided]


def time_pair(base: Program, head: Program, config: Config, name: str) -> tuple[float, float]:
    settings = config.for_row(name)
    with _on_one_cpu(_pinned(name, settings)):
        times = {
            program.side: time_row(program, name, settings)
            for program in random.sample([base, head], 2)
        }
    return times[base.side], times[head.side]


def time_row(program: Program, name: str, settings: RowSettings) -> float:
    # New versions of the library turn ASLR off. The stack's alignment would then follow from the
    # length of the program's path, and favour the same side in every pair.
    padding = {"GRAYBENCH_STACK_PADDING": "x" * random.randrange(4096)}
    row = program.measure(name, settings.min_time_seconds, settings.timeout_seconds, padding)
    return row.time()


def _pinned(name: str, settings: RowSettings) -> bool:
    return not _MAY_USE_THREADS.search(name) if settings.pin is None else settings.pin


@contextmanager
def _on_one_cpu(wanted: bool) -> Iterator[None]:
    """Keeps a pair on one CPU, picked at random.

    Each virtual CPU has neighbours of its own, and a ratio cancels only the noise that both share.
    """
    if not wanted or sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, random.sample(sorted(allowed), 1))
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
