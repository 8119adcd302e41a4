"""Works out which commit a run measured, and where that commit stands in time."""

from datetime import UTC, datetime

from graybench import git
from graybench.errors import UserError
from graybench.history.store import Commit
from graybench.results import Results


def commit_for(results: Results, named: str | None, date: datetime | None) -> Commit:
    """The commit that the user named, else the one that the run recorded, else HEAD."""
    recorded = str(results.context.get("gray_commit", "unknown"))
    if not named and recorded.endswith("-dirty"):
        raise UserError(
            f"{results.source}: it measured uncommitted work ({recorded}); "
            "to store it all the same, name it with --commit"
        )
    name = named or (git.commit_of("HEAD") if recorded == "unknown" else recorded)
    if not name:
        raise UserError(f"{results.source}: it does not record its commit; pass --commit")

    given_date = date.replace(tzinfo=date.tzinfo or UTC).isoformat() if date else None
    if full_hash := git.commit_of(name):
        log = git.ask("log", "-1", "--no-show-signature", "--format=%cI %s", full_hash, "--") or ""
        committed, _, subject = log.partition(" ")
        depth = int(git.ask("rev-list", "--count", full_hash, "--") or 0)
        return Commit(full_hash, given_date or committed, depth, subject)
    return Commit(name, given_date or datetime.now(UTC).isoformat())
