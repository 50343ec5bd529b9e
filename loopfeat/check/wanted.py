"""Which loops to seek a condition for. That may take as long again as all the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from loopfeat.check.records import Record, relative_to, written_parts
from loopfeat.declaring import frozen_value
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir

# Its file, its id, and a digest of its function's loops.
_Loop = tuple[str, str, str]


@frozen_value
class Candidate:
    """All that decides whether a loop's condition is wanted."""

    input_name: str
    is_free: bool
    loop: _Loop
    # Whether a comment on it can be judged only by its condition.
    is_told: bool


def candidate_of(loop: LoopFeatures, root: Path, is_told: bool) -> Candidate:
    file, is_free = relative_to(root, loop.node.span.file.name), loop.verdict.is_free
    digest = "" if is_free else _digest_of_loops(loop.function)
    return Candidate(loop.application, is_free, (file, loop.node.id, digest), is_told)


@frozen_value
class Wanted:
    """Every loop's, but for the exceptions."""

    is_any: bool = True
    # The inputs that read just what they read at the old revision.
    unchanged_inputs: frozenset[str] = frozenset()
    # Serial and unknown loops that had no condition, for as long as their text stays the same.
    hopeless: frozenset[_Loop] = frozenset()

    def includes(self, candidate: Candidate) -> bool:
        if candidate.is_told:
            return True
        if not self.is_any or candidate.input_name in self.unchanged_inputs:
            return False
        return candidate.is_free or candidate.loop not in self.hopeless


def wanted_against(records: Iterable[Record]) -> Wanted:
    by_function = defaultdict(list)
    for record in records:
        by_function[record.file, record.function].append(record)
    hopeless, others = set[_Loop](), set[_Loop]()
    for own in by_function.values():
        digest = _digest((record.header, record.body) for record in own)
        for record in own:
            has_stake = record.is_free or record.parallel_if
            (others if has_stake else hopeless).add((record.file, record.loop_id, digest))
    return Wanted(hopeless=frozenset(hopeless - others))


@lru_cache(maxsize=1)
def _digest_of_loops(function: ir.Function) -> str:
    return _digest(map(written_parts, function.loops))


def _digest(parts: Iterable[tuple[str, str]]) -> str:
    """Of a set, as a baseline may hold a function once for each build."""
    return hashlib.sha256(ascii(sorted(set(parts))).encode()).hexdigest()[:24]
