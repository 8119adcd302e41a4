"""One contract for every writer: the exact bytes, or a message and exit 2. Never anything else."""

import contextlib
import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from walks import SYSTEM_REFUSES, assert_refused, closed_text

# Writers that cannot serve some destination, each with the reason that it must give.
FILES_ONLY = dict.fromkeys(("pwrite", "mmap", "direct"), b"is not a regular file")
PIPES_ONLY = {"vmsplice": b"is not a pipe"}
NOT_APPENDING = dict.fromkeys(FILES_ONLY, b"is open for appending")
BLOCKING_ONLY = dict.fromkeys(("iostream", "iostream_endl"), b"is non-blocking")
NOT_ON_TMPFS = {"direct": b"O_DIRECT"}


def pytest_generate_tests(metafunc):
    if "writer" in metafunc.fixturenames:
        listing = subprocess.check_output([metafunc.config.build_dir / "gray", "list", "writers"])
        names = [line.split()[0] for line in listing.decode().splitlines()]
        metafunc.parametrize("writer", ["auto", *names], indirect=True)


class Writer:
    def __init__(self, gray, name):
        self.gray, self.name = gray, name
        # 11 MB: more than any pipe or ring of buffers holds.
        self.n = 16 if name == "iostream_endl" else 19
        self.text = closed_text(self.n)

    def command(self, n=None):
        return [self.gray.path, "emit", str(n or self.n), "--writer", self.name]

    def run(self, *words, n=None, **options):
        return self.gray(*self.command(n)[1:], *words, **options)

    def shell(self, script, *, cwd=None, prefix=()):
        """Runs a script in which "$@" is the command."""
        words = [*prefix, "bash", "-o", "pipefail", "-c", script, "bash", *self.command()]
        return subprocess.run(words, capture_output=True, cwd=cwd, timeout=120, check=False)

    def refused(self, result, cannot):
        """Whether it refused. A writer in `cannot` must, for the reason given there."""
        unavailable = f"writer {self.name} is unavailable: ".encode()
        if self.name in cannot:
            assert result.returncode == 2
            assert re.search(unavailable + b".*" + cannot[self.name], result.stderr), result.stderr
            return True
        if re.search(unavailable + SYSTEM_REFUSES, result.stderr):
            pytest.skip(result.stderr.decode())
        return False

    def served(self, result, cannot):
        """Whether it ran. Every writer that is not in `cannot` must run without a message."""
        if self.refused(result, cannot):
            return False
        assert (result.returncode, result.stderr) == (0, b"")
        return True

    def expect(self, result, output, cannot, text=None):
        expected = (text or self.text) if self.served(result, cannot) else b""
        assert (len(output), output == expected) == (len(expected), True)

    def expect_failure(self, result, cause, cannot):
        if not self.refused(result, cannot):
            assert_refused(result, cause)

    def into_pipe(self, read, *, n=None, prepare=lambda fd: None):
        """Returns the result, and what `read(pipe, process)` got."""
        ours, theirs = os.pipe()
        prepare(theirs)
        with subprocess.Popen(self.command(n), stdout=theirs, stderr=subprocess.PIPE) as process:
            os.close(theirs)
            with os.fdopen(ours, "rb", buffering=0) as pipe:
                output = read(pipe, process)
            errors = process.communicate(timeout=120)[1]
        return subprocess.CompletedProcess([], process.returncode, b"", errors), output


@pytest.fixture
def writer(request, gray):
    return Writer(gray, request.param)


def read_slowly(pipe, _process, between=lambda: None):
    pieces = []
    while piece := pipe.read(200_000):
        pieces.append(piece)
        if len(pieces) < 100:
            time.sleep(0.001)
            between()
    return b"".join(pieces)


def test_slow_reader(writer):
    writer.expect(*writer.into_pipe(read_slowly), FILES_ONLY)


@pytest.mark.skipif(not shutil.which("pv"), reason="needs pv")
def test_reader_that_splices_onward(writer):
    result = writer.shell('"$@" | pv -q | pv -q | (sleep 0.1; cat)')
    writer.expect(result, result.stdout, FILES_ONLY)


def test_reader_that_parks_the_pages_in_other_pipes(writer):
    """Splices as much as it can into pipes of its own, and reads none until it has to."""

    def hoard(pipe, _process):
        output, parked = b"", [os.pipe() for _ in range(20)]
        for _, into in parked:
            fcntl.fcntl(into, fcntl.F_SETPIPE_SZ, 1 << 20)
            for _ in range(120):  # each may take two of the pipe's 256 slots
                os.splice(pipe.fileno(), into, 4096)
            os.close(into)
        rest = pipe.readall()
        for out, _ in parked:
            with os.fdopen(out, "rb") as held:
                output += held.read()
        return output + rest

    writer.expect(*writer.into_pipe(hoard), FILES_ONLY)


