"""Running other programs, so that neither they nor their children outlive a failure."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Handlers are swapped, since a child would inherit a blocked signal."""
    main = threading.current_thread() is threading.main_thread()
    arrived: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: arrived.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
        if main
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for late in arrived:
            signal.raise_signal(late)


@contextmanager
def started(
    command: Command, stop: Callable[[subprocess.Popen[bytes]], None], **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """A child that is stopped and reaped on leaving, even if a signal comes as it starts."""
    with ExitStack() as on_leaving:
        with _signals_deferred():
            try:
                child = subprocess.Popen(command, stdin=subprocess.DEVNULL, **options)
            except OSError as error:
                raise UserError(f"cannot run {command[0]}: {error.strerror}") from error
            on_leaving.callback(child.wait)
            on_leaving.callback(stop, child)
        yield child


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)


def run(
    command: Command, timeout: float | None = None, env: Mapping[str, str] | None = None
) -> Finished:
    # Files and a timer, where pipes and `wait(timeout)` would wake this process during a timing.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        expired = threading.Event()
        with started(
            command, _kill_group, stdout=stdout, stderr=stderr, env=env, start_new_session=True
        ) as child:

            def expire() -> None:
                expired.set()
                _kill_group(child)

            timer = threading.Timer(timeout or threading.TIMEOUT_MAX, expire)
            try:
                timer.start()
                child.wait()
            finally:
                timer.cancel()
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
