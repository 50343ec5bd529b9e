"""The executor's memory: variables, loads and stores, and the record of them.

    n = s->len; a[0] = 0; m = s->len;   // m is n, unless the store may have reached `s->len`

A scalar holds a polynomial or an address. A store forgets all that it may reach, and what is
forgotten comes back as a fresh unknown, which can only widen a set of iterations or cells.
"""

import enum
from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace

from loopfeat.analysis.access_info import (
    Access,
    AccessInfo,
    Definition,
    EffectSite,
    Guard,
    LoopFrame,
    Visit,
)
from loopfeat.analysis.addresses import Base, Origin, Pointer, Subscript, Value
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.pointers.graph import ANYTHING, Kind, Target, Targets
from loopfeat.analysis.summaries.effects import (
    Effects,
    Part,
    effect_of_touching,
    is_exposed,
    is_scalar,
    part_of,
)
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.summaries.reductions import Reduction
from loopfeat.analysis.symbolic import integers, reals
from loopfeat.analysis.symbolic.row_tables import RowTable
from loopfeat.analysis.symbolic.size_names import SizeNames, readable_name
from loopfeat.analysis.symbolic.state import State, merged, narrowed
from loopfeat.analysis.symbolic.versions import MemoryVersions, is_within_reach
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import IntType, PointerType, Type
from loopfeat.ir.walk import goes_through_memory
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Atom, Cond, Derived, Poly, Role, Symbol


class Purpose(enum.Enum):
    FUNCTION = enum.auto()
    # For Big-O: a variable that holds a constant size keeps its name.
    NAMED_SIZES = enum.auto()
    # Every call is followed, and not only those inside loops.
    WHOLE_PROGRAM = enum.auto()


