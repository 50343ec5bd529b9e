"""Running the built program, several times on the same input, and leaving nothing behind."""

import marshal
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.runtime.setup import Setup

_KEEPER = Path(__file__).with_name("orphans.py")
_SHOWN_BYTES = 2_000
_LONGEST_TIMEOUT = 2_000_000


@dataclass(frozen=True, slots=True)
class Finished:
    seconds: float
    output: Path
    errors: Path


class Runner:
    """The first run reads our standard input, and later ones read a record of it."""

    def __init__(self, arguments: Sequence[str], timeout: float | None, scratch: Path) -> None:
        self.arguments, self.timeout, self.scratch = arguments, timeout, scratch
        self._record = scratch / "input"
        self._runs = 0
        # A file is handed over as it is, as the program may seek in it or map it.
        self._input_start = os.lseek(0, 0, os.SEEK_CUR) if os.path.isfile("/dev/fd/0") else None
        # A crash must leave no core file in the user's folder.
        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))

    def run(self, binary: Path, setup: Setup | None = None) -> Finished:
        """With no `setup`, it has our own environment. A bad end is a `ProgramError`."""
        self._runs += 1
        output, errors = (self.scratch / f"{name}-{self._runs}" for name in ("output", "errors"))
        command = [*(setup.launcher if setup else ()), str(binary), *self.arguments]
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
                line.settimeout(self.timeout and min(self.timeout, _LONGEST_TIMEOUT))
                answer = line.recv(_SHOWN_BYTES)
            except TimeoutError:
                answer = None
            except ConnectionError:
                answer = b""
            finally:
                line.close()
                keeper.wait()
        if answer is None:
            raise _failure(f"was stopped after {self.timeout:g} s; --timeout allows more", errors)
        outcome = marshal.loads(answer) if answer else "the process that watched it was ended"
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
