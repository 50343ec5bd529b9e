"""What is provably wrong with a loop's OpenMP directive. In any doubt, nothing is said."""

import re
from dataclasses import replace

from loopfeat import limits
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.reasons import Dependence, Obstacle, Sharing
from loopfeat.analysis.dependence.verdict import obstacle_of
from loopfeat.analysis.library import Outcome
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.trace import Access, Event, LoopFrame
from loopfeat.check.directives import PRIVATISING, Directive, directives_of
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver

_LOOP_CONSTRUCTS = ("for", "simd", "taskloop", "distribute", "loop")
_REDUCING = ("reduction", "in_reduction")
_EXCLUSIVE = ("atomic", "critical", "ordered", "master", "masked")
_WORD_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LOCKING = re.compile(r"(spin|rw|rd|wr|try|timed|mutex|un)*lock|mutex|mtx|sem")
_CLAUSES = {"private": "private", "induction": "linear", "reduction": "reduction"}


def races_of(loop: LoopFeatures) -> list[tuple[Obstacle, LoopFrame]]:
    """Each fault, with the loop that carries it: this one, or one that it collapses."""
    if not any(pragma.startswith("omp ") for pragma in loop.node.pragmas):
        return []
    directives = directives_of(loop.function)
    own = [d for d in directives if d.statement is loop.node and d.has("for", "simd")]
    return _Audit(loop, own[-1], directives).races() if own else []


