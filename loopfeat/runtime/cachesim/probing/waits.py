"""Telling the simulator of barriers and locks.

Nothing deadlocks without these probes. They keep a critical section in one piece, and the threads
that leave a barrier abreast.
"""

import re
from collections.abc import Collection

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import library_name
from loopfeat.runtime.instrument.probes import Probes
from loopfeat.runtime.instrument.tokens import balanced

_MEET, _UNLOCK = "__loopfeat_meet", "__loopfeat_after_unlock"
_LOCK, _TAKE_TURN = "__loopfeat_before_lock();", "__loopfeat_take_turn();"
# For a function's name, what comes before the call, and the cleanup that comes after it.
_CALLS = (
    (r"pthread_(mutex_|spin_|rwlock_rd|rwlock_wr)lock|mtx_lock|omp_set(_nest)?_lock", _LOCK, ""),
    (r"pthread_(mutex|spin|rwlock)_unlock|mtx_unlock|omp_unset(_nest)?_lock", "", _UNLOCK),
    (r"pthread_(barrier_wait|join|cond_wait)|sem_wait|thrd_(join|yield)|cnd_wait", "", _MEET),
    # A loop around one of these may make no reference, and so never end its turn.
    (r"pthread_\w+_try\w+|mtx_trylock|sem_trywait|omp_test_\w*lock|sched_yield", "", _MEET),
)
# The IR has no place for one at the end of a block.
_BARRIER = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+omp[ \t]+barrier[ \t]*$", re.MULTILINE)


class WaitProbes(Probes):
    """They must lie inside a loop's own, so that all threads meet before any leaves the loop."""

    def __init__(self, function: ir.Function, edits: Edits, defined: Collection[str]) -> None:
        self.edits, self.defined = edits, defined
        source, first, last = function.body.span
        for barrier in _BARRIER.finditer(edits.text, source.offset(first), source.offset(last)):
            edits.replace_between(barrier.end(), barrier.end(), f"\n{_MEET}(0);")

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Call) and (name := library_name(node, self.defined)):
            for pattern, before, after in _CALLS:
                if re.fullmatch(pattern, name):
                    opening = f"__extension__ ({{ {_guard(after)} {before}"
                    self.edits.wrap(balanced(node.span), opening, "; })")
        elif isinstance(node, ir.Loop | ir.Directed):
            # `teams` allows no code between itself and what it holds.
            if any(pragma.has("teams", "distribute") for pragma in node.pragmas):
                return
            for pragma in node.pragmas:
                if opening := _opening(pragma):
                    self.edits.wrap_construct(pragma, node.span, "{ " + opening, "}")


def _opening(pragma: Pragma) -> str:
    if pragma.starts("omp", "parallel"):
        return f"{_guard(_MEET)} __loopfeat_before_team();"
    if pragma.starts("omp", "critical"):
        return f"{_guard(_UNLOCK)} {_LOCK}"
    if pragma.starts("omp", "for", "single", "sections"):
        return f"{_guard('' if pragma.has('nowait') else _MEET)} {_TAKE_TURN}"
    return ""


def _guard(cleanup: str) -> str:
    return f"int __loopfeat_wait __attribute__((__cleanup__({cleanup})));" if cleanup else ""
