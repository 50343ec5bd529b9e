"""Whether a loop's iterations can run in any order.

    for (i = 0; i < n; i++) { a[i] = b[i]; log_it(i); }   // the call is an obstacle

A verdict is a list of obstacles: from control, from each written alias set, and from each pair of
bases that may overlap. Only an empty list is dependence-free. A doubt or a spent budget is an
obstacle too, an unproven one, so it gives `unknown`.
"""

import re
from dataclasses import replace
from itertools import combinations, product

from loopfeat.analysis.access_info import Access, AccessInfo, LoopFrame
from loopfeat.analysis.accesses.alias_sets import BaseObject, is_local_to_iteration
from loopfeat.analysis.accesses.overlap import Overlap, OverlapAnalysis
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.addresses import Base, Origin
from loopfeat.analysis.dependence.control import (
    control_obstacles,
    errno_obstacles,
    register_obstacles,
)
from loopfeat.analysis.dependence.disguises import disguise_of
from loopfeat.analysis.dependence.iterations import Iterations
from loopfeat.analysis.dependence.reasons import EARLIER_STORES, Dependence, Obstacle, Verdict
from loopfeat.analysis.dependence.set_verdicts import SetVerdict
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.analysis.summaries.reductions import FLAG
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.polyhedra.context import OverBudgetError

# With one of these the loop's own index is not understood, so its dependences prove nothing.
_BLINDING = ("goto", "unreadable", "depth", "evaluation-order")
_SUBSCRIPT = re.compile(r"\[[^.>]*\]")
_ESTIMATED = "the share of flow dependences ran out of its work budget, and is an estimate"


