"""Reading the uses of names from the counts, addresses and conditions of a function."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loopfeat.analysis.access_info import Access, AccessInfo, LoopFrame
from loopfeat.analysis.addresses import Base, Subscript
from loopfeat.analysis.sizes.defaults.roles import Use, Uses
from loopfeat.analysis.sizes.defaults.terms import names_in, nest_terms
from loopfeat.analysis.sizes.naming import Names
from loopfeat.polyhedra.terms import Cond, Derived, Monomial, Poly

_OPPOSITE = {Use.BOUND: Use.START, Use.START: Use.BOUND}
# What the second operand is, where it is no part of the first.
_SECOND_OPERAND = {"quotient": Use.DIVISOR, "ceiling": Use.STEP, "log": Use.STEP}


class Stride(NamedTuple):
    """A name that an index is multiplied by. In `a[i*lda + j]`, `j` lies `within` a row."""

    name: str
    row: Poly
    within: Poly
    access: Access


def read_uses(info: AccessInfo, given: Names) -> tuple[Uses, list[Stride]]:
    """A name that only decides whether a nest is reached has no use: any value would lose loops."""
    uses = Uses()
    for loop in info.frames:
        count = loop.trips.count and given.in_indices(given.bind(loop.trips.count), loop.parent)
        uses.add_count(list(_in_count(count, Use.BOUND)) if count else ())
    counted = frozenset(name for name, own in uses.by_name.items() if own - {Use.START})
    nests = [loop for loop in info.frames if loop.parent is None]
    accesses = {(a.address, a.width, a.guard): a for nest in nests for a in nest.accesses}
    strides = [s for access in accesses.values() for s in _strides(access, given, counted)]
    for stride in strides:
        uses.add([stride.name], Use.LENGTH if stride.within.depth else Use.STEP)
    offsets: dict[Base, set[Poly]] = defaultdict(set)
    for access in accesses.values():
        offsets[access.address.base].add(given.bind(access.address.offset))
        uses.add(names_in(*map(given.bind, _lengths(access))), Use.LENGTH)
    for own in offsets.values():
        uses.add_offsets(set(names_in(*own)))
        uses.add(_row_lengths(own, counted), Use.LENGTH)
    for nest in nests:
        _add_the_rest(uses, nest, given)
    return uses, strides


def _in_count(value: Poly, use: Use) -> Iterator[tuple[str, Use]]:
    for monomial, coefficient in value.terms.items():
        own = use if coefficient > 0 else _OPPOSITE.get(use, use)
        for atom in monomial:
            if not isinstance(atom, Derived):
                yield from ((name, own) for name in names_in(atom.poly))
            elif atom.kind == "power":
                is_alone = own is Use.BOUND and len(monomial) == 1
                shift = Use.EXPONENT if is_alone else Use.SCALING
                yield from ((name, shift) for name in names_in(atom.poly))
            else:
                for number, operand in enumerate(atom.operands):
                    yield from _in_count(
                        operand, _SECOND_OPERAND.get(atom.kind, own) if number else own
                    )


def _lengths(access: Access) -> Iterator[Poly]:
    yield from filter(None, (access.width, access.address.base.declared_size))
    for step in access.address.path:
        if isinstance(step, Subscript):
            yield from filter(None, (step.stride, step.extent))


def _strides(access: Access, given: Names, counted: frozenset[str]) -> Iterator[Stride]:
    """The longest comes first, and is taken to be that of the outermost index."""
    offset = given.bind(access.address.offset)
    terms = offset.terms
    depths: dict[str, tuple[int, Monomial]] = {}
    for monomial in terms:
        steady = tuple(atom for atom in monomial if not atom.depth)
        depth = max([atom.depth for atom in monomial], default=0)
        for name in names_in(*[atom.poly for atom in steady]) - counted if depth else ():
            depths[name] = max(depths.get(name, (0, ())), (depth, monomial))
    for name, (_, monomial) in sorted(depths.items(), key=lambda item: (item[1][0], item[0])):
        steady = tuple(atom for atom in monomial if not atom.depth)
        coefficient = offset.terms[monomial]
        row = Poly({steady: max(coefficient, -coefficient)})
        terms = {m: c for m, c in terms.items() if name not in names_in(Poly({m: 1}))}
        yield Stride(name, row, Poly(terms), access)


def _row_lengths(offsets: set[Poly], counted: frozenset[str]) -> Iterator[str]:
    """In `a[r*lda + j]` and `a[s*lda + j]`, the name that the products share."""
    products = {names_in(Poly({m: 1})) for offset in offsets for m in offset.terms if len(m) > 1}
    free = [names for names in products if len(names) > 1 and names.isdisjoint(counted)]
    times = Counter(name for names in free for name in names)
    return (max(sorted(names), key=times.__getitem__) for names in free)


def _add_the_rest(uses: Uses, nest: LoopFrame, given: Names) -> None:
    for loop in nest.nest():
        if loop.index:
            uses.add(names_in(given.bind(loop.index.start)), Use.OFFSET)
    for term in set(nest_terms(nest)).difference(nest.outer_guard):
        for poly in map(given.bind, term.polys if isinstance(term, Cond) else (term,)):
            uses.add(names_in(poly), Use.FLAG)
            shifts = {name for power in powers_in(poly) for name in names_in(power.poly)}
            uses.add([name for name in shifts if Use.BOUND not in uses.by_name[name]], Use.SCALING)
    for loop in nest.nest():
        inside = {c for visit in loop.visits for c in visit.guard[len(loop.body_guard) :]}
        for poly in (poly for condition in inside for poly in given.bind(condition).polys):
            if any(frame.counter in poly.symbols for frame in loop.chain):
                uses.add(names_in(poly), Use.THRESHOLD)


def powers_in(value: Poly) -> Iterator[Derived]:
    for atom in value.atoms:
        if isinstance(atom, Derived):
            yield from [atom] if atom.kind == "power" else []
            for operand in atom.operands:
                yield from powers_in(operand)
