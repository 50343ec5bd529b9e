"""The verdict on one alias set: independent, a reduction, private, or in the way.

    for (i...) { t = a[i]; s += t * t; b[i] = t; }   // t: private; s: reduction; b: independent

Its conflicts go if all are updates by one operator, or if each read gets its value from its own
iteration and the last values can be kept. Each way out needs a proof; without one they stand.
"""

from dataclasses import dataclass, field
from itertools import islice, product

from loopfeat.analysis.access_info import Access, AccessInfo
from loopfeat.analysis.accesses.alias_sets import AliasSet, BaseObject, is_local_to_iteration
from loopfeat.analysis.addresses import Origin, Real
from loopfeat.analysis.dependence.conflicts import Conflict, alike, carried_conflicts
from loopfeat.analysis.dependence.dataflow import ArrayDataflow
from loopfeat.analysis.dependence.iterations import Iterations
from loopfeat.analysis.dependence.reasons import Dependence, Sharing
from loopfeat.analysis.dependence.scalars import ScalarFlow
from loopfeat.analysis.library import SideEffect, library_function
from loopfeat.analysis.pointers.graph import ANYTHING, Target
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.summaries.reductions import FLAG, Reduction
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import outermost, walk, without_conversions
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, Poly

# Edges listed for one conflict between two groups of like references.
_MOST_EDGES = 400


