"""Yes-or-no questions about integer sets. Over budget, each gives its cautious answer."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.context import OverBudgetError, budgeted
from loopfeat.polyhedra.elimination import quick_test
from loopfeat.polyhedra.matrices import System, Written, as_matrices, convex_pieces, system_of
from loopfeat.polyhedra.shadows import shadow_of
from loopfeat.polyhedra.terms import FALSE, Atom, Cond, Derived, Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region, Writer, connected, ranges

_REMEMBERED = 20_000
_MOST_CASES = 64
_MOST_SHADOWS = 6


def _cases(condition: Cond) -> int:
    """How many convex pieces isl splits a condition into, apart from its atoms."""
    if condition.kind in ("and", "or"):
        parts = [_cases(part) for part in condition.parts]
        return prod(parts) if condition.kind == "and" else max(1, sum(parts))
    return 2 if condition.kind == "!=" else 1


def _piecewise_atoms(term: Poly | Cond) -> set[Atom]:
    found: set[Atom] = set()
    for poly in term.polys if isinstance(term, Cond) else (term,):
        for atom in poly.atoms:
            if isinstance(atom, Derived) and atom.kind in fn.AFFINE_KINDS and (atom,) in poly.terms:
                found |= set() if atom.kind in ("floor", "wrap") else {atom}
                found = found.union(*[_piecewise_atoms(part) for part in atom.parts])
    return found


@lru_cache(maxsize=_REMEMBERED)
def _cost(condition: Cond) -> tuple[int, frozenset[Atom]]:
    return _cases(condition), frozenset(_piecewise_atoms(condition))


def are_plain(conditions: Sequence[Cond]) -> bool:
    """Whether their spelling shows no function and no choice, as it mostly does."""
    text = "".join(conditions)
    return "(" not in text and "or[" not in text and "!" not in text


def affordable(conditions: Sequence[Cond]) -> tuple[Cond, ...]:
    """Leave out the later conditions that would split the set too often. That only enlarges it."""
    if are_plain(conditions):
        return tuple(conditions)
    kept = []
    cases = 1
    atoms: frozenset[Atom] = frozenset()
    for condition in conditions:
        own_cases, own_atoms = _cost(condition)
        if own_cases == 1 and not own_atoms:
            kept.append(condition)
        elif (cases * own_cases) << len(atoms | own_atoms) <= _MOST_CASES:
            kept.append(condition)
            cases, atoms = cases * own_cases, atoms | own_atoms
    return tuple(kept)


def weight(conditions: Sequence[Cond]) -> int:
    """Roughly how many plain questions one question about these conditions costs."""
    if are_plain(conditions):
        return 1
    costs = list(map(_cost, conditions))
    atoms = frozenset().union(*[own for _, own in costs])
    return min(_MOST_CASES, prod([cases for cases, _ in costs]) << len(atoms))


def is_affordable(conditions: Sequence[Cond]) -> bool:
    return len(affordable(conditions)) == len(conditions)


def _sets(regions: Sequence[Region], writer: Writer) -> list[str]:
    formulas = []
    for region in regions:
        formulas.append(writer.formula(region))
        # Ranges narrow the first set, which helps, and would narrow those that cover it too.
        writer.with_ranges = False
    formulas[0] = " and ".join([formulas[0], *writer.shared_ranges()])
    space = ", ".join(writer.shared.values())
    return [f"{{ [{space}] : {formula} }}" for formula in formulas]


def _ask_isl(regions: Sequence[Region]) -> bool | None:
    """Whether the first region has a point outside the others."""
    systems = [system_of(region, not position) for position, region in enumerate(regions)]
    if all(system.pieces is not None for system in systems):
        answer = _has_point_outside(*_matrices(systems))
        if answer is not None or all(system.is_convex for system in systems):
            return answer
    # Reading text, isl drops the empty pieces as it goes, which may leave few enough.
    return _has_point_outside(*map(Written, _sets(regions, Writer(with_ranges=True))))


def _matrices(systems: Sequence[System]) -> list[Written]:
    target, *covers = systems
    columns = tuple(dict.fromkeys([monomial for system in systems for monomial in system.shared]))
    bounds = ranges(columns, any(system.has_large_number for system in systems))
    return [as_matrices(target, columns, (), bounds), *[as_matrices(c, columns) for c in covers]]


@lru_cache(maxsize=_REMEMBERED)
def _has_point_outside(target: Written, *covers: Written) -> bool | None:
    try:
        with budgeted() as context:
            points = target.read(context)
            for cover in covers:
                if points.is_empty():
                    return False
                points = points.subtract(cover.read(context))
            return not points.is_empty()
    except OverBudgetError:
        return None


def has_point(conditions: Iterable[Cond]) -> bool | None:
    """None if the budget ran out. True is sure only if the conditions are affordable."""
    parts = fn.conjuncts_of(conditions)
    return FALSE not in parts and _has_point(parts)


@lru_cache(maxsize=_REMEMBERED)
def _has_point(conditions: tuple[Cond, ...]) -> bool | None:
    """Parts that share no symbol are asked one by one, and most have been asked before."""
    answer: bool | None = True
    for part in _unrelated_parts(affordable(conditions)):
        if (own := _part_has_point(part)) is False:
            return False
        answer = answer and own
    return answer


def _unrelated_parts(conditions: Iterable[Cond]) -> list[tuple[Cond, ...]]:
    parts: list[tuple[set[Symbol], list[Cond]]] = []
    for condition in conditions:
        symbols = condition.symbols
        related = [part for part in parts if not symbols.isdisjoint(part[0])]
        if not related:
            parts.append((set(symbols), [condition]))
            continue
        joint, members = related[0]
        for other in related[1:]:
            joint |= other[0]
            members += other[1]
            parts.remove(other)
        joint |= symbols
        members.append(condition)
    return [tuple(members) for _, members in parts]


@lru_cache(maxsize=_REMEMBERED)
def _part_has_point(conditions: tuple[Cond, ...]) -> bool | None:
    answer = quick_test(conditions)
    if answer is not None:
        return answer
    return _ask_isl([Region(conditions)])


def may_hold(conditions: Iterable[Cond]) -> bool:
    return has_point(conditions) is not False


def has_point_outside(target: Region, covers: Sequence[Region]) -> bool | None:
    """A cover must be exact, for a free variable that is hidden would make it too large."""
    conditions = affordable(fn.conjuncts_of(target.conditions))
    exists = has_point(conditions)
    if not exists or not covers:
        return exists
    # The rest can hold whatever the covers do, and would keep like questions from reading alike.
    symbols = frozenset().union(*[c.symbols for cover in covers for c in cover.conditions])
    bearing = Region(tuple(connected(conditions, symbols)), target.hidden)
    return _escapes(bearing, tuple(dict.fromkeys(covers)))


@lru_cache(maxsize=2_000)
def _escapes(target: Region, covers: tuple[Region, ...]) -> bool | None:
    met = [cover for cover in covers if is_affordable(cover.conditions) and _meet(target, cover)]
    if not met:
        return True
    hidden = target.hidden.union(*[cover.hidden for cover in met])
    if hidden.isdisjoint(fn.all_of(target.conditions).symbols):
        target, met = _reduced(target, met)
    shadows = [_without_hidden(cover) for cover in met]
    plain = [fn.negate(shadow) for shadow in shadows if shadow is not None]
    answer = quick_test((*target.conditions, *plain)) if plain else None
    if answer is False or (answer and len(plain) == len(met)):
        return answer
    return _ask_isl([target, *met])


def _without_hidden(cover: Region) -> Cond | None:
    if not cover.hidden:
        return fn.all_of(cover.conditions)
    pieces = convex_pieces(cover.conditions)
    if pieces is None or len(pieces) > _MOST_SHADOWS:
        return None
    shadows = [shadow_of(Region(piece, cover.hidden)) for piece in pieces]
    found = [fn.all_of(shadow) for shadow in shadows if shadow is not None]
    return fn.any_of(found) if len(found) == len(pieces) else None


def _reduced(target: Region, covers: list[Region]) -> tuple[Region, list[Region]]:
    """The same question with its equations solved, and without what a cover repeats of it."""
    counters = frozenset(s for s in fn.all_of(target.conditions).symbols if s.role is Role.COUNTER)
    whole, values = _solved(fn.all_of(target.conditions), counters)
    reduced = []
    for cover in covers:
        own = _solved(fn.substitute_in(fn.all_of(cover.conditions), values), cover.hidden)[0]
        rest = fn.all_of([part for part in own.conjuncts if part not in whole.conjuncts])
        reduced.append(Region(rest.conjuncts, cover.hidden & rest.symbols))
    return Region(whole.conjuncts), reduced


@lru_cache(maxsize=2_000)
def _solved(whole: Cond, unknowns: frozenset[Symbol]) -> tuple[Cond, dict[Symbol, Poly]]:
    """Put in for each of the unknowns that an equation between symbols gives."""
    values: dict[Symbol, Poly] = {}
    for part in [part for part in whole.conjuncts if part.kind == "="]:
        poly = fn.substitute(part.poly, values)
        if poly.is_plain and max(map(len, poly.terms), default=0) < 2:
            given = [s for s in poly.symbols & unknowns if poly.terms[s,] in (1, -1)]
            if symbol := max(given, default=None):
                found = {symbol: symbol.poly - poly * poly.terms[symbol,]}
                values = {s: fn.substitute(value, found) for s, value in values.items()} | found
    return fn.substitute_in(whole, values), values


def _meet(target: Region, cover: Region) -> bool:
    if not target.hidden.isdisjoint(cover.hidden):
        return True
    return quick_test(cover.conditions, given=target.conditions) is not False


def is_covered(target: Region, covers: Sequence[Region]) -> bool:
    return has_point_outside(target, covers) is False


def proves(facts: Sequence[Cond], goal: Cond) -> bool:
    return all(_proves_one(facts, part) for part in goal.conjuncts)


def _proves_one(facts: Sequence[Cond], goal: Cond) -> bool:
    if goal == FALSE or (goal.kind == ">=" and fn.interval(goal.poly)[0] >= 0):
        return goal != FALSE
    relevant = connected([fact for fact in facts if fact != FALSE], goal.symbols)
    if goal.kind == ">=":
        if not relevant and all(isinstance(atom, Symbol) for atom in goal.poly.atoms):
            return False
        for fact in relevant:
            if fact.kind == ">=" and fn.interval(goal.poly - fact.poly)[0] >= 0:
                return True
    return not may_hold([fn.negate(goal), *reversed(relevant)])


def simplified(value: Poly, facts: Sequence[Cond]) -> Poly:
    """Take the branch of each piecewise atom that the facts decide."""

    def decided(atom: Atom) -> Poly | None:
        if not isinstance(atom, Derived):
            return None
        first, last = atom.operands[0], atom.operands[-1]
        if atom.kind == "truncate" and proves(facts, fn.at_least(first, 0)):
            return fn.floor_divide(first, int(last.offset))
        if atom.kind == "wrap":
            lowest = atom.operands[1]
            return first if proves(facts, fn.within(first, lowest, lowest + last)) else None
        if atom.kind in ("min", "max"):
            smaller, larger = (first, last) if atom.kind == "min" else (last, first)
            if proves(facts, fn.at_least(larger, smaller)):
                return first
            return last if proves(facts, fn.at_least(smaller, larger)) else None
        if atom.condition:
            if proves(facts, atom.condition):
                return first
            return last if proves(facts, fn.negate(atom.condition)) else None
        return None

    return fn.rewrite(value, decided)


def example(conditions: Sequence[Cond]) -> dict[Symbol, int] | None:
    """An early point with small values, preferring those that are not negative."""
    symbols = sorted(
        fn.all_of(conditions).symbols, key=lambda s: (s.role is not Role.COUNTER, s.depth, s)
    )
    for lowest in (1, 0, -16):
        floors = [fn.at_least(s.poly, lowest) for s in symbols if s.role is Role.VALUE]
        floors += [fn.at_least(s.poly, -1) for s in symbols if s.role is Role.TRUTH]
        writer = Writer(with_ranges=True)
        # The earliest point needs every range.
        writer.has_large_number = True
        for symbol in symbols:
            writer.name(symbol)
        (text,) = _sets([Region((*conditions, *floors))], writer)
        try:
            with budgeted() as context:
                points = isl.Set.read_from_str(context, text)
                others = len(writer.shared) - len(symbols)
                points = points.project_out(isl.dim_type.set, len(symbols), others)
                if not points.is_empty():
                    point = points.lexmin().sample_point()
                    return {
                        symbol: point.get_coordinate_val(isl.dim_type.set, position).to_python()
                        for position, symbol in enumerate(symbols)
                    }
        except OverBudgetError:
            break
    return None
