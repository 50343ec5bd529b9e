"""A loop's verdict and condition, once its author's word and its callers are taken in.

    // loopfeat: assume at[i] are distinct
    for (i = 0; i < n; i++) to[at[i]] = from[i];

A stated fact removes the premise with the same words, and no other. It is then an assumption.
"""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace

from loopfeat.analysis.conditions.premises import Condition, Premise
from loopfeat.analysis.dependence.reasons import Obstacle, Verdict
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.declaring import cached_property
from loopfeat.ir.comments import notes_on

VOUCHED = "stated: the iterations are independent"
_MOST_CALLS = 32
# What an author can know better. A doubt about a variable or the count would spoil the pragma.
_OPEN_TO_WORD = ("overlap", "unknown-call", "allocation", "library-state", "budget", "assembly")
_SCOPED = re.compile(r"\s*(\w+)\s*:(.*)", re.DOTALL)
_NEEDLESS = re.compile(r"^\s*provided\b|\bat line \d+|\(long\)|[\s`()]|\.\s*$")


class Answer:
    def __init__(
        self, loop: LoopAnalysis, facts: Sequence[str], calls: Sequence[LoopAnalysis]
    ) -> None:
        """`facts` are those of the settings. `calls` are all the ways in which it is reached."""
        self.own, self.calls = loop.original, calls
        notes = notes_on(loop.node)
        self._is_vouched = any(note.word.lower() == "independent" for note in notes)
        self.noted = [note.rest for note in notes if note.word.lower() == "assume"]
        scoped = [(found[1], found[2]) if (found := _SCOPED.match(f)) else ("", f) for f in facts]
        own = [fact for scope, fact in scoped if scope in ("", loop.info.function.name)]
        self._stated = {
            _plain(part) for fact in (*self.noted, *own) for part in (fact, *fact.split(" and "))
        }

    @cached_property
    def derived(self) -> Condition | None:
        """The condition that the code alone gives."""
        from loopfeat.analysis.conditions.derive import condition_of

        return condition_of(self.own)

    @cached_property
    def stated(self) -> list[Premise]:
        if not self._stated or self.derived is None:
            return []
        whole = {_plain(self.derived.text), _plain(self.derived.expression)}
        return [
            premise
            for premise in self.derived.premises
            if _plain(premise.text) in self._stated
            or (whole & self._stated and premise.text in self.derived.expression)
        ]

    @cached_property
    def condition(self) -> Condition | None:
        """What is still open."""
        if self.loop is not self.own or self.derived is None:
            return None
        rest = tuple(premise for premise in self.derived.premises if premise not in self.stated)
        return Condition(rest, self._granted(self.derived.loop, self._words))

    @property
    def verdict(self) -> Verdict:
        return self.loop.verdict

    @cached_property
    def loop(self) -> LoopAnalysis:
        """The analysis that the verdict belongs to."""
        verdict = self.own.verdict
        if verdict.parallelism != "parallel" and (self._stated or self.calls) and self.derived:
            if len(self.stated) == len(self.derived.premises):
                return self._granted(self.derived.loop, self._words)
            if self._is_settled_by_calls(self.derived.loop.verdict):
                pairs = [pair for call in self.calls for pair in call.verdict.assumed_apart]
                word = f"settled by every call: {self.derived.text.removeprefix('provided ')}"
                return self._granted(self.derived.loop, [word], pairs)
        if self._is_vouched and verdict.obstacles and all(map(is_open_to_word, verdict.obstacles)):
            return self._granted(self.own, [VOUCHED])
        return self.own

    @property
    def _words(self) -> list[str]:
        return [f"stated: {premise.text}" for premise in self.stated]

    def _granted(
        self, loop: LoopAnalysis, words: list[str], apart: Sequence[tuple[str, str]] = ()
    ) -> LoopAnalysis:
        granted, verdict = copy.copy(loop), loop.verdict
        granted.verdict = replace(
            verdict,
            obstacles=[],
            dependences=[
                dependence for dependence in verdict.dependences if dependence.resolved_by
            ],
            assumed_apart=list(dict.fromkeys([*verdict.assumed_apart, *apart])),
            granted=words,
            crossing_share=0.0,
        )
        return granted

    def _is_settled_by_calls(self, hoped: Verdict) -> bool:
        """Each call must be free on its own, and need the same clauses."""
        return 0 < len(self.calls) <= _MOST_CALLS and all(
            call.verdict.is_free and _clauses(call.verdict) == _clauses(hoped)
            for call in self.calls
        )


def is_open_to_word(obstacle: Obstacle) -> bool:
    is_in_memory = obstacle.dependence is not None and not obstacle.dependence.source.scalar
    return not obstacle.is_proven and (is_in_memory or obstacle.kind in _OPEN_TO_WORD)


def _clauses(verdict: Verdict) -> set[object]:
    return {(s.role, s.operator, a.place) for s in verdict.sharings for a in s.accesses}


def _plain(fact: str) -> str:
    return _NEEDLESS.sub("", fact)
