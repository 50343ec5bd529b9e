"""The condition of one loop: a premise for each thing that stands in its way.

    for (i = 0; i < n; i++) { assert(at[i] >= 0); y[at[i]] = x[i*step]; }

The loop is judged again as `execution` hopes it to be. Every obstacle that is left must be removed
by a premise, or there is no condition. A reduction into an array is removed too if it can be.
"""

from dataclasses import replace
from functools import lru_cache

from loopfeat import limits
from loopfeat.analysis.access_info import Access, AccessInfo
from loopfeat.analysis.accesses.alias_sets import AliasSet, AliasSetBuilder, BaseObject
from loopfeat.analysis.addresses import Base, Origin
from loopfeat.analysis.conditions.bounds import holds
from loopfeat.analysis.conditions.c_text import Speller, UnspeakableError
from loopfeat.analysis.conditions.data_facts import hypotheses, steady_loads
from loopfeat.analysis.conditions.execution import (
    Check,
    Hope,
    HopefulExecutor,
    Spelling,
    holds_numbers,
    holds_reals,
)
from loopfeat.analysis.conditions.premises import Condition, Kind, Premise
from loopfeat.analysis.conditions.separation import Separation
from loopfeat.analysis.conditions.slices import apart
from loopfeat.analysis.dependence.conflicts import carried_conflicts
from loopfeat.analysis.dependence.control import SETS_ERRNO
from loopfeat.analysis.dependence.iterations import Iterations
from loopfeat.analysis.dependence.reasons import Obstacle, Verdict
from loopfeat.analysis.dependence.verdict import Judge
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import Cond

_CURABLE = ("flow", "anti", "output", "overlap", "errno")
_ERRNO = Premise(Kind.NO_ERROR, "no library call in it sets errno")


def condition_of(loop: LoopAnalysis) -> Condition | None:
    """None where none is needed, or none is known."""
    loop = loop.original
    try:
        for hope in _hopes(loop) if _is_worth_trying(loop) else ():
            if condition := _condition(loop, hope):
                return condition
    except (OverBudgetError, UnspeakableError):
        pass
    return None


def _hopes(loop: LoopAnalysis) -> list[Hope]:
    """A store of integers is mostly to what the loop reads too, so that hope comes second."""
    stores = [a.place for a in loop.frame.accesses if a.is_write and a.place]
    has_integers = any(holds_numbers(place) and not holds_reals(place) for place in stores)
    may_overlap = any(obstacle.kind == "overlap" for obstacle in loop.verdict.obstacles)
    return [holds_reals, holds_numbers] if has_integers and may_overlap else [holds_reals]


def _is_worth_trying(loop: LoopAnalysis) -> bool:
    """Most loops are settled without running their function again."""
    frame, verdict = loop.frame, loop.verdict
    if frame.calls or frame.exits or len(frame.accesses) > limits.ACCESSES_FOR_CONDITION:
        return False
    if any(site.side_effect is SideEffect.EXIT for site in frame.effect_sites):
        return True
    kinds = set(map(_kind, verdict.obstacles))
    if not kinds <= {*_CURABLE, "trip-count", "allocation", "budget"}:
        return False
    if kinds & {"overlap", "allocation", "errno"} or any(
        o.dependence and not o.dependence.collision for o in verdict.obstacles
    ):
        return True
    search = _Search(loop)
    return "trip-count" not in kinds and search.clears_sets() and bool(search.cleared)


def _kind(obstacle: Obstacle) -> str:
    return "errno" if obstacle.message == SETS_ERRNO else obstacle.kind


@lru_cache(maxsize=8)
def _executed(facts: ProgramFacts, plain: AccessInfo, depth: int, hope: Hope) -> HopefulExecutor:
    executor = HopefulExecutor(facts, plain.function, depth, hope)
    executor.ties += plain.ties
    executor.run()
    return executor


