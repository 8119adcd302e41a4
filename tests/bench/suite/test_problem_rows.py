"""The subset_sum and search rows: their names, sizes and counters."""

import json

import pytest


def rows(bench_gray, family, sizes):
    words = [f"--benchmark_filter=^{family}/", f"--gray_n={sizes}", "--benchmark_min_time=0.001"]
    found = json.loads(bench_gray.output(*words, "--benchmark_format=json"))["benchmarks"]
    return {(row["name"].split("/")[1], row["n"]): row for row in found}


def test_every_subset_sum_method_runs_at_any_size(bench_gray):
    found = rows(bench_gray, "subset_sum", "1,12")
    methods = ["scratch", "xor", "ruler", "loopless", "for_each_flip", "simd", "openmp"]
    assert set(found) == {(method, n) for method in methods for n in (1, 12)}
    assert {method for (method, _), row in found.items() if "label" in row} == {"simd", "openmp"}
    assert found["openmp", 12]["name"].endswith("/real_time")


def test_search_rows_count_nodes_and_keep_to_their_limit(bench_gray):
    found = rows(bench_gray, "search", "4,6")
    plain, pruning, symmetry, openmp = (
        found.pop((method, 4))["nodes"] for method in ("plain", "pruning", "symmetry", "openmp")
    )
    assert plain > pruning > symmetry == openmp > 0
    assert not found


def test_a_search_is_credited_with_its_answer_and_not_with_walks(bench_gray):
    row = rows(bench_gray, "search", "4")["symmetry", 4]
    assert row["items_per_second"] * row["cpu_time"] == pytest.approx(1e9)
