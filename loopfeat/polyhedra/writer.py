"""Conditions as isl's text, with names given in order of use so that equal questions read alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Derived, Monomial, Poly, Role, Symbol

# A type's range matters only beside numbers of a like size, as a small point exists otherwise.
LARGE = 1 << 14


@dataclass(frozen=True, slots=True)
class Region:
    """The points that satisfy the conditions for some values of the hidden symbols."""

    conditions: tuple[Cond, ...]
    hidden: frozenset[Symbol] = frozenset()


class Writer:
    """What is not affine becomes a free variable, which can only enlarge a set."""

    def __init__(self, with_ranges: bool, is_opaque: Callable[[Derived], bool] | None = None):
        self.with_ranges = with_ranges
        self.is_opaque = is_opaque
        self.shared: dict[Monomial, str] = {}
        self._local: dict[Monomial, str] = {}
        self._hidden: frozenset[Symbol] = frozenset()
        self._definitions: list[str] = []
        self.has_large_number = False

    def name(self, symbol: Symbol) -> str:
        return self.shared.setdefault((symbol,), f"v{len(self.shared)}")

    def formula(self, region: Region) -> str:
        self._local, self._hidden, self._definitions = {}, region.hidden, []
        parts = [self._condition(condition) for condition in region.conditions]
        text = " and ".join(parts + self._definitions) or "true"
        return f"exists ({', '.join(self._local.values())} : {text})" if self._local else text

    def _condition(self, condition: Cond) -> str:
        if condition.kind not in ("and", "or"):
            return f"{self._linear(condition.poly)} {condition.kind} 0"
        if not condition.parts:
            return "true" if condition.kind == "and" else "false"
        return f"({f' {condition.kind} '.join([self._condition(p) for p in condition.parts])})"

    def _linear(self, poly: Poly) -> str:
        terms = sorted((poly * poly.denominator).terms.items())
        self.has_large_number |= any(not -LARGE < c < LARGE for _, c in terms)
        text = " + ".join([f"{c}{self._variable(m)}" if m else str(c) for m, c in terms])
        return text.replace("+ -", "- ") or "0"

    def _variable(self, monomial: Monomial) -> str:
        if name := self._local.get(monomial):
            return name
        atom = monomial[0]
        is_defined = (
            len(monomial) == 1
            and isinstance(atom, Derived)
            and atom.kind in fn.AFFINE_KINDS
            and not (self.is_opaque and self.is_opaque(atom))
        )
        if is_defined or any(not self._hidden.isdisjoint(part.symbols) for part in monomial):
            name = self._local[monomial] = f"e{len(self._local)}"
        elif name := self.shared.get(monomial):
            return name
        else:
            name = self.shared[monomial] = f"v{len(self.shared)}"
        if is_defined:
            assert isinstance(atom, Derived)
            condition, helpers = definition(atom)
            self._hidden |= helpers
            self._definitions.append(self._condition(condition))
        elif self.with_ranges and monomial in self._local:
            self._definitions += _range(monomial, name, inf)
        return name

    def shared_ranges(self) -> list[str]:
        widest = inf if self.has_large_number else LARGE
        return [bound for m, name in self.shared.items() for bound in _range(m, name, widest)]


def _range(monomial: Monomial, name: str, widest: float) -> list[str]:
    low, high = fn.interval(Poly({monomial: 1}))
    bounds = [f"{name} >= {low}"] if isinstance(low, int) and low > -widest else []
    return [*bounds, f"{name} <= {high}"] if isinstance(high, int) and high < widest else bounds


def definition(atom: Derived) -> tuple[Cond, frozenset[Symbol]]:
    """A condition that holds for exactly one value of the atom, and the symbols it adds."""
    laps = Symbol(Role.VALUE, atom.depth)
    return _defining_condition(atom, laps), laps.symbols


def _defining_condition(atom: Derived, laps: Symbol) -> Cond:
    value, first, last = atom.poly, atom.operands[0], atom.operands[-1]

    def holds(kind: str, poly: Poly) -> Cond:
        return Cond(kind, poly * poly.denominator)

    def between(poly: Poly, low: Poly, high: Poly) -> Cond:
        return Cond("and", parts=(holds(">=", poly - low), holds(">=", high - poly)))

    def cases(test: Cond, if_true: Cond, if_false: Cond) -> Cond:
        return fn.any_of([fn.all_of([test, if_true]), fn.all_of([fn.negate(test), if_false])])

    if atom.kind in ("floor", "truncate"):
        rounded_down = between(first, value * last, value * last + last - 1)
        if atom.kind == "floor":
            return rounded_down
        rounded_up = between(first, value * last - last + 1, value * last)
        return cases(fn.at_least(first, 0), rounded_down, rounded_up)
    if atom.kind == "wrap":
        lowest = atom.operands[1]
        congruent = holds("=", first - value - laps.poly * last)
        return fn.all_of([congruent, between(value, lowest, lowest + last - 1)])
    test = atom.condition or (fn.less(first, last) if atom.kind == "min" else fn.less(last, first))
    return cases(test, holds("=", value - first), holds("=", value - last))


def connected(conditions: Iterable[Cond], symbols: frozenset[Symbol]) -> list[Cond]:
    """The conditions that bear on these symbols, directly or through each other."""
    remaining = list(conditions)
    reached = set(symbols)
    while True:
        before = len(reached)
        for condition in remaining:
            if not reached.isdisjoint(condition.symbols):
                reached |= condition.symbols
        if len(reached) == before:
            return [c for c in remaining if not c.symbols or not reached.isdisjoint(c.symbols)]
