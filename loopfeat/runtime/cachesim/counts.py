"""The counts of one kind of reference, with the names that the source has for it."""

from collections.abc import Iterable
from dataclasses import dataclass

from loopfeat.features.headings import CACHE_COUNTS
from loopfeat.ir import nodes as ir
from loopfeat.runtime.cachesim.probing.marks import Site

Counts = dict[str, int]

_NAMES = [heading.name for heading in CACHE_COUNTS]


@dataclass(frozen=True, slots=True)
class Tally:
    # Positions in `ProgramUnderTest.loops`, from the outside in.
    loops: tuple[int, ...]
    array: str
    address: int | None
    offset: int
    core: int
    site: Site | None
    counts: tuple[int, ...]

    def __getitem__(self, name: str) -> int:
        return self.counts[_NAMES.index(name)]

    @property
    def subject(self) -> ir.Place | ir.Call | None:
        if self.site is None:
            return None
        return self.site.written if self["writes"] else self.site.read


def total(tallies: Iterable[Tally]) -> Counts:
    columns = zip([0] * len(_NAMES), *[tally.counts for tally in tallies], strict=True)
    return dict(zip(_NAMES, map(sum, columns), strict=True))