def _condition(original: LoopAnalysis, hope: Hope) -> Condition | None:
    program, node = original.program, original.node
    executor = _executed(program.facts, original.info, original.frame.depth, hope)
    frame = next(f for f in executor.info.frames if f.node is node and not f.calls)
    loop = LoopAnalysis(program, executor.info, frame)
    rows = _TrustedRows(loop)
    loop.base_objects = rows.base_objects(loop.scope)
    verdict = loop.verdict = Judge(
        loop.scope, loop.base_objects, loop.info, program.overlaps
    ).decide()
    is_curable = all(_kind(o) in _CURABLE for o in verdict.obstacles)
    search = _Search(loop)
    if not is_curable or _may_meet_followed(executor.ignored, loop) or not search.clears_sets():
        return None
    owners = {access: each for each in loop.base_objects for access in each.accesses}
    overlaps = [o.dependence for o in verdict.obstacles if o.dependence and o.kind == "overlap"]
    if any(_is_named_by_unseen(d.source, d.sink) for d in overlaps):
        return None
    spellings = executor.spellings[node]
    facts = (*loop.scope.outer_facts, *frame.body_guard)
    in_c = Speller(spellings, facts, is_prose=False)
    slices, signs = apart([(owners[d.source], owners[d.sink]) for d in overlaps], loop, in_c)
    in_prose = Speller([*spellings, *search.spellings], facts, is_prose=True)
    premises = [
        *map(_passes, executor.checks[frame]),
        *rows.premises(executor.freed),
        *[_ERRNO for obstacle in verdict.obstacles if _kind(obstacle) == "errno"],
        *search.facts,
        *[search.spoken(c, in_c, in_prose) for c in _shortest([*search.conditions, *signs], facts)],
        *slices,
    ]
    loop.verdict = _without(verdict, search.cleared, rows.names)
    distinct = {premise.text: premise for premise in premises}
    # Two callees may use one name for two things, which one sentence cannot tell apart.
    is_clear = all(_subjects(premise) == _subjects(distinct[premise.text]) for premise in premises)
    return Condition(tuple(distinct.values()), loop) if distinct and is_clear else None


def _subjects(premise: Premise) -> set[Base]:
    return {access.address.base for access in (*premise.accesses, *premise.others)}


def _is_named_by_unseen(*pair: Access) -> bool:
    """A summary that lists a variable touches it, so the two are sure to overlap."""
    return any(
        own.address.base.origin is Origin.VARIABLE
        and other.place is None
        and other.address.base.origin is Origin.OTHER
        and own.address.base.targets <= other.address.base.targets
        for own, other in (pair, pair[::-1])
    )


def _may_meet_followed(ignored: set[Access], loop: LoopAnalysis) -> bool:
    """Whether a store that was hoped to change nothing may meet a value that is followed."""
    for alias_set in loop.alias_sets:
        accesses = [member.access for member in alias_set.members]
        is_plain = all(access.scalar for access in accesses)
        reads = [access for access in accesses if not access.is_write]
        if not is_plain and not ignored.isdisjoint(accesses) and any(map(_is_followed, reads)):
            return True
    return False


def _is_followed(read: Access) -> bool:
    """The result of `strlen` or `memcmp` is."""
    if read.place is None:
        return not read.is_certain
    return read.value is not None


def _passes(check: Check) -> Premise:
    where = f"line {check.span.line}" + (f" of {check.callee.name}()" if check.callee else "")
    text = (
        f"the assertion at {where} holds"
        if check.is_assertion
        else f"the exit at {where} is not taken"
    )
    return Premise(Kind.NO_EXIT, text)


def _without(verdict: Verdict, cleared: set[Access], tables: set[str]) -> Verdict:
    sharings = [sharing for sharing in verdict.sharings if sharing.accesses[0] not in cleared]
    reduced = {sharing.name for sharing in sharings if sharing.role == "reduction"}
    return replace(
        verdict,
        obstacles=[],
        dependences=[d for d in verdict.dependences if d.resolved_by and d.source not in cleared],
        sharings=sharings,
        assumed_apart=[(a, b) for a, b in verdict.assumed_apart if a != b or a not in tables],
        reordered=[name for name in verdict.reordered if name in reduced],
    )


def _shortest(conditions: list[Cond], facts: tuple[Cond, ...]) -> list[Cond]:
    """Without what follows from the rest. Two choices that exclude each other become one."""
    kept = list(dict.fromkeys(part for condition in conditions for part in condition.conjuncts))
    for condition in list(kept):
        others = [other for other in kept if other != condition]
        if holds(condition, (*facts, *others)):
            kept = others
    for unequal in [condition for condition in kept if condition.kind == "!="]:
        for side in (unequal.poly, -unequal.poly):
            if (weak := fn.at_least(side, 0)) in kept:
                kept = [fn.at_least(side, 1) if c == weak else c for c in kept if c != unequal]
    choices = [condition for condition in kept if condition.kind == "or"]
    if len(choices) == 2:
        both = [_both(one, other, facts) for one in choices[0].parts for other in choices[1].parts]
        ways = [way for way in both if solver.may_hold((way, *facts))]
        if 0 < sum(len(way.polys) for way in ways) < sum(len(choice.polys) for choice in choices):
            kept = [*[c for c in kept if c not in choices], fn.any_of(ways)]
    return kept