class _Audit:
    def __init__(
        self, loop: LoopFeatures, directive: Directive, directives: list[Directive]
    ) -> None:
        self.loop = loop
        self.directive = directive
        self.directives = directives
        around = [
            d for d in directives[: directives.index(directive) + 1] if d.governs(loop.node.span)
        ]
        makers = [position for position, d in enumerate(around) if d.has("parallel")]
        # The directives from the one that makes the threads, down to this one.
        self.region = around[makers[-1] :] if makers else [directive]
        self.makes_threads = bool(makers)
        # Critical sections and locks do not reach from one team to another.
        self.spans_teams = directive.has("distribute") and not any(
            d.number("num_teams") == 1 for d in around
        )
        self.frames = [loop.analysis.frame]
        for _ in range(min(directive.number("collapse") or 1, limits.NEST_DEPTH) - 1):
            self.frames += self.frames[-1].children[:1]

    def races(self) -> list[tuple[Obstacle, LoopFrame]]:
        if self._is_beyond_judging():
            return []
        found: dict[str, tuple[Obstacle, LoopFrame]] = {}
        for frame in dict.fromkeys(self.frames):
            analysis = self.loop.analysis.program.analysis_of(self.loop.analysis.trace, frame)
            for name, obstacle in self._faults(analysis):
                found.setdefault(name, (obstacle, frame))
        return list(found.values())

    def _is_beyond_judging(self) -> bool:
        directive, frame = self.directive, self.frames[0]
        is_serial = any(d.number("if") == 0 or d.number("num_threads") == 1 for d in self.region)
        has_lock = not self.spans_teams and any(map(_may_lock, frame.events))
        limits = ("collapse",) if directive.has("for") else ("collapse", "safelen")
        is_unclear = any(directive.has(c) and directive.number(c) is None for c in limits)
        is_doacross = bool(directive.words.get("ordered"))
        is_blind = any(
            o.kind in ("goto", "unreadable", "depth") for o in self.loop.analysis.verdict.obstacles
        )
        return (
            is_serial
            or has_lock
            or is_unclear
            or is_doacross
            or is_blind
            or directive.has("taskloop")
        )

    def _faults(self, analysis: LoopAnalysis) -> list[tuple[str, Obstacle]]:
        verdict, faults = analysis.verdict, []
        for dependence in [
            o.dependence for o in verdict.obstacles if o.dependence
        ] + verdict.dependences:
            if not dependence.resolved_by and self._is_race(dependence, analysis.frame):
                faults.append((dependence.source.address.base.name, obstacle_of(dependence)))
        for sharing in verdict.sharings:
            own = set(sharing.accesses)
            edges = [d for d in verdict.dependences if d.source in own]
            edges = [
                replace(d, is_conditional=not analysis.scope.is_unconditional(d.source))
                for d in edges
            ]
            if sharing.role == "induction":
                write = next(access for access in sharing.accesses if access.is_write)
                edges = [Dependence(write, write)]
            racing = next((d for d in edges if self._is_race(d, analysis.frame)), None)
            if racing:
                faults.append((sharing.name, _missing_clause(sharing, racing)))
        return faults

    def _is_race(self, dependence: Dependence, frame: LoopFrame) -> bool:
        accesses = (dependence.source, dependence.sink)
        if (
            dependence.doubt
            or any(map(self._is_private, accesses))
            or all(map(self._is_exclusive, accesses))
        ):
            return False
        # Data may keep conditional references apart, as a test of the thread's number does.
        picks_thread = any(event.subject == "omp_get_thread_num" for event in frame.events)
        if dependence.is_conditional and (picks_thread or not dependence.source.scalar):
            return False
        count = frame.trips.count
        if count is not None and count.is_constant and count.offset < 2:
            return False
        safe = self.directive.number("safelen")
        if safe is None or self.directive.has("for"):
            return True
        if len(self.frames) > 1 or not dependence.collision:
            return len(self.frames) == 1
        gap = frame.counter.twin.poly - frame.counter.poly
        return not solver.proves(dependence.collision, fn.at_least(gap, safe))

    def _governing(self, access: Access) -> list[Directive]:
        """The directives inside the loop, and inside its callees, that an access is under."""
        found = [
            d
            for d in self.directives[self.directives.index(self.directive) + 1 :]
            if d.governs(access.site)
        ]
        spans = [*[call.span for call in access.calls[1:]], access.span]
        for call, span in zip(access.calls, spans, strict=False):
            callee = self.loop.analysis.program.facts.effects.callee(call)
            if callee and callee.definition:
                found += [d for d in directives_of(callee.definition) if d.governs(span)]
        return found

    def _is_exclusive(self, access: Access) -> bool:
        exclusive = ("atomic",) if self.spans_teams else _EXCLUSIVE
        return any(
            d.has(*exclusive) and not d.has(*_LOOP_CONSTRUCTS) for d in self._governing(access)
        )

    def _is_private(self, access: Access) -> bool:
        base, inner = access.address.base, self._governing(access)
        variable = base.variable
        if any(base.name in d.listed(*_REDUCING) for d in self.region):
            return True
        if base.origin is not Origin.VARIABLE or variable is None:
            # Each thread of a wider region may have set a pointer of its own.
            is_wider = self.region[0] is not self.directive or not self.makes_threads
            return is_wider and self.directive.has("for") and base.origin is not Origin.PARAMETER
        if variable.is_thread_local:
            return True
        if any(variable.name in d.listed(*PRIVATISING) for d in (*self.region, *inner)):
            return True
        if any(
            "private" in argument for d in self.region for argument in d.words.get("default", [])
        ):
            return True
        return self._is_index(variable, inner) or self._is_each_threads_own(variable)

    def _is_index(self, variable: ir.Variable, inner: list[Directive]) -> bool:
        nodes = [frame.node for frame in self.frames]
        for directive in inner:
            loops = [node for node in walk(directive.statement) if isinstance(node, ir.Loop)]
            nodes += (
                loops[: directive.number("collapse") or 1]
                if directive.has(*_LOOP_CONSTRUCTS)
                else []
            )
        # In a `simd` loop, compilers keep the index of an inner loop in each lane.
        if not self.directive.has("for"):
            nodes += [frame.node for frame in self.frames[0].nest()]
        return any(
            getattr(part, "variable", None) is variable
            for node in nodes
            for part in walk(node.step)
        )

    def _is_each_threads_own(self, variable: ir.Variable) -> bool:
        """A local is, if it is declared inside the region, or the region is in a caller."""
        if variable.is_shared or not self.directive.has("for"):
            return False
        if not self.makes_threads:
            return True
        declared = [
            n.place.variable for n in walk(self.region[0].statement) if isinstance(n, ir.Declare)
        ]
        return variable in declared


def _may_lock(event: Event) -> bool:
    """By a whole word of the name, as `clock` and `next_block` lock nothing."""
    words = [word.lower() for word in _WORD_OF_NAME.findall(event.subject)]
    is_unseen = event.outcome in (Outcome.UNKNOWN_CALL, Outcome.VOLATILE, Outcome.ASSEMBLY)
    return is_unseen and any(map(_LOCKING.fullmatch, words))


def _missing_clause(sharing: Sharing, dependence: Dependence) -> Obstacle:
    clause = (
        "lastprivate"
        if sharing.role == "private" and sharing.keeps_last_value
        else _CLAUSES[sharing.role]
    )
    listed = f"{sharing.operator}:{sharing.name}" if sharing.operator else sharing.name
    is_scalar = dependence.source.scalar is not None and not dependence.source.calls
    remedy = (
        f"add `{clause}({listed})`"
        if is_scalar
        else "`loopfeat explain` gives a directive that works"
    )
    message = f"the threads share `{sharing.name}`, which needs a `{clause}` clause"
    return replace(obstacle_of(dependence), kind="missing-clause", message=message, remedy=remedy)
