"""Building conditions and derived atoms, folded as far as their operands allow."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from math import comb, floor, inf, isqrt
from typing import cast

from loopfeat.polyhedra.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Atom,
    Cond,
    Derived,
    Monomial,
    Poly,
    Role,
    Symbol,
    total,
)

Interval = tuple[float | Fraction, float | Fraction]
# The kinds of atom that isl can express; the others are free variables to it.
AFFINE_KINDS = frozenset(["floor", "truncate", "min", "max", "select", "wrap"])
_LARGEST_EXPONENT = 4096


_REMEMBERED = 10_000


@lru_cache(maxsize=_REMEMBERED)
def at_least(left: Poly, right: Poly | int) -> Cond:
    return _not_negative(left - right)


def _not_negative(poly: Poly) -> Cond:
    if poly.is_constant:
        return TRUE if poly.offset >= 0 else FALSE
    for monomial, coefficient in poly.terms.items():
        atom = monomial[0] if len(monomial) == 1 else None
        if type(atom) is Derived and atom.kind == ("min" if coefficient > 0 else "max"):
            rest = poly - atom.poly * coefficient
            return all_of([at_least(rest + operand * coefficient, 0) for operand in atom.operands])
    if (scale := poly.denominator) != 1:
        poly *= scale
    if (stride := poly.stride) > 1:
        poly = (poly - poly.offset % stride) / stride
    return Cond(">=", poly)


@lru_cache(maxsize=_REMEMBERED)
def less(left: Poly, right: Poly | int) -> Cond:
    return _not_negative(Poly.of(right) - left - 1)


@lru_cache(maxsize=_REMEMBERED)
def equal(left: Poly, right: Poly | int) -> Cond:
    poly = left - right
    if poly.is_constant:
        return FALSE if poly.offset else TRUE
    if (scale := poly.denominator) != 1:
        poly *= scale
    stride = poly.stride
    if poly.offset % stride:
        return FALSE
    atom = poly.as_atom
    if isinstance(atom, Derived) and atom.condition and atom.operands == (ONE, ZERO):
        return negate(atom.condition)
    return Cond("=", poly / (stride if poly.terms[max(poly.terms)] > 0 else -stride))


@lru_cache(maxsize=_REMEMBERED)
def within(value: Poly, start: Poly | int, end: Poly | int) -> Cond:
    return all_of([at_least(value, start), less(value, end)])


@lru_cache(maxsize=_REMEMBERED)
def negate(condition: Cond) -> Cond:
    if condition.kind == ">=":
        return less(condition.poly, 0)
    if condition.kind in ("=", "!="):
        return Cond("=" if condition.kind == "!=" else "!=", condition.poly)
    negated = [negate(part) for part in condition.parts]
    return any_of(negated) if condition.kind == "and" else all_of(negated)


def all_of(conditions: Iterable[Cond]) -> Cond:
    return _joined("and", conditions, FALSE)


def conjuncts_of(conditions: Iterable[Cond]) -> tuple[Cond, ...]:
    """Those of `all_of`, which would spend most of its time on spelling their conjunction."""
    parts = _parts("and", conditions)
    return (FALSE,) if FALSE in parts else tuple(parts)


def any_of(conditions: Iterable[Cond]) -> Cond:
    return _joined("or", conditions, TRUE)


def _parts(kind: str, conditions: Iterable[Cond]) -> dict[Cond, None]:
    parts: dict[Cond, None] = {}
    for condition in conditions:
        if condition.kind != kind:
            parts[condition] = None
        elif condition.parts:
            parts.update(dict.fromkeys(condition.parts))
    return parts


def _joined(kind: str, conditions: Iterable[Cond], decisive: Cond) -> Cond:
    parts = _parts(kind, conditions)
    if decisive in parts:
        return decisive
    if not parts:
        return TRUE if kind == "and" else FALSE
    return next(iter(parts)) if len(parts) == 1 else Cond(kind, parts=tuple(parts))


def floor_divide(value: Poly, divisor: int) -> Poly:
    """The divisor is positive."""
    scale = value.denominator
    value, divisor = value * scale, divisor * scale
    whole = Poly({m: c // divisor for m, c in value.terms.items() if c % divisor == 0})
    rest = value - whole * divisor
    if rest.is_constant:
        return whole + rest.offset // divisor
    carried = rest.offset // divisor
    return whole + carried + Derived("floor", rest - carried * divisor, Poly.of(divisor)).poly


def truncate(value: Poly, divisor: int) -> Poly:
    """C's division by a positive constant."""
    if value.is_constant:
        return Poly.of(int(Fraction(value.offset) / divisor))
    if value.stride % divisor == 0 and value.offset % divisor == 0:
        return value / divisor
    return Derived("truncate", value, Poly.of(divisor)).poly


