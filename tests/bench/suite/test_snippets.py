"""The code that the report shows beside its answers compiles, or runs."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).parents[3] / "strategies/include"
# What the snippets expect the reader's program to have.
PREAMBLE = """
#include "gray/count.hpp"
#include "gray/error.hpp"
#include "gray/loop.hpp"
#include "gray/strategy.hpp"
#include "gray/subsets.hpp"
#include "gray/writer.hpp"
extern int n, k, fd, threads;
extern uint32_t first, *block, *table;
extern uint64_t size;
extern std::string_view text;
void use(auto...) {}
struct Loop {
  using Number = int;
  int bits() const;
  template <class V> int run(auto) const { return 0; }
  static int merge(int, int);
} loop;
"""


@pytest.fixture(scope="module")
def snippets(bench_gray):
    families = json.loads(
        json.loads(bench_gray.output("--gray_describe"))["context"]["gray_families"]
    )
    # The print family shows fragments of whole programs, which its rows compile.
    return {
        contestant["code"]
        for family in families
        for contestant in family["contestants"]
        if contestant["code"] and family["name"] != "print"
    }


def test_the_cpp_compiles(snippets, compiler):
    bodies = [each for each in snippets if not each.startswith("gray ")]
    bodies = {each.replace("{buffer}", size) for each in bodies for size in ("4096", "{}")}
    assert len(bodies) > 20
    source = PREAMBLE + "".join(f"void f{i}() {{\n{body}\n}}\n" for i, body in enumerate(bodies))
    command = [compiler, "-std=c++20", "-fsyntax-only", f"-I{INCLUDE}", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_the_commands_run(snippets, gray, tmp_path):
    (tmp_path / "code.txt").write_text("1 1 0\n0 1 1\n")
    commands = [shlex.split(each)[1:] for each in snippets if each.startswith("gray ")]
    assert len(commands) > 10
    for words in commands:
        small = ["4" if word in ("24", "30") else word for word in words]
        assert gray.output(*small, cwd=tmp_path)
