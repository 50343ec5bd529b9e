"""What is provably wrong with a loop's OpenMP directive. In any doubt, nothing is said."""

from dataclasses import replace
from itertools import islice, product

from loopfeat import limits
from loopfeat.analysis.access_info import Access, EffectSite, LoopFrame
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.conditions.derive import condition_of
from loopfeat.analysis.dependence.reasons import Dependence, Obstacle, Sharing
from loopfeat.analysis.dependence.verdict import obstacle_of
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.reductions import FLAG, POSITION
from loopfeat.check.openmp.call_contexts import calls_under, is_foreign, may_lock, reached_from
from loopfeat.check.openmp.combining import flag_advice, operator_of, partners_of, position_advice
from loopfeat.check.openmp.directives import (
    LOOP_CONSTRUCTS,
    PRIVATISING,
    REDUCING,
    SHARING,
    TEAM_MAKERS,
    Directive,
    directives_of,
    from_team_down,
    inside,
    is_fully_seen,
    loop_directive,
    may_end_in_wait,
)
from loopfeat.check.openmp.mentions import declared_in
from loopfeat.check.openmp.skipped_text import is_written_in
from loopfeat.check.openmp.teams import team_of
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver

_EXCLUSIVE = ("atomic", "critical", "ordered", "master", "masked")
_MOST_PAIRS = 64
_UNSEEN = (SideEffect.UNKNOWN_CALL, SideEffect.VOLATILE, SideEffect.ASSEMBLY)
_ORDERING_TASKS = ("depend", "if", "final", "detach", "mergeable")
_CLAUSES = {"private": "private", "induction": "linear", "reduction": "reduction"}


def races_of(loop: LoopFeatures) -> list[tuple[Obstacle, LoopFrame]]:
    """Each fault, with the loop that carries it: this one, or one that it collapses."""
    own = loop_directive(loop.node, loop.function) or _task_of(loop)
    return _Audit(loop, own).races() if own else []


def _task_of(loop: LoopFeatures) -> Directive | None:
    """The one task that each iteration starts, if nothing can make it wait for another."""
    body, function = loop.node.body, loop.function
    inner = inside(body, function)
    if not inner or not inner[0].has("task") or inner[0].has(*_ORDERING_TASKS):
        return None
    task = inner[0]
    is_alone = all(task.governs(d.statement.span) and d.has(*_EXCLUSIVE) for d in inner[1:])
    if any(map(is_foreign, calls_under(body))) or any(map(directives_of, reached_from(body))):
        return None
    is_plain = is_alone and not may_end_in_wait(body, loop.unit)
    return task if is_plain and is_fully_seen(loop.node, function) else None