def quotient(value: Poly, divisor: Poly) -> Poly:
    """C's division by anything."""
    constant = divisor.as_int
    if not constant:
        return Derived("quotient", value, divisor).poly
    return truncate(value, abs(constant)) * (1 if constant > 0 else -1)


def ceiling_quotient(value: Poly, divisor: Poly) -> Poly:
    """The divisor is positive wherever the result is used."""
    if (constant := divisor.as_int) is not None:
        return floor_divide(value + constant - 1, constant) if constant > 0 else ZERO
    whole, remainder = value.divide(divisor)
    return whole if remainder == ZERO else Derived("ceiling", value, divisor).poly


def minimum(first: Poly, second: Poly) -> Poly:
    low, high = interval(first - second)
    if high <= 0 or low >= 0:
        return first if high <= 0 else second
    return Derived("min", *sorted((first, second), key=lambda poly: poly.key)).poly


def maximum(first: Poly, second: Poly) -> Poly:
    low, high = interval(first - second)
    if high <= 0 or low >= 0:
        return second if high <= 0 else first
    return Derived("max", *sorted((first, second), key=lambda poly: poly.key)).poly


def select(condition: Cond, if_true: Poly, if_false: Poly) -> Poly:
    if condition == TRUE or if_true == if_false:
        return if_true
    if condition == FALSE:
        return if_false
    if condition in (at_least(if_true, if_false), less(if_false, if_true)):
        return maximum(if_true, if_false)
    if condition in (at_least(if_false, if_true), less(if_true, if_false)):
        return minimum(if_true, if_false)
    return Derived("select", if_true, if_false, condition=condition).poly


def wrap(value: Poly, lowest: int, modulus: int) -> Poly:
    """The number from `lowest` on that is congruent to the value."""
    if (constant := value.as_int) is not None:
        return Poly.of((constant - lowest) % modulus + lowest)
    return Derived("wrap", value, Poly.of(lowest), Poly.of(modulus)).poly


def unwrapped(value: Poly, modulus: int) -> Poly:
    """A simpler value that is congruent to this one."""
    if value.is_plain:
        return value
    inner = {
        atom: unwrapped(atom.operands[0], modulus)
        for atom in value.atoms
        if isinstance(atom, Derived)
        and atom.kind == "wrap"
        and atom.operands[2].offset % modulus == 0
    }
    return value.with_atoms(dict(inner.items())) if inner and value.denominator == 1 else value


def wraps_in(term: Poly | Cond) -> list[Derived]:
    """Inner ones first."""
    found: list[Derived] = []
    # A condition spells its own structure.
    has_none = "wrap(" not in term if isinstance(term, Cond) else term.is_plain
    if has_none:
        return found
    for poly in term.polys if isinstance(term, Cond) else (term,):
        for atom in poly.atoms:
            if isinstance(atom, Derived):
                found += [inner for part in atom.parts for inner in wraps_in(part)]
                found += [atom] if atom.kind == "wrap" else []
    return list(dict.fromkeys(found))


def is_in_range(wrapped: Derived) -> Cond:
    """Where a wrap leaves its operand as it is."""
    value, lowest, modulus = wrapped.operands
    return within(value, lowest, lowest + modulus)


def floor_log(value: Poly, unit: Poly, base: int) -> Poly:
    """The greatest t with unit * base**t <= value, or -1 if there is none."""
    top, reached = value.as_int, unit.as_int
    if top is None or reached is None:
        return Derived("log", value, unit, Poly.of(base)).poly
    steps = -1
    while 0 < reached <= top:
        steps, reached = steps + 1, reached * base
    return Poly.of(steps)


