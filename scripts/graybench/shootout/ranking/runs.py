"""A result file, ready for a report: its label, its rows and its machine."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, median

from graybench.errors import UserError
from graybench.results.ceilings import Ceilings
from graybench.results.families import Catalogue, Curve, RankGroup, catalogue_of
from graybench.results.model import Benchmark, Results, short_name
from graybench.results.rates import rates_of
from graybench.shootout.ranking.rows import Row, parse
from graybench.tables import printable

_NEVER_QUIET_WIDTH = 0.03  # With quiet moments, a typical row's interval is narrower than 2%.

_FACTS = {
    "gray_simd_target": "SIMD target",
    "gray_flags": "Flags",
    "gray_build_type": "Build type",
    "gray_kernel": "Kernel",
    "gray_scratch_fs": "File system",
    "gray_commit": "Commit",
    "gray_selection": "Selection",
    "date": "Date",
}


@dataclass(frozen=True)
class Run:
    results: Results
    label: str  # tells it from the runs beside it
    catalogue: Catalogue
    ceilings: Ceilings
    rows: Mapping[str, Row]  # by short name
    others: Sequence[Benchmark]  # measured, and no part of the shoot-out

    @cached_property
    def groups(self) -> list[RankGroup]:
        return self.catalogue.groups(row.entry for row in self.rows.values())

    def select(self, job: str) -> list[Row]:
        """A job's rows, at every size."""
        return [row for row in self.rows.values() if row.entry.job.key == job]

    @property
    def in_rounds(self) -> bool:
        """Whether its repetitions are estimates from slices, as scripts/run makes them."""
        return self.context("gray_method") == "rounds"

    @property
    def sampled(self) -> list[str]:
        """The names of its rows whose figures are medians of many samples, as output's are."""
        if self.context("gray_output_method") != "samples":
            return []
        return [row.name for row in self.results.measured if not row.undisturbed]

    @property
    def disturbed(self) -> float | None:
        """The share of the slices that something else held up."""
        every = (row.counter_values("disturbed") for row in self.results.measured)
        shares = [fmean(values) for values in every if values]
        return fmean(shares) if shares and self.in_rounds else None

    @property
    def never_quiet(self) -> bool:
        """Whether other work never paused, so that even each row's fastest processes disagree."""
        on_one_cpu = (b for b in self.results.measured if b.undisturbed and b.clock == "cpu")
        every = (own.interval for each in on_one_cpu if (own := rates_of(each, "")))
        widths = [1 - interval.low / interval.high for interval in every]
        return bool(widths) and median(widths) > _NEVER_QUIET_WIDTH

    @property
    def clock_hz(self) -> float | None:
        """The CPU's frequency, as the run's clock probe measured it."""
        megahertz = self.context("gray_clock_mhz")
        return 1e6 * int(megahertz) if re.fullmatch(r"[0-9]{1,6}", megahertz) else None

    def context(self, key: str) -> str:
        return printable(str(self.results.context.get(key) or ""))

    @property
    def repetitions(self) -> int:
        """The fewest that a row has."""
        return min(len(benchmark.points) for benchmark in self.results.measured)

    @property
    def compiler(self) -> str:
        return _compiler(self.results)

    @property
    def description(self) -> str:
        """The machine and the build, in one line."""
        machine = self.results.machine
        parts = [
            printable(machine.cpu),
            self._cpus,
            known_targets(self.context("gray_simd_target")),
            self.compiler,
        ]
        return ", ".join(filter(None, parts)) or "unknown machine"

    @property
    def _cpus(self) -> str:
        """Such as "2 CPUs", or "1 of 2 CPUs" for a run that was confined, as by taskset."""
        present, usable = self.results.machine.cpus, self.context("gray_usable_cpus")
        if not present:
            return ""
        confined = usable not in ("", str(present))
        return f"{usable} of {present} CPUs" if confined else counted(present, "CPU")

    @property
    def facts(self) -> dict[str, str]:
        machine = self.results.machine
        facts = {
            "CPU": machine.cpu,
            "Logical CPUs": self._cpus.rpartition(" ")[0],
            "Measured clock": f"{self.clock_hz / 1e9:.2f} GHz" if self.clock_hz else "",
            "Caches": machine.caches,
            "Compiler": self.compiler,
            **{title: self.context(key) for key, title in _FACTS.items()},
            "Rows": str(len(self.results.measured)),
            "Repetitions": str(max(row.repetitions for row in self.results.measured) or ""),
            "Disturbed slices": "" if self.disturbed is None else f"{self.disturbed:.0%}",
        }
        facts["SIMD target"] = known_targets(facts["SIMD target"])
        facts["Commit"] = re.sub(r"^([0-9a-f]{12})[0-9a-f]+", r"\1", facts["Commit"])
        return {title: value for title, value in facts.items() if value}

    @property
    def absent(self) -> dict[str, list[str]]:
        """The names of the rows that have no time, by the reason."""
        reasons = defaultdict(list)
        for row in self.results.benchmarks.values():
            if not row.measured:
                why = f"failed: {row.error}" if row.error else f"skipped: {row.skipped}"
                reasons[why].append(row.name)
        for name, why in self.results.unavailable.items():
            reasons[why].append(short_name(name))
        return dict(reasons)


