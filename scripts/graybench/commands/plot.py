"""`plot RESULT.json... --out DIR`: charts, a report and a summary from stored results."""

import argparse
from pathlib import Path

from graybench import arguments
from graybench.errors import Exit
from graybench.loader import load
from graybench.report import publish


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        nargs="+",
        metavar="RESULT.json",
        help="from any Google Benchmark program; several are set side by side",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    arguments.add_no_install(parser)


def execute(args: argparse.Namespace) -> Exit:
    publish.announce([load(path) for path in args.results], args.out)
    return Exit.OK
