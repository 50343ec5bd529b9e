"""Moving names from the values of their roles, until no array is overrun and the loops run."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from loopfeat.analysis.sizes.defaults.roles import Role, Uses, value_for

Values = Mapping[str, int]
_ROUNDS = 3
_MOST_DOUBLINGS = 32
# Names in these roles decide how long loops are.
_LONG = (Role.BOUND, Role.PART, Role.EXPONENT)


@dataclass(eq=False)
class Need:
    """`test` reads only `names`. To meet the need, those in `movable` may change."""

    test: Callable[[Values], bool]
    names: frozenset[str]
    movable: frozenset[str]
    _answers: dict[tuple[int | None, ...], bool] = field(default_factory=dict, init=False)

    def is_met(self, values: Values) -> bool:
        key = tuple(map(values.get, self.names))
        if key not in self._answers:
            self._answers[key] = self.test(values)
        return self._answers[key]


@dataclass(eq=False)
class Limit(Need):
    """It is met once the movable names are small enough, or a length in `room` is large enough."""

    room: frozenset[str] = frozenset()
    # Whether what it limits still happens. To empty a loop is no way to meet it.
    applies: Callable[[Values], bool] = lambda values: True


@dataclass(eq=False)
class Wish(Need):
    """That a loop runs. While it does, the names in its count stay for its sake."""

    in_count: frozenset[str] = frozenset()


class Fitting:
    """Each name has a size of its own, from which its role gives its value."""

    def __init__(
        self,
        uses: Uses,
        default_size: int,
        limits: Sequence[Limit],
        wishes: Sequence[Wish],
        ranges: Mapping[str, tuple[float, float]],
    ) -> None:
        self.default_size, self.limits, self.wishes = default_size, limits, wishes
        self.roles = {name: uses.role(name) for name in sorted(uses.by_name)}
        self.ranges = {name: ranges.get(name, (-inf, inf)) for name in self.roles}
        self.places = uses.places()
        lengths = {name for name, role in self.roles.items() if role is Role.LENGTH}
        self.stretchable = [(limit, names) for limit in limits if (names := limit.room & lengths)]

    def values(self) -> dict[str, int]:
        sizes = self._stretched(dict.fromkeys(self.roles, self.default_size), self.roles)
        # To shrink one array's length may break the limit of a loop that fitted it before.
        for _ in range(_ROUNDS):
            for limit in self.limits:
                if not limit.is_met(self._at(sizes)):
                    sizes = self._shrunk(sizes, limit)
        values = self._at(sizes)
        for need in (*self.limits, *self.wishes):
            if not need.is_met(values):
                values = next(self._meeting(need, values), values)
        return values

    def _at(self, sizes: Values) -> dict[str, int]:
        return {
            name: self._in_range(name, value_for(role, sizes[name], self.places[name]))
            for name, role in self.roles.items()
        }

    def _in_range(self, name: str, value: int) -> int:
        low, high = self.ranges[name]
        return int(max(low, min(value, high)))

    def _stretched(self, sizes: dict[str, int], changed: Collection[str]) -> dict[str, int]:
        """With each row or array as long as what is put in it."""
        for limit, lengths in self.stretchable:
            if not limit.names.isdisjoint(changed) and not limit.is_met(self._at(sizes)):
                sizes = self._with_room(sizes, limit, lengths)
        return sizes

    def _with_room(
        self, sizes: dict[str, int], limit: Limit, lengths: frozenset[str]
    ) -> dict[str, int]:
        def raised(size: int) -> dict[str, int]:
            return sizes | {name: max(size, sizes[name]) for name in lengths}

        def fits(size: int) -> bool:
            return limit.is_met(self._at(raised(size)))

        least = min(sizes[name] for name in lengths)
        most = least << _MOST_DOUBLINGS
        return raised(_nearest(fits, most, least)) if fits(most) else sizes

    def _shrunk(self, sizes: dict[str, int], limit: Limit) -> dict[str, int]:
        """The names shrink together, so that a square stays a square."""
        names = limit.movable.intersection(sizes)

        def capped(size: int) -> dict[str, int]:
            return self._stretched(sizes | {name: min(size, sizes[name]) for name in names}, names)

        def fits(size: int) -> bool:
            return limit.is_met(self._at(capped(size)))

        if not names or not fits(1):
            return sizes
        found = capped(_nearest(fits, 1, max(sizes[name] for name in names)))
        return found if limit.applies(self._at(found)) else sizes

    def _meeting(self, need: Need, values: dict[str, int]) -> Iterator[dict[str, int]]:
        """The changes of one name that meet this need, and spoil nothing."""
        for name in sorted(need.movable.intersection(values), key=self._reluctance):
            if self.roles[name] in _LONG and (
                isinstance(need, Limit)
                or any(name in wish.in_count and wish.is_met(values) for wish in self.wishes)
            ):
                continue
            others = [other for other in (*self.wishes, *self.limits) if name in other.names]
            for value in self._alternatives(name, values[name]):
                changed = values | {name: value}
                if need.is_met(changed) and all(
                    other.is_met(changed) or not other.is_met(values) for other in others
                ):
                    yield changed

    def _reluctance(self, name: str) -> tuple[bool, str]:
        return self.roles[name] in _LONG, name

    def _alternatives(self, name: str, value: int) -> list[int]:
        size = max(value, 1) if self.roles[name] in (*_LONG, Role.LENGTH) else self.default_size
        halves = [size >> times for times in range(1, size.bit_length())]
        doubles = [size << times for times in range(_MOST_DOUBLINGS)]
        if self.roles[name] in (*_LONG, Role.LENGTH):
            tried = [*halves, *doubles, 0]
        else:
            tried = [0, 1, 2, -1, *reversed(halves), *doubles]
        return list(dict.fromkeys(self._in_range(name, value) for value in tried))


def _nearest(fits: Callable[[int], bool], good: int, bad: int) -> int:
    """The size that fits and is next to one that does not."""
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if fits(middle) else (good, middle)
    return good
