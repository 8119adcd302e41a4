"""Fixtures that run the built programs. GRAY_BUILD_DIR names the build; build/ by default."""

import gc
import os
import re
import subprocess
from pathlib import Path

import pytest


class Program:
    def __init__(self, path):
        if not path.exists():
            pytest.fail(f"{path} is not built; run scripts/test")
        self.path = path

    def __call__(self, *words, **options):
        """Runs it. Output is captured as bytes, and stdin is empty, unless options say more."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
        return subprocess.run([self.path, *map(str, words)], check=False, **options)

    def output(self, *words, **options):
        """Runs it, insists on success, and returns stdout."""
        result = self(*words, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout


def pytest_configure(config):
    default = Path(__file__).parents[1] / "build"
    config.build_dir = Path(os.environ.get("GRAY_BUILD_DIR", default)).resolve()


def pytest_collection_modifyitems(items):
    """A group's tests run one after another, so groups start first, or one would finish alone."""
    items.sort(key=lambda item: item.get_closest_marker("xdist_group") is None)


def pytest_collection_finish():
    """Saves seconds of garbage collection, which would keep searching the imported libraries."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def build_dir(pytestconfig):
    return pytestconfig.build_dir


@pytest.fixture(scope="session")
def sanitized(build_dir):
    return "GRAY_SANITIZE:STRING=\n" not in (build_dir / "CMakeCache.txt").read_text()


@pytest.fixture(scope="session")
def compiler(build_dir):
    cache = (build_dir / "CMakeCache.txt").read_text()
    return re.search(r"^CMAKE_CXX_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1]


@pytest.fixture(scope="session")
def gray(build_dir):
    return Program(build_dir / "gray")


@pytest.fixture(scope="session")
def bench_gray(build_dir):
    return Program(build_dir / "bench_gray")


@pytest.fixture(scope="session")
def bench_wrong(build_dir):
    return Program(build_dir / "bench_wrong")
