"""A run's slices, summed up as Google Benchmark's JSON that is fit to publish."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median, mode
from typing import Any

from graybench.results.model import PRIVATE_KEYS
from graybench.shootout.run.bench import Description, RowSpec
from graybench.shootout.run.estimates import (
    RowEstimate,
    TimedTurn,
    Timings,
    estimate_rows,
    usual_probe_nanoseconds,
)

# A path in double quotes, in single quotes, or bare with its spaces escaped.
_PATH_IN_FLAGS = re.compile(r""""[^"]*/[^"]*"|'[^']*/[^']*'|/(\\ |\S)*""")


@dataclass(frozen=True)
class _Summary:
    estimate: RowEstimate
    cpu_load: float
    label: str
    counters: Mapping[str, float]


def document(
    description: Description,
    chosen: Sequence[RowSpec],
    timings: Timings,
    failures: Mapping[RowSpec, str],
) -> dict[str, Any]:
    summaries = {
        (row.spec.name, row.copy): _summary(row.spec, timings[row], estimate)
        for row, estimate in estimate_rows(timings).items()
    }
    context = {**description.context, "gray_method": "rounds", "gray_output_method": "samples"}
    if "gray_probe_cycles" in context:
        nanoseconds = usual_probe_nanoseconds(timings) - int(context["gray_clock_read_ns"])
        context["gray_clock_mhz"] = f"{1000 * int(context['gray_probe_cycles']) / nanoseconds:.0f}"
    rows: list[dict[str, Any]] = []
    for index, spec in enumerate(chosen):
        if spec.unavailable:
            context[f"unavailable: {spec.name}"] = spec.unavailable
            continue
        if spec in failures:
            rows.append(_failed_row(index, spec, failures[spec]))
            continue
        # A ceiling with candidate rows is recorded as the fastest of those that could run.
        candidates = [summaries.get((name, 0)) for name in spec.candidate_rows or [spec.name]]
        fastest = min(filter(None, candidates), key=lambda summary: summary.estimate.time)
        control = summaries.get((spec.name, 1))
        rows += _repetitions(index, spec, fastest, control)
    return {"context": context, "benchmarks": rows}


def _summary(spec: RowSpec, turns: Sequence[TimedTurn], estimate: RowEstimate) -> _Summary:
    counters = {
        key: median(turn.result.counters[key] for turn in turns) for key in turns[0].result.counters
    }
    # A row on one thread is always busy. Any CPU time that it lacks went to other work.
    load = median(turn.result.cpu_load for turn in turns) if spec.wall_clock else 1
    # Take the commonest label: they differ only in how many helper threads shared the work.
    label = mode(turn.result.label for turn in turns)
    if spec.buffer:
        label += f" buffer={spec.buffer}"
    if estimate.disturbed is not None:
        counters["disturbed"] = estimate.disturbed
    return _Summary(estimate, load, label, counters)


def _identity(index: int, spec: RowSpec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "family_index": index,
        "per_family_instance_index": 0,
        "run_name": spec.name,
        "run_type": "iteration",
    }


def _failed_row(index: int, spec: RowSpec, reason: str) -> dict[str, Any]:
    """The row as Google Benchmark writes one that had an error."""
    no_time = {"iterations": 0, "real_time": 0, "cpu_time": 0, "time_unit": "ns"}
    return _identity(index, spec) | {"error_occurred": True, "error_message": reason} | no_time


def _repetitions(
    index: int, spec: RowSpec, own: _Summary, control: _Summary | None
) -> Iterator[dict[str, Any]]:
    # A control may have run in fewer processes than its twin, and so have fewer repetitions.
    control_times = dict(enumerate(control.estimate.times if control else []))
    for number, time in enumerate(own.estimate.times):
        optional = {
            "bytes_per_second": spec.bytes / time,
            "n": spec.n,
            "control": control_times.get(number, 0) / time,
            "label": own.label,
        }
        yield {
            **_identity(index, spec),
            "repetitions": len(own.estimate.times),
            "repetition_index": number,
            "threads": 1,
            "iterations": 1,
            "real_time": time * 1e9,
            "cpu_time": time * own.cpu_load * 1e9,
            "time_unit": "ns",
            "items_per_second": spec.items / time,
            **own.counters,
            **{key: value for key, value in optional.items() if value},
        }


def publishable(results: Any, selection: str, scratch: Path) -> str:
    """Without paths or a host's name, and with one line for each repetition."""
    context = {
        key: value.replace(str(scratch), "<scratch>") if isinstance(value, str) else value
        for key, value in results["context"].items()
        if key not in PRIVATE_KEYS
    }
    if "gray_flags" in context:
        context["gray_flags"] = _PATH_IN_FLAGS.sub("<path>", context["gray_flags"])
    context["gray_selection"] = selection
    lines = ",\n".join(
        json.dumps({key: _rounded(value) for key, value in row.items()}, separators=(",", ":"))
        for row in results["benchmarks"]
    )
    return f'{{"context": {json.dumps(context, indent=1)},\n"benchmarks": [\n{lines}\n]}}\n'


def _rounded(value: Any) -> Any:
    """Six digits of a measurement. A count, which is whole, stays exact."""
    if not isinstance(value, float):
        return value
    short = value if value.is_integer() else float(f"{value:.6g}")
    return int(short) if short.is_integer() else short