def _both(one: Cond, other: Cond, facts: tuple[Cond, ...]) -> Cond:
    if one.kind == other.kind == ">=" and one.poly == -other.poly:
        return fn.equal(one.poly, 0)
    for strong, weak in ((one, other), (other, one)):
        if solver.proves((strong, *facts), weak):
            return strong
    return fn.all_of([one, other])


class _Search:
    """For premises that remove the conflicts within a loop's alias sets."""

    def __init__(self, loop: LoopAnalysis) -> None:
        self.loop = loop
        self.iterations = Iterations(loop.scope)
        self.loads = steady_loads(loop.base_objects, loop.frame.depth)
        self.conditions: list[Cond] = []
        self.facts: list[Premise] = []
        self.cleared: set[Access] = set()

    @property
    def spellings(self) -> list[Spelling]:
        accesses = [load.access for load in self.loads.values() if not load.access.calls]
        return [Spelling(a.span.text, a.place.type, a.value, False) for a in accesses if a.place]

    def clears_sets(self) -> bool:
        verdict, depth = self.loop.verdict, self.loop.frame.depth
        in_the_way = {
            o.dependence.source for o in verdict.obstacles if o.dependence and o.kind != "overlap"
        }
        moving = {
            d.source
            for d in verdict.dependences
            if d.resolved_by == "reduction"
            and self.loop.frame.counter in d.source.address.offset.symbols
        }
        for base_object in self.loop.base_objects:
            is_wandering = base_object.root is not None and base_object.root.depth >= depth
            for alias_set in base_object.alias_sets:
                accesses = [member.access for member in alias_set.members]
                if not in_the_way.isdisjoint(accesses):
                    if is_wandering or accesses[0].scalar or not self._clear(alias_set, True):
                        return False
                elif not moving.isdisjoint(accesses):
                    self._clear(alias_set, with_data=False)
        return True

    def _clear(self, alias_set: AliasSet, with_data: bool) -> bool:
        conditions: list[Cond] = []
        facts: list[Premise] = []
        for conflict in carried_conflicts(alias_set, self.iterations):
            pair = Separation(conflict.sources[0], conflict.sinks[0], self.iterations)
            found = pair.conditions((), frozenset())
            data = pair.loaded.intersection(self.loads) if with_data else frozenset()
            if found is None and data:
                found = pair.conditions((), data)
            for premise, given in hypotheses(pair, self.loads) if found is None and data else ():
                if (found := pair.conditions(given, data)) is not None:
                    facts.append(premise)
                    break
            if found is None:
                return False
            conditions += found
        if not solver.may_hold((*self.conditions, *conditions, *self.loop.frame.body_guard)):
            return False
        self.conditions += conditions
        self.facts += facts
        self.cleared.update(member.access for member in alias_set.members)
        return True

    def spoken(self, condition: Cond, in_c: Speller, in_prose: Speller) -> Premise:
        try:
            return Premise(Kind.EXPRESSION, in_c.condition(condition))
        except UnspeakableError:
            loads = [self.loads[s].access for s in sorted(condition.symbols) if s in self.loads]
            return Premise(Kind.BOUND, in_prose.condition(condition), tuple(loads))


class _TrustedRows(AliasSetBuilder):
    """Takes the pointers that the loop loads from a table to lead to separate memory."""

    def __init__(self, loop: LoopAnalysis) -> None:
        super().__init__(loop.program.overlaps)
        self.loop = loop
        bases = [access.address.base for access in loop.scope.accesses if access.is_write]
        is_known = super().has_own_row
        self._tables = {
            base.source.base
            for base in bases
            if base.source and base.depth >= loop.frame.depth and not is_known(base)
        }
        self._trusted: set[Base] = set()

    def has_own_row(self, base: Base) -> bool:
        if super().has_own_row(base):
            return True
        if base.origin is Origin.LOADED and base.source and base.source.base in self._tables:
            self._trusted.add(base)
        return base in self._trusted

    @property
    def _objects(self) -> list[BaseObject]:
        return [o for o in self.loop.base_objects if not self._trusted.isdisjoint(o.bases)]

    @property
    def names(self) -> set[str]:
        return {each.root.name for each in self._objects if each.root}

    def premises(self, freed: set[Access]) -> list[Premise]:
        """Rows that are freed are spoken of, even where the verdict would just assume it."""
        objects = self.loop.base_objects
        return [
            Premise(
                Kind.ROWS, f"the rows of {source.base.name} do not overlap", tuple(each.accesses)
            )
            for each in (*self._objects, *[o for o in objects if not freed.isdisjoint(o.accesses)])
            if (source := each.base.source)
        ]
