"""Real runs, cut short. No test needs their figures to be steady."""

import pytest

from graybench.shootout.run.selection import QUICK


@pytest.fixture(autouse=True)
def short_quick_runs(monkeypatch):
    monkeypatch.setitem(vars(QUICK), "seconds_a_row", 0.02)


@pytest.fixture
def own_file(build_dir):
    """Saves a user's source. Its path is the same every time, so that ccache can serve it."""

    def save(name, source):
        path = build_dir / "my files" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(source.encode())
        return path

    return save
