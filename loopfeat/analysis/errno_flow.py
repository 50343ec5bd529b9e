"""Whether the program may look at what a loop's library calls leave in `errno`."""

from loopfeat.analysis.facts import ProgramFacts
from loopfeat.analysis.library import Outcome, is_errno, library_function, reports_errno
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children, walk

_JUMPS = (ir.Return, ir.Break, ir.Continue, ir.Goto)


def is_errno_read_after(node: ir.Node, function: ir.Function, facts: ProgramFacts) -> bool:
    if facts.lends_errno:
        return True
    pending, seen = [(node, function)], set[ir.Function]()
    for start, owner in pending:
        search = _Search(start, facts)
        verdict = search.after_start(owner.body)
        if verdict or (verdict is None and search.may_go_back(owner)):
            return True
        if verdict is None and owner not in seen:
            seen.add(owner)
            if owner.callable.address_taken:
                return True
            pending += [
                (call, caller)
                for caller in facts.callers.get(owner, ())
                for call, callee in facts.effects.own(caller).calls
                if callee is owner
            ]
    return False


class _Search:
    """Each answer is True for a read, False if `errno` is surely lost first, or else None."""

    def __init__(self, start: ir.Node, facts: ProgramFacts) -> None:
        self.start, self.effects = start, facts.effects
        # Past a jump nothing is sure to run.
        self.jumps: list[ir.Node] = [
            node for node in walk(start) if isinstance(node, ir.Return | ir.Goto)
        ]

    def may_go_back(self, function: ir.Function) -> bool:
        """Whether a `goto` may lead to a read that stands earlier in the text."""
        has_goto = any(isinstance(jump, ir.Goto) for jump in self.jumps)
        return has_goto and bool(self._within(function.body))

    def after_start(self, node: ir.Node) -> bool | None:
        if node is self.start:
            return None
        parts = children(node)
        at = next(p for p, part in enumerate(parts) if self._holds_start(part))
        verdict = self.after_start(parts[at])
        if verdict is None:
            verdict = self._in_turn(node, parts[at + 1 :], surely=isinstance(node, ir.Block))
        if verdict is None and isinstance(node, ir.Loop):
            return self._in_turn(node, parts, surely=False)
        return verdict

    def _holds_start(self, node: ir.Node) -> bool:
        return any(part is self.start for part in walk(node))

    def _in_turn(self, node: ir.Node, parts: list[ir.Node], surely: bool) -> bool | None:
        for part in parts:
            verdict = self._within(part)
            if verdict or (verdict is False and surely and not self.jumps):
                return verdict
        return None

    def _within(self, node: ir.Node) -> bool | None:
        if isinstance(node, ir.Load | ir.Update | ir.AddressOf) and is_errno(node.place):
            return True
        parts = children(node)
        is_branching = isinstance(node, ir.If | ir.Switch | ir.Loop | ir.Conditional | ir.Logical)
        sure = 1 if is_branching else len(parts)
        verdict = self._in_turn(node, parts[:sure], surely=True)
        if verdict is None:
            verdict = self._in_turn(node, parts[sure:], surely=False)
        if verdict is None and isinstance(node, _JUMPS):
            self.jumps.append(node)
        if verdict is None and isinstance(node, ir.Call):
            return self._in_call(node)
        is_reset = isinstance(node, ir.Assign) and is_errno(node.place)
        return False if verdict is None and is_reset else verdict

    def _in_call(self, call: ir.Call) -> bool | None:
        function = self.effects.callee(call)
        if function is None or reports_errno(call):
            return True
        if function.definition is not None:
            return self.effects.of_function(function.definition).reads_errno or None
        # C leaves `errno` open after any call that does I/O or allocates.
        entry = library_function(function)
        is_lost = entry and entry.outcome in (Outcome.INPUT_OUTPUT, Outcome.ALLOCATION)
        return False if is_lost else None
