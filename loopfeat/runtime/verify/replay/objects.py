"""Where the objects that a run made lie."""

from bisect import bisect_left, bisect_right


class Objects:
    def __init__(self) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []

    def add(self, address: int, width: int) -> None:
        """It replaces those that it overlaps."""
        replaced = slice(
            bisect_right(self._ends, address), bisect_left(self._starts, address + width)
        )
        self._starts[replaced], self._ends[replaced] = [address], [address + width]

    def width_at(self, address: int) -> int:
        """Of the object that starts there, or 0."""
        is_start = self.start_of(address) == address
        return self._ends[bisect_right(self._ends, address)] - address if is_start else 0

    def start_of(self, address: int) -> int | None:
        position = bisect_right(self._ends, address)
        starts = self._starts
        return starts[position] if position < len(starts) and starts[position] <= address else None
