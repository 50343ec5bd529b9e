"""Which loops may run inside which, through calls too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from loopfeat.analysis.library import Role, role_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import FunctionType
from loopfeat.ir.walk import walk
from loopfeat.runtime.counting import Counted
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.jumps import Jumps
from loopfeat.runtime.sampling import MOST_SIGNS


class Nesting:
    def __init__(self, harness: Harness) -> None:
        self.positions = harness.program.positions
        self.functions = [f for t in harness.program.translations for f in t.unit.functions]
        self._by_name: dict[str, list[ir.Function]] = defaultdict(list)
        for function in self.functions:
            self._by_name[function.name].append(function)
        self._copies: dict[int, list[ir.Loop]] = defaultdict(list)
        for loop, position in self.positions.items():
            self._copies[position].append(loop)
        self.inside = cache(self._inside)

    def _inside(self, position: int) -> frozenset[int]:
        """A recursive loop is inside itself."""
        nodes = self._reached([loop.body for loop in self._copies[position]])
        return frozenset(
            self.positions[n] for n in nodes if isinstance(n, ir.Loop) and n in self.positions
        )

    def _reached(self, roots: list[ir.Statement]) -> Iterator[ir.Node]:
        seen: set[str] = set()
        for root in roots:
            for node in walk(root):
                yield node
                if isinstance(node, ir.Call):
                    # A function of the library, or one behind a pointer, may call back.
                    name = node.function.name if node.function else ""
                    calls_back = not name or any(
                        isinstance(getattr(a.type, "target", None), FunctionType)
                        for a in node.arguments
                    )
                    names = {name, *(self._pointed_at if calls_back else ())} - seen
                    seen |= names
                    roots += [function.body for each in names for function in self._by_name[each]]

    @cached_property
    def _pointed_at(self) -> set[str]:
        return {function.name for function in self.functions if function.callable.address_taken}

    @cached_property
    def _has_long_jumps(self) -> bool:
        calls = [n for f in self.functions for n in walk(f.body) if isinstance(n, ir.Call)]
        return any(role_of(call.function) in (Role.SETJMP, Role.CONTEXT_SWITCH) for call in calls)

    def can_have_sign(self, counted: Sequence[Counted]) -> set[int]:
        """The loops that ran, and that one thread enters and leaves in the ordinary ways."""
        found = {
            n for n, c in enumerate(counted[:MOST_SIGNS]) if c.entries and not c.off_main_thread
        }
        for function in [function for function in self.functions if function.loops]:
            jumps = Jumps(function)
            for loop in function.loops:
                if (position := self.positions.get(loop)) in found and position is not None:
                    may_leap = self._has_long_jumps and any(
                        isinstance(n, ir.Call) for n in walk(loop)
                    )
                    if (
                        may_leap
                        or not jumps.is_closed(loop.span)
                        or position in self.inside(position)
                    ):
                        found.discard(position)
        return found