class _Audit:
    def __init__(self, loop: LoopFeatures, directive: Directive) -> None:
        self.loop = loop
        self.directive = directive
        self.directives = directives_of(loop.function)
        end = self.directives.index(directive) + 1
        self.later = self.directives[end:]
        around = [d for d in self.directives[:end] if d.governs(loop.node.span)]
        self.is_task = directive.has("task")
        around += [directive] if self.is_task else []
        # The directives from the one that makes the threads, down to this one.
        self.region = from_team_down(around) or [directive]
        self.makes_threads = self.region[0].has(*TEAM_MAKERS)
        self.is_threaded = directive.has(*SHARING) or self.is_task
        # Critical sections and locks do not reach from one team to another.
        self.spans_teams = directive.has("distribute") and not any(d.has_one_team for d in around)
        self.frames = [loop.analysis.frame]
        for _ in range(min(directive.number("collapse") or 1, limits.NEST_DEPTH) - 1):
            self.frames += self.frames[-1].children[:1]

    def races(self) -> list[tuple[Obstacle, LoopFrame]]:
        if self._is_beyond_judging():
            return []
        found: dict[str, tuple[Obstacle, LoopFrame]] = {}
        for frame in dict.fromkeys(self.frames):
            analysis = self.loop.analysis.program.analysis_of(self.loop.analysis.info, frame)
            for name, obstacle in self._faults(analysis):
                found.setdefault(name, (obstacle, frame))
        return list(found.values())

    def _is_beyond_judging(self) -> bool:
        directive, frame = self.directive, self.frames[0]
        is_serial = any(d.is_on_one_thread for d in self.region)
        if not directive.has("for", "simd"):
            # `loop` and tasks may be on one thread, and so is `distribute` in one team.
            is_serial |= not self.makes_threads or self.region[0].has_one_team
        has_lock = not self.spans_teams and any(map(_may_lock, frame.effect_sites))
        limits = ("collapse",) if self.is_threaded else ("collapse", "safelen")
        is_unclear = any(directive.has(c) and directive.number(c) is None for c in limits)
        is_unclear |= any(d.is_unclear for d in self.region)
        is_dormant = any(d.is_dormant for d in self.region)
        judged = self.region[0].statement if is_dormant else frame.node
        is_unclear |= not is_fully_seen(judged, self.loop.function)
        is_doacross = bool(directive.words.get("ordered")) or self._waits_for_others()
        obstacles = self.loop.analysis.verdict.obstacles
        is_blind = any(obstacle.kind in ("goto", "unreadable", "depth") for obstacle in obstacles)
        return is_serial or has_lock or is_unclear or is_doacross or is_blind

    def _waits_for_others(self) -> bool:
        """A `flush` in a `while` is a pipeline that is made by hand."""
        waits = [n for n in walk(self.loop.node.body) if isinstance(n, ir.Loop) and n.kind != "for"]
        flushes = [d.statement.span for d in self.directives if d.has("flush")]
        is_flushed = any(wait.span.holds(span) for wait in waits for span in flushes)
        return is_flushed or any(is_written_in(wait.span, "flush") for wait in waits)

    def _faults(self, analysis: LoopAnalysis) -> list[tuple[str, Obstacle]]:
        verdict, faults = analysis.verdict, []
        blocking = [obstacle.dependence for obstacle in verdict.obstacles if obstacle.dependence]
        for dependence in blocking + verdict.dependences:
            if not dependence.resolved_by and self._is_race(dependence, analysis.frame):
                faults.append((dependence.source.address.base.name, obstacle_of(dependence)))
        for sharing in verdict.sharings:
            own = set(sharing.accesses)
            edges = [d for d in verdict.dependences if d.source in own]
            writes = [access for access in sharing.accesses if access.is_write]
            # The verdict lists few of a scalar's edges, and those may be the protected ones.
            is_guarded = writes and writes[0].scalar and self._governing(writes[0])
            pairs = product(writes, sharing.accesses) if is_guarded else ()
            more = [Dependence(*pair) for pair in islice(pairs, _MOST_PAIRS)]
            edges = [
                replace(d, is_conditional=not analysis.scope.is_unconditional(d.source))
                for d in (*edges, *more)
            ]
            if sharing.role == "induction":
                edges = [Dependence(writes[0], writes[0]), *more]
            racing = next((d for d in edges if self._is_race(d, analysis.frame)), None)
            if racing is None and self._is_parted_from_extreme(sharing):
                racing = Dependence(writes[0], writes[0])
            if racing:
                # An extreme and its positions are one fault.
                names = partners_of(sharing) or [sharing.name]
                faults.append((names[0], _missing_clause(sharing, racing)))
        return _unconditional(faults, analysis)

    def _is_parted_from_extreme(self, sharing: Sharing) -> bool:
        """No `critical` helps a shared position, if each thread has an extreme of its own."""
        if operator_of(sharing) != POSITION or self._is_private(sharing.accesses[0]):
            return False
        return any(not d.listed(*REDUCING).isdisjoint(partners_of(sharing)) for d in self.region)

    def _is_race(self, dependence: Dependence, frame: LoopFrame) -> bool:
        accesses = (dependence.source, dependence.sink)
        if (
            dependence.doubt
            or any(map(self._is_private, accesses))
            or self._exclude_each_other(*accesses)
            or (self.is_task and not all(self.directive.governs(a.site) for a in accesses))
        ):
            return False
        # Data may keep conditional references apart, as a test of the thread's number does.
        picks_thread = any(effect.subject == "omp_get_thread_num" for effect in frame.effect_sites)
        if dependence.is_conditional and (picks_thread or not dependence.source.scalar):
            return False
        count = frame.trips.count
        if count is not None and count.is_constant and count.offset < 2:
            return False
        safe = self.directive.number("safelen")
        if safe is None or self.is_threaded:
            return True
        if len(self.frames) > 1 or not dependence.collision:
            return len(self.frames) == 1
        gap = frame.counter.primed.poly - frame.counter.poly
        return not solver.proves(dependence.collision, fn.at_least(gap, safe))

    def _governing(self, access: Access) -> list[Directive]:
        """The directives inside the loop, and inside its callees, that an access is under."""
        found = [d for d in self.later if d.governs(access.site)]
        spans = [*[call.span for call in access.calls[1:]], access.span]
        for call, span in zip(access.calls, spans, strict=False):
            callee = self.loop.analysis.program.facts.effects.callee(call)
            if callee and callee.definition:
                found += [d for d in directives_of(callee.definition) if d.governs(span)]
        return found

    def _exclude_each_other(self, first: Access, second: Access) -> bool:
        exclusive = ("atomic",) if self.spans_teams else _EXCLUSIVE
        one, other = (
            [d for d in self._governing(a) if d.has(*exclusive) and not d.has(*LOOP_CONSTRUCTS)]
            for a in (first, second)
        )
        # Critical sections of different names do not wait for each other.
        return any(
            not (a.has("critical") and b.has("critical")) or _section_name(a) == _section_name(b)
            for a in one
            for b in other
        )

    def _is_private(self, access: Access) -> bool:
        base, inner = access.address.base, self._governing(access)
        variable = base.variable
        if any(base.name in d.listed(*REDUCING) for d in self.region):
            return True
        if base.origin is not Origin.VARIABLE or variable is None:
            # Each thread of a wider region may have set a pointer of its own.
            is_wider = self.region[0] != self.directive or not self.makes_threads
            may_be_own = is_wider and self.is_threaded and base.origin is not Origin.PARAMETER
            return may_be_own and not self._is_shared_by_team(access)
        # A `threadprivate` may have been left out along with the directive.
        is_in_doubt = variable.outlives_call and any(d.is_dormant for d in self.region)
        if variable.is_thread_local or is_in_doubt:
            return True
        if any(variable.name in d.listed(*PRIVATISING) for d in (*self.region, *inner)):
            return True
        if any(d.is_private_by_default for d in self.region):
            return True
        return self._is_index(variable, inner) or self._is_each_threads_own(variable)

    def _is_shared_by_team(self, access: Access) -> bool:
        if not self.makes_threads or access.calls or access.place is None:
            return False
        team = team_of(self.region[0], self.loop.function, self.loop.analysis.program.facts)
        return team.is_shared(access.place)

    def _is_index(self, variable: ir.Variable, inner: list[Directive]) -> bool:
        nodes = [] if self.is_task else [frame.node for frame in self.frames]
        for directive in inner:
            if directive.has(*LOOP_CONSTRUCTS):
                loops = [node for node in walk(directive.statement) if isinstance(node, ir.Loop)]
                nodes += loops[: directive.number("collapse") or 1]
        # In a `simd` loop, compilers keep the index of an inner loop in each lane.
        if not self.is_threaded or self.directive.has("loop"):
            nodes += [frame.node for frame in self.frames[0].nest()]
        steps = walk(*[node.step for node in nodes])
        return any(getattr(part, "variable", None) is variable for part in steps)

    def _is_each_threads_own(self, variable: ir.Variable) -> bool:
        """A local is, if it is declared inside the region, or the region is in a caller."""
        is_listed = variable.name in self.directive.listed("shared")
        if variable.is_shared or is_listed or not self.is_threaded:
            return False
        return not self.makes_threads or variable in declared_in(self.region[0].statement)


