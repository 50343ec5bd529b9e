"""Running the built program, several times on the same input, and leaving nothing behind."""

import errno
import marshal
import os
import resource
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path

from loopfeat.errors import ProgramError, ProgramTimeoutError
from loopfeat.runtime.setup import Setup

_KEEPER = Path(__file__).with_name("orphans.py")
_SHOWN_BYTES = 2_000
_ELF_MACHINE = slice(18, 20)
_SHORTEST_WAIT, _LONGEST_TIMEOUT = 0.001, 2_000_000
# It is called once the program has started, with a test of whether that still runs. If it returns
# true, it has seen enough: the program is stopped, and how it ended is of no account.
Watch = Callable[[Callable[[], bool]], bool]


@dataclass(frozen=True, slots=True)
class Finished:
    seconds: float
    output: Path
    errors: Path


class Runner:
    """The first run reads our standard input, and later ones read a record of it."""

    def __init__(
        self,
        arguments: Sequence[str],
        timeout: float | None,
        scratch: Path,
        launcher: Sequence[str] = (),
    ) -> None:
        # The user's own, such as an emulator.
        self.launcher = launcher
        self.arguments, self.timeout, self.scratch = arguments, timeout, scratch
        self._record = scratch / "input"
        self._runs = 0
        # A file is handed over as it is, as the program may seek in it or map it.
        self._input_start = os.lseek(0, 0, os.SEEK_CUR) if os.path.isfile("/dev/fd/0") else None
        # A crash must leave no core file in the user's folder.
        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))

    def feed(self, data: bytes) -> None:
        """Every run reads this, and our own standard input is left alone."""
        self._record.write_bytes(data)
        self._input_start = None

    def run(self, binary: Path, setup: Setup | None = None, watch: Watch | None = None) -> Finished:
        """With no `setup`, it has our own environment. A bad end is a `ProgramError`."""
        self._runs += 1
        output, errors = (self.scratch / f"{name}-{self._runs}" for name in ("output", "errors"))
        # `setarch` would hand a program for another processor to the shell, as a script.
        is_startable = self.launcher or _processor(binary) == _processor(Path(sys.executable))
        before = setup.launcher if setup and is_startable else ()
        command = [*before, *self.launcher, str(binary), *self.arguments]
        line, far_end = socket.socketpair()
        with (
            line,
            far_end,
            self._input() as stdin,
            output.open("wb") as stdout,
            errors.open("wb") as stderr,
            subprocess.Popen(
                [sys.executable, "-I", "-S", _KEEPER, str(far_end.fileno())],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                pass_fds=[far_end.fileno()],
            ) as keeper,
        ):
            try:
                far_end.close()
                line.sendall(
                    marshal.dumps((command, setup.environment if setup else {**os.environ}))
                )
                started, allowed = time.monotonic(), min(self.timeout or inf, _LONGEST_TIMEOUT)

                def is_running() -> bool:
                    has_ended = select.select([line], [], [], 0)[0]
                    return not has_ended and time.monotonic() < started + allowed

                if watch and watch(is_running):
                    return Finished(time.monotonic() - started, output, errors)
                left = max(started + allowed - time.monotonic(), _SHORTEST_WAIT)
                line.settimeout(left if self.timeout else None)
                answer = line.recv(_SHOWN_BYTES)
            except TimeoutError:
                answer = None
            except ConnectionError:
                answer = b""
            finally:
                line.close()
                keeper.wait()
        if answer is None:
            what = f"was stopped after {self.timeout:g} s; --timeout allows more"
            raise ProgramTimeoutError(_failure(what, errors))
        outcome = marshal.loads(answer) if answer else "the process that watched it was ended"
        if outcome == os.strerror(errno.ENOEXEC):
            outcome += "; a program for another processor needs --launcher"
        if isinstance(outcome, str):
            raise _failure(f"could not be run: {outcome}", errors)
        status, seconds = outcome
        if status < 0:
            raise _failure(f"crashed: {signal.strsignal(-status)}", errors)
        if status:
            raise _failure(f"exited with status {status}", errors)
        return Finished(seconds, output, errors)

    @contextmanager
    def _input(self) -> Iterator[int]:
        if self._input_start is not None:
            os.lseek(0, self._input_start, os.SEEK_SET)
            yield 0
            return
        if self._record.exists():
            with self._record.open("rb") as record:
                yield record.fileno()
            return
        reading, writing = os.pipe()
        record_file = os.open(self._record, os.O_WRONLY | os.O_CREAT)
        # A program that reads nothing must not wait for an input that never ends.
        threading.Thread(target=_tee, args=(record_file, writing), daemon=True).start()
        with open(reading, "rb"):
            yield reading


def _processor(binary: Path) -> bytes:
    with binary.open("rb") as file:
        return file.read(_ELF_MACHINE.stop)[_ELF_MACHINE]


def _tee(record_file: int, pipe: int) -> None:
    with suppress(OSError), open(pipe, "wb") as child, open(record_file, "wb") as record:
        while data := os.read(0, 1 << 16):
            for stream in (record, child):
                stream.write(data)
                stream.flush()


def _failure(what: str, errors: Path) -> ProgramError:
    with errors.open("rb") as file:
        file.seek(max(0, errors.stat().st_size - _SHOWN_BYTES))
        said = file.read().decode(errors="replace").strip()
    return ProgramError(f"{said}\nthe program {what}".lstrip())
