"""`gate BASE HEAD`: builds both if need be, and decides row by row whether HEAD is slower."""

import argparse
from dataclasses import replace
from pathlib import Path

from graybench import arguments, git
from graybench.comparison.report import Method, Report, publish
from graybench.errors import Exit
from graybench.gate import builds, suite
from graybench.gate.config import FILE_NAME, Config, load_config
from graybench.gate.program import Program


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 no regression; 1 regression; 2 a benchmark errored, hung or vanished, "
        "a build failed or nothing matched; 3 undecided within the time budget."
    )
    kinds = "a git revision, a source directory or a Google Benchmark executable"
    parser.add_argument("base", metavar="BASE", help=kinds)
    parser.add_argument("head", metavar="HEAD", help="the same; `.` for uncommitted work")
    parser.add_argument(
        "--filter",
        metavar="REGEX",
        help="these rows, not the config's; --filter=-REGEX for all but these",
    )
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help=f"default: the repository's {FILE_NAME}; for two executables, none",
    )
    parser.add_argument(
        "--instructions", action="store_true", help="count instructions with Callgrind, not time"
    )
    arguments.add_threshold(parser, None, "the config's, else 2; with --instructions, 0.5")
    parser.add_argument(
        "--time-budget",
        type=arguments.positive,
        metavar="SECONDS",
        help="for measuring, after the builds (default: 170)",
    )
    parser.add_argument(
        "--cache", type=Path, metavar="DIR", help="for builds (default: ~/.cache/graybench)"
    )
    arguments.add_report_files(parser)


def execute(args: argparse.Namespace) -> Exit:
    method: Method = "instructions" if args.instructions else "paired"

    def report() -> Report:
        base, head = builds.identify(args.base), builds.identify(args.head)
        path = args.config or _find_config(base, head)
        config = _with_flags(load_config(path) if path else Config(), args)

        def program(side: str, version: builds.Version) -> Program:
            built = builds.executable(version, config.build, args.cache or builds.default_cache())
            return Program(side, built, config.args)

        findings, notes = suite.judge(
            program("base", base), program("head", head), config, args.instructions
        )
        return Report(base.label, head.label, method, findings, notes)

    return publish(report, Report(args.base, args.head, method), args)


def _find_config(base: builds.Version, head: builds.Version) -> Path | None:
    if base.kind == head.kind == "executable":
        return None
    roots = [head.path, git.top_level(), base.path]
    return next((root / FILE_NAME for root in roots if root and (root / FILE_NAME).is_file()), None)


def _with_flags(config: Config, args: argparse.Namespace) -> Config:
    rows = config.rows
    if args.threshold:
        rows = replace(
            rows, threshold_percent=args.threshold, instructions_threshold_percent=args.threshold
        )
    return replace(
        config,
        rows=rows,
        filter=args.filter or config.filter,
        time_budget_seconds=args.time_budget or config.time_budget_seconds,
    )
