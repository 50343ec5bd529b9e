"""A bound on the bytes that accesses touch, from the range that each subscript can take.

    a[y == 0 ? c : c - nx]   // with c = x + y*nx: rows 0 to ny - 1, and columns 0 to nx - 1

Accesses of one layout have the same address wherever they have the same buffer and subscripts. So
they touch at most a box of subscripts in each buffer, however often the loops run.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import reduce

from loopfeat.analysis.access_info import Access, Guard, LoopFrame
from loopfeat.analysis.accesses.subscripts import Flattened, delinearise, locate
from loopfeat.analysis.addresses import Origin, Pointer, Subscript
from loopfeat.analysis.sizes.buffers import Home, home_of
from loopfeat.analysis.sizes.executions import Domain, Executions
from loopfeat.analysis.sizes.preference import tighter
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.cases import Case, without_choices, without_remainders
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.extents import extents
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Cond, Derived, Poly, Role

_MOST_CASES = 160
_WIDE = 1 << 32
_ADDRESSES = 1 << 64


@frozen_value
class _Layout:
    buffers: frozenset[Hashable]
    # All that decides an address but for the buffer and the subscripts.
    steps: tuple[Hashable, ...]
    width: Poly


@frozen_value
class SubscriptRanges:
    depth: int
    executions: Executions
    domain: Callable[[Guard, LoopFrame], Domain]
    named: Callable[[Poly], Poly | None]

    def bytes_of(self, accesses: Sequence[Access]) -> Poly | None:
        """None if some subscript has no range that can be named."""
        layouts: dict[_Layout, dict[Case, None]] = defaultdict(dict)
        try:
            for access in {(a.address, a.width, a.guard): a for a in accesses}.values():
                cases = self._cases(access)
                if cases is None or sum(map(len, layouts.values())) > _MOST_CASES:
                    return None
                for layout, case in cases:
                    layouts[layout][case] = None
        except OverBudgetError:
            return None
        size = ZERO
        for layout, members in layouts.items():
            cells, width = self._cells(list(members)), self.named(layout.width)
            if cells is None or width is None:
                return None
            size += cells * width * len(layout.buffers)
        return size

    def _cases(self, access: Access) -> list[tuple[_Layout, Case]] | None:
        home, width = home_of(access.address.base, self.depth), access.width
        if home is None or width is None or width.depth >= self.depth:
            return None
        pointers = [*[base.source for base in home.tables if base.source], access.address]
        subscripts = [s for p in pointers for s in p.path if isinstance(s, Subscript)]
        if any(subscript.stride.depth >= self.depth for subscript in subscripts):
            return None
        declared = [fact for pointer in pointers for fact in self._declared(pointer)]
        if declared and len(locate(access).steps) < len(access.address.path):
            # It is seen to leave its dimension.
            declared = []
        bind = self.executions.names.bind
        facts = fn.all_of([*self._reached_if(access), *map(bind, declared)])
        if facts == FALSE:
            return []
        whole = Case(tuple([bind(s.index) for s in subscripts]), facts.conjuncts)
        whole = self._with_remainders(whole)
        if self._has_free_data(whole):
            return None
        found = []
        for case in without_choices(whole, self.depth):
            bare = [_unwrapped(value) for value in case.values]
            steps = (_shape(home, pointers), *[wraps for _, wraps in bare])
            plain = without_remainders(Case(tuple([v for v, _ in bare]), case.facts), self.depth)
            found.append((_Layout(home.buffers, steps, width), plain))
        return found

    def _reached_if(self, access: Access) -> list[Cond]:
        """At the given sizes a loop may miss its bound, which then says nothing."""
        executions = self.executions
        doubted = {
            condition
            for loop in access.loop.chain
            if loop.trips.count and executions.trips(loop) is None
            for condition in loop.body_guard[len(loop.outer_guard) + 1 :]
        }
        stated = [executions.names.bind(c) for c in access.guard if c not in doubted]
        counted = self.domain(access.guard, access.loop).conditions
        return stated + [
            c for c in counted if all(s.role is not Role.UNKNOWN_COUNT for s in c.symbols)
        ]

    def _with_remainders(self, case: Case) -> Case:
        """`i % n` is smaller than n, and has the sign of i."""
        facts = list(case.facts)
        for symbol in sorted(frozenset().union(*[value.symbols for value in case.values])):
            if symbol.remainder_of:
                dividend, divisor = [self.executions.names.bind(p) for p in symbol.remainder_of]
                if solver.proves(facts, fn.at_least(divisor, 1)):
                    is_natural = solver.proves(facts, fn.at_least(dividend, 0))
                    least = ZERO if is_natural else -divisor + 1
                    facts += fn.within(symbol.poly, least, divisor).conjuncts
        return Case(case.values, tuple(facts))

    def _has_free_data(self, case: Case) -> bool:
        """A quick way out for `a[index[i]]`: data that no fact mentions."""
        bounded = frozenset().union(*[fact.symbols for fact in case.facts])
        return any(
            atom in value.symbols and atom.depth >= self.depth and atom not in bounded
            for value in case.values
            for atom in value.atoms
        )

    def _declared(self, pointer: Pointer) -> list[Cond]:
        """C keeps a subscript inside its array, which is all that is known of one from data."""
        base = pointer.base
        room = base.declared_size if base.origin is Origin.VARIABLE else None
        facts = []
        for position, step in enumerate(pointer.path):
            if not isinstance(step, Subscript):
                room = None
                continue
            is_data = any(
                s.depth >= self.depth and s.role is Role.VALUE for s in step.index.symbols
            )
            # A pointer that is advanced may have a later subscript bring it back.
            is_trusted = step.is_written and all(
                later.is_written
                for later in pointer.path[position:]
                if isinstance(later, Subscript)
            )
            if is_data and is_trusted and step.extent and room == step.extent * step.stride:
                facts.append(fn.within(step.index, 0, step.extent))
            room = step.stride
        return facts

    def _cells(self, cases: list[Case]) -> Poly | None:
        cells = ONE
        for position in range(len(cases[0].values)):
            for column in zip(*self._split(cases, position), strict=True):
                placed = [(value, case.facts) for value, case in zip(column, cases, strict=True)]
                lengths = [n for e in extents(placed, self.depth) if (n := self.named(e))]
                if not lengths:
                    return None
                cells *= reduce(tighter, lengths)
        return cells

    def _split(self, cases: list[Case], position: int) -> list[tuple[Poly, ...]]:
        """Rows and columns. A proof puts `y*n + n - 1` in row y, but any split is safe."""
        if any(case.values[position].denominator != 1 for case in cases):
            # Its parts need not be whole numbers.
            return [(case.values[position],) for case in cases]
        flat = [Flattened(case.values[position], ONE, case.facts) for case in cases]
        proven = delinearise(flat, self.depth, needs_proof=True)
        is_linear = all(
            len(monomial) == 1 and not isinstance(monomial[0], Derived)
            for parts in proven
            for part in parts
            for monomial in part.terms
            if any(atom.depth >= self.depth for atom in monomial)
        )
        return proven if is_linear else delinearise(flat, self.depth, needs_proof=False)


def _shape(home: Home, pointers: list[Pointer]) -> Hashable:
    paths = [tuple([s.stride if isinstance(s, Subscript) else s for s in p.path]) for p in pointers]
    return tuple(paths), tuple([base.version for base in home.tables])


def _unwrapped(index: Poly) -> tuple[Poly, tuple[Poly, ...]]:
    """What a wide subscript wraps, and how. Equal values wrap alike, and addresses wrap anyway."""
    atom = index.as_atom
    if not isinstance(atom, Derived) or atom.kind != "wrap" or atom.operands[2].offset < _WIDE:
        return index, ()
    value, lowest, modulus = atom.operands
    inner = fn.unwrapped(value, int(modulus.offset))
    return _unwrapped(inner) if modulus.offset >= _ADDRESSES else (inner, (lowest, modulus))
