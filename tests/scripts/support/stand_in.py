"""Small executables that answer like a Google Benchmark program, with times that are made up.

The tests run them thousands of times, so they are shell scripts that start only one other process.
"""

import json
import shlex

from documents import document, row

_SCRIPT = r"""#!/bin/sh
filter=.
for argument; do
  case $argument in
    --benchmark_filter=*) filter=${argument#*=} ;;
    --benchmark_out=*) out=${argument#*=} ;;
    --benchmark_list_tests*) list=1 ;;
  esac
done
@PROLOGUE@
names=$(LC_ALL=C exec grep -E -- "$filter" <<'END'
@NAMES@
END
) || { echo "no match" >&2; exit @NO_MATCH@; }
[ -z "$list" ] || { printf '%s\n' "$names"; exit; }
case $names in
@CASES@
esac
"""


def _entry(name, answer, family):
    fields = answer if isinstance(answer, dict) else {"time": answer}
    return row(name, family_index=family, **fields)


def script(rows, prologue="", no_match_status=0):
    """`rows` maps a name to its time, to fields for its JSON row, or to a shell command.

    A list of times registers the name once for each.
    """
    names, cases = [], []
    for name, answer in rows.items():
        namesakes = answer if isinstance(answer, list) else [answer]
        names += [name] * len(namesakes)
        if not isinstance(answer, str):
            entries = [_entry(name, each, family) for family, each in enumerate(namesakes)]
            answer = f'printf %s {shlex.quote(json.dumps(document(entries)))} >"$out"'
        selected = "\n".join([name] * len(namesakes))
        cases.append(f"  {shlex.quote(selected)}) {answer} ;;")
    return (
        _SCRIPT.replace("@PROLOGUE@", prologue)
        .replace("@NO_MATCH@", str(no_match_status))
        .replace("@NAMES@", "\n".join(names))
        .replace("@CASES@", "\n".join(cases))
    )


def stand_in(path, rows, **options):
    path.write_text(script(rows, **options))
    path.chmod(0o755)
    return path
