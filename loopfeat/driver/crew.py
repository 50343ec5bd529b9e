"""Sharing the pieces of one task between a worker and helpers that it forks.

A helper starts with all that the worker has read, so nothing is parsed twice. This only ever saves
time: a piece that goes wrong in any way is left undone, for the worker to do in its careful way.
"""

import mmap
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import BinaryIO, TypeVar

from loopfeat.parent_death import end_when_closed

T = TypeVar("T")
# Elsewhere a helper would outlive a worker that is killed.
CAN_HELP = sys.platform == "linux"
# The CPU time that must seem to be left for each helper, for a fork and its page faults to pay.
_WORTH_SECONDS = 0.25
# Whoever reads a ticket from the pipe does its pieces. They all fit in the smallest pipe.
_TICKET_BYTES = 2
_MOST_TICKETS = 2048


class Crew:
    """Memory that a worker shares with its pool: how many helpers it may have, and their ids."""

    def __init__(self, most: int) -> None:
        self._slots = memoryview(mmap.mmap(-1, 4 * (1 + most))).cast("i")

    @property
    def allowed(self) -> int:
        return self._slots[0]

    def allow(self, helpers: int) -> None:
        self._slots[0] = helpers

    @property
    def helpers(self) -> list[int]:
        return [pid for pid in self._slots[1:] if pid]

    def share(self, count: int, work: Callable[[int], T]) -> dict[int, T]:
        """What `work` gave for each number below `count`. One that is missing went wrong."""
        done: dict[int, T] = {}
        answers: list[BinaryIO] = []
        with ExitStack() as held:
            tickets = held.enter_context(_tickets(count))
            started = time.process_time()
            # After a failure this process's analysis may be half done, so it takes no more.
            with suppress(Exception):
                for piece in _claims(tickets, count):
                    done[piece] = work(piece)
                    unclaimed = count - piece - 1
                    left = (time.process_time() - started) / len(done) * unclaimed
                    while len(answers) < min(self.allowed, unclaimed - 1, left // _WORTH_SECONDS):
                        theirs = _claims(tickets, count)
                        answers.append(self._fork(len(answers) + 1, held, theirs, work))
            for answer in answers:
                with suppress(Exception):
                    done |= pickle.load(answer)
        return done

    def _fork(
        self, slot: int, held: ExitStack, pieces: Iterator[int], work: Callable[[int], T]
    ) -> BinaryIO:
        worker = os.getpid()
        with ExitStack() as theirs:
            answer, answering = _pipe(held, theirs)
            lifeline, holding = _pipe(theirs, held)
            if not (pid := os.fork()):
                try:
                    holding.close()
                    end_when_closed(lifeline.fileno(), os.getpid())
                    if os.getppid() == worker:
                        _help(pieces, work, answering)
                finally:
                    os._exit(0)
        self._slots[slot] = pid
        held.callback(self._dismiss, slot)
        return answer

    def _dismiss(self, slot: int) -> None:
        pid, self._slots[slot] = self._slots[slot], 0
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _help(pieces: Iterator[int], work: Callable[[int], T], answering: BinaryIO) -> None:
    done = {}
    with suppress(Exception):
        for piece in pieces:
            done[piece] = work(piece)
    with answering:
        pickle.dump(done, answering)


def _pipe(for_reader: ExitStack, for_writer: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    reader = for_reader.enter_context(os.fdopen(reading, "rb"))
    return reader, for_writer.enter_context(os.fdopen(writing, "wb"))


def _tickets(count: int) -> BinaryIO:
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(b"".join(n.to_bytes(_TICKET_BYTES) for n in range(min(count, _MOST_TICKETS))))
    return os.fdopen(reading, "rb", buffering=0)


def _claims(tickets: BinaryIO, count: int) -> Iterator[int]:
    issued = min(count, _MOST_TICKETS)
    while ticket := tickets.read(_TICKET_BYTES):
        number = int.from_bytes(ticket)
        yield from range(count * number // issued, count * (number + 1) // issued)