def square_root(value: Poly) -> Poly:
    constant = value.as_int
    return Derived("root", value).poly if constant is None else Poly.of(isqrt(max(0, constant)))


def power(base: int, exponent: Poly) -> Poly:
    constant = exponent.as_int
    if constant is None or constant > _LARGEST_EXPONENT:
        return Derived("power", Poly.of(base), exponent).poly
    return Poly.of(base ** max(0, constant))


def rebuild(atom: Derived, operands: list[Poly], condition: Cond | None) -> Poly:
    first, last = operands[0], operands[-1]
    match atom.kind:
        case "floor":
            return floor_divide(first, int(last.offset))
        case "truncate" | "quotient":
            return quotient(first, last)
        case "ceiling":
            return ceiling_quotient(first, last)
        case "min":
            return minimum(first, last)
        case "max":
            return maximum(first, last)
        case "wrap":
            return wrap(first, int(operands[1].offset), int(last.offset))
        case "log":
            return floor_log(first, operands[1], int(last.offset))
        case "root":
            return square_root(first)
        case "power":
            return power(int(first.offset), last)
    assert condition is not None
    return select(condition, first, last)


def map_condition(condition: Cond, change: Callable[[Poly], Poly]) -> Cond:
    if condition.kind in ("and", "or"):
        parts = [map_condition(part, change) for part in condition.parts]
        return all_of(parts) if condition.kind == "and" else any_of(parts)
    poly = change(condition.poly)
    return condition if poly is condition.poly else _compared(condition.kind, poly)


def _compared(kind: str, poly: Poly) -> Cond:
    if kind == ">=":
        return at_least(poly, 0)
    return equal(poly, 0) if kind == "=" else negate(equal(poly, 0))


def rewrite(value: Poly, rule: Callable[[Atom], Poly | None]) -> Poly:
    """Replace atoms from the inside out. The rule gives None to leave one alone."""
    replaced: dict[Atom, Poly] = {}
    for atom in value.atoms:
        new = None
        if isinstance(atom, Derived):
            operands = [rewrite(operand, rule) for operand in atom.operands]
            condition = atom.condition and rewrite_condition(atom.condition, rule)
            if tuple(operands) != atom.operands or condition != atom.condition:
                new = rebuild(atom, operands, condition)
                fresh = [a for a in new.atoms if isinstance(a, Derived)]
                new = new.with_atoms({a: result for a in fresh if (result := rule(a))})
        if new := new or rule(atom):
            replaced[atom] = new
    return value.with_atoms(replaced) if replaced else value


def rewrite_condition(condition: Cond, rule: Callable[[Atom], Poly | None]) -> Cond:
    return map_condition(condition, lambda poly: rewrite(poly, rule))


def substitute(value: Poly, values: Mapping[Symbol, Poly]) -> Poly:
    if value.symbols.isdisjoint(values):
        return value
    if value.is_plain:
        return value.with_atoms(cast("Mapping[Atom, Poly]", values))
    return rewrite(value, lambda atom: values.get(atom) if isinstance(atom, Symbol) else None)


def substitute_in(condition: Cond, values: Mapping[Symbol, Poly]) -> Cond:
    if condition.symbols.isdisjoint(values):
        return condition
    if condition.parts:
        parts = [substitute_in(part, values) for part in condition.parts]
        return all_of(parts) if condition.kind == "and" else any_of(parts)
    return _compared(condition.kind, substitute(condition.poly, values))


@lru_cache(maxsize=_REMEMBERED)
def is_affine(value: Poly | Cond, depth: int) -> bool:
    """Whether the value is piecewise affine in whatever changes at `depth` or deeper."""
    for poly in value.polys if isinstance(value, Cond) else (value,):
        for monomial in poly.terms:
            is_plain = not monomial or (len(monomial) == 1 and type(monomial[0]) is Symbol)
            if not is_plain and any(atom.depth >= depth for atom in monomial):
                atom = monomial[0]
                if len(monomial) > 1:
                    return False
                if isinstance(atom, Derived) and not (
                    atom.kind in AFFINE_KINDS and all(is_affine(p, depth) for p in atom.parts)
                ):
                    return False
    return True


