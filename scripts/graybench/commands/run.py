"""`run`: builds, measures the shoot-out, draws it and prints the ranking."""

import argparse
import json
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from graybench import arguments
from graybench.errors import Exit, UserError
from graybench.report import publish, ranking_file
from graybench.results.loader import parse
from graybench.shootout.run.bench import Bench, RowSpec
from graybench.shootout.run.failures import measure_those_that_work
from graybench.shootout.run.measure import measure
from graybench.shootout.run.record import document, publishable
from graybench.shootout.run.selection import (
    FULL,
    QUICK,
    QUICK_SIZES,
    choose,
    has_match,
    require_contestant,
)
from graybench.system import programs
from graybench.system.files import write_atomically
from graybench.tables import printable

_WALK_ROWS = re.compile("^walk/")


def _file_name(text: str) -> str:
    name = text.removesuffix(".json")
    if not name or "/" in name:
        raise argparse.ArgumentTypeError(f"{text!r} is not a file name; --out names the folder")
    if f"{name}.json" == ranking_file.FILE_NAME:
        raise argparse.ArgumentTypeError(f"{ranking_file.FILE_NAME} is a file of the report")
    return name


def _command(text: str) -> str:
    if not re.sub(r"[\t\n]", "", text).isprintable():
        raise argparse.ArgumentTypeError(f"{text!r} has a control character; put it in a script")
    return text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--quick", action="store_true", help="small sizes: a minute and a half, in place of ten")
    arguments.add_filter(parser)
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: results/local in a checkout, else gray-results)",
    )
    add("--name", type=_file_name, default="results", help="write NAME.json (default: results)")
    add("--scratch", type=Path, metavar="DIR", help="the disk to time (default: that of --out)")
    add("--strategy", type=Path, metavar="FILE", help="rank your own strategy among the others")
    add("--workload", type=Path, metavar="FILE", help="rank the methods on your own loop")
    add("--record", metavar="BYTES", help="rank the writers on records of this size")
    add("--reader", type=_command, metavar="COMMAND", help="rank them on a pipe to this program")
    add("--writer", type=Path, metavar="FILE", help="rank your own writer among them")
    programs.add_flags(parser, "--bench", "bench_gray")
    arguments.add_no_install(parser)


def execute(args: argparse.Namespace) -> Exit:
    root = programs.checkout()
    out: Path = args.out or (root / "results" / "local" if root else Path("gray-results"))
    if args.scratch and not args.scratch.is_dir():
        raise UserError(f"--scratch: {args.scratch} is not a folder")
    _require_writable(out)
    bench = _program(args)

    plan = QUICK if args.quick else FULL
    only = _WALK_ROWS if args.strategy and not args.filter.pattern else args.filter
    selection = plan.name + (f", filtered by {only.pattern}" if only.pattern else "")
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=args.scratch or out) as folder:
        scratch = Path(folder).resolve()
        program = Bench(bench.absolute(), scratch, record=args.record, reader=args.reader)
        description = program.describe()
        if args.quick and not has_match(description, only):
            program = replace(program, sizes=QUICK_SIZES)
            description = program.describe()
        chosen = choose(description, plan, only)
        if entrant := args.writer or args.strategy:
            require_contestant(description, chosen, programs.own_name(entrant))
        time_rows = partial(measure, program, description, plan=plan)
        if args.workload or args.writer or args.reader:
            # The user's code is the point of such a run, so a failure ends it.
            timings, failures = time_rows(chosen), dict[RowSpec, str]()
        else:
            timings, failures = measure_those_that_work(time_rows, description.catalogue, chosen)
        results = document(description, chosen, timings, failures)
    _publish(publishable(results, selection, scratch), out / f"{args.name}.json")
    if failures:
        reasons = printable("; ".join(dict.fromkeys(failures.values())))
        raise UserError(f"the ranking leaves out what was wrong: {reasons}")
    return Exit.OK


def _publish(text: str, path: Path) -> None:
    """Writes the result file together with its report, so that the two always match."""
    print(f"Drawing {path}", file=sys.stderr)
    try:
        publish.announce([parse(json.loads(text), str(path))], path.parent, {path.name: text})
    except Exception:
        # The measurements took minutes, so they are kept, out of the way of the earlier report.
        with suppress(OSError, UserError):
            spare = Path(tempfile.gettempdir(), f"graybench-{secrets.token_hex(4)}-{path.name}")
            write_atomically(spare, text)
            print(f"The measurements are in {spare}; scripts/plot can draw them", file=sys.stderr)
        raise


def _program(args: argparse.Namespace) -> Path:
    about_writers = args.writer or args.record or args.reader
    if args.workload and about_writers:
        raise UserError("--workload ranks loops, and --record, --reader and --writer rank writers")
    if args.strategy and (args.workload or about_writers):
        raise UserError("--strategy ranks strategies, so it cannot go with loops or writers")
    for kind in programs.OWN_KINDS:
        if own := getattr(args, kind):
            if args.bench:
                raise UserError(f"--{kind} builds a program, so it cannot go with --bench")
            return programs.provide_own(kind, own, args.build)
    return Path(args.bench or programs.provide(["bench_gray", "gray"], args.build))


def _require_writable(folder: Path) -> None:
    """Checks the folder now, so that a bad one is not found only after minutes of measuring."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"cannot write in the folder {folder}: {error.strerror}") from error
