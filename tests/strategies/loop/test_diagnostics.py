"""What the compiler says of a user's loop: the warnings and errors that stand in for traps."""

import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("diagnostics")  # so that the headers are compiled once

INCLUDE = Path(__file__).parents[3] / "strategies" / "include"
HEADERS = """
#include <any>
#include <complex>
#include "gray/loop.hpp"
"""
LOOP = """
using namespace std;
using namespace gray;

template <class T>
struct Mine {
  using Number = T;
  int bits() const { return 9; }
  template <class V>
  int run(auto walk) const {
    V v{};
    walk([&](Origin<V>) {}, [&](int, bool) {}, [&] { VISIT });
    return 0;
  }
  static int merge(int earlier, int) { return earlier; }
};
template <class... T>
int run_each() { return (DRIVER(Mine<T>()) + ...); }
int main() { return run_each<NUMBER>(); }
"""


@pytest.fixture(scope="module")
def messages(compiler, tmp_path_factory):
    def messages_of(*words, source=""):
        command = [compiler, "-std=c++20", f"-I{INCLUDE}", *words]
        said = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        return re.findall(r"(?:warning|error): .*", said.stderr)

    # Most of a compile is parsing the headers, so they are precompiled.
    headers = tmp_path_factory.mktemp("diagnostics") / "headers.hpp"
    headers.write_text(HEADERS)
    assert not messages_of("-xc++-header", headers, "-o", f"{headers}.gch")

    def compile_loop(number, visit="", driver="run_in_lanes"):
        source = LOOP.replace("NUMBER", number).replace("VISIT", visit).replace("DRIVER", driver)
        return messages_of("-fsyntax-only", "-include", headers, "-xc++", "-", source=source)

    return compile_loop


def test_a_bool_from_visit_draws_a_warning(messages):
    said = messages("int", "return false;")
    assert said
    assert all(line.startswith("warning") and "gray::Flow::stop" in line for line in said)


@pytest.mark.parametrize("value", ["2.5", "v * 1.5"])
def test_a_fraction_that_only_lanes_would_drop_draws_a_warning(messages, value):
    said = messages("int", f"v += 2 * (bits() > 1 ? v : {value});")
    assert said
    assert all(line.startswith("warning") and "gray::convert" in line for line in said)


def test_each_unsupported_number_gets_one_error(messages):
    said = messages("bool, std::complex<double>", driver="run_on_threads")
    assert len(said) == 2
    assert all("Number must be a built-in integer or floating-point type" in line for line in said)


def test_one_lane_takes_any_number(messages):
    assert not messages("std::complex<double>", "v *= v;", "run_by_flips")


def test_ordinary_code_compiles_in_silence_beside_the_standard_library(messages):
    visit = """V w = v + v;  w = bits() > 1 ? v * 2 : v;  w += v < 3;  w = 0;  w = w - 1;
               any other = min(1, 2) + max(1.0, 2.0) + popcount(3U) + exp(1) + abs(-1);"""
    assert not messages("short, unsigned long, long double, __int128", visit)
