"""Reading an integer as an offset from a pointer.

    size_t back = -1; a[i + back] = 0;   // a[i - 1], as addresses wrap at 2^64

So each whole `size_t` is read as signed, unless it bounds a loop. Where parts of one are put
together, only their sum is. An offset that may wrap in any other way becomes an unknown.
"""

from math import inf

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.addresses import Value
from loopfeat.analysis.symbolic.machine import Machine
from loopfeat.ir import types
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Atom, Derived, Poly, Rational, Role, Symbol

_ADDRESS_SPACE = 1 << 64
_HIGHEST_LONG = types.LONG.highest
_HUGE = 1 << 60
_LARGEST_STRIDE = 1 << 40


class OffsetReader(Machine):
    def offset(self, value: Value) -> Poly:
        if not isinstance(value, Poly):
            return Symbol(Role.VALUE, self.depth).poly
        value = self._without_wrapping(value)
        if value.denominator == 1 and not _is_small(value):
            value = Poly({m: c for m, v in value.terms.items() if (c := types.LONG.wrap(int(v)))})
        return value if _is_small(value) else Symbol(Role.VALUE, value.depth).poly

    def _without_wrapping(self, value: Poly) -> Poly:
        """Addresses wrap as 64-bit integers do, so an offset's own wrapping makes no difference.

        A `size_t` in it may then stand for a negative number, unless it is what bounds a loop.
        """
        if value.is_plain and all((s.high or 0) <= _HIGHEST_LONG for s in value.symbols):
            return value
        plain = fn.unwrapped(value, _ADDRESS_SPACE)
        if self._has_huge_part(plain, has_wrapped=plain != value):
            # Such parts may cancel, as those of a remainder do, so only the whole has a sign.
            fits = solver.proves(self.known, fn.within(value, types.LONG.lowest, 1 << 63))
            return value if fits else fn.wrap(plain, types.LONG.lowest, _ADDRESS_SPACE)
        signed = {
            atom: fn.wrap(atom.poly, types.LONG.lowest, _ADDRESS_SPACE)
            for atom in plain.atoms
            if types.LONG.highest < fn.interval(atom.poly)[1] < _ADDRESS_SPACE
            and not self._bounds_loop(atom)
        }
        return plain.with_atoms(signed) if signed else plain

    def _has_huge_part(self, offset: Poly, has_wrapped: bool) -> bool:
        """Whether a term that is no whole `size_t` may come near 2^63, as a quotient of one may."""

        def is_huge(atom: Atom, times: Rational) -> bool:
            if not _HUGE <= fn.interval(atom.poly * max(times, -times))[1] < inf:
                return False
            if isinstance(atom, Symbol):
                return has_wrapped and not _HUGE <= (atom.high or 0) < _ADDRESS_SPACE
            sizes = [s for s in atom.symbols if (s.high or 0) > types.LONG.highest]
            wraps = [
                w for w in fn.wraps_in(atom.poly) if fn.interval(w.poly)[1] > types.LONG.highest
            ]
            return bool(wraps) or not all(map(self._bounds_loop, sizes))

        return any(
            is_huge(atom, coefficient) and not self._bounds_loop(atom)
            for monomial, coefficient in offset.terms.items()
            for atom in monomial
        )

    def _bounds_loop(self, atom: Atom) -> bool:
        is_index = isinstance(atom, Symbol) and atom.role is not Role.VALUE
        if is_index or any(_is_size_of(f, atom) for f in (self.frame.chain if self.frame else ())):
            return True
        bounds = self.facts.fixed_bounds(self.function)
        return any(self.state.values.get(variable) == atom.poly for variable in bounds)


def _is_size_of(loop: LoopFrame, atom: Atom) -> bool:
    """A count such as `to - from` shows no more than that the two are close."""
    count, index = loop.trips.count, loop.index
    if count is None or not _is_size_in(count, atom):
        return False
    ends = [index.start, index.start + index.step * count] if index else []
    return any(_stands_alone(atom, size) for size in (count, *ends))


def _stands_alone(atom: Atom, size: Poly) -> bool:
    """Whether it is in the size, and nothing huge there has the other sign."""
    signs = {
        coefficient > 0
        for monomial, coefficient in size.terms.items()
        if any(each == atom or fn.interval(each.poly)[1] > _HIGHEST_LONG for each in monomial)
    }
    return atom in size.atoms and len(signs) == 1


def _is_size_in(count: Poly, atom: Atom) -> bool:
    """A small count says nothing of what a remainder is taken of, or of what SIZE_MAX loses."""
    others = [other for other in count.atoms if other != atom and isinstance(other, Derived)]
    cancels = any(other.kind == "floor" and atom in other.operands[0].atoms for other in others)
    return atom in count.atoms and count.offset < _HUGE and not cancels


def _is_small(offset: Poly) -> bool:
    """Whether an offset could wrap only by leaving every object far behind."""
    return all(-_LARGEST_STRIDE < c < _LARGEST_STRIDE for c in offset.terms.values())