def test_reader_that_enlarges_the_pipe(writer):
    def enlarge(pipe, process):
        start = pipe.read(1)
        for size in (1 << 20, 16 << 20):  # the second takes a privilege
            with contextlib.suppress(PermissionError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)
        time.sleep(0.05)
        return start + read_slowly(pipe, process)

    writer.expect(*writer.into_pipe(enlarge), FILES_ONLY)


def test_reader_that_starts_after_the_writer_has_exited(writer):
    def read_late(pipe, process):
        process.wait(timeout=60)
        return pipe.readall()

    writer.expect(*writer.into_pipe(read_late, n=11), FILES_ONLY, closed_text(11))


def test_nonblocking_stdout_stays_nonblocking(writer):
    kept = []

    def prepare(fd):
        os.set_blocking(fd, False)
        kept.append(os.dup(fd))

    def read(pipe, process):
        time.sleep(0.1)
        assert not os.get_blocking(kept[0])
        os.close(kept[0])
        return read_slowly(pipe, process)

    cannot = FILES_ONLY | BLOCKING_ONLY
    writer.expect(*writer.into_pipe(read, prepare=prepare), cannot)


def test_stopped_and_continued_during_writes(writer):
    def read(pipe, process):
        def interrupt():
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.001)
            process.send_signal(signal.SIGCONT)

        return read_slowly(pipe, process, interrupt)

    writer.expect(*writer.into_pipe(read), FILES_ONLY)


@pytest.mark.parametrize("trap", ["", "trap '' PIPE;"])
def test_a_closed_pipe_ends_it_silently(writer, trap):
    result = writer.shell(trap + '"$@" | head -1')
    if not writer.refused(result, FILES_ONLY):
        assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")
        assert result.stdout == b"O" * writer.n + b"\n"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("script", "cannot"),
    [
        ('echo a > f; "$@" >> f; status=$?; echo b >> f', NOT_APPENDING | PIPES_ONLY),
        ('{ echo a; "$@"; status=$?; echo b; } > f', PIPES_ONLY),
    ],
)
def test_output_between_other_output(writer, tmp_path, script, cannot, threads):
    result = writer.shell(f'set -- "$@" --threads {threads}; {script}; exit $status', cwd=tmp_path)
    written = (tmp_path / "f").read_bytes()
    assert (written[:2], written[-2:]) == (b"a\n", b"b\n")
    writer.expect(result, written[2:-2], cannot)


@pytest.mark.parametrize("n", [1, 2, 9, 12])
def test_small_outputs_over_a_longer_file(writer, tmp_path, n):
    path, old, text = tmp_path / "f", b"?" * 100_000, closed_text(n)
    path.write_bytes(old)
    with path.open("r+b") as unemptied:
        served = writer.served(writer.run(n=n, stdout=unemptied), PIPES_ONLY)
    assert path.read_bytes() == (text + old[len(text) :] if served else old)
    writer.served(writer.run("-o", path, n=n), PIPES_ONLY)
    assert path.read_bytes() == (text if served else old)
    result = writer.run(n=n)
    writer.expect(result, result.stdout, FILES_ONLY, text)


@pytest.mark.parametrize("n", [1, 16])
def test_dev_full(writer, n):
    with Path("/dev/full").open("wb") as full:
        result = writer.run(n=n, stdout=full)
    writer.expect_failure(result, "No space left", FILES_ONLY | PIPES_ONLY)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("short_by", [0, 1, 5000])
def test_file_size_limit_inside_the_last_buffer(writer, tmp_path, short_by, threads):
    path, text = tmp_path / "f", closed_text(15)
    path.write_bytes(b"old")
    limit = ["prlimit", f"--fsize={len(text) - short_by}"]
    command = [*limit, *writer.command(15), "-o", path, "--threads", str(threads)]
    result = subprocess.run(command, capture_output=True, timeout=120, check=False)
    served = short_by == 0 and writer.served(result, PIPES_ONLY)
    if short_by:
        writer.expect_failure(result, "File too large", PIPES_ONLY)
    assert [p.read_bytes() for p in tmp_path.iterdir()] == [text if served else b"old"]


@pytest.mark.parametrize(
    ("script", "cause", "cannot"),
    [
        ('"$@" > f', "No space left", PIPES_ONLY | NOT_ON_TMPFS),
        ('"$@" --threads 3 > f', "No space left", PIPES_ONLY | NOT_ON_TMPFS),
        (
            'echo old > f; "$@" -o f || { [ "$(ls -A; cat f)" = "f\nold" ] && exit 2; }',
            "free space",
            {},  # the space is checked before any writer is opened
        ),
    ],
)
def test_full_disk(writer, tmp_path, script, cause, cannot):
    small_disk = 'mount -t tmpfs -o size=600k none "$PWD" && cd "$PWD" || exit 99; '
    private = ["unshare", "--map-root-user", "--mount"]
    result = writer.shell(small_disk + script, cwd=tmp_path, prefix=private)
    if result.returncode == 99 or result.stderr.startswith(b"unshare"):
        pytest.skip("cannot mount a small file system here")
    writer.expect_failure(result, cause, cannot)
