"""Running other programs, so that neither they nor their children outlive a failure."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graybench.errors import UserError

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    timed_out: bool

    def cause(self, lines: int = 3) -> str:
        """How it ended, and its last words."""
        ending = f"exit {self.status}"
        if self.status < 0:
            ending = signal.strsignal(-self.status) or f"signal {-self.status}"
        words = "\n".join((self.stderr.strip() or self.stdout.strip()).splitlines()[-lines:])
        return f"{ending}: {words}" if words else ending


def run(
    command: Command, timeout: float | None = None, env: Mapping[str, str] | None = None
) -> Finished:
    # Files and a timer, where pipes and `wait(timeout)` would wake this process during a timing.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            raise UserError(f"cannot run {command[0]}: {error.strerror}") from error

        expired = threading.Event()

        def kill() -> None:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)

        def expire() -> None:
            expired.set()
            kill()

        timer = threading.Timer(timeout or threading.TIMEOUT_MAX, expire)
        try:
            timer.start()
            child.wait()
        finally:
            timer.cancel()
            kill()
            child.wait()
        stdout.seek(0)
        stderr.seek(0)
        out, err = (file.read().decode(errors="replace") for file in (stdout, stderr))
        return Finished(child.returncode, out, err, expired.is_set())


def check(command: Command, what: str, env: Mapping[str, str] | None = None) -> str:
    """The output of a command that has to succeed; `what` says what it was for."""
    finished = run(command, env=env)
    if finished.status:
        raise UserError(f"{what} failed with {finished.cause(lines=40)}")
    return finished.stdout