def curves_of(runs: Sequence[Run], kinds: Container[str]) -> list[Curve]:
    """The curves of those kinds that any run describes, each with the jobs of all."""
    by_file: dict[str, Curve] = {}
    every = (each for run in runs for family in run.catalogue.families for each in family.curves)
    for curve in every:
        known = by_file.get(curve.file, curve)
        by_file[curve.file] = replace(known, jobs=list(dict.fromkeys([*known.jobs, *curve.jobs])))
    return [curve for curve in by_file.values() if curve.kind in kinds]


def known_targets(text: str) -> str:
    """Replaces Highway's names for AVX-512, such as AVX3_DL, with the usual one."""
    return re.sub(r"\bAVX3(_\w+)?", "AVX-512", text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def runs_of(files: Sequence[Results]) -> list[Run]:
    runs = []
    for results, label in zip(files, _labels(files), strict=True):
        if not results.measured:
            every = results.benchmarks.values()
            cause = next((f": {row.name}: {row.error or row.skipped}" for row in every), "")
            raise UserError(f"{results.source}: no benchmark in it has a time{printable(cause)}")
        runs.append(_run(results, label))
    return runs


def _run(results: Results, label: str) -> Run:
    catalogue = catalogue_of(results)
    # A family lists its ceilings among its contestants, under whole row names such as limit/pipe.
    described = {name for family in catalogue.families for name in family.contestants}
    rows: dict[str, Row] = {}
    others = []
    for benchmark in results.measured:
        row = parse(benchmark, catalogue)
        if row and benchmark.name not in rows:
            rows[benchmark.name] = row
        elif not ("/" in benchmark.name and benchmark.name in described):
            others.append(benchmark)
    return Run(results, label, catalogue, Ceilings(results), rows, others)


def _compiler(results: Results) -> str:
    return printable(str(results.context.get("gray_compiler") or "")).replace("GNU ", "GCC ")


def _labels(files: Sequence[Results]) -> list[str]:
    """Short labels that tell the files apart: by compiler, by CPU, or failing those by name."""
    paths = [Path(results.source) for results in files]
    cpus = [results.machine.cpu for results in files]
    compilers = [_compiler(results) for results in files]
    both = [f"{cpu}, {cc}" if cpu and cc else "" for cpu, cc in zip(cpus, compilers, strict=True)]
    candidates = [
        compilers if len(set(cpus)) == 1 else cpus,
        both,
        [path.stem for path in paths],
        [f"{path.parent.name}/{path.stem}" for path in paths],
        [f"{path.stem} ({number})" for number, path in enumerate(paths, 1)],
    ]
    chosen = next(each for each in candidates if all(each) and len(set(each)) == len(files))
    return [printable(label) for label in chosen]