class Machine:
    def __init__(self, facts: ProgramFacts, function: ir.Function, purpose: Purpose) -> None:
        self.facts = facts
        self.points_to = facts.points_to
        self.purpose = purpose
        self.info = AccessInfo(function)
        self.state = State()
        self.function = function
        self.frame: LoopFrame | None = None
        self.calls: tuple[ir.Call, ...] = ()
        # False while a loop is tried out to find its induction variables.
        self.is_recording = True
        self.versions = MemoryVersions(facts, function)
        self.storage: dict[ir.Variable, Base] = {}
        # The variables that hold what followed calls return. No summary knows of them.
        self.results: dict[ir.Variable, ir.Call] = {}
        self.remembered: dict[Hashable, Value] = {}
        self.reductions: dict[ir.Place, Reduction] = {}
        self.names = SizeNames(function)
        self._choices: dict[Atom, Poly] = {}
        self._order = 0
        # By identity, as a type is slow to hash. Holding it keeps its id from being used again.
        self._fixed_sizes: dict[int, tuple[Type, Poly]] = {}
        self._unknown_sizes: dict[Hashable, tuple[Type, Poly]] = {}
        self.ties = self.info.ties
        # Whether a store was made before the tie that shows what else it may have changed.
        self.has_late_tie = False
        # By the table, and the serial number of the last write to it.
        self.row_tables: dict[tuple[Base, int], RowTable] = {}
        self.kept_past_stores: dict[str, None] = {}
        self._first_loads: dict[Hashable, tuple[int, LoopFrame | None]] = {}

    @property
    def depth(self) -> int:
        return self.frame.depth if self.frame else 0

    @property
    def settled(self) -> int:
        """How many of the guard's conditions hold throughout the current loop's body."""
        return len(self.frame.body_guard) if self.frame else 0

    @property
    def known(self) -> Guard:
        """The facts worth a proof. Outside loops, the ranges of the types must do."""
        return self.state.guard if self.frame else ()

    @property
    def is_over_budget(self) -> bool:
        return self.facts.has_intricate_bounds(self.function)

    def assume(self, condition: Cond) -> None:
        self.state.guard = narrowed(self.state.guard, condition, self.settled, self.depth)

    def merge(self, states: list[State]) -> None:
        self.state = merged(states, self.settled, self.depth, self._join)

    # Values that the source does not fix.

    def unknown_integer(self, type_: IntType, depth: int) -> Poly:
        return Symbol(Role.VALUE, depth, None, type_.lowest, type_.highest).poly

    def _named_integer(self, variable: ir.Variable, type_: IntType, depth: int) -> Poly:
        symbol = Symbol(Role.VALUE, depth, None, type_.lowest, type_.highest)
        self.names.give(symbol, variable)
        return symbol.poly

    def spelled_integer(self, type_: IntType, depth: int, span: Span) -> Poly:
        """Named after its text until a variable takes it."""
        symbol = Symbol(Role.VALUE, depth, None, type_.lowest, type_.highest)
        self.names.spell(symbol, span)
        return symbol.poly

    def blurred(self, value: Poly) -> Poly:
        """The value with an unknown for each choice or rounding in it, the same for the same."""
        unknowns: dict[Atom, Poly] = {}
        for atom in value.atoms:
            if isinstance(atom, Derived):
                fresh = Symbol(Role.VALUE, atom.depth).poly
                unknowns[atom] = self._choices.setdefault(atom, fresh)
        return value.with_atoms(unknowns) if unknowns else value

    def unknown_pointer(self, name: str, targets: Targets) -> Pointer:
        return Pointer(Base(Origin.OTHER, name, self._objects(targets), self.depth, ties=self.ties))

    def _objects(self, targets: Targets) -> Targets:
        """Only a null that the executor has seen points at nothing."""
        return self.points_to.resolve(targets) or frozenset([ANYTHING])

    def unknown_value(self, variable: ir.Variable) -> Value:
        if isinstance(variable.type, IntType):
            return self._named_integer(variable, variable.type, self.depth)
        if types.may_hold_pointer(variable.type):
            if call := self.results.get(variable):
                return self.unknown_pointer(f"{variable.name}()", self.points_to.of_value(call))
            place = ir.Named(variable.type, self.function.span, variable)
            return self.unknown_pointer(variable.name, self.points_to.of_contents(place))
        return None

    def somewhere_in(self, pointer: Pointer) -> Pointer:
        offset = Symbol(Role.VALUE, self.depth).poly
        return Pointer(pointer.base, (Subscript(ONE, offset),), pointer.restricted_by)

    def either(self, name: str, pointers: list[Pointer], depth: int) -> Pointer:
        options = tuple(dict.fromkeys(b for p in pointers for b in p.base.options or (p.base,)))
        targets = frozenset().union(*[base.targets for base in options])
        base = Base(Origin.EITHER, name, targets, depth, options=options, ties=self.ties)
        base.is_an_option = all(
            not p.offset.terms and (p.base.is_an_option or not p.base.options) for p in pointers
        )
        return Pointer(base)

    def _join(self, variable: ir.Variable, values: list[Value], condition: Cond | None) -> Value:
        first, last = values[0], values[-1]
        if condition and isinstance(first, Poly) and isinstance(last, Poly):
            choice = fn.select(condition, first, last)
            is_extreme = getattr(choice.as_atom, "kind", "") in ("min", "max")
            is_affine = all(symbol.role is not Role.TRUTH for symbol in condition.symbols)
            if (is_extreme or (self.frame and is_affine)) and integers.is_manageable(choice):
                return choice
        return self.join_pointers(variable.name, values) or self.unknown_value(variable)

    def join_pointers(self, name: str, values: list[Value]) -> Pointer | None:
        pointers = [value for value in values if isinstance(value, Pointer)]
        if len(pointers) < len(values):
            return None
        if all(pointer.base is pointers[0].base for pointer in pointers):
            return self.somewhere_in(replace(pointers[0], restricted_by=None))
        return self.either(name, pointers, self.depth)

    # Sizes and storage.

    def size_of(self, type_: Type) -> Poly:
        if known := self._fixed_sizes.get(id(type_)):
            return known[1]
        if (size := types.size_of(type_)) is not None:
            self._fixed_sizes[id(type_)] = type_, Poly.of(size)
            return Poly.of(size)
        if isinstance(type_, types.ArrayType) and (length := self.length_of(type_)):
            return length * self.size_of(type_.element)
        if types.has_variable_length(type_):
            return Symbol(Role.VALUE, self.depth, None, 1).poly
        # Two untagged structs share a name, and two arrays of missing length are equal as types.
        owner = getattr(type_, "record", None) or getattr(type_, "name", None) or id(type_)
        if owner not in self._unknown_sizes:
            name = "sizeof_" + readable_name(types.unknown_part(type_) or "array")
            self._unknown_sizes[owner] = type_, Symbol(Role.UNKNOWN_COUNT, 0, name, 1).poly
        return self._unknown_sizes[owner][1]

    def length_of(self, array: types.ArrayType) -> Poly | None:
        if not isinstance(array.length, ir.Variable):
            return None if array.length is None else Poly.of(array.length)
        if array.length not in self.state.values:
            self.state.values[array.length] = self.unknown_value(array.length)
        length = self.state.values[array.length]
        return length if isinstance(length, Poly) else None

    def declared_size(self, type_: Type | None) -> Poly | None:
        is_open = type_ is None or (isinstance(type_, types.ArrayType) and type_.length is None)
        return None if type_ is None or is_open else self.size_of(type_)

    def allocate(self, variable: ir.Variable, depth: int) -> Base:
        targets = frozenset([self.points_to.variable(variable)])
        size = self.declared_size(variable.type)
        base = Base(Origin.VARIABLE, variable.name, targets, depth, variable, size)
        self.storage[variable] = base
        return base

    def storage_of(self, variable: ir.Variable) -> Pointer:
        return (self.storage.get(variable) or self.allocate(variable, 0)).start

    # Loads and stores.

    def record(
        self, span: Span, is_write: bool, address: Pointer, width: Poly | None, is_memory: bool
    ) -> Access | None:
        if not self.is_recording or self.frame is None or self.purpose is Purpose.NAMED_SIZES:
            return None
        self._order += 1
        guard, frame = self.state.guard, self.frame
        access = Access(
            span, is_write, address, width, guard, frame, self._order, self.calls, is_memory
        )
        for enclosing in frame.chain:
            enclosing.accesses.append(access)
        return access

    def visit(self, node: ir.Node) -> None:
        if self.frame is not None and self.is_recording:
            self.frame.visits.append(Visit(node, self.state.guard, self.function, self.calls))

    def note(
        self,
        side_effect: SideEffect,
        span: Span,
        subject: str,
        spared: int = 0,
        may_be_pure: bool = False,
        why: str = "",
    ) -> None:
        """It does not concern the `spared` outermost loops."""
        for frame in self.frame.chain[spared:] if self.frame and self.is_recording else ():
            is_reached = FALSE not in self.state.guard[len(frame.outer_guard) :]
            frame.effect_sites.append(
                EffectSite(side_effect, span, subject, self.calls, is_reached, may_be_pure, why)
            )

    def note_unseen_accesses(self) -> None:
        for frame in self.frame.chain if self.frame and self.is_recording else ():
            frame.has_unseen_accesses = True

    def _outcome_of(self, place: ir.Place, address: Pointer) -> SideEffect | None:
        if side_effect := self.facts.effect_of_touching(place):
            return side_effect
        if isinstance(place, ir.Named):
            return None
        variable = address.base.variable if address.base.origin is Origin.VARIABLE else None
        if variable and is_scalar(variable):
            return effect_of_touching(ir.Named(variable.type, place.span, variable))
        return None

    def _touch(
        self, place: ir.Place, address: Pointer, is_write: bool, scalar: ir.Variable | None
    ) -> Access | None:
        if self.frame is None:
            return None
        if side_effect := self._outcome_of(place, address):
            self.note(side_effect, place.span, place.span.text)
        field = place.field if isinstance(place, ir.Member) else None
        is_partial = field is not None and (field.bits is not None or field.size is None)
        width = Poly.of(field.size) if field and field.bits and field.size else None
        if field is not None and field.size is None:
            width = self.size_of(place.record.type)  # type: ignore[attr-defined]
        width = width or self.size_of(place.type)
        access = self.record(place.span, is_write, address, width, goes_through_memory(place))
        if access:
            access.scalar, access.is_certain = scalar, not is_partial
            access.reduction, access.place = self.reductions.get(place), place
        return access

    def _scalar_at(self, place: ir.Place, address: Pointer) -> ir.Variable | None:
        base, variable = address.base, address.base.variable
        if base.origin is not Origin.VARIABLE or variable is None or not is_scalar(variable):
            return None
        is_whole = isinstance(place, ir.Named) or (
            isinstance(place, ir.Pointee)
            and address.offset == ZERO
            and types.unqualified(place.type) == types.unqualified(variable.type)
        )
        return variable if is_whole else None

    def load(self, place: ir.Place, address: Pointer) -> Value:
        variable = self._scalar_at(place, address)
        access = self._touch(place, address, False, variable)
        if variable is not None:
            definition = self.state.definitions.get(variable)
            if definition and self.is_recording:
                self.info.used.append(definition)
            if access:
                access.reads = definition
        side_effect = self._outcome_of(place, address)
        # A size from a missing header keeps its name, and nothing else can reach a plain local.
        is_steady = variable is not None and (variable.is_undeclared or not is_exposed(variable))
        if side_effect and not (side_effect is SideEffect.PERHAPS_VOLATILE and is_steady):
            return None
        value = self.value_of(variable) if variable else self._contents(place, address)
        if access:
            access.value = value
        return value

    def value_of(self, variable: ir.Variable) -> Value:
        if variable in self.state.values:
            if variable in self.state.spared:
                self._keep_past_store(variable.name)
            return self.state.values[variable]
        if not is_exposed(variable):
            return self.state.values.setdefault(variable, self.unknown_value(variable))
        address = self.storage_of(variable)
        place = ir.Named(variable.type, self.function.span, variable)
        is_constant = self.facts.never_changes(variable)
        at_start = variable.outlives_call and self.facts.starts_program(self.info.function)
        if is_constant or (
            at_start and not self.versions.read(address.base.targets, None, 0).serial
        ):
            initial = variable.initialiser
            is_spared = not is_constant and self.versions.last_assumed_apart(address.base.targets)
            if initial and is_spared:
                self._keep_past_store(variable.name)
            if isinstance(initial, ir.Constant) and isinstance(variable.type, IntType):
                if isinstance(initial.value, int):
                    return self._size_value(variable, Poly.of(initial.value))
            elif isinstance(initial, ir.Constant) and isinstance(initial.value, float):
                return reals.constant(initial.value, variable.type)
            elif isinstance(initial, ir.FunctionAddress):
                return initial.function
        if is_constant and isinstance(variable.type, IntType):
            return self.remembered.setdefault(
                variable, self._named_integer(variable, variable.type, 0)
            )
        return self._contents(place, address)

    def _contents(self, place: ir.Place, address: Pointer) -> Value:
        type_ = place.type
        if not isinstance(type_, (IntType, PointerType, types.UnknownType)):
            return None
        version = self.versions.read(address.base.targets, part_of(place), self.depth)
        bits = place.field if isinstance(place, ir.Member) and place.field.bits else None
        key = (address.base, address.offset, types.unqualified(type_), bits, version)
        table = self.row_tables.get((address.base, version.serial))
        is_row = isinstance(type_, PointerType) and table and self.size_of(type_) == table.stride
        if table and is_row and (row := table.row_at(address.offset, self.state.guard)):
            if self.versions.last_assumed_apart(address.base.targets) > table.frame.stores_before:
                self._keep_past_store(address.base.name)
            return row
        if key not in self.remembered:
            depth = max(address.depth, version.depth)
            name = place.variable.name if isinstance(place, ir.Named) else None
            if not isinstance(type_, IntType):
                targets = self._objects(self.points_to.of_contents(place))
                base = Base(Origin.LOADED, name or place.span.text, targets, depth, ties=self.ties)
                base.source, base.version = address, version
                base.is_as_on_entry = not version.serial and self._is_untouched(address.base)
                self.remembered[key] = Pointer(base)
            elif isinstance(place, ir.Named):
                self.remembered[key] = self._named_integer(place.variable, type_, depth)
            else:
                self.remembered[key] = self.spelled_integer(type_, depth, place.span)
        if self.is_recording:
            self.check_reload(key, address.base)
        return self.remembered[key]

    def _is_untouched(self, holder: Base) -> bool:
        """Whether an object is older than the function, and no store may have reached it unseen."""
        is_global = holder.variable is not None and holder.variable.outlives_call
        is_older = holder.origin is Origin.PARAMETER or is_global or holder.is_as_on_entry
        return is_older and not self.versions.last_assumed_apart(holder.targets)

    def check_reload(self, key: Hashable, base: Base) -> None:
        """That two loads give one value matters while something can recall the first."""
        latest = self.versions.last_assumed_apart(base.targets)
        is_seen = key in self._first_loads
        earlier, frame = self._first_loads.setdefault(key, (latest, self.frame))
        chain = self.frame.chain if self.frame else ()
        if frame and frame not in chain and not frame.leaves_known_values:
            earlier, _ = self._first_loads[key] = latest, self.frame
        # A step that is loaded is taken to be the same in each iteration.
        may_be_step = any(
            step is None or step.symbols for f in chain for step in f.inductions.values()
        )
        # So is what a loop has loaded before, when a loop inside it starts.
        is_carried = any(
            loop is frame
            and is_seen
            and latest > loop.stores_before
            and self.facts.effects.of_loop(loop.node).has_loop
            for loop in chain
        )
        for loop in chain:
            if latest > loop.stores_before:
                loop.steady_past_stores[base.name] = None
        if latest > earlier or (latest and may_be_step) or is_carried:
            self._keep_past_store(base.name)

    def _keep_past_store(self, name: str) -> None:
        if self.is_recording:
            self.kept_past_stores[name] = None
            # An inner loop earlier in the text may run again with what follows from this value.
            for frame in self.frame.chain[0].nest() if self.frame else ():
                frame.kept_past_stores[name] = None

    def store(self, place: ir.Place, address: Pointer, value: Value) -> None:
        variable = self._scalar_at(place, address)
        if access := self._touch(place, address, True, variable):
            access.value = value
        if variable is None or is_exposed(variable):
            self.invalidate(address.base.targets, part_of(place))
        if variable is not None:
            self.state.values[variable] = self._taken_by(variable, value)
            if variable in self.state.spared:
                self.state.spared -= {variable}
            if self.is_recording:
                self.state.definitions[variable] = Definition(access)

    def _taken_by(self, variable: ir.Variable, value: Value) -> Value:
        """A size that has no better name takes that of the variable that it is put in."""
        if value is None:
            return self.unknown_value(variable)
        if not isinstance(value, Poly) or not isinstance(variable.type, IntType):
            return value
        is_index = self.frame or variable in self.facts.changed_in_loops(self.function)
        if is_index or variable.is_hidden:
            return value
        if value.is_constant:
            is_passed = self.calls and variable.storage is ir.Storage.PARAMETER
            return value if is_passed else self._size_value(variable, value)
        atom = value.as_atom
        if isinstance(atom, Symbol) and self.names.may_rename(atom):
            self.names.give(atom, variable)
        elif any(symbol.name is None for symbol in value.symbols) or (
            isinstance(atom, Derived) and any(map(self.names.may_rename, atom.symbols))
        ):
            return self.unknown_value(variable)
        return value

    def _size_value(self, variable: ir.Variable, value: Poly) -> Value:
        self.info.has_constant_size |= value.offset > 0
        if self.purpose is not Purpose.NAMED_SIZES or value.offset <= 0:
            return value
        size = Symbol(Role.VALUE, 0, variable.name, 1, int(value.offset) + 1)
        return self.remembered.setdefault((variable, value), size.poly)

    def tie(self, one: Targets, other: Targets) -> None:
        """A pointer that was rebuilt from an integer stands for each that was made into one."""
        self._tie(*[s | self.points_to.disguised if ANYTHING in s else s for s in (one, other)])

    def _tie(self, one: Targets, other: Targets) -> None:
        if (one, other) not in self.ties and (other, one) not in self.ties:
            self.ties.append((one, other))
            self.has_late_tie |= self.versions.read(one | other, None, 0).serial > 0
            # `p < end && q < end` puts all three in one array.
            for near, far in [pair for tie in self.ties for pair in (tie, tie[::-1])]:
                for own, rest in ((one, other), (other, one)):
                    if not near.isdisjoint(own) and far != rest:
                        self._tie(rest, far)

    def _with_tied(self, targets: Collection[Target]) -> Collection[Target]:
        for one, other in self.ties:
            if not (one.isdisjoint(targets) and other.isdisjoint(targets)):
                targets = one.union(other, targets)
        return targets

    def may_meet(self, written: Targets, read: Targets) -> bool:
        """As `invalidate` would find."""
        reached = self._with_tied(written)
        is_wild = self.versions.any_is_wild(reached) or self.versions.any_is_wild(read)
        return is_wild or not read.isdisjoint(reached)

    def invalidate(self, targets: Collection[Target], part: Part) -> None:
        """Forget what is known of whatever a write to these objects may change."""
        if (tied := self._with_tied(targets)) is not targets:
            targets, part = tied, None
        self.versions.write(targets, part, self.depth)
        values = self.state.values
        if self.versions.any_is_wild(targets):
            self.state.values = values = {v: values[v] for v in values if not is_exposed(v)}
        elif self.versions.any_is_foreign(targets):
            exposed = [v for v in values if is_exposed(v)]
            self.state.spared |= {v for v in exposed if is_within_reach(self.points_to.variable(v))}
        for target in targets:
            if isinstance(target.origin, ir.Variable) and target.kind is Kind.VARIABLE:
                values.pop(target.origin, None)

    def invalidate_all(self, effects: Effects) -> None:
        for part, targets in self.facts.effects.written_objects(effects).items():
            self.invalidate(targets, part)
        self.invalidate(
            [self.points_to.variable(v) for v in effects.assigned if is_exposed(v)], None
        )
        if SideEffect.UNREADABLE in effects.side_effects:
            self.forget_everything()
        elif effects.clobbers_all:
            self.invalidate([ANYTHING], None)

    def forget_everything(self, variables: Iterable[ir.Variable] | None = None) -> None:
        """Forget all of memory, and these variables or else all of them."""
        self.versions.write_everything(self.depth)
        self.invalidate([ANYTHING], None)
        for variable in list(self.state.values) if variables is None else variables:
            if not is_exposed(variable):
                self.state.values[variable] = self.unknown_value(variable)
