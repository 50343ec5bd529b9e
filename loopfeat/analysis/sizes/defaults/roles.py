"""The role that a name has in a function's loops, and the value that suits it."""

import enum
from collections import defaultdict
from collections.abc import Collection, Iterable
from math import isqrt

# `1 << 30` is the greatest power of two that an int holds.
LARGEST_SHIFT = 30


class Use(enum.Enum):
    BOUND = enum.auto()  # more of it gives more iterations
    START = enum.auto()  # more of it gives fewer
    STEP = enum.auto()  # what an index or an address moves by
    DIVISOR = enum.auto()  # `p` in `i < n / p`
    EXPONENT = enum.auto()  # `m` in `i < 1 << m`
    SCALING = enum.auto()  # any other shift
    LENGTH = enum.auto()  # of an array, or of its rows
    THRESHOLD = enum.auto()  # an index is compared with it
    OFFSET = enum.auto()  # added to an index or an address
    FLAG = enum.auto()  # tested inside a loop


class Role(enum.Enum):
    BOUND = enum.auto()
    # A tile's width, a radius, or a point between two bounds.
    PART = enum.auto()
    EXPONENT = enum.auto()
    LENGTH = enum.auto()
    THRESHOLD = enum.auto()
    UNIT = enum.auto()
    OFFSET = enum.auto()


_SHORTENING = frozenset([Use.START, Use.STEP, Use.DIVISOR])
# The first use that a name has decides its role.
_ROLES = {
    Use.EXPONENT: Role.EXPONENT,
    Use.SCALING: Role.UNIT,
    Use.BOUND: Role.BOUND,
    Use.DIVISOR: Role.PART,
    Use.LENGTH: Role.LENGTH,
    Use.STEP: Role.UNIT,
    Use.START: Role.OFFSET,
    Use.THRESHOLD: Role.THRESHOLD,
    Use.OFFSET: Role.OFFSET,
    Use.FLAG: Role.UNIT,
}


class Uses:
    """All that a function's loops do with its names."""

    def __init__(self) -> None:
        self.by_name: dict[str, set[Use]] = defaultdict(set)
        # The names from which some loop runs up to this one.
        self._starts: dict[str, set[str]] = defaultdict(set)
        # The names that pick an element of the same array as this one.
        self._beside: dict[str, set[str]] = defaultdict(set)

    def add(self, names: Iterable[str], use: Use) -> None:
        for name in names:
            self.by_name[name].add(use)

    def add_count(self, found: Collection[tuple[str, Use]]) -> None:
        """Those in one loop's count. In `n - n/2` the name is a bound, and no start."""
        bounds = {name for name, use in found if use is Use.BOUND}
        starts = {name for name, use in found if use is Use.START} - bounds
        for name, use in found:
            if use is not Use.START or name in starts:
                self.by_name[name].add(use)
        for name in bounds:
            self._starts[name] |= starts

    def add_offsets(self, names: set[str]) -> None:
        """Those into one array."""
        self.add(names, Use.OFFSET)
        for name in names:
            self._beside[name] |= names

    def role(self, name: str) -> Role:
        uses = self.by_name[name]
        role = next(role for use, role in _ROLES.items() if use in uses)
        return Role.PART if role is Role.BOUND and uses & _SHORTENING else role

    def places(self) -> dict[str, int]:
        """Numbers from 0 that put the parts in order, and keep the offsets into an array apart."""
        places = dict.fromkeys(self.by_name, 0)
        parts = [name for name in sorted(places) if self.role(name) is Role.PART]
        seen: set[str] = set()

        def place(part: str) -> int:
            if part not in seen:
                seen.add(part)
                earlier = sorted(self._starts[part].intersection(parts))
                places[part] = max([place(start) + 1 for start in earlier], default=0)
            return places[part]

        for part in parts:
            place(part)
        offsets = [name for name in places if self.role(name) is Role.OFFSET]
        for name in sorted(offsets, key=lambda name: (Use.START not in self.by_name[name], name)):
            if Use.START not in self.by_name[name]:
                others = self._beside[name].intersection(offsets, seen)
                places[name] = max([places[other] + 1 for other in others], default=0)
            seen.add(name)
        return places


def value_for(role: Role, size: int, place: int) -> int:
    """It never falls as the size grows, which lets a search halve the range of sizes."""
    match role:
        case Role.BOUND | Role.LENGTH:
            return size
        case Role.PART:
            return min(isqrt(size) * (place + 1), max(1, size * (place + 1) // (place + 2)))
        case Role.EXPONENT:
            return min(size.bit_length() - 1, LARGEST_SHIFT)
        case Role.THRESHOLD:
            return size // 2
        case Role.UNIT:
            return 1
        case Role.OFFSET:
            return place
