"""The subset_sum and search rows: their names, sizes and counters."""

import json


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
