"""Cache lines of evenly spaced runs of bytes, in closed form."""

from dataclasses import replace
from functools import lru_cache
from math import gcd, prod

from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ONE, ZERO, Poly, Rational

LINE = 64
# References that lie this near each other are bounded as one, as a stencil's are.
_NEAR_ROWS = 4
_NEAR_BYTES = 16 * LINE


@frozen_value
class Box:
    """A run of `length` bytes from `first`, repeated `count` times at each `stride` of the axes.

    A run may have gaps that are too short to hold a line, so it touches every line that it spans.
    """

    first: Poly
    length: Poly
    axes: tuple[tuple[Poly, Poly], ...] = ()
    is_exact: bool = True

    def joined(self, short_only: bool = False) -> "Box":
        """Make each axis that leaves no room for a line between runs a part of the run."""
        for position, (stride, count) in enumerate(self.axes):
            gap = (stride - self.length).as_int
            is_dense = gap is not None and gap < LINE and (gap >= 0 or stride.is_constant)
            if 0 < (stride.as_int or 0) <= LINE or (is_dense and not short_only):
                axes = self.axes[:position] + self.axes[position + 1 :]
                longer = replace(self, length=self.length + stride * (count - 1), axes=axes)
                return longer.joined(short_only)
        return self

    def merged(self, other: "Box") -> "Box | None":
        """One box that holds both, if they are nearly the same."""
        if [stride for stride, _ in self.axes] != [stride for stride, _ in other.axes]:
            return None
        shift, first, axes = other.first - self.first, self.first, []
        is_exact = self.is_exact and other.is_exact and self.axes == other.axes
        for (stride, count), (_, other_count) in zip(self.axes, other.axes, strict=True):
            times, shift = nearest_multiple(shift, stride)
            rows, more = times.as_int, (other_count - count).as_int
            if rows is None or more is None or abs(rows) > _NEAR_ROWS:
                return None
            first += stride * min(0, rows)
            axes.append((stride, count + max(0, rows + more) - min(0, rows)))
            is_exact = is_exact and rows == 0
        start, longer = shift.as_int, (other.length - self.length).as_int
        if start is None or longer is None:
            return None
        shorter = self.length if start >= 0 else other.length
        touches = abs(start) - (shorter.as_int or 1) < LINE
        if not touches and (shorter.is_constant or abs(start) > _NEAR_BYTES):
            return None
        length = self.length + max(0, start + longer) - min(0, start)
        return Box(first + min(0, start), length, tuple(axes), is_exact and touches)

    def most_lines(self) -> tuple[Poly, bool]:
        """The lines if each run starts as late in a line as it can, and whether that is exact."""
        unit = alignment(self.first - self.first.offset, *[stride for stride, _ in self.axes])
        most, is_steady = _lines_of_run(self.length, self.first.offset % unit, unit)
        runs = prod((count for _, count in self.axes), start=ONE)
        return most * runs, self.is_exact and is_steady and self._has_separate_lines(most)

    def _has_separate_lines(self, lines_of_run: Poly) -> bool:
        reach = lines_of_run * LINE
        for stride, count in reversed(self.axes):
            if fn.interval(stride - reach)[0] < 0:
                return False
            reach += stride * (count - 1)
        return True


@lru_cache(maxsize=1_000)
def _lines_of_run(length: Poly, earliest: Rational, unit: int) -> tuple[Poly, bool]:
    """The most, if it starts whole units after `earliest`, and whether all starts give as many."""
    most = line_of(length + earliest + LINE - unit - 1) + 1
    return most, most == line_of(length + earliest - 1) + 1


def spanned_lines(first: Poly, length: Poly) -> Poly | None:
    """The lines of one run from where it really starts, if that is a plain sum."""
    if first.denominator != 1 or any(len(monomial) > 1 for monomial in first.terms):
        return None
    terms = {m: c if -LINE < c < LINE else c % LINE for m, c in first.terms.items()}
    start = Poly({monomial: c for monomial, c in terms.items() if c})
    return line_of(start + length - 1) - line_of(start) + 1


def fewest(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    # What may be touched adds nothing if it surely is.
    distinct = dict.fromkeys(boxes)
    needed = [b for b in distinct if b.is_exact or replace(b, is_exact=True) not in distinct]
    for box in sorted(needed, key=lambda box: box.first.offset):
        box = box.joined(short_only=True)
        for position, earlier in enumerate(kept):
            if merged := earlier.merged(box):
                kept[position] = merged
                break
        else:
            kept.append(box)
    return list(dict.fromkeys(box.joined() for box in kept))


def alignment(*values: Poly) -> int:
    """The greatest part of a line that divides them all."""
    if any(value.denominator != 1 for value in values):
        return 1
    return gcd(LINE, *[int(c) for value in values for c in value.terms.values()])


@lru_cache(maxsize=1_000)
def line_of(address: Poly) -> Poly:
    """In lowest terms, so that it reads `floor(n/8)`."""
    unit = alignment(address - address.offset) if address.denominator == 1 else 1
    rounded = address - address.offset % unit if unit > 1 else address
    return fn.floor_divide(rounded / unit, LINE // unit)


def nearest_multiple(value: Poly, stride: Poly) -> tuple[Poly, Poly]:
    """How many strides make up the value, and the small rest."""
    times, rest = value.divide(stride) if stride != ZERO else (ZERO, value)
    if size := stride.as_int:
        more = (2 * rest.offset + size) // (2 * size)
        times, rest = times + more, rest - more * size
    return times, rest
