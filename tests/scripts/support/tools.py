"""Calls the tools as a user does, and git as a test needs it."""

import json
import subprocess
import tempfile
from pathlib import Path

from graybench.cli import main


def graybench(*words):
    return main([str(word) for word in words])


def judged(*words):
    """The exit status of `gate` or `compare`, and its JSON report's rows by name."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "report.json")
        status = graybench(*words, "--json", path)
        report = json.loads(path.read_text())
    assert report["exit_status"] == status
    return status, {row["name"]: row for row in report["benchmarks"]}


def verdicts(*words):
    status, rows = judged(*words)
    return status, {name: row["verdict"] for name, row in rows.items()}


def git(*words):
    settings = ["user.name=Test", "user.email=test@example.org", "commit.gpgsign=false"]
    settings += ["maintenance.auto=false"]  # Every commit would otherwise start a second process.
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_all(subject):
    git("add", "--all")
    git("commit", "--allow-empty", "-m", subject)
    return git("rev-parse", "HEAD")
