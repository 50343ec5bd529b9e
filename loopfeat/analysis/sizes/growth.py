"""Big-O: how the work of one execution of a loop grows, in its worst case.

A growth is a set of products of powers. Summing over a loop removes its index from them, and an
enclosing index then takes whichever of its ends makes the work greater.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.sizes.naming import has_name, usual_count
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Atom, Derived, Poly, Rational, Role, Symbol

_SMALL_CONSTANT = 16
_MOST_TERMS = 64


@frozen_value
class Factor:
    """A size, an index that is yet to be removed, or the logarithm or exponential of a size."""

    name: str
    function: str = ""
    index: Symbol | None = None


@frozen_value
class BigO:
    text: str
    # The highest total degree of a term. None if that is unknown, or the growth exponential.
    degree: Fraction | None


class _UnknownName(str):
    """Tells the symbol of an unknown count from a variable that happens to be called `T_max`."""


# A whole exponent is an int, as fractions are slow to add and to hash.
Term = frozenset[tuple[Factor, Rational]]
Growth = frozenset[Term]
_CONSTANT: Growth = frozenset([frozenset()])
# Stands for any large constant bound until a free letter is chosen for it.
_FIXED_SIZE = ""


def _single(factor: Factor) -> Growth:
    return frozenset([frozenset([(factor, 1)])])


def _term(powers: Iterable[tuple[Factor, Rational]]) -> Term:
    summed: dict[Factor, Rational] = {}
    for factor, exponent in powers:
        summed[factor] = summed.get(factor, 0) + exponent
    return frozenset((factor, exponent) for factor, exponent in summed.items() if exponent)


def _times(first: Growth, second: Growth) -> Growth:
    return _dominant(_term([*one, *other]) for one, other in product(first, second))


def _raised(growth: Growth, exponent: Rational) -> Growth:
    return frozenset(_term((factor, power * exponent) for factor, power in term) for term in growth)


def _dominant(terms: Iterable[Term]) -> Growth:
    distinct = set(terms)
    if len(distinct) == 1:
        return frozenset(distinct)
    if len(distinct) > _MOST_TERMS:
        highest: dict[Factor, Rational] = {}
        for factor, exponent in (power for term in distinct for power in term):
            highest[factor] = max(highest.get(factor, 0), exponent)
        return frozenset([_term(highest.items())])
    kept = [
        t for t in distinct if not any(other != t and _dominates(other, t) for other in distinct)
    ]
    return frozenset(kept) or _CONSTANT


def _dominates(larger: Term, smaller: Term) -> bool:
    """Name by name: an exponential beats any power, and a power any logarithm."""
    ratio = Counter(dict(_term([*larger, *[(factor, -exponent) for factor, exponent in smaller]])))
    return all(
        [ratio[Factor(f.name, function, f.index)] for function in ("2^", "", "log")] >= [0, 0, 0]
        for f in ratio
    )


def big_o(loop: LoopFrame) -> BigO:
    growth = _work(loop)
    for enclosing in reversed(loop.chain[:-1]):
        growth = _at_worst(growth, enclosing)
    positive = _dominant(frozenset(power for power in term if power[1] > 0) for term in growth)
    taken = {factor.name for term in positive for factor, _ in term}
    taken |= {s.name or "" for f in loop.chain[0].nest() for s in (f.trips.count or ZERO).symbols}
    letter = next(letter for letter in [*"NMKLPQRSUVW", "N_"] if letter not in taken)
    text = " + ".join(sorted((_spelled(term, letter) for term in positive), key=_alphabetical))
    has_degree = not any(
        factor.function == "2^" or isinstance(factor.name, _UnknownName)
        for term in positive
        for factor, _ in term
    )
    return BigO(f"O({text})", max(map(_degree, positive)) if has_degree else None)


def _alphabetical(text: str) -> tuple[str, str]:
    return text.lower(), text


def _spelled(term: Term, letter: str) -> str:
    parts = []
    for factor, exponent in sorted(
        term,
        key=lambda p: (p[0].function == "log", _alphabetical(p[0].name or letter), p[0].function),
    ):
        name = factor.name or letter
        text = {"": name, "log": f"log({name})", "2^": f"2^{name}"}[factor.function]
        if exponent == Fraction(1, 2):
            text = f"sqrt({text})"
        elif exponent != 1:
            text += f"^{exponent}" if exponent.denominator == 1 else f"^{float(exponent):.3g}"
        parts.append(text)
    return "*".join(parts) or "1"


def _unknown(name: str) -> Growth:
    return _single(Factor(_UnknownName("T_" + name.replace("#", "_"))))


# The loops of a nest are asked about one after another, and each sums over those inside it.
@lru_cache(maxsize=128)
def _work(loop: LoopFrame) -> Growth:
    body = set(_CONSTANT)
    for child in loop.children:
        body |= _work(child)
    for work in loop.hidden_work:
        if work.loop is loop:
            body |= (work.amount and _of_count(work.amount)) or _unknown(work.name)
    if any(
        effect.side_effect in (SideEffect.GOTO_CYCLE, SideEffect.UNREADABLE)
        for effect in loop.effect_sites
    ):
        body |= _unknown(loop.node.id + "_body")
    trips = _trips(loop)
    return _dominant(summed for term in _dominant(body) for summed in _summed(term, loop, trips))


def _trips(loop: LoopFrame) -> Growth:
    count = loop.trips.count
    if count is None:
        return _unknown(loop.node.id)
    count = fn.rewrite(count, usual_count)
    starts_at_index = loop.index is not None and loop.index.start.depth > 0
    # A tile has a fixed width, and slides along with the index around it.
    if starts_at_index and _is_fixed_width(count):
        return _CONSTANT
    has_floor = any(isinstance(atom, Derived) for atom in count.atoms)
    if has_floor and solver.proves(loop.body_guard, fn.less(count, _SMALL_CONSTANT + 1)):
        return _CONSTANT
    if count.is_constant and loop.trips.geometric and count.offset > 4:
        return _single(Factor(_FIXED_SIZE, "log"))
    return _of_count(count) or _unknown(loop.node.id)


def _is_fixed_width(count: Poly) -> bool:
    varying = [
        atom for atom in count.atoms if not (isinstance(atom, Derived) and atom.kind == "min")
    ]
    return not varying and all(
        any(_is_fixed_width(operand) for operand in atom.operands)
        for atom in count.atoms
        if isinstance(atom, Derived)
    )


def _of_count(value: Poly) -> Growth | None:
    """None if it depends on data. What is subtracted can only make the work less."""
    terms: set[Term] = set()
    for monomial, coefficient in value.terms.items():
        if not monomial:
            continue
        growth = _CONSTANT
        for atom in monomial if coefficient > 0 else ():
            if (factor := _of_atom(atom)) is None:
                return None
            growth = _times(growth, factor)
        if coefficient < 0 and any(
            not has_name(s) and s.role is not Role.COUNTER for a in monomial for s in a.symbols
        ):
            return None
        terms |= growth
    is_sized = any(factor.index is None for term in terms for factor, _ in term)
    if value.offset > _SMALL_CONSTANT and not is_sized:
        terms |= _single(Factor(_FIXED_SIZE))
    return _dominant(terms)


def _of_atom(atom: Atom) -> Growth | None:
    if isinstance(atom, Symbol):
        if atom.role in (Role.COUNTER, Role.GEOMETRIC):
            return _single(Factor(atom, index=atom))
        return _single(Factor(atom.name or "")) if has_name(atom) else None
    assert isinstance(atom, Derived)
    operands = [_of_count(operand) for operand in atom.operands]
    first, second = operands[0], operands[min(1, len(operands) - 1)]
    if atom.kind == "min" and (first is None or second is None):
        return first or second
    if first is None or second is None:
        return None
    match atom.kind:
        case "min":
            # Of two bounds that grow alike, the one that names no index is the tile's width.
            ranked = [
                (max(map(_degree, growth)), operand.depth, min(_spelled(t, "") for t in growth))
                for growth, operand in zip((first, second), atom.operands, strict=True)
            ]
            return first if ranked[0] <= ranked[1] else second
        case "max" | "select":
            return _dominant(first | second)
        case "quotient" | "ceiling":
            divisor = max(second, key=_degree) if len(second) == 1 else frozenset()
            return _times(first, _raised(frozenset([divisor]), -1))
        case "root":
            return _raised(first, Fraction(1, 2))
        case "log" | "power":
            function, argument = ("log", first) if atom.kind == "log" else ("2^", second)
            factors = {Factor(f.name, function, f.index) for term in argument for f, _ in term}
            return _dominant(term for factor in factors for term in _single(factor))
        case "wrap" if atom.operands[2].offset <= _SMALL_CONSTANT:
            return _CONSTANT
    return first


def _degree(term: Term) -> Fraction:
    return Fraction(sum([exponent for factor, exponent in term if factor.function != "log"]))


def _summed(term: Term, loop: LoopFrame, trips: Growth) -> Growth:
    own = {
        factor: exponent
        for factor, exponent in term
        if factor.index and factor.index.depth == loop.depth
    }
    plain = [exponent for factor, exponent in own.items() if not factor.function]
    worst = _at_worst(frozenset([term]), loop)
    if any(
        factor.index and factor.index.role is Role.GEOMETRIC and not factor.function
        for factor in own
    ):
        # A geometric series is as large as its largest term.
        return worst
    if plain and plain[0] < 0:
        # The sum of 1/k grows as a logarithm, and that of a steeper power not at all.
        logs = {Factor(f.name, "log", f.index) for t in trips for f, _ in t if plain[0] == -1}
        return _times(worst, _dominant(t for factor in logs for t in _single(factor)))
    return worst if any(factor.function == "2^" for factor in own) else _times(worst, trips)


def _at_worst(growth: Growth, loop: LoopFrame) -> Growth:
    terms: set[Term] = set()
    for term in growth:
        result: Growth = frozenset(
            [frozenset(p for p in term if not p[0].index or p[0].index.depth != loop.depth)]
        )
        for factor, exponent in term:
            if factor.index and factor.index.depth == loop.depth and exponent > 0:
                largest = _largest(factor.index, loop)
                if factor.function:
                    inner = {
                        Factor(f.name, factor.function, f.index) for t in largest for f, _ in t
                    }
                    largest = _dominant(t for f in inner for t in _single(f))
                result = _times(result, _raised(largest, exponent))
        terms |= result
    return _dominant(terms)


def _largest(index: Symbol, loop: LoopFrame) -> Growth:
    geometric = loop.trips.geometric
    if index.role is Role.COUNTER or geometric is None:
        return _trips(loop)
    if not geometric.grows:
        return _of_count(geometric.start) or _unknown(loop.node.id)
    limits = [c.poly for c in loop.trips.implied if c.poly.terms.get((index,), 0) < 0]
    limit = _of_count(fn.substitute(limits[0], {index: ZERO})) if limits else None
    return limit or _unknown(loop.node.id)
