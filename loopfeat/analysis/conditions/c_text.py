"""Conditions as C that means the same just before the loop.

Only names whose values there are known are used. Arithmetic is done in `long`, as the names' own
types may overflow or wrap.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from loopfeat.analysis.conditions.execution import Spelling
from loopfeat.ir import types
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Atom, Cond, Derived, Monomial, Poly, Role, Symbol

_CASTS = {
    (0, 1 << 32): "unsigned",
    (types.INT.lowest, 1 << 32): "int",
    (types.LONG.lowest, 1 << 64): "long",
}
_TURNED = {">=": "<=", ">": "<", "==": "==", "!=": "!="}


class UnspeakableError(Exception):
    """A value has no name before the loop."""


class _Name(NamedTuple):
    text: str
    is_signed: bool = True
    is_long: bool = True


class Speller:
    """With `is_prose` the text is for a sentence, and may name what is unsafe to evaluate."""

    def __init__(
        self, spellings: Iterable[Spelling], facts: Sequence[Cond], is_prose: bool
    ) -> None:
        self.facts, self.is_prose = facts, is_prose
        self.spellings = [spelling for spelling in spellings if spelling.is_safe or is_prose]
        self._names: dict[Atom, _Name] = {}
        self._solved: dict[Symbol, Poly] = {}
        integers = [
            (s.value, _Name(s.text, s.type.signed or s.type.bits < 32, s.type.size == 8))
            for s in self.spellings
            if isinstance(s.value, Poly) and isinstance(s.type, types.IntType) and s.type.size <= 8
        ]
        for value, name in integers:
            if atom := value.as_atom:
                self._names.setdefault(atom, name)
        for value, name in integers * 2:
            self._solve(fn.substitute(value, self._solved), name)

    def _solve(self, value: Poly, name: _Name) -> None:
        """Where `i` holds `k + 1`, the iteration number `k` is `i - 1`."""
        nameless = [atom for atom in value.atoms if atom not in self._names]
        if len(nameless) != 1 or not isinstance(symbol := nameless[0], Symbol):
            return
        powers = value.powers_of(symbol) or []
        if len(powers) == 2 and powers[1].as_int in (1, -1):
            variable = Symbol(Role.VALUE, symbol.depth)
            self._names[variable] = name
            self._solved[symbol] = (variable.poly - powers[0]) * powers[1]

    def condition(self, condition: Cond) -> str:
        return self._condition(fn.substitute_in(condition, self._solved))

    def number(self, value: Poly) -> str:
        return self._sum(fn.substitute(value, self._solved), "long")

    def _condition(self, condition: Cond) -> str:
        if condition.kind in ("and", "or"):
            parts = [
                f"({self._condition(p)})" if p.parts else self._condition(p)
                for p in condition.parts
            ]
            if not parts:
                raise UnspeakableError
            return (" && " if condition.kind == "and" else " || ").join(parts)
        value, relation = condition.poly, {"=": "=="}.get(condition.kind, condition.kind)
        if relation == ">=" and value.offset == -1:
            value, relation = value + 1, ">"
        left = Poly({m: c for m, c in value.terms.items() if m and c > 0})
        if left == ZERO or (left - value).depth > left.depth:
            value, relation = -value, _TURNED[relation]
            left = Poly({m: c for m, c in value.terms.items() if m and c > 0})
        right = left - value
        farthest = max(fn.interval(value)[1], fn.interval(-value)[1])
        # Two unsigned factors can overflow a `long`. A `double` is exact near the limit.
        is_huge = (
            max(value.offset, -value.offset) >= types.INT.highest and farthest > types.LONG.highest
        )
        wide = "double" if is_huge else "long"
        names = [self._name(atom) for atom in value.atoms]
        is_mixed = len({name.is_signed for name in names}) > 1 or (
            right.offset < 0 and not all(name.is_signed for name in names)
        )
        sides = [self._sum(side, wide, is_mixed) for side in (left, right)]
        return f"{sides[0]} {relation} {sides[1]}"

    def _sum(self, value: Poly, wide: str, must_widen: bool = False) -> str:
        if value.denominator != 1 or any(
            abs(int(c)) > types.LONG.highest for c in value.terms.values()
        ):
            raise UnspeakableError
        if (atom := value.as_atom) and not must_widen:
            return self._name(atom).text
        terms = sorted(value.terms.items(), key=lambda t: (not t[0], t[1] < 0, -len(t[0]), t[0]))
        text = ""
        for monomial, coefficient in terms:
            product = self._product(monomial, abs(int(coefficient)), wide, is_first=not text)
            text += f" {'-' if coefficient < 0 else '+'} {product}"
        return ("-" * text.startswith(" -") + text[3:]) or "0"

    def _product(self, monomial: Monomial, times: int, wide: str, is_first: bool) -> str:
        factors = []
        for position, name in enumerate(map(self._name, monomial)):
            starts = position == 0 and (is_first or times != 1 or len(monomial) > 1)
            is_narrow = starts and not (name.is_long and wide == "long")
            needs_cast = is_narrow or (name.is_long and not name.is_signed)
            factors.append(
                f"({wide}){name.text}" if needs_cast and not self.is_prose else name.text
            )
        return " * ".join([*[str(times)] * (times != 1 or not factors), *factors])

    def _name(self, atom: Atom) -> _Name:
        if atom in self._names:
            return self._names[atom]
        if not isinstance(atom, Derived):
            raise UnspeakableError
        first, last = (self._sum(atom.operands[at], "long", True) for at in (0, -1))
        grouped = first if atom.operands[0].as_atom else f"({first})"
        is_natural = solver.proves(self.facts, fn.at_least(atom.operands[0], 0))
        if atom.kind == "truncate" or (atom.kind == "floor" and is_natural):
            return _Name(f"({grouped} / {last})")
        if atom.kind in ("min", "max"):
            return _Name(
                f"({first} {'<' if atom.kind == 'min' else '>'} {last} ? {first} : {last})"
            )
        if atom.condition:
            return _Name(f"({self._condition(atom.condition)} ? {first} : {last})")
        ends = tuple(operand.offset for operand in atom.operands[1:])
        if atom.kind == "wrap" and (cast := _CASTS.get(ends)):  # type: ignore[arg-type]
            is_cast = cast == "long" and not self.is_prose
            return _Name(
                grouped if is_cast else f"({cast}){grouped}", cast != "unsigned", cast == "long"
            )
        raise UnspeakableError
