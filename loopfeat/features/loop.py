"""One loop with all that is known of it: what the columns are computed from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from loopfeat.analysis.conditions.answer import Answer
from loopfeat.analysis.dependence.reasons import Verdict
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.shape.operations import Counts
from loopfeat.analysis.sizes.size import Size
from loopfeat.analysis.whole_program import LoopSizes, WholeRun
from loopfeat.declaring import cached_property
from loopfeat.features.guesses import guesses_behind
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Position


@lru_cache(maxsize=64)
def answer_of(loop: LoopAnalysis, facts: tuple[str, ...], run: WholeRun | None) -> Answer:
    """Remembered, as the advice for a loop asks about the loops around it."""
    return Answer(loop, facts, run.contexts(loop) if run else [])


@dataclass(eq=False)
class LoopFeatures:
    application: str
    unit: ir.Unit
    analysis: LoopAnalysis
    run: WholeRun | None = None
    # What the settings state about the data.
    facts: tuple[str, ...] = ()
    # If the compiler was asked: whether it vectorised the loop, and its words.
    remark: tuple[bool | None, str] | None = None

    def at(self, params: Mapping[str, int], default_size: int | None = None) -> "LoopFeatures":
        """The same loop, with these values over those of `--param`."""
        own = self.analysis
        program = own.program.at({**own.program.names.params, **params}, default_size)
        if program is own.program:
            return self
        run = self.run.at(program) if self.run else None
        other = replace(self, analysis=program.analysis_of(own.info, own.frame), run=run)
        other.answer = self.answer
        return other

    @cached_property
    def in_each_call(self) -> list["LoopFeatures"]:
        """With `--whole-program`, the loop as each chain of calls reaches it."""
        contexts = self.run.contexts(self.analysis) if self.run else []
        return [replace(self, analysis=context, run=None) for context in contexts]

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.analysis.original, self.facts, self.run)

    @property
    def verdict(self) -> Verdict:
        return self.answer.verdict

    @property
    def parallel_if(self) -> str | None:
        return self.answer.condition.text if self.answer.condition else None

    @property
    def assumptions(self) -> list[str]:
        """Those of a `true`, or else those of its condition."""
        condition = None if self.verdict.is_free else self.answer.condition
        return (condition.loop.verdict if condition else self.verdict).assumptions

    @property
    def node(self) -> ir.Loop:
        return self.analysis.node

    @property
    def function(self) -> ir.Function:
        return self.analysis.info.function

    @cached_property
    def position(self) -> Position:
        return self.node.span.start

    @cached_property
    def sizes(self) -> LoopSizes:
        return self.run.sizes(self.analysis) if self.run else LoopSizes.in_one_call(self.analysis)

    @property
    def defaulted(self) -> set[tuple[str, int]]:
        """Its function's own defaults take part only where the whole run does not fix its sizes."""
        calls = [call.analysis for call in self.in_each_call]
        picks: list[Callable[[LoopAnalysis], Size]] = [
            lambda call: call.iterations,
            lambda call: call.data_size,
        ]
        is_fixed = calls and all(
            any(pick(call).value.depth for call in calls)
            or (self.run and self.run.in_every_call(self.analysis, pick))
            for pick in picks
        )
        sources = calls if is_fixed else [*calls, self.analysis]
        return {pair for analysis in sources for pair in analysis.defaulted}

    @property
    def counts(self) -> Counts:
        return self.analysis.counts

    @cached_property
    def written(self) -> Mapping[str, int | None]:
        return self.counts.by_name()

    def executed(self, count: str) -> Size | None:
        """A count of `written`, as the total for one execution."""
        if self.written[count] is None:
            return None

        def pick(analysis: LoopAnalysis) -> Size | None:
            return analysis.executed.by_name[count]

        agreed = self.run.in_every_call(self.analysis, pick, with_idle=True) if self.run else None
        return agreed or pick(self.analysis)

    @property
    def reason(self) -> str:
        obstacles = self.verdict.obstacles
        shown = [*obstacles[:1], *[o for o in obstacles[1:] if o.kind == "budget"][:1]]
        return "; ".join(f"line {obstacle.spans[0].line}: {obstacle.message}" for obstacle in shown)

    @cached_property
    def guesses(self) -> list[str]:
        """What this row would need, and the file does not have."""
        return guesses_behind(self.analysis, self.unit) if self.unit.guesses else []
