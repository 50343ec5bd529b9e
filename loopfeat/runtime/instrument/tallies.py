"""Counting in local variables, which leaves the compiler free to vectorise a loop.

A nest's tallies reach the sink when the nest is left. If that is not seen, as when a callee exits,
the sink knows, and the program is counted again with a call in each iteration.
"""

from collections.abc import Sequence

from loopfeat.analysis.library import Role, role_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.jumps import Jumps
from loopfeat.runtime.instrument.loops import INLINE, Chosen
from loopfeat.runtime.instrument.placement import is_obeyed
from loopfeat.runtime.instrument.probes import Probes

# It is inlined so that no tally's address escapes, and each can live in a register.
HAND_IN = (
    f"{INLINE} "
    "void __loopfeat_hand_in(struct __loopfeat_tally *t) { if (t->executions) "
    "__loopfeat_add(t->loop, t->executions, t->iterations, t->opened); }"
)
_CLEANUP = "__attribute__((__cleanup__(__loopfeat_hand_in)))"
# After these a local variable may be stale, or never be seen again.
_UNSAFE_ROLES = (Role.SETJMP, Role.QUICK_EXIT, Role.CONTEXT_SWITCH)
_FORKS = ("fork", "vfork", "daemon")


class TallyProbes(Probes):
    """It takes the nests that one thread runs, and enters and leaves in the ordinary ways."""

    rewrites_expressions = False

    def __init__(
        self, function: ir.Function, edits: Edits, chosen: Chosen, cflags: Sequence[str]
    ) -> None:
        self.edits, self.chosen, self.cflags = edits, chosen, cflags
        self.loops: set[ir.Loop] = set()
        # By outermost loop.
        self._nests: dict[ir.Loop, list[ir.Loop]] = {}
        jumps = Jumps(function)
        for loop in function.loops:
            if loop in chosen and loop not in self.loops:
                nodes = list(walk(loop))
                if all(self._is_ordinary(node, jumps) for node in nodes):
                    self._nests[loop] = [n for n in nodes if isinstance(n, ir.Loop) and n in chosen]
                    self.loops.update(self._nests[loop])

    def _is_ordinary(self, node: ir.Node, jumps: Jumps) -> bool:
        if isinstance(node, ir.Call) and node.function:
            return role_of(node.function) not in _UNSAFE_ROLES and node.function.name not in _FORKS
        if isinstance(node, ir.Loop | ir.Directed) and any(
            is_obeyed(pragma, self.cflags) for pragma in node.pragmas
        ):
            return False
        if isinstance(node, ir.Loop) and node in self.chosen:
            placement = self.chosen[node][1]
            return placement.can_wrap and jumps.is_closed(node.span)
        return True

    def insert(self, node: ir.Node) -> None:
        if not isinstance(node, ir.Loop) or node not in self.loops:
            return
        declarations = ""
        for loop in self._nests.get(node, ()):
            number = self.chosen[loop][0]
            opened = f"__loopfeat_open({number})" if loop is node else "0"
            start = f"{{ {number}, 0, 0, {opened} }}"
            declarations += f"struct __loopfeat_tally {_tally(number)} {_CLEANUP} = {start}; "
        tally = _tally(self.chosen[node][0])
        self.edits.wrap_loop(node, f"{{ {declarations}{tally}.executions++;", "}")
        self.edits.wrap_statement(node.body.span, f"{{ {tally}.iterations++;", "}")


def _tally(number: int) -> str:
    return f"__loopfeat_tally_{number}"
