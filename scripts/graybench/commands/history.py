"""`history add|report|sync --store DIR`: results kept per commit, and what changed for good."""

import argparse
import json
from datetime import datetime
from pathlib import Path

from graybench import arguments
from graybench.errors import Exit, UserError
from graybench.files import write_atomically
from graybench.history import branch, store
from graybench.history.commits import commit_for
from graybench.loader import parse, read_json
from graybench.tables import printable


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    add = actions.add_parser("add", help="store result files")
    report = actions.add_parser("report", help="draw every benchmark, and list lasting changes")
    sync = actions.add_parser("sync", help="exchange entries with a git branch")
    for action, function in ((add, _add), (report, _report), (sync, _sync)):
        action.add_argument("--store", type=Path, required=True, metavar="DIR")
        action.set_defaults(function=function)

    add.add_argument("files", nargs="+", metavar="RESULT.json")
    add.add_argument(
        "--commit",
        metavar="REVISION",
        help="a revision or any label (default: the commit that the file records, else HEAD)",
    )
    add.add_argument(
        "--date",
        type=datetime.fromisoformat,
        metavar="ISO8601",
        help="its place in the history (default: the commit's date; for a label, now)",
    )
    add.add_argument(
        "--machine", metavar="NAME", help="default: the CPU's model, count and caches in the file"
    )

    report.add_argument("--out", type=Path, metavar="DIR", help="default: `report` in the store")
    arguments.add_filter(report)
    arguments.add_threshold(report, default=1)
    arguments.add_report_files(report)

    sync.add_argument("--branch", default="benchmark-history", help="default: %(default)s")
    sync.add_argument("--remote", default="origin", help="default: %(default)s")


def execute(args: argparse.Namespace) -> Exit:
    args.function(args)
    return Exit.OK


def _add(args: argparse.Namespace) -> None:
    runs = []
    for file in args.files:  # Nothing is stored unless every file is good.
        document = read_json(file)
        if _is_ranking(document):
            print(printable(f"{file}: passed over, as it is a ranking and not a run"))
            continue
        results = parse(document, file)
        if not results.measured:
            raise UserError(f"{file}: it holds no measured benchmark")
        commit = commit_for(results, args.commit, args.date)
        runs.append((file, document, args.machine or str(results.machine), commit))
    if not runs:
        raise UserError("a ranking holds no times; add the results.json beside it")
    for file, document, machine, commit in runs:
        state = "stored" if store.add(args.store, document, machine, commit) else "already stored"
        print(printable(f"{file}: {state} for {commit.label} on {machine}"))


def _is_ranking(document: object) -> bool:
    return isinstance(document, dict) and "jobs" in document and "benchmarks" not in document


def _report(args: argparse.Namespace) -> None:
    # Imported here, so that adding does not wait for matplotlib.
    from graybench.history import report, series

    entries, problems = store.read(args.store)
    if not entries and not problems:
        raise UserError(f"{args.store} holds no history; start one with `history add`")
    found = [each for each in series.histories(entries, args.filter, args.threshold) if each.rows]
    if found:
        page = report.write_page(found, args.out or args.store / "report")
        print(f"{report.terminal(found)}\n\nCharts: {page}", flush=True)
        if args.json:
            write_atomically(args.json, json.dumps(report.document(found), indent=2) + "\n")
        if args.markdown:
            write_atomically(args.markdown, report.markdown(found, with_charts=False))
    if problems:
        raise UserError("\n".join(["some entries were left out:", *problems]))
    if not found:
        raise UserError(f"no benchmark matches {args.filter.pattern!r}")


def _sync(args: argparse.Namespace) -> None:
    fetched, pushed = branch.sync(args.store, args.remote, args.branch)
    print(f"{args.branch}: fetched {fetched}, pushed {pushed}")
