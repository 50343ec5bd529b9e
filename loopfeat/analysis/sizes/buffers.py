"""The few fixed buffers that a pointer stays among, though it changes in a loop.

    for (t...) { step(a, b); tmp = a; a = b; b = tmp; }   // `a` is one of two, and so is `b`

A row `a[y]` changes too, but it is decided by `a` and `y` while the loop leaves the table alone.
"""

from typing import NamedTuple

from loopfeat.analysis.addresses import Base, Origin


class Home(NamedTuple):
    # The first table starts at one of these; with no tables, the pointer itself does.
    buffers: frozenset[Base]
    # The pointers that are loaded on the way, outermost first. Each has a source.
    tables: tuple[Base, ...] = ()


def home_of(base: Base, depth: int) -> Home | None:
    """None if it may be somewhere new in each iteration of the loop at `depth`."""
    if base.depth < depth or base.origin is Origin.VARIABLE:
        return Home(frozenset([base]))
    if starts := base.swapped_from or (base.options if base.is_an_option else ()):
        homes = [home_of(start, depth) for start in starts]
        fixed = [home.buffers for home in homes if home and not home.tables]
        return Home(frozenset().union(*fixed)) if len(fixed) == len(homes) else None
    if base.source is None or base.version is None or base.version.depth >= depth:
        return None
    table = home_of(base.source.base, depth)
    return table and Home(table.buffers, (*table.tables, base))
