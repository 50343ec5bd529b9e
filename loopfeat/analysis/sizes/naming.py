"""From the symbols of the analysis to the names of the program, and the values of `--param`."""

from collections.abc import Mapping
from typing import overload

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Atom, Cond, Derived, Poly, Role, Symbol

# A size does not wrap at 32 bits or more, but a narrower one really may.
_WIDE = 1 << 32
_LONGEST_FORMULA = 12_000
# A choice prints one of its arms twice, so nested ones grow fast.
_LENGTH_OF_CHOICE = 600


class Names:
    def __init__(
        self, params: Mapping[str, int], defaults: Mapping[Symbol, int] | None = None
    ) -> None:
        self.params = params
        # What `--default-size` stands for.
        self.defaults = dict(defaults or {})
        self.bound: set[str] = set()
        self._indices: dict[LoopFrame, Symbol] = {}
        self._unknowns: dict[str, Symbol] = {}

    def unknown(self, name: str) -> Poly:
        """The symbol for a count that cannot be derived."""
        name = "T_" + name.replace("#", "_")
        symbol = self._unknowns.setdefault(name, Symbol(Role.UNKNOWN_COUNT, 0, name, 0))
        return self.bind(symbol.poly)

    @overload
    def bind(self, term: Poly) -> Poly: ...
    @overload
    def bind(self, term: Cond) -> Cond: ...
    def bind(self, term: Poly | Cond) -> Poly | Cond:
        """Put in the values of `--param`, and take the sizes that remain for ordinary ones."""
        if not (self.params or self.defaults):
            return _as_ordinary(term)
        values = {}
        for symbol in term.symbols:
            if symbol.depth > 0 or symbol.name is None:
                continue
            name = symbol.name if symbol.name in self.params else symbol.alias
            if name is not None and name in self.params:
                values[symbol] = Poly.of(self.params[name])
                self.bound.add(name)
            elif symbol in self.defaults:
                values[symbol] = Poly.of(self.defaults[symbol])
        if isinstance(term, Poly):
            return _as_ordinary(fn.substitute(term, values))
        return _as_ordinary(fn.substitute_in(term, values))

    def in_indices(self, value: Poly, loop: LoopFrame | None) -> Poly | None:
        """The value in the indices of this loop and those around it; None if that fails."""
        for frame in reversed(loop.chain) if loop else ():
            if frame.counter not in value.symbols:
                continue
            if frame.index is None or not is_readable(value):
                return None
            index = self._indices.setdefault(
                frame, Symbol(Role.COUNTER, frame.depth, frame.index.name)
            )
            travelled, step = index.poly - self.bind(frame.index.start), self.bind(frame.index.step)
            if constant := step.as_int:
                value = fn.substitute(value, {frame.counter: travelled / constant})
            elif not step.is_constant:
                value = _replace_product(value, step * frame.counter.poly, travelled)
        return value if all(map(has_name, value.symbols)) and is_readable(value) else None

    def in_counters(self, value: Poly, loop: LoopFrame | None) -> Poly:
        """The inverse of `in_indices`."""
        values = {
            self._indices[frame]: self.bind(index.start + index.step * frame.counter.poly)
            for frame in (loop.chain if loop else ())
            if frame in self._indices and (index := frame.index)
        }
        return fn.substitute(value, values)


def is_readable(value: Poly) -> bool:
    """A formula that would fill pages serves no one, and gives way to a bound or a symbol."""
    length = len(value.key) + _LENGTH_OF_CHOICE * value.key.count("select(")
    return length <= _LONGEST_FORMULA and not _divides_by_zero(value)


def _divides_by_zero(value: Poly) -> bool:
    return any(
        (atom.kind == "quotient" and not atom.operands[1].terms)
        or any(map(_divides_by_zero, atom.operands))
        for atom in value.atoms
        if isinstance(atom, Derived)
    )


def has_name(symbol: Symbol) -> bool:
    is_data = symbol.role is Role.VALUE and symbol.depth > 0
    return symbol.name is not None and not is_data


def usual_count(atom: Atom) -> Poly | None:
    """The count of a loop at the sizes for which formulas are promised."""
    is_choice = isinstance(atom, Derived) and atom.kind == "select"
    otherwise = atom.operands[1].as_atom if isinstance(atom, Derived) and is_choice else None
    is_odd = isinstance(otherwise, Symbol) and otherwise.role is Role.ODD_COUNT
    return atom.operands[0] if isinstance(atom, Derived) and is_odd else None


def _as_ordinary(term: Poly | Cond) -> Poly | Cond:
    if isinstance(term, Poly):
        return term if term.is_plain else fn.rewrite(term, _ordinary)
    is_plain = not term.parts and term.poly.is_plain
    return term if is_plain else fn.rewrite_condition(term, _ordinary)


def _ordinary(atom: Atom) -> Poly | None:
    if isinstance(atom, Derived) and atom.kind == "wrap" and atom.operands[2].offset >= _WIDE:
        value = atom.operands[0]
        grows = any(coefficient > 0 for monomial, coefficient in value.terms.items() if monomial)
        return value if atom.depth == 0 and grows else None
    return usual_count(atom)


def _replace_product(value: Poly, product: Poly, replacement: Poly) -> Poly:
    def replaced(poly: Poly) -> Poly:
        times, rest = poly.divide(product)
        return times * replacement + rest

    def inside(atom: Atom) -> Poly | None:
        if not isinstance(atom, Derived):
            return None
        condition = atom.condition and fn.map_condition(atom.condition, replaced)
        return fn.rebuild(atom, [replaced(operand) for operand in atom.operands], condition)

    return replaced(fn.rewrite(value, inside))
