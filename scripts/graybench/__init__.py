"""The tools around `bench_gray`. They see only executables and JSON."""
