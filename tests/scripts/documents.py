"""Builds Google Benchmark result documents for tests."""

import json
from pathlib import Path

import pytest

PUBLIC = Path(__file__).parents[3] / "shared" / "benchmark-json"
needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public examples are absent")


def row(name, time=100.0, **fields):
    """One repetition, in nanoseconds."""
    return {
        "name": name,
        "run_name": name,
        "run_type": "iteration",
        "iterations": 10,
        "real_time": time,
        "cpu_time": time,
        "time_unit": "ns",
    } | fields


def aggregate(name, statistic, time, **fields):
    kind = {"run_name": name, "run_type": "aggregate", "aggregate_name": statistic}
    return row(f"{name}_{statistic}", time, **kind, **fields)


def document(rows, **context):
    return {"context": {"num_cpus": 2} | context, "benchmarks": list(rows)}


def write(path, rows, **context):
    path.write_text(json.dumps(document(rows, **context)))
    return path
