"""Reading what `probes/teams.c` summed up."""

import struct
from dataclasses import dataclass
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.runtime.scale.accounts import Account
from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

_CONSTRUCT, _OWN_BYTES = struct.Struct("7Q16x2Q40x"), 16
_SECOND = 1e9


@dataclass(frozen=True, slots=True)
class Part:
    """A loop in one run, or all else that teams do, or what happens outside them."""

    account: Account
    executions: int = 0
    locks: int = 0
    guarded_seconds: float = 0
    most_threads: int = 0


@dataclass(frozen=True, slots=True)
class Run:
    # The loops by position, then `REST` and `OUTSIDE`.
    parts: dict[int, Part]
    seconds: float


REST, OUTSIDE = -1, -2


class TeamReader(SharedBuffer):
    sink = "teams.c"

    def __init__(self, scratch: Path, loops: int) -> None:
        super().__init__(scratch, loops, (loops + 2) * _CONSTRUCT.size, (loops + 1) * _OWN_BYTES)

    def read(self) -> Run:
        self.outcome()
        *records, run = self.records(COMMON, _CONSTRUCT, self.length + 2)
        seconds, is_team_open = run[3] / _SECOND, run[-1]
        if is_team_open or not seconds:
            raise ProgramError(
                "the program ended inside a parallel region or by `_exit`, so its times are not "
                "whole; let it return from `main`"
            )
        *loops, teams = map(_part, records)
        parts = {number: part for number, part in enumerate(loops) if part.executions}
        inside = list(parts.values())
        parts[REST] = Part(
            teams.account.without(sum((part.account for part in inside), Account())),
            max(0, teams.executions - sum(part.executions for part in inside)),
            teams.locks - sum(part.locks for part in inside),
            max(0, teams.guarded_seconds - sum(part.guarded_seconds for part in inside)),
            teams.most_threads,
        )
        outside = max(0, seconds - teams.account.elapsed)
        parts[OUTSIDE] = Part(Account(outside, outside, outside, outside))
        return Run(parts, seconds)


def _part(record: tuple[int, ...]) -> Part:
    executions, work, alone, elapsed, locks, guarded, threads, longest, _ = record
    times = (work, alone, longest, max(elapsed, longest))
    return Part(
        Account(*[time / _SECOND for time in times]), executions, locks, guarded / _SECOND, threads
    )
