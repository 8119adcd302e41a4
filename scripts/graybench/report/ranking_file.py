"""ranking.json: the answer, for programs."""

import json
from typing import Any

from graybench.report.answer import Answer
from graybench.shootout.ranking.jobs import Ranking, Standing, rank
from graybench.shootout.ranking.runs import Run

FILE_NAME = "ranking.json"
FORMAT_VERSION = 1


def is_one(document: object) -> bool:
    return isinstance(document, dict) and "jobs" in document and "benchmarks" not in document


def render(run: Run) -> str:
    return document([job(rank(run, group)) for group in run.groups])


def document(jobs: list[dict[str, Any]]) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, "jobs": jobs}, indent=1) + "\n"


def job(ranking: Ranking) -> dict[str, Any]:
    rows = [_row(ranking, standing) for standing in ranking.standings if standing.place]
    if control := ranking.control:
        twin = control.standing.row.entry.name
        rows.append(
            _row(ranking, control.standing)
            | {"name": f"{twin}/control", "control": True, "twin": twin}
        )
    answer = Answer(ranking)
    return {
        "key": ranking.group.key,
        "title": ranking.title,
        "n": ranking.group.n,
        "unit": ranking.unit or "answers",
        "ceiling": ranking.ceiling_name or None,
        "resolution": _rounded(control.resolution) if control else None,
        "answer": answer.sentence,
        "choices": [standing.row.entry.name for standing in answer.choices],
        "certainty": answer.certainty.word,
        "rows": sorted(rows, key=lambda row: (-row["relative"], row["place"])),
        "unplaced": [
            _row(ranking, standing) for standing in ranking.standings if not standing.place
        ],
    }


def _row(ranking: Ranking, standing: Standing) -> dict[str, Any]:
    cycles = ranking.cycles(standing)
    relative, share, cpu = standing.relative, standing.share, standing.row.cpu_per_byte
    return {
        "name": standing.row.entry.name,
        "rate": _rounded(standing.rate.value),
        "cycles_per_item": _rounded(cycles) if cycles else None,
        "relative": _rounded(relative.value),
        "interval": [_rounded(relative.low), _rounded(relative.high)],
        "share": _rounded(share.value) if share else None,
        "share_interval": [_rounded(share.low), _rounded(share.high)] if share else None,
        "place": standing.place,
        "threads": standing.row.threads,
        "buffer_bytes": standing.row.best_buffer or standing.row.entry.buffer or None,
        "cpu_seconds_per_byte": None if cpu is None else _rounded(cpu),
        "control": False,
    }


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")
