"""Probes that tell when a loop is entered and left."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from loopfeat.analysis.library import Role, role_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.jumps import Jumps
from loopfeat.runtime.instrument.placement import Placement
from loopfeat.runtime.instrument.probes import Plan, Probes
from loopfeat.runtime.instrument.tokens import with_colon

# The number that each loop reports, and where it can take probes.
Chosen = Mapping[ir.Loop, tuple[int, Placement]]

CLEANUP = "__attribute__((__cleanup__(__loopfeat_leave)))"
INLINE = "static __inline__ __attribute__((__always_inline__, __unused__))"
# A compiler that expects a call keeps values out of the registers that it would overwrite, even in
# an inner loop. So each call stands under a test that always holds, and is said to fail.
ALWAYS = "__builtin_expect(__loopfeat_is_on(), 0)"
IS_ON = (
    f"extern const int __loopfeat_on; {INLINE} int __loopfeat_is_on(void) "
    "{ return __loopfeat_on; }"
)
LIGHT = (
    f"{IS_ON} {INLINE} void __loopfeat_leave_lightly(int *guard) "
    "{ if (__builtin_expect(*guard, 0)) __loopfeat_leave(guard); }"
)
# These leave loops with no cleanup and no destructor.
_BEFORE_CALL = {Role.QUICK_EXIT: "__loopfeat_end", Role.CONTEXT_SWITCH: "__loopfeat_abandon"}


class LoopProbes(Probes):
    """A loop is open while its guard is not 0, and the guard's cleanup sees any way out.

    No jump may pass a guard's declaration, and a computed one runs no cleanup. A loop with such
    jumps has its guard further out, and probes at the labels that they go to.

    A sink that `counts` is told of each iteration. Any other has `probes/open_loops.h`.
    """

    rewrites_expressions = False

    def __init__(self, function: ir.Function, edits: Edits, chosen: Chosen, counts: bool) -> None:
        self.function, self.edits, self.counts = function, edits, counts
        self.chosen = {loop: chosen[loop] for loop in function.loops if loop in chosen}
        self.side_entries: set[ir.Loop] = set()
        self.guards: dict[ir.Node, str] = defaultdict(str)
        self.at_labels: dict[int, str] = defaultdict(str)
        # Nodes that are directly in braces, where a statement can be added beside them.
        self.in_braces: set[ir.Node] = set()
        if self.chosen:
            self._plan_jumps()
        if not counts:
            self._plan_setjmps(list(walk(function.body)))

    def insert(self, node: ir.Node) -> None:
        if node in self.guards:
            self.edits.wrap(node.span, "{" + self.guards[node], "}")
        if isinstance(node, ir.Loop) and node in self.chosen:
            self._loop(node, *self.chosen[node])
        elif isinstance(node, ir.Block):
            if node.span.source.tokens[node.span.first].value == "{":
                self.in_braces.update(node.statements)
            else:
                self._labels(node)
        elif isinstance(node, ir.Directed) and node in self.in_braces:
            self.in_braces.add(node.body)
        elif isinstance(node, ir.Call) and not self.counts:
            self._call(node, role_of(node.function))

    def declared(self, guard: str, value: str) -> str:
        return f"int {guard} {CLEANUP} = {value};"

    def assigned(self, guard: str, value: str) -> str:
        return f"{guard} = {value};"

    def value_of(self, guard: str) -> str:
        return guard

    def _plan_jumps(self) -> None:
        jumps = Jumps(self.function)
        for loop, (number, _) in self.chosen.items():
            if jumps.is_closed(loop.span):
                continue
            self.side_entries.add(loop)
            guard = _guard(number)
            self.guards[jumps.closed_around(loop)] += f" {self.declared(guard, '0')}"
            iterate = f"__loopfeat_iterate({number});" * self.counts
            for label in jumps.ways_in(loop.span):
                entry = self.assigned(guard, f"__loopfeat_enter({number})")
                self.at_labels[label] += f" if (!{self.value_of(guard)}) {{ {entry} {iterate} }}"
            for label in jumps.ways_out(loop.span):
                self.at_labels[label] = f"__loopfeat_leave(&{guard}); {self.at_labels[label]}"

    def _plan_setjmps(self, nodes: Collection[ir.Node]) -> None:
        """The depth is read after a `longjmp`, so it lasts as long as the function or thread."""
        for call in nodes:
            if isinstance(call, ir.Call) and role_of(call.function) is Role.SETJMP:
                regions = [
                    node.body
                    for node in nodes
                    if isinstance(node, ir.Directed | ir.Loop)
                    and any(pragma.starts_threads for pragma in node.pragmas)
                    and node.body.span.holds(call.span)
                ]
                scope = regions[-1] if regions else self.function.body
                self.guards[scope] += f" volatile int {_kept_depth(call)};"

    def _loop(self, loop: ir.Loop, number: int, placement: Placement) -> None:
        guard = _guard(number)
        as_team = "_as_team" if placement.is_shared_out and self.counts else ""
        enter = f"__loopfeat_enter{as_team}({number})"
        if loop in self.side_entries:
            around = "{ " + self.assigned(guard, enter), f"__loopfeat_leave(&{guard}); }}"
        else:
            around = "{ " + (f"{enter};" if self.counts else self.declared(guard, enter)), "}"
        if loop in self.side_entries or placement.can_wrap:
            if placement.wraps_all_pragmas:
                self.edits.wrap_statement(loop.span, *around)
            else:
                self.edits.wrap_loop(loop, *around)
        if self.counts and placement.can_count_iterations:
            body, iterate = loop.body.span, f"__loopfeat_iterate({number});"
            if placement.has_scan:
                self.edits.wrap(body._replace(last=body.first), "", iterate)
            else:
                self.edits.wrap_statement(body, "{ " + iterate, "}")

    def _labels(self, labelled: ir.Block) -> None:
        labels = [s for s in labelled.statements if isinstance(s, ir.Label | ir.Case)]
        probed = [label for label in labels if label.span.first in self.at_labels]
        if probed and labelled not in self.in_braces:
            self.edits.wrap(labelled.span, "{", "}")
        for label in probed:
            self.edits.wrap(with_colon(label.span), "", self.at_labels[label.span.first])

    def _call(self, call: ir.Call, role: Role | None) -> None:
        if role is Role.SETJMP:
            kept = _kept_depth(call)
            self.edits.wrap(
                call.span,
                f"__extension__ ({{ int __loopfeat_result; {kept} = __loopfeat_depth(); "
                "__loopfeat_result =",
                f"; __loopfeat_unwind({kept}); __loopfeat_result; }})",
            )
        elif role in _BEFORE_CALL:
            self.edits.wrap(call.span, f"({_BEFORE_CALL[role]}(),", ")")


class LightLoopProbes(LoopProbes):
    """For times. Its sink's reader must declare `LIGHT`."""

    def __init__(self, function: ir.Function, edits: Edits, chosen: Chosen) -> None:
        super().__init__(function, edits, chosen, counts=False)

    def declared(self, guard: str, value: str) -> str:
        cleanup = "__attribute__((__cleanup__(__loopfeat_leave_lightly)))"
        return f"int {guard} {cleanup} = {ALWAYS} ? {value} : 0;"


def loop_plan(chosen: Chosen, counts: bool) -> Plan:
    def probes(function: ir.Function, edits: Edits) -> LoopProbes:
        if counts:
            return LoopProbes(function, edits, chosen, counts)
        return LightLoopProbes(function, edits, chosen)

    return lambda translation, edits: (
        (function, [probes(function, edits)]) for function in translation.unit.functions
    )


def _kept_depth(call: ir.Call) -> str:
    return f"__loopfeat_depth_{call.span.first}"


def _guard(number: int) -> str:
    return f"__loopfeat_guard_{number}"
