"""C's integer arithmetic on symbolic values.

    unsigned char c = i + 1;   // (i + 1) mod 256, or i + 1 where 0 <= i + 1 < 256 is proven

Signed overflow is undefined, so signed arithmetic is exact. Unsigned and narrowed values wrap, and
under -fwrapv signed ones too, unless the facts at hand prove that they are in range.
"""

from loopfeat.analysis.access_info import Guard
from loopfeat.ir.types import IntType, Type
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, ZERO, Atom, Cond, Derived, Poly

_MOST_TERMS = 16
_HIGHEST_DEGREE = 5
_LONGEST_ATOM = 600


def is_manageable(value: Poly) -> bool:
    for monomial in value.terms:
        if len(monomial) > _HIGHEST_DEGREE or sum(map(len, monomial)) > _LONGEST_ATOM:
            return False
    return len(value.terms) <= _MOST_TERMS


def fitted(value: Poly, target: IntType, facts: Guard, source: IntType | None = None) -> Poly:
    """The value converted to a type. `source` is a type that it is known to fit."""
    if source is not None and target.holds(source):
        return value
    if target.name == "_Bool":
        return fn.select(fn.equal(value, 0), ZERO, ONE)
    return reduced(value, target.lowest, 1 << target.bits, facts, source)


def reduced(
    value: Poly, lowest: int, modulus: int, facts: Guard, source: IntType | None = None
) -> Poly:
    simpler = fn.unwrapped(value, modulus)
    source = source if simpler is value else None
    goals = []
    if source is None or source.lowest < lowest:
        goals.append(fn.at_least(simpler, lowest))
    if source is None or source.highest >= lowest + modulus:
        goals.append(fn.less(simpler, lowest + modulus))
    return simpler if solver.proves(facts, fn.all_of(goals)) else fn.wrap(simpler, lowest, modulus)


def arithmetic(operator: str, left: Poly, right: Poly, type_: IntType, facts: Guard) -> Poly | None:
    """None for an operation that has no symbolic form."""
    if operator in ("/", "%"):
        result = _divided(left, right, type_, facts)
        if operator == "%":
            return left - result * right if right.as_int else None
        return fitted(result, type_, facts) if type_.wraps and right.as_int == -1 else result
    if operator == ">>":
        count = right.as_int
        if count is not None:
            return fn.floor_divide(left, 1 << count) if 0 <= count < type_.bits else None
        is_natural = solver.proves(facts, fn.at_least(left, 0))
        return fn.quotient(left, fn.power(2, right)) if is_natural else None
    if operator in ("&", "|") and (one := _truth_of(left)) and (other := _truth_of(right)):
        return fn.select((fn.all_of if operator == "&" else fn.any_of)([one, other]), ONE, ZERO)
    if operator in ("|", "^") and not (left.is_constant and right.is_constant):
        return _with_bit(operator, left, right, facts) or _with_bit(operator, right, left, facts)
    if operator == "&":
        return _masked(left, right, type_, facts) or _masked(right, left, type_, facts)
    exact = _exact(operator, left, right, type_)
    # gcc defines a signed left shift to wrap, but C leaves it undefined like other overflow.
    return fitted(exact, type_, facts) if exact is not None and type_.wraps else exact


def magnitude(value: Poly, type_: Type, facts: Guard) -> Poly:
    """`abs`. Where overflow wraps, that of the lowest value is the lowest value."""
    result = fn.maximum(value, -value)
    return (
        fitted(result, type_, facts)
        if isinstance(type_, IntType) and type_.wraps_by_flag
        else result
    )


def _truth_of(value: Poly) -> Cond | None:
    """The condition under which it is 1, if it is otherwise 0."""
    atom = value.as_atom
    if isinstance(atom, Derived) and atom.operands == (ONE, ZERO):
        return atom.condition
    return None


def _with_bit(operator: str, value: Poly, mask: Poly, facts: Guard) -> Poly | None:
    """To set a bit adds it unless it is there, and to flip it then takes it away."""
    bit = mask.as_int
    if bit is None or bit < 0 or bit & (bit - 1):
        return None
    if bit == 0:
        return value
    is_set = reduced(fn.floor_divide(value, bit), 0, 2, facts)
    return value + bit - is_set * (bit if operator == "|" else 2 * bit)


def _exact(operator: str, left: Poly, right: Poly, type_: IntType) -> Poly | None:
    match operator:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "<<" if 0 <= (right.as_int or 0) < type_.bits:
            return left * fn.power(2, right)
    one, other = left.as_int, right.as_int
    if one is None or other is None or operator not in "|^":
        return None
    return Poly.of(one | other if operator == "|" else one ^ other)


def _divided(left: Poly, right: Poly, type_: IntType, facts: Guard) -> Poly:
    divisor = right.as_int or 0
    if divisor > 0 and (not type_.signed or solver.proves(facts, fn.at_least(left, 0))):
        return fn.floor_divide(left, divisor)
    return fn.quotient(left, right)


def _masked(value: Poly, mask: Poly, type_: IntType, facts: Guard) -> Poly | None:
    """A mask of the low bits takes a remainder, and its complement rounds down."""
    bits = mask.as_int
    if bits is None:
        return None
    if (constant := value.as_int) is not None:
        return Poly.of(constant & bits)
    if bits >= 0 and bits & (bits + 1) == 0:
        return reduced(value, 0, bits + 1, facts)
    unit = -bits % (1 << type_.bits)
    return fn.floor_divide(value, unit) * unit if unit and unit & (unit - 1) == 0 else None


def chosen(condition: Cond, if_true: Poly, if_false: Poly) -> Poly:
    """The value of `?:`. A macro that rounds a division chooses by sign, yet needs no cases."""
    floored = [fn.rewrite(arm, _as_floor) for arm in (if_true, if_false)]
    if all(any(getattr(atom, "kind", "") == "floor" for atom in arm.atoms) for arm in floored):
        for candidate in floored:
            arms = ((condition, if_true), (fn.negate(condition), if_false))
            if all(solver.proves([when], fn.equal(arm, candidate)) for when, arm in arms):
                return candidate
    return fn.select(condition, if_true, if_false)


def _as_floor(atom: Atom) -> Poly | None:
    if isinstance(atom, Derived) and atom.kind == "truncate":
        return fn.floor_divide(atom.operands[0], int(atom.operands[1].offset))
    return None


def compared(operator: str, left: Poly, right: Poly) -> Cond:
    if operator in ("==", "!="):
        return fn.equal(left, right) if operator == "==" else fn.negate(fn.equal(left, right))
    smaller, larger = (left, right) if operator[0] == "<" else (right, left)
    return fn.at_least(larger, smaller) if "=" in operator else fn.less(smaller, larger)