class Judge:
    def __init__(
        self,
        scope: LoopScope,
        base_objects: list[BaseObject],
        info: AccessInfo,
        overlaps: OverlapAnalysis,
    ) -> None:
        self.scope = scope
        self.base_objects = base_objects
        self.info = info
        self.overlaps = overlaps
        self.verdict = Verdict(control_obstacles(scope.frame))
        self.verdict.obstacles += errno_obstacles(scope.frame, overlaps.facts)
        self.verdict.obstacles += register_obstacles(scope)
        self.iterations = Iterations(scope)
        self.alias_sets = [
            SetVerdict(alias_set, base_object, self.iterations, info, overlaps.facts)
            for base_object in base_objects
            for alias_set in base_object.alias_sets
            if any(member.access.is_write for member in alias_set.members)
        ]
        # Pairs of a write and a read that are taken to cross iterations, for want of better.
        self.doubtful_pairs = 0
        self.undecided: set[SetVerdict] = set()

    def decide(self) -> Verdict:
        verdict = self.verdict
        for alias_set in self.alias_sets:
            self._take_set(alias_set)
        self._doubt_disguised_sets()
        self._compare_base_objects()
        if any(obstacle.kind in _BLINDING for obstacle in verdict.obstacles):
            verdict.obstacles = [o for o in verdict.obstacles if o.dependence is None]
        verdict.obstacles.sort(key=lambda o: (not o.is_proven, o.kind in ("anti", "output")))
        kept = self.scope.frame.kept_past_stores
        if any(alias_set.is_taken_for_dead for alias_set in self.alias_sets):
            kept = kept | self.info.kept_for_branches
        verdict.assumed_apart += [(name, EARLIER_STORES) for name in kept]
        verdict.assumed_apart = list(dict.fromkeys(verdict.assumed_apart))
        verdict.reordered = list(dict.fromkeys(verdict.reordered))
        verdict.reduction_statements = self._reduction_statements()
        return verdict

    def _take_set(self, alias_set: SetVerdict) -> None:
        verdict = self.verdict
        try:
            alias_set.decide()
        except OverBudgetError:
            alias_set.sharing = None
            self.undecided.add(alias_set)
            message = f"testing `{alias_set.base_object.base.name}` is over the loop's work budget"
            self._note_budget(message, alias_set)
            return
        verdict.dependences += alias_set.dependences
        if alias_set.sharing is not None:
            verdict.sharings.append(alias_set.sharing)
            reduction = alias_set.sharing.accesses[0].reduction
            if alias_set.sharing.role == "reduction" and reduction and reduction.reorders_floats:
                verdict.reordered.append(alias_set.sharing.name)
        else:
            verdict.obstacles += map(obstacle_of, _worth_showing(alias_set))

    def _note_budget(self, message: str, alias_set: SetVerdict) -> None:
        spans = (alias_set.accesses[0].site,)
        self.verdict.obstacles.append(Obstacle("budget", message, False, spans))

    def _doubt_disguised_sets(self) -> None:
        obstacles = self.verdict.obstacles
        for alias_set in self.alias_sets:
            own = set(alias_set.dependences) if alias_set.stands_in_the_way else set()
            proven = [p for p, o in enumerate(obstacles) if o.is_proven and o.dependence in own]
            if proven and (disguise := disguise_of(alias_set, self.alias_sets)):
                for position in proven:
                    message = f"{obstacles[position].message} ({disguise})"
                    obstacles[position] = replace(
                        obstacles[position], message=message, is_proven=False
                    )

    def _compare_base_objects(self) -> None:
        depth = self.scope.depth
        reachable = [each for each in self.base_objects if _can_be_pointed_at(each.base)]
        for base_object in self.base_objects:
            is_table = len(base_object.bases) > 1 or (
                base_object.root is not base_object.base and base_object.base.depth >= depth
            )
            if is_table and base_object.is_written and base_object.root:
                self.verdict.assumed_apart += _rows_assumed(base_object, depth)
        written = {base_object for base_object in reachable if base_object.is_written}
        for first, second in combinations(reachable, 2):
            if first not in written and second not in written:
                continue
            overlap = self._overlap(first, second)
            self.verdict.pairs_not_apart += overlap is not Overlap.NO
            if overlap is Overlap.ASSUMED_NOT:
                pairs = product(_names_of(first).items(), _names_of(second).items())
                self.verdict.assumed_apart += [
                    (min(one, other), max(one, other))
                    for (one, is_written), (other, is_other_written) in pairs
                    if is_written or is_other_written
                ]
            elif overlap is Overlap.MAYBE:
                self._take_overlap(first, second)

    def _overlap(self, first: BaseObject, second: BaseObject) -> Overlap:
        depth = self.scope.depth
        frame = self.scope.frame
        if _keeps_apart(first, second, frame) or _keeps_apart(second, first, frame):
            return Overlap.NO
        for local, other in ((first, second), (second, first)):
            # What an iteration makes anew is beyond the reach of a pointer that is older.
            if is_local_to_iteration(local, depth) and all(b.depth < depth for b in other.bases):
                return Overlap.NO
        pairs = product(first.bases, second.bases)
        return max(self.overlaps.between(one, other, depth) for one, other in pairs)

    def _take_overlap(self, first: BaseObject, second: BaseObject) -> None:
        writer, other = (first, second) if first.is_written else (second, first)
        write, touch = writer.writes[0], (other.reads or other.accesses)[0]
        doubt = f"`{writer.base.name}` and `{other.base.name}` may overlap"
        dependence = Dependence(write, touch, doubt)
        self.verdict.dependences += [dependence, Dependence(touch, write, doubt)]
        spans = _spans(write, touch)
        if shared := self.overlaps.call_that_shares(writer.base, other.base):
            call, are_equal = shared
            spans = (*spans, call.span)
            passes = f"`{call.span.text}` on line {call.span.line} passes"
            remedy = (
                f"{passes} one array for both, so `restrict` would be wrong"
                if are_equal
                else f"{passes} parts of one array; use `restrict` only if those never overlap"
            )
        elif Origin.PARAMETER in (writer.base.origin, other.base.origin):
            remedy = "if they never overlap, declare the pointers `restrict`"
        else:
            remedy = "if they never overlap, reach them through `restrict` pointers"
        self.verdict.obstacles.append(Obstacle("overlap", doubt, False, spans, remedy, dependence))
        self.doubtful_pairs += len(first.writes) * len(second.reads)
        self.doubtful_pairs += len(second.writes) * len(first.reads)

    def _reduction_statements(self) -> int:
        """A reduction inside a callee counts as the statement that calls it."""
        body = self.scope.frame.node.body.span
        counted: dict[object, int] = {}
        for sharing in self.verdict.sharings:
            for access in sharing.accesses if sharing.role == "reduction" else ():
                if sharing.operator == FLAG:
                    counted[access.site] = 1
                elif access.reduction and body.first <= access.site.first <= body.last:
                    key = access.calls[0] if access.calls else access.reduction
                    counted[key] = 1 if access.calls else access.reduction.statements
        return sum(counted.values())

    def crossing_share(self) -> float:
        """After `decide`. It is dear, and no condition needs it."""
        flows = any(d.kind == "flow" and not d.resolved_by for d in self.verdict.dependences)
        if not flows and not self.undecided and not self.doubtful_pairs:
            return 0.0
        indices = {
            variable
            for frame in self.scope.frame.nest()
            for variable in frame.tested.intersection(frame.inductions)
        }
        everything = crossing = self.doubtful_pairs
        for alias_set in self.alias_sets:
            base = alias_set.base_object.base
            is_callees_own = alias_set.is_local and all(a.calls for a in alias_set.accesses)
            is_index = alias_set.scalar and base.variable in indices
            if is_index or is_callees_own or (base.variable and base.variable.is_hidden):
                continue
            pairs, across = self._flow_pairs(alias_set)
            everything, crossing = everything + pairs, crossing + across
        return crossing / everything if everything else 0.0

    def _flow_pairs(self, alias_set: SetVerdict) -> tuple[int, int]:
        writes = sum(access.is_write for access in alias_set.accesses)
        pairs = writes * (len(alias_set.accesses) - writes)
        try:
            return (pairs, pairs) if alias_set in self.undecided else alias_set.flow_pairs()
        except OverBudgetError:
            if not any(obstacle.kind == "budget" for obstacle in self.verdict.obstacles):
                self._note_budget(_ESTIMATED, alias_set)
            return pairs, pairs if alias_set.stands_in_the_way else 0


