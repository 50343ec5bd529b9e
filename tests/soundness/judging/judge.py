"""Judging one program: the screen, then `verify`, then the pragmas."""

import re
import traceback
from dataclasses import dataclass
from pathlib import Path

from loopfeat import limits
from loopfeat.errors import ProgramError
from loopfeat.ir.walk import walk
from loopfeat.runtime.verify.claims import ALL_GROUPS, CONDITION, VERDICT, Group

from . import claims, pragmas
from .native import errors_in
from .screen import is_portable, screen
from .survey import survey
from .tally import Failure, Tally

VERDICTS = frozenset([Group.VERDICT])
_OF_VERDICTS = ("broken assumption", f"wrong {VERDICT}", f"wrong {CONDITION}", "wrong parallelism")


@dataclass(frozen=True)
class Effort:
    groups: frozenset[Group] = frozenset([Group.VERDICT, Group.SIZES])
    has_survey: bool = False
    compilers: tuple[str, ...] = pragmas.COMPILERS

    @staticmethod
    def to_repeat(failure):
        """No more than it takes to show this failure again."""
        if failure.kind.startswith("pragma"):
            named = [name for name in pragmas.COMPILERS if name in failure.message]
            return Effort(VERDICTS, compilers=tuple(named))
        is_verdict = failure.kind in _OF_VERDICTS
        return Effort(VERDICTS if is_verdict else ALL_GROUPS, failure.kind.startswith("crash"), ())


def judge(workshop, program, effort):
    tally = Tally()
    tally.counts.update(programs=1, parts=len(program.parts), thorough=effort.groups == ALL_GROUPS)
    with tally.timing("screen"):
        expected = screen(workshop, program, tally)
    if expected:
        _Judge(workshop, expected, effort, tally).judge(program.of(*expected))
    return tally


class _Judge:
    def __init__(self, workshop, expected, effort, tally):
        self.workshop, self.expected, self.effort, self.tally = workshop, expected, effort, tally

    def judge(self, program):
        try:
            with self.tally.timing("analysis and verify"), limits.deep_stack():
                results, offers = limits.with_room(lambda: self._analyse(program))
        except Exception as error:
            self._isolate(program, error)
            return
        for result in results:
            self._record(program, result)
        with self.tally.timing("pragmas"):
            pragmas.judge_offers(
                self.workshop, program, offers, self.expected, self.tally, self.effort.compilers
            )

    def _analyse(self, program):
        with claims.read(self.workshop, program) as reading:
            results = reading.results(self.effort.groups)
            offered = results if self.effort.compilers else []
            offers = [pragmas.offer_for(program, result.loop) for result in offered]
            if self.effort.has_survey:
                survey(reading)
        return results, list(filter(None, offers))

    def _isolate(self, program, error):
        """One part's crash must not cost the others their trial."""
        if half := len(program.parts) // 2:
            named = {program.locate(line)[0] for line, _ in errors_in(str(error))}
            suspects = [part for part in program.parts if part in named]
            if not 0 < len(suspects) < len(program.parts):
                suspects = program.parts[:half]
            self.judge(program.of(*suspects))
            self.judge(program.of(*[part for part in program.parts if part not in suspects]))
        elif isinstance(error, ProgramError):
            messages = [message for _, message in errors_in(str(error))]
            self._fail(program, "probes break the program", (messages or [str(error)])[0])
        else:
            cause = error.__cause__ or error
            frame = traceback.extract_tb(cause.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.name}"
            self._fail(program, f"crash in {place}", f"{cause!r} at line {frame.lineno}")

    def _record(self, program, result):
        loop, tally = result.loop, self.tally
        tally.counts["loops"] += 1
        if result.executions and (result.compared or result.mismatches):
            tally.verdicts[loop.verdict.parallelism.value] += 1
            tally.claims.update(result.compared | result.mismatches.keys())
            tally.nodes.update({type(node).__name__ for node in walk(loop.node)})
        if (outcomes := result.condition) and outcomes.held + outcomes.failed:
            tally.conditions.update(
                judged=1, held=outcomes.held_and_repeated > 0, failed=outcomes.failed > 0
            )
            tally.conditions["both"] += bool(outcomes.held_and_repeated and outcomes.failed)
            tally.premises.update({p.kind.name.lower() for p in loop.answer.condition.premises})
        tally.unchecked.update(
            re.sub(r"line \d+ ", "", result.not_checked[column])
            for column in (VERDICT, CONDITION)
            if column in result.not_checked
        )
        part, offset = program.locate(loop.node.span.line)
        # A wrong verdict or count of iterations drags other columns with it.
        ranked = sorted(
            result.mismatches, key=lambda c: (c not in (VERDICT, CONDITION), c != "no_iterations")
        )
        for column in ranked[:1]:
            found = result.mismatches[column]
            values = "".join(f", {name}={value}" for name, value in found.values.items())
            message = f"it is {found.claimed}{values}, but the run showed {found.observed}"
            self._fail(program.of(part), f"wrong {column}", message, offset)
        if result.broken_assumption:
            tally.counts["broken assumptions"] += 1
            # The assumption is only about pointers whose origin the file does not show.
            if not program.linked:
                self._fail(program.of(part), "broken assumption", result.broken_assumption, offset)

    def _fail(self, program, kind, message, offset=None):
        if is_portable(self.workshop, program, self.expected[program.parts[0]], flags=["-w"]):
            self.tally.failures.append(Failure(kind, message, program, offset))
        else:
            self.tally.discarded["differs between builds"] += 1
