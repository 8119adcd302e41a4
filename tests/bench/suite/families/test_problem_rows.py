"""The rows of workloads, ranges, textbook loops and searches: their names, sizes and counters."""

import json
import math

import pytest


def rows(bench_gray, family, sizes):
    words = [f"--benchmark_filter=^{family}/", f"--gray_n={sizes}", "--benchmark_min_time=0.001"]
    found = json.loads(bench_gray.output(*words, "--benchmark_format=json"))["benchmarks"]
    return {(row["name"].split("/")[1], row["n"]): row for row in found}


METHODS = (
    *("reflect", "xor", "ruler", "simd", "dfs", "loopless", "for_each_flip", "openmp"),
    *("scratch", "binary", "simd_binary"),
)


@pytest.mark.parametrize("workload", ["permanent", "qubo", "weights", "subset_sum"])
def test_every_method_runs_at_any_size_and_says_when_it_has_lanes(bench_gray, workload):
    found = rows(bench_gray, workload, "1,12")
    assert set(found) == {(method, n) for method in METHODS for n in (1, 12)}
    labelled = {key for key, row in found.items() if "label" in row}
    assert labelled == {("simd", 12), ("openmp", 12), ("simd_binary", 12)}
    assert found["simd", 1]["lanes"] == 1 < found["simd", 12]["lanes"]
    assert found["openmp", 12]["name"].endswith("/real_time")


def test_every_method_is_credited_with_the_terms_of_the_formula(bench_gray):
    for (method, _), row in rows(bench_gray, "permanent", "12").items():
        nanoseconds = row["real_time" if method == "openmp" else "cpu_time"]
        assert row["items_per_second"] * nanoseconds == pytest.approx(2**11 * 1e9)


VARIANTS = ["permanent_signed", "permanent_complex", "permanent_exact", "qubo_real", "qubo_ties"]


@pytest.mark.parametrize("variant", [*VARIANTS, "weights_long", "ising"])
def test_a_variant_has_three_methods(bench_gray, variant):
    methods = {"for_each_flip", "simd", "simd_binary"}
    if variant == "ising":
        methods.add("plain_loop")
    assert set(rows(bench_gray, variant, "1,12")) == {
        (each, n) for each in methods for n in (1, 12)
    }


def test_each_workload_has_a_ceiling_at_each_size(bench_gray):
    words = ["--benchmark_filter=^limit/.*/n:", "--gray_n=2,16", "--benchmark_min_time=0.001"]
    found = json.loads(bench_gray.output(*words, "--benchmark_format=json"))["benchmarks"]
    workloads = ["permanent", "qubo", "weights", "subset_sum", *VARIANTS, "weights_long"]
    assert [row["name"] for row in found] == [
        f"limit/{w}/n:{n}" for w in workloads for n in (2, 16)
    ]


def test_every_walk_over_subsets_is_credited_with_all_of_them(bench_gray):
    found = rows(bench_gray, "subsets", "6,7,8,21")
    methods = ["reflect", "unrank", "revolving_door", "simd", "openmp", "dfs", "gosper"]
    assert set(found) == {(each, n) for each in [*methods, "next_permutation"] for n in (7, 8, 21)}
    row = found["simd", 21]
    assert row["name"] == "subsets/simd/n:21/k:7"
    assert row["items_per_second"] * row["cpu_time"] == pytest.approx(math.comb(21, 7) * 1e9)


def test_examples_are_the_instances_with_their_answers(bench_gray):
    example = json.loads(bench_gray.output("--gray_examples=permanent", "--gray_n=2"))
    (a, b), (c, d) = example["matrix"]
    assert example["answer"] == [pytest.approx(a * d + b * c, rel=1e-15)]
    refused = bench_gray("--gray_examples=determinant")
    assert refused.returncode == 2
    assert b"permanent" in refused.stderr


def test_range_rows_run_at_any_size(bench_gray):
    loops = ("for_each_flip", "unrolled", "plain")
    assert set(rows(bench_gray, "range", "1,9")) == {(loop, n) for loop in loops for n in (1, 9)}


def test_textbook_search_keeps_to_the_sizes_that_a_stack_holds(bench_gray):
    found = {key for key in rows(bench_gray, "walk", "1,16,17") if key[0].startswith("textbook")}
    loops = [f"textbook_{name}" for name in ("xor", "xor_native", "reflect", "ruler", "dfs")]
    assert found == {(loop, n) for loop in loops for n in (1, 16, 17)} - {("textbook_dfs", 17)}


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