def _can_be_pointed_at(base: Base) -> bool:
    return base.origin is not Origin.VARIABLE or (
        base.variable is not None and is_exposed(base.variable)
    )


def _names_of(base_object: BaseObject) -> dict[str, bool]:
    """Each field's name, and whether it is written. The rows of one table go by the first's."""
    first_rows: dict[str, str] = {}
    names = {
        base: first_rows.setdefault(_SUBSCRIPT.sub("", base.name), base.name)
        for base in base_object.bases
    }
    written = {names[access.address.base] for access in base_object.writes}
    return {name: name in written for name in first_rows.values()}


def _rows_assumed(base_object: BaseObject, depth: int) -> list[tuple[str, str]]:
    assert base_object.root is not None
    if any(base.depth >= depth for base in base_object.bases):
        return [(base_object.root.name, base_object.root.name)]
    written = {access.address.base for access in base_object.accesses if access.is_write}
    names = [(a.name, b.name) for a, b in combinations(base_object.bases, 2) if written & {a, b}]
    return [(min(pair), max(pair)) for pair in names]


def _keeps_apart(promised: BaseObject, other: BaseObject, frame: LoopFrame) -> bool:
    """What is written through a `restrict` pointer is touched only through pointers based on it."""
    promise = promised.promise
    if promise is None or not _is_in_force(promise, frame):
        return False
    is_parameter = promise[0].storage is ir.Storage.PARAMETER
    for access in other.accesses:
        own, base = access.address.restricted_by, access.address.base
        is_unrelated = base.origin in (Origin.VARIABLE, Origin.PARAMETER) or (
            is_parameter and base.is_as_on_entry
        )
        has_own = own is not None and _is_in_force(own, frame)
        # An offset that holds an address, which has no range, may be the distance to the pointer.
        holds_address = any(symbol.high is None for symbol in access.address.offset.symbols)
        is_derived = promised.base.is_tied_to(base) or (holds_address and promised.base.is_tied)
        if own == promise or not (has_own or is_unrelated) or is_derived:
            return False
    return True


def _is_in_force(promise: tuple[ir.Variable, int], frame: LoopFrame) -> bool:
    """It lasts for one execution of the block that declares the pointer."""
    variable, depth = promise
    site = frame.calls[0].span if frame.calls else frame.node.span
    is_in_scope = variable.scope is not None and variable.scope.holds(site)
    return depth < frame.depth and (variable.storage is ir.Storage.PARAMETER or is_in_scope)


def _worth_showing(alias_set: SetVerdict) -> list[Dependence]:
    """Flow first. For a scalar, only the values that really cross say anything new."""
    order = {"flow": 0, "anti": 1, "output": 2}
    found = sorted(
        alias_set.dependences, key=lambda d: (bool(d.doubt), order[d.kind], _is_accumulation(d))
    )
    if alias_set.scalar is None or not found:
        return found
    exposed, surviving = alias_set.scalar.exposed_reads, alias_set.scalar.surviving_writes
    crossing = [d for d in found if d.sink in exposed and d.source in surviving]
    crossing.sort(key=_is_accumulation)
    return crossing or [next((d for d in found if d.kind == "output"), found[0])]


def _is_accumulation(dependence: Dependence) -> bool:
    return bool(dependence.source.reduction and dependence.sink.reduction)


def _spans(source: Access, sink: Access) -> tuple[Span, ...]:
    return tuple(dict.fromkeys([sink.site, source.site, sink.span, source.span]))


def obstacle_of(dependence: Dependence) -> Obstacle:
    source, sink, kind = dependence.source, dependence.sink, dependence.kind
    verb = "overwrite" if sink.is_write else "read"
    verb = f"may {verb}" if dependence.doubt else verb + "s"
    action = "written" if source.is_write else "read"
    first, second = source.span.text, sink.span.text
    later = "a later iteration" if second == first else f"`{second}`"
    message = f"{kind} dependence: `{first}` is {action}, and {later} {verb} it"
    if second != first:
        message += " in a later iteration"
    if dependence.doubt:
        message += f" ({dependence.doubt})"
    return Obstacle(
        kind, message, not dependence.doubt, _spans(source, sink), _remedy(dependence), dependence
    )


def _remedy(dependence: Dependence) -> str:
    if dependence.doubt:
        return ""
    if dependence.kind == "anti":
        return "write the results to a second array"
    if dependence.kind == "flow":
        return ""
    if dependence.source.scalar:
        return (
            "only some iterations write it and its value is used later; a max reduction may serve"
        )
    return "let only the last iteration that writes each element do so"