@dataclass(eq=False)
class SetVerdict:
    alias_set: AliasSet
    base_object: BaseObject
    iterations: Iterations
    info: AccessInfo
    facts: ProgramFacts
    dependences: list[Dependence] = field(default_factory=list)
    sharing: Sharing | None = None
    # True if private copies would serve, but for the values that they must leave behind.
    lacks_only_last_values: bool = False

    @cached_property
    def accesses(self) -> list[Access]:
        return [member.access for member in self.alias_set.members]

    @cached_property
    def dataflow(self) -> ArrayDataflow:
        return ArrayDataflow(self.alias_set, self.iterations)

    @cached_property
    def scalar(self) -> ScalarFlow | None:
        variable, frame = self.accesses[0].scalar, self.iterations.scope.frame
        if variable is None or not all(access.scalar for access in self.base_object.accesses):
            return None
        is_tracked = variable in frame.heads or self.is_local
        return ScalarFlow(variable, self.accesses, frame) if is_tracked else None

    @property
    def is_local(self) -> bool:
        return is_local_to_iteration(self.base_object, self.iterations.scope.depth)

    @property
    def is_wandering(self) -> bool:
        """Whether its base itself may differ between iterations."""
        root = self.base_object.root
        return root is not None and root.depth >= self.iterations.scope.depth

    @property
    def stands_in_the_way(self) -> bool:
        return self.sharing is None and bool(self.dependences)

    @property
    def is_taken_for_dead(self) -> bool:
        """Whether it is private only because nothing reads it after the loop."""
        is_private = self.sharing is not None and self.sharing.role == "private"
        return is_private and self.scalar is not None and not self.scalar.is_always_written

    def decide(self) -> None:
        if self.is_local or (self.scalar and self._decide_scalar(self.scalar)):
            return
        conflicts = (
            self._wandering_conflicts()
            if self.is_wandering
            else carried_conflicts(self.alias_set, self.iterations)
        )
        if not conflicts:
            return
        involved = {
            m.access: None for c in conflicts for group in (c.sources, c.sinks) for m in group
        }
        self.sharing = self._as_reduction(list(involved))
        if self.sharing is None and not self.is_wandering:
            self.sharing = self._as_private(conflicts) or self._as_flag(list(involved))
        role = self.sharing.role if self.sharing else ""
        if self.lacks_only_last_values and not role:
            conflicts = [
                c for c in conflicts if c.sources[0].access.is_write and c.sinks[0].access.is_write
            ] or conflicts
        self.dependences = [
            Dependence(source.access, sink.access, c.doubt, c.is_conditional, c.collision, role)
            for c in conflicts
            for source, sink in islice(product(c.sources, c.sinks), _MOST_EDGES)
        ]

    def _share(
        self, role: str, accesses: list[Access], operator: str = "", **kept: bool
    ) -> Sharing:
        base = self.base_object.base
        variable = base.variable if base.origin in (Origin.VARIABLE, Origin.PARAMETER) else None
        return Sharing(base.name, role, variable, tuple(accesses), operator, **kept)

    def _decide_scalar(self, flow: ScalarFlow) -> bool:
        """The common cases, which need no arithmetic. False leaves it to the general method."""
        frame, variable = flow.frame, flow.variable
        is_live = self._is_live_after()
        reduction = self._as_reduction(self.accesses) if flow.exposed_reads else None
        if reduction and variable not in frame.tested:
            self.sharing = reduction
        elif variable in frame.inductions:
            self.sharing = self._share("induction", self.accesses, keeps_last_value=is_live)
            return True
        elif not flow.exposed_reads and (flow.is_always_written or not is_live):
            self.sharing = self._share("private", self.accesses, keeps_last_value=is_live)
        else:
            return False
        # Each write and each read may meet, but one edge of each kind says as much.
        write = next(access for access in self.accesses if access.is_write)
        pairs = [(write, write), *[p for r in flow.reads[:1] for p in ((write, r), (r, write))]]
        self.dependences = [Dependence(a, b, resolved_by=self.sharing.role) for a, b in pairs]
        return True

    def _wandering_conflicts(self) -> list[Conflict]:
        groups = alike(self.alias_set.members)
        name = self.base_object.base.name
        doubt = f"`{name}` may point at the same memory in different iterations"
        self.iterations.spend(len(groups) ** 2 // 50)
        return [
            Conflict(sources, sinks, doubt, False, ())
            for sources, sinks in product(groups, groups)
            if sources[0].access.is_write or sinks[0].access.is_write
        ]

    def _as_reduction(self, accesses: list[Access]) -> Sharing | None:
        first = accesses[0].reduction
        if first is None or self.is_wandering:
            return None
        kinds = {a.reduction and (a.reduction.operator, a.reduction.type) for a in accesses}
        # Accumulators that overlap in part, through a cast or as bit-fields, would not combine.
        involved = set(accesses)
        members = [member for member in self.alias_set.members if member.access in involved]
        is_aligned = all(m.span == ONE and m.is_whole for m in members)
        # Scattered updates through two pointers into one array are a collision, and no histogram.
        scattered = [
            m.access for m in members if not all(map(self.iterations.scope.is_exact, m.coordinates))
        ]
        pointers = {a.span.tokens[0].value for a in scattered if not a.calls} - {"(", "*"}
        if len(kinds) > 1 or not is_aligned or len(pointers) > 1:
            return None
        if not all(map(self._can_be_read_early, self._skipped_reads(accesses))):
            return None
        if not all(self._has_partners_alone(a.reduction) for a in accesses if a.reduction):
            return None
        return self._share("reduction", accesses, first.operator)

    def _has_partners_alone(self, reduction: Reduction) -> bool:
        """Which iterations find a new extreme depends on the order, so nothing else may see it."""
        if not reduction.partners:
            return True
        variables = {place.variable for place in reduction.partners}
        accesses = self.iterations.scope.accesses
        written = {t for access in accesses if access.is_write for t in access.address.base.targets}
        # The key may step by the length of an array type, which it does not spell.
        if reduction.key and any(a.is_write and a.scalar and a.scalar.is_hidden for a in accesses):
            return False
        in_key = set(walk(reduction.key)).difference(reduction.partners)
        return all(
            (access.scalar not in variables or access.place in reduction.partners)
            and (
                access.scalar not in variables or access.address.depth < self.iterations.scope.depth
            )
            and (access.place not in in_key or _is_spared(access, written))
            for access in accesses
        )

    def _as_flag(self, accesses: list[Access]) -> Sharing | None:
        """Stores of one constant give the same in any order, where no other iteration reads."""
        involved, first = set(accesses), accesses[0]
        number = first.value.value if isinstance(first.value, Real) else first.value
        is_flag = all(
            m.access.is_write and m.span == ONE and m.is_whole and m.access.place is not None
            for m in self.alias_set.members
            if m.access in involved
        )
        if not is_flag or not isinstance(number, Poly) or not number.is_constant:
            return None
        # Floating-point zeros differ in sign, which the executor does not follow.
        if isinstance(first.value, Real) and (not number.offset or first.value.rounded_to):
            return None
        if len({(a.value, a.place and types.unqualified(a.place.type)) for a in accesses}) > 1:
            return None
        if any(map(self.iterations.scope.is_unconditional, accesses)):
            return None
        return self._share("reduction", accesses, FLAG)

    def _skipped_reads(self, accesses: list[Access]) -> list[Access]:
        """The loads that the accumulator's value skips in this order, and need not in another."""
        operands = [part for a in accesses if a.reduction for part in a.reduction.skipped]
        places = set(walk(*operands))
        return [a for a in self.iterations.scope.accesses if a.place in places and not a.scalar]

    def _can_be_read_early(self, read: Access) -> bool:
        """It lies within a declared object, or is loaded by the same iteration in any case."""
        address, scope = read.address, self.iterations.scope
        if not self._is_alive(read):
            return False
        own = [c for c in read.guard if scope.is_exact(c)]
        size = address.base.declared_size
        if size is not None and read.width is not None:
            inside = fn.within(address.offset, 0, size - read.width + 1)
            if solver.proves(own, inside):
                return True
        return any(
            (other.address, other.width) == (address, read.width)
            and other.is_certain
            and len(other.guard) < len(read.guard)
            and other.guard == read.guard[: len(other.guard)]
            and other not in self._all_skipped
            for other in scope.accesses
        )

    def _is_alive(self, read: Access) -> bool:
        """Whether its object has surely been neither freed nor left behind by its block."""
        variable = read.address.base.variable
        if read.address.base.origin is not Origin.VARIABLE or variable is None:
            effects = self.facts.effects.of_loop(self.iterations.scope.frame.node)
            return SideEffect.ALLOCATION not in effects.side_effects
        is_named = read.place is not None and isinstance(outermost(read.place), ir.Named)
        is_in_block = variable.scope is not None and variable.scope.holds(read.site)
        return is_named or variable.outlives_call or is_in_block

    @cached_property
    def _all_skipped(self) -> set[Access]:
        return set(self._skipped_reads(self.iterations.scope.accesses))

    def _as_private(self, conflicts: list[Conflict]) -> Sharing | None:
        """Private copies serve if no read sees another iteration's write, now or after the loop."""
        dataflow = self.dataflow
        written_first: dict[Access, bool] = {}
        for conflict in conflicts:
            reads, writes = conflict.sources, conflict.sinks
            if reads[0].access.is_write:
                reads, writes = writes, reads
            for read in [] if reads[0].access.is_write else reads:
                if read.access not in written_first:
                    written_first[read.access] = dataflow.is_always_written_first(read)
                if not written_first[read.access] and not dataflow.is_shielded_from(
                    read, writes[0]
                ):
                    return None
        reads_only_own = all(written_first.get(a) for a in self.accesses if not a.is_write)
        is_live = self._is_live_after() or not reads_only_own
        if is_live:
            self.lacks_only_last_values = True
            # An array that is only written is an output, and no temporary.
            if not written_first and not self.scalar:
                return None
            if not all(dataflow.is_rewritten_last(group[0]) for group in alike(dataflow.writes)):
                return None
        return self._share(
            "private",
            self.accesses,
            keeps_first_value=is_live,
            keeps_last_value=is_live,
            reads_only_own=reads_only_own,
        )

    def _is_live_after(self) -> bool:
        base, frame = self.base_object.base, self.iterations.scope.frame
        variable = base.variable
        if base.origin is not Origin.VARIABLE or variable is None or variable.is_shared:
            return True
        if variable.is_hidden and variable.address_taken:
            # A compound literal has no name by which to find its uses.
            return True
        if self.scalar and not is_exposed(variable) and not self.info.has_goto_cycle:
            return frame.after.get(variable) in self.info.live
        # Sets that are apart for one stride may meet in a later execution, for another.
        steps = [step for access in self.base_object.accesses for step in access.address.path]
        sizes = [self.alias_set.cell_bytes, *[getattr(step, "stride", ONE) for step in steps]]
        repeats = frame.may_repeat or self.info.has_goto_cycle
        may_change = any(size.depth or (repeats and size.symbols) for size in sizes)
        if may_change and self.base_object.alias_sets[1:]:
            return True
        if self.facts.points_to.is_stored(next(iter(base.targets))):
            return True
        return not _is_confined(variable, frame.node, self.info.function)

    def flow_pairs(self) -> tuple[int, int]:
        """The pairs of a write and a read that may get its value, and those that cross."""
        may_cross = self.stands_in_the_way and any(d.kind == "flow" for d in self.dependences)
        if self.scalar:
            everything, crossing = self.scalar.pairs()
            return everything, crossing if may_cross else 0
        everything = crossing = 0
        carried = {(d.source, d.sink) for d in self.dependences}
        reads = [member for member in self.alias_set.members if not member.access.is_write]
        self.iterations.spend(len(reads) * len(self.dataflow.writes) // 200)
        for write in self.dataflow.writes:
            for read in reads:
                across = (write.access, read.access) in carried and (
                    self.is_wandering or self.dataflow.may_flow(write, read, across=True)
                )
                crossing += across and may_cross
                everything += across or self.dataflow.may_flow(write, read, across=False)
        return everything, crossing


def _is_spared(read: Access, written: set[Target]) -> bool:
    """By objects, as two bases, such as `t[j]` and `t[0]`, may be one address."""
    own = read.address.base.targets
    return written.isdisjoint(own) and ANYTHING not in written and ANYTHING not in own


def _cannot_return_address(call: ir.Call) -> bool:
    return not types.may_hold_pointer(call.type) and (
        not isinstance(call.type, types.IntType)
        or call.type.size < (types.size_of(call.callee.type) or types.POINTER_BYTES)
        or library_function(call.function) is not None
    )


def _is_confined(variable: ir.Variable, loop: ir.Loop, function: ir.Function) -> bool:
    """Whether only this loop names a local, and lends its address to calls alone."""
    lent: set[ir.Node] = set()
    start = loop.initialiser.span.last + 1 if loop.initialiser else loop.span.first
    for node in walk(function.body):
        if isinstance(node, ir.Unreadable):
            return False
        if isinstance(node, ir.Declare):
            lent.add(node.place)
        elif isinstance(node, ir.Call) and _cannot_return_address(node):
            lent.update(without_conversions(argument) for argument in node.arguments)
        elif node not in lent and isinstance(node, (ir.AddressOf, ir.Named)):
            place = outermost(node.place) if isinstance(node, ir.AddressOf) else node
            is_inside = start <= node.span.first <= loop.span.last
            is_own = isinstance(place, ir.Named) and place.variable is variable
            if is_own and (place is not node or not is_inside):
                return False
    return True