@lru_cache(maxsize=_REMEMBERED)
def is_exact(value: Poly | Cond, depth: int) -> bool:
    """Whether it is affine in the iteration numbers, and nothing else in it changes."""
    if value.depth < depth:
        return True
    return is_affine(value, depth) and all(
        symbol.depth < depth or symbol.role is Role.COUNTER for symbol in value.symbols
    )


@lru_cache(maxsize=_REMEMBERED)
def interval(value: Poly) -> Interval:
    """Bounds that follow from the ranges of the symbols alone."""
    low: float | Fraction = 0
    high: float | Fraction = 0
    for monomial, coefficient in value.terms.items():
        least, most = _monomial_interval(monomial)[:: 1 if coefficient > 0 else -1]
        low, high = _plus(low, _times(least, coefficient)), _plus(high, _times(most, coefficient))
    return low, high


# The only floats are the infinities, which must not meet an integer too large to convert.
def _times(a: float | Fraction, b: float | Fraction) -> float | Fraction:
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b


def _plus(a: float | Fraction, b: float | Fraction) -> float | Fraction:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


@lru_cache(maxsize=20_000)
def _monomial_interval(monomial: Monomial) -> Interval:
    term: Interval = (1, 1)
    for atom in monomial:
        ends = [_times(a, b) for a in term for b in _atom_interval(atom)]
        term = (min(ends), max(ends))
    return term


def _atom_interval(atom: Atom) -> Interval:
    if isinstance(atom, Symbol):
        return -inf if atom.low is None else atom.low, inf if atom.high is None else atom.high
    assert isinstance(atom, Derived)
    ranges = [interval(operand) for operand in atom.operands]
    (low, high), (other_low, other_high) = ranges[0], ranges[-1]
    match atom.kind:
        case "floor" | "truncate":
            rounded = floor if atom.kind == "floor" else int
            low, high = (
                end if isinstance(end, float) else rounded(Fraction(end) / Fraction(other_low))
                for end in (low, high)
            )
            return low, high
        case "min":
            return min(low, other_low), min(high, other_high)
        case "max":
            return max(low, other_low), max(high, other_high)
        case "select":
            return min(low, other_low), max(high, other_high)
        case "wrap":
            return ranges[1][0], ranges[1][0] + other_low - 1
        case "quotient" if low >= 0 and other_low >= 0:
            return 0, high
    return {"root": 0, "power": 1, "log": -1}.get(atom.kind, -inf), inf


# The loops of a nest share the sums over its inner loops.
@lru_cache(maxsize=1_000)
def sum_below(value: Poly, counter: Symbol, count: Poly) -> Poly | None:
    """The sum of the value for counter = 0 .. count - 1, if it is a polynomial in the counter."""
    powers = value.powers_of(counter)
    if powers is None:
        return None
    raised = list(accumulate([count] * len(powers), lambda lower, _: count * lower, initial=ONE))
    return total(
        coefficient * total(raised[k] * c for k, c in enumerate(_power_sum(exponent)) if c)
        for exponent, coefficient in enumerate(powers)
        if coefficient.terms
    )


@cache
def _power_sum(exponent: int) -> tuple[Fraction, ...]:
    """Coefficients of S_p(n) = sum of k**p below n, from n**(p+1) = sum of C(p+1, j) S_j(n)."""
    result = [Fraction(0)] * (exponent + 1) + [Fraction(1)]
    for lower in range(exponent):
        for k, coefficient in enumerate(_power_sum(lower)):
            result[k] -= comb(exponent + 1, lower) * coefficient
    return tuple(coefficient / (exponent + 1) for coefficient in result)


def natural_sizes(symbols: frozenset[Symbol]) -> list[Cond]:
    sizes = [
        s for s in sorted(symbols) if s.depth == 0 and s.role in (Role.VALUE, Role.UNKNOWN_COUNT)
    ]
    return [at_least(size.poly, 0) for size in sizes]
