"""Judging a loop as a `true` is judged, in just the executions where its premises held."""

from dataclasses import replace

from loopfeat.analysis.conditions.answer import VOUCHED
from loopfeat.analysis.conditions.premises import Premise
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import CONDITION, VERDICT, Claims, Group
from loopfeat.runtime.verify.conditions.evidence import Evidence, UndecidedError
from loopfeat.runtime.verify.conditions.promises import Promise
from loopfeat.runtime.verify.judges.dependences import Dependences
from loopfeat.runtime.verify.judges.freedom import Freedom
from loopfeat.runtime.verify.replay.executions import Execution
from loopfeat.runtime.verify.replay.shadow import Shadow
from loopfeat.runtime.verify.results import Outcomes, Result
from loopfeat.runtime.verify.sharings import Sharings

_INDEPENDENT = VOUCHED.removeprefix("stated: ")
_BROKEN = "a stated fact was broken"


class PromiseJudge:
    def __init__(self, promise: Promise, result: Result, row: Claims, catalogue: Catalogue) -> None:
        self.promise, self.result, self.evidence = promise, result, Evidence(promise, catalogue)
        self.column = CONDITION if promise.open else VERDICT
        # A stored row may say something else.
        self.is_claimed = row.get(self.column) == row.own(self.column)
        if promise.open and self.is_claimed:
            result.condition = result.condition or Outcomes()
        # What a plain `true` would be charged with.
        self.found = Result(row.loop)
        sharings = Sharings(row.loop, promise.analysis)
        as_true = Claims(row.loop, {VERDICT: True}, [Group.VERDICT])
        self.dependences = Dependences(self.found, as_true, sharings, catalogue)
        self.freedom = Freedom(self.found, sharings, catalogue.sites)
        self._values: dict[str, int] | None = None

    def judge(self, execution: Execution, shadow: Shadow) -> None:
        if not self.is_claimed:
            return
        try:
            if not (self._facts_hold(execution) and self._condition_holds(execution)):
                return
        except UndecidedError as error:
            self.result.not_checked.setdefault(self.column, str(error))
            return
        self.dependences.judge(execution)
        self.freedom.judge(execution, shadow)
        if self.found.mismatches and self._values is None:
            self._values = execution.values

    def _facts_hold(self, execution: Execution) -> bool:
        broken = self._broken(self.promise.stated, execution)
        if broken:
            self.result.broken_facts = broken | self.result.broken_facts
            self.result.not_checked.setdefault(self.column, _BROKEN)
        return not broken

    def _condition_holds(self, execution: Execution) -> bool:
        holds = not self._broken(self.promise.open, execution)
        if outcomes := self.result.condition:
            outcomes.held += holds
            outcomes.failed += not holds
            outcomes.held_and_repeated += holds and execution.iterations > 1
        return holds

    def _broken(self, premises: tuple[Premise, ...], execution: Execution) -> dict[str, str]:
        """One that failed settles it, though another is undecided."""
        broken, doubt = {}, None
        for premise in premises:
            try:
                if seen := self.evidence.against(premise, execution):
                    broken[premise.text] = seen
            except UndecidedError as error:
                doubt = error
        if doubt and not broken:
            raise doubt
        return broken

    def finish(self) -> None:
        result, found, column = self.result, self.found, self.column
        wrong = found.mismatches.get(VERDICT)
        if found.compared:
            result.compared.add(column)
        for reason in found.not_checked.values():
            result.not_checked.setdefault(column, reason)
        result.broken_assumption = result.broken_assumption or found.broken_assumption
        if wrong and self.promise.is_vouched:
            result.broken_facts.setdefault(_INDEPENDENT, wrong.observed)
            result.not_checked.setdefault(column, _BROKEN)
        elif wrong:
            claimed = f"`{self.promise.text}`, which held" if self.promise.open else "true"
            result.mismatches.setdefault(
                column, replace(wrong, claimed=claimed, values=self._values or {})
            )
