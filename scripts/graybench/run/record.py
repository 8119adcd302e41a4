"""A run's JSON made fit to publish: still Google Benchmark's format, small, and with no paths."""

import json
import re
from pathlib import Path
from typing import Any

PRIVATE_KEYS = ("host_name", "executable")
_PATH_IN_FLAGS = re.compile(r""""[^"]*/[^"]*"|'[^']*/[^']*'|/(\\ |\S)*""")


def publishable(document: Any, selection: str, scratch: Path) -> str:
    """One line for each repetition. Aggregates go: every reader computes its own."""
    context = {
        key: value.replace(str(scratch), "<scratch>") if isinstance(value, str) else value
        for key, value in document["context"].items()
        if key not in PRIVATE_KEYS
    }
    if "gray_flags" in context:
        context["gray_flags"] = _PATH_IN_FLAGS.sub("<path>", context["gray_flags"])
    context["gray_selection"] = selection
    repetitions = [row for row in document["benchmarks"] if row.get("run_type") != "aggregate"]
    repetitions.sort(key=lambda row: int(row.get("family_index", 0)))
    lines = ",\n".join(
        json.dumps({key: _rounded(value) for key, value in row.items()}, separators=(",", ":"))
        for row in repetitions
    )
    return f'{{"context": {json.dumps(context, indent=1)},\n"benchmarks": [\n{lines}\n]}}\n'


def _rounded(value: Any) -> Any:
    """Six digits of a measurement. A count, which is whole, stays exact."""
    if not isinstance(value, float):
        return value
    short = value if value.is_integer() else float(f"{value:.6g}")
    return int(short) if short.is_integer() else short
