"""The tools around `bench_gray`. They see only executables and JSON."""

__version__ = "1.0.0"
