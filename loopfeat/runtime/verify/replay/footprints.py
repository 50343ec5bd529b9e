"""The bytes that a set of references covers."""

from collections.abc import Iterable

# The first byte, and the one after the last.
Run = tuple[int, int]


def runs_of(extents: Iterable[Run]) -> list[Run]:
    """The same bytes in order, as runs that do not touch."""
    runs: list[Run] = []
    for start, end in sorted(extents):
        if runs and start <= runs[-1][1]:
            if end > runs[-1][1]:
                runs[-1] = runs[-1][0], end
        else:
            runs.append((start, end))
    return runs


def size_of(extents: Iterable[Run]) -> int:
    return sum([end - start for start, end in runs_of(extents)])
