"""Reads Google Benchmark's JSON, of 2016 to today, into `Results`; or says why it cannot."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graybench.errors import UserError
from graybench.results import Benchmark, Machine, Results, Sample

FORMAT_VERSION = 1

_Row = Mapping[str, Any]
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_NOT_COUNTERS = {
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
    "real_time",
    "cpu_time",
}


class _MalformedError(Exception):
    """A cause, to which `parse` adds the file's name."""


def load(path: Path | str) -> Results:
    """Reads a result file. Raises UserError, naming the file and the cause."""
    return parse(read_json(path), str(path))


def read_json(path: Path | str) -> Any:
    try:
        # Not strict: the library leaves most control characters in names unescaped.
        return json.loads(Path(path).read_bytes(), strict=False)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise UserError(f"{path}: {_why_not_json(error)}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not JSON text: {error}") from error


def parse(document: Any, source: str) -> Results:
    """Reads decoded JSON. `source` names it in messages."""
    try:
        if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
            raise _MalformedError('not a Google Benchmark result: it has no "benchmarks" list')
        context = _field(document, "context", dict, {})
        _check_version(context)
        return Results(source, context, _machine(context), _benchmarks(document["benchmarks"]))
    except (_MalformedError, OverflowError) as error:
        raise UserError(f"{source}: {error}") from error


def _why_not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "the file is empty"
    if not text.startswith("{"):
        return "not JSON from its first line on; write results with --benchmark_out=FILE"
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return "the JSON is cut short; was the run killed?"
    return f"invalid JSON at line {error.lineno}, column {error.colno}: {error.msg}"


def _field(record: _Row, key: str, kind: type | tuple[type, ...], default: Any = None) -> Any:
    """A value of the given type; required unless there is a default."""
    value = record.get(key, default)
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)):
        return value
    owner = f'"{record["name"]}"' if isinstance(record.get("name"), str) else "the file"
    raise _MalformedError(
        f"{owner} has an invalid {key}: {value!r:.60}" if key in record else f"{owner} has no {key}"
    )


def _records(values: list[Any], what: str) -> list[_Row]:
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise _MalformedError(f'entry {number} of "{what}" is not an object')
    return values


def _check_version(context: _Row) -> None:
    for key in ("gray_format_version", "json_schema_version"):
        version = str(context.get(key, FORMAT_VERSION))
        if version != str(FORMAT_VERSION):
            raise _MalformedError(
                f"{key} is {version}, and this graybench reads only {FORMAT_VERSION}; update it"
            )


def _machine(context: _Row) -> Machine:
    caches = [
        f"L{_field(cache, 'level', int)} {_field(cache, 'size', int) // 1024} KiB"
        for cache in _records(_field(context, "caches", list, []), "caches")
        if cache.get("type") != "Instruction"
    ]
    cpu = _field(context, "gray_cpu_model", str, "")
    return Machine(cpu, _field(context, "num_cpus", int, 0), ", ".join(caches))


def _benchmarks(entries: list[Any]) -> dict[str, Benchmark]:
    rows = _records(entries, "benchmarks")
    if not all(isinstance(row.get("name"), str) for row in rows):
        raise _MalformedError('an entry of "benchmarks" has no name')
    names = {row["name"] for row in rows}
    repeated = {
        name.removesuffix("_mean")
        for name in names
        if name.endswith("_mean") and name.removesuffix("mean") + "stddev" in names
    }
    groups: dict[str, list[tuple[str, _Row]]] = defaultdict(list)
    for row in sorted(rows, key=_registration_order):
        if "big_o" not in row and "rms" not in row:  # fitted curves, not times
            name, statistic = _identify(row, repeated)
            groups[name].append((statistic, row))
    return {name: _benchmark(name, group) for name, group in groups.items()}


def _registration_order(row: _Row) -> tuple[int, ...]:
    keys = ("family_index", "per_family_instance_index", "repetition_index")
    return tuple(_field(row, key, int, 0) for key in keys)


def _identify(row: _Row, repeated: set[str]) -> tuple[str, str]:
    """The row's benchmark, and the statistic that the row holds ("" for a sample)."""
    name: str = row["name"]
    stem, _, suffix = name.rpartition("_")
    if "run_type" not in row:
        # Old files mark aggregates by suffix alone, and a benchmark may be called `rolling_mean`.
        return (stem, suffix) if stem in repeated and name not in repeated else (name, "")
    if row["run_type"] == "aggregate":
        return _field(row, "run_name", str, stem), _field(row, "aggregate_name", str, suffix)
    return name, ""


def _benchmark(name: str, group: list[tuple[str, _Row]]) -> Benchmark:
    label = next((_field(row, "label", str) for _, row in group if "label" in row), "")
    for _, row in group:
        if _field(row, "error_occurred", bool, False):
            return Benchmark(name, label=label, error=str(row.get("error_message") or "no message"))
    for _, row in group:
        if _field(row, "skipped", bool, False):
            return Benchmark(name, label=label, skipped=str(row.get("skip_message") or "no reason"))

    samples = tuple(_sample(row) for statistic, row in group if not statistic)
    aggregates = {
        statistic: _sample(row)
        for statistic, row in group
        if statistic and statistic != "cv" and row.get("aggregate_unit") != "percentage"
    }
    repetitions = len(samples) or _field(group[0][1], "repetitions", int, 0)
    benchmark = Benchmark(name, samples, aggregates, repetitions, label)
    if not benchmark.points:
        raise _MalformedError(f'"{name}" has neither samples nor a mean or median')
    times = benchmark.times("real") + benchmark.times("cpu")
    if not all(0 <= time < math.inf for time in times):
        return Benchmark(name, label=label, error="its time is negative or not a finite number")
    if min(benchmark.times()) == 0:
        return Benchmark(name, label=label, skipped="its time is 0: nothing was measured")
    return benchmark


def _sample(row: _Row) -> Sample:
    unit = _field(row, "time_unit", str, "ns")
    if unit not in _SECONDS:
        raise _MalformedError(f'"{row["name"]}" has an unknown time_unit: {unit!r}')
    real_time, cpu_time = (
        _field(row, key, (int, float)) * _SECONDS[unit] for key in ("real_time", "cpu_time")
    )
    counters = {
        key: float(value)
        for key, value in row.items()
        if key not in _NOT_COUNTERS and type(value) in (int, float) and math.isfinite(value)
    }
    return Sample(real_time, cpu_time, _field(row, "iterations", int, 1), counters)
