"""Made-up runs of bench_gray, in which the right winners and figures are known."""

import json

from documents import document, row, write

from graybench.results.loader import parse
from graybench.shootout.ranking.runs import runs_of

WALL = "/process_time/real_time"
STEADY = (0.994, 0.996, 0.998, 1, 1.002, 1.004, 1.006)
CONTEXT = {
    "gray_cpu_model": "Test CPU",
    "gray_compiler": "GNU 12.2.0",
    "gray_simd_target": "AVX2",
    "gray_format_version": "1",
}


def timed(name, gigabytes, factors=STEADY, **fields):
    """A row's repetitions, at about so many GB/s and a quarter as many G items/s."""
    rates = [gigabytes * factor * 1e9 for factor in factors]
    return [
        row(name, 1e15 / rate, bytes_per_second=rate, items_per_second=rate / 4, **fields)
        for rate in rates
    ]


def every_family(speed=1):
    rates = {
        "walk/simd/n:8": 40,
        "walk/simd/n:30": 72,
        "walk/newcomer/n:8": 10,
        "walk/newcomer/n:30": 20,
        "walk/xor_autovec/n:30": 60,
        "table/simd/n:30": 19,
        f"parallel/simd/n:30/omp:1{WALL}": 70,
        f"parallel/simd/n:30/omp:2{WALL}": 133,
        "encode/fused/n:8": 40,
        "encode/fused/n:30": 76,
        "encode/fused/n:32": 78,
        "encode/simd/n:30": 30,
        "encode/per_char/n:30": 1.5,
        f"write/write/pipe/block/n:24{WALL}": 2,
        f"write/vmsplice/pipe/block/n:24{WALL}": 6,
        f"write/vmsplice_reuse/pipe/block/n:24{WALL}": 11,
        f"write/write/pipe/block/n:22/buf:4096{WALL}": 1,
        f"write/write/pipe/block/n:22/buf:65536{WALL}": 9,
        f"write/write/file/block/n:24{WALL}": 3,
        f"write/stdio/file/block/n:24{WALL}": 2.99,
        f"emit/fused/null/n:30{WALL}": 48,
        "subset_sum/ruler/n:24": 4,
        "subset_sum/for_each_flip/n:24": 8,
        "limit/store_l1": 80,
        "limit/store_l2": 64,
        "limit/store_ram": 20,
        f"limit/pipe{WALL}": 12,
        f"limit/file{WALL}": 3,
    }
    rows = [each for name, rate in rates.items() for each in timed(name, rate * speed)]
    return rows + timed("search/plain/n:4", speed, nodes=90677)


def described_family(name, contestants, unit="states", usual="", **job):
    """The context of a run with one family and one job. `contestants` gives each one's code."""
    job = {"key": name, "title": "A job", "ceiling": "", "billing": "headline"} | job
    family = dict.fromkeys(("name", "title", "lead", "chart"), name) | {
        "unit": unit,
        "usual": usual,
        "jobs": [job | {"rows": name + "/{contestant}/n:{n}"}],
        "contestants": [
            {"name": each, "summary": f"about {each}", "tag": "", "code": code}
            for each, code in contestants.items()
        ],
        "curves": [],
        "ratios": [],
    }
    return {"gray_families": json.dumps([family])}


def write_run(path, rows=None, **context):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write(path, rows or every_family(), **CONTEXT | context)


def run_of(*rows, **context):
    flat = [repetition for each in rows for repetition in each]
    return runs_of([parse(document(flat, **CONTEXT | context), "run.json")])[0]
