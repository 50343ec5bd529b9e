"""The flow of one scalar's values around a loop, read off its definitions.

    for (i...) { if (a[i]) t = a[i]; b[i] = t; }   // the read may see an earlier iteration's `t`

A read is exposed if some path of definitions leads from it to the top of the iteration. Paths are
merged whatever their conditions, so too many reads may be exposed, and never too few.
"""

from loopfeat.analysis.access_info import Access, Definition, LoopFrame
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir


class ScalarFlow:
    def __init__(self, variable: ir.Variable, accesses: list[Access], frame: LoopFrame) -> None:
        self.variable = variable
        self.frame = frame
        self.reads = [access for access in accesses if not access.is_write]
        self._head = frame.heads.get(variable)
        self._found: dict[Definition | None, tuple[frozenset[Access], bool]] = {}

    def sources(self, definition: Definition | None) -> tuple[frozenset[Access], bool]:
        """The writes of this iteration that reach a point, and whether the iteration's top does."""
        if definition not in self._found:
            seen = {definition} if definition else set()
            pending = list(seen)
            while pending:
                current = pending.pop()
                fresh = (
                    [] if current is self._head else [d for d in current.merged if d not in seen]
                )
                seen.update(fresh)
                pending += fresh
            writes = frozenset(
                d.write for d in seen if d.write and self.frame in d.write.loop.chain
            )
            self._found[definition] = writes, self._head in seen
        return self._found[definition]

    @cached_property
    def exposed_reads(self) -> list[Access]:
        """The reads that may see a value from before their iteration."""
        return [read for read in self.reads if self.sources(read.reads)[1]]

    @cached_property
    def surviving_writes(self) -> list[Access]:
        writes = self.sources(self.frame.at_end.get(self.variable))[0]
        return sorted(writes, key=lambda write: write.order)

    @property
    def is_always_written(self) -> bool:
        return not self.sources(self.frame.at_end.get(self.variable))[1]

    def pairs(self) -> tuple[int, int]:
        """How many (write, read) pairs there are, and how many of them cross iterations."""
        everything = crossing = 0
        for read in self.reads:
            writes, is_exposed = self.sources(read.reads)
            everything += len(writes.union(self.surviving_writes) if is_exposed else writes)
            crossing += len(self.surviving_writes) if is_exposed else 0
        return everything, crossing