def _unconditional(
    faults: list[tuple[str, Obstacle]], analysis: LoopAnalysis
) -> list[tuple[str, Obstacle]]:
    """Without those that the loop's condition removes, as its author may know that it holds."""
    condition = condition_of(analysis) if faults else None
    if condition is None:
        return faults
    left = {sharing.name for sharing in condition.loop.verdict.sharings}
    return [(name, obstacle) for name, obstacle in faults if name in left]


def _may_lock(effect: EffectSite) -> bool:
    return effect.side_effect in _UNSEEN and may_lock(effect.subject)


def _section_name(critical: Directive) -> str:
    return "".join(critical.words["critical"]).strip()


def _missing_clause(sharing: Sharing, dependence: Dependence) -> Obstacle:
    keeps_last = sharing.role == "private" and sharing.keeps_last_value
    clause = "lastprivate" if keeps_last else _CLAUSES[sharing.role]
    listed = f"{sharing.operator}:{sharing.name}" if sharing.operator else sharing.name
    remedy = "`loopfeat explain` gives a directive that works"
    if dependence.source.scalar is not None and not dependence.source.calls:
        remedy = f"add `{clause}({listed})`"
    message = f"the threads share `{sharing.name}`, which needs a `{clause}` clause"
    if sharing.operator == FLAG:
        message = f"the threads share the flag `{sharing.name}`, and may set it at once"
        remedy = flag_advice(sharing.name)
    elif names := partners_of(sharing):
        message = f"the threads share `{sharing.name}`, and no clause finds where the best value is"
        remedy = position_advice(names)
    return replace(obstacle_of(dependence), kind="missing-clause", message=message, remedy=remedy)
