"""Which code of a parallel region all of its threads run alike, on the same values.

One pass in the order of execution follows the variables in which the threads may differ. Whatever
is not understood differs, so that nothing is said about it.
"""

from functools import cached_property, lru_cache

from loopfeat.analysis.library import Role, library_function, role_of
from loopfeat.analysis.summaries.effects import is_volatile
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.check.openmp.call_contexts import calls_under, may_lock, reached_from
from loopfeat.check.openmp.directives import SHARING, Directive, directives_of, is_fully_seen
from loopfeat.check.openmp.mentions import declared_in
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, outermost, walk

# Every thread runs the statement after these just as it would without them.
_TRANSPARENT = ("barrier", "flush", "taskwait", "taskgroup", "taskyield", "simd", "unroll", "tile")
_UNFOLLOWED = (ir.Goto, ir.Unreadable, ir.UnderUnreadable, ir.Assembly)


@lru_cache(maxsize=4)
def team_of(region: Directive | None, function: ir.Function, facts: ProgramFacts) -> "Team":
    return Team(region, function, facts)


class Team:
    """With no region, it is the threads that call the function with the same arguments."""

    def __init__(self, region: Directive | None, function: ir.Function, facts: ProgramFacts):
        self.region = region
        self.function = function
        self.facts = facts
        self.body = region.statement if region else function.body
        directives = directives_of(function)
        inner = directives[directives.index(region) + 1 :] if region else directives
        self._divided = {d.statement for d in inner if next(iter(d.words), "") not in _TRANSPARENT}
        if region and region.has(*SHARING, "sections", "master", "masked"):
            self._divided.add(self.body)
        self._declared = declared_in(self.body)
        self._listed = region.copied if region else set()
        # The values and the addresses that may differ between threads.
        self.varying: set[ir.Node] = set()
        # What only some threads reach, or reach one after another.
        self.apart: set[ir.Node] = set()
        self._differing: set[ir.Variable] = set()
        self._lent: set[ir.Variable] = set()
        self._at_jumps: set[ir.Variable] = set()
        self._has_parted = False
        self.is_understood = is_fully_seen(self.body, function) and not any(
            isinstance(node, _UNFOLLOWED) for node in walk(self.body)
        )
        if self.is_understood:
            self._run(self.body, False)

    def is_private(self, variable: ir.Variable) -> bool:
        if variable.is_thread_local or variable.is_hidden or variable.name in self._listed:
            return True
        if self.region is None:
            return not variable.outlives_call
        if variable.outlives_call and self.region.is_dormant:
            # Its `threadprivate` may have been left out as well.
            return True
        if self.region.is_private_by_default and variable.name not in self.region.listed("shared"):
            return True
        return variable in self._declared and not variable.outlives_call

    def is_shared(self, place: ir.Place) -> bool:
        """Whether it lies in an object that is surely the same one for every thread."""
        whole = outermost(place)
        if not isinstance(whole, ir.Pointee):
            return isinstance(whole, ir.Named) and not self.is_private(whole.variable)
        pointer = whole.pointer
        # In a shared-out loop, the subscripts of `rows[i][j]` differ and the table does not.
        if isinstance(pointer, ir.Load) and not isinstance(pointer.place, ir.Named):
            return self.is_shared(pointer.place) and self._is_fixed_table(pointer.place)
        return self.is_understood and pointer not in self.varying

    def _is_fixed_table(self, place: ir.Place) -> bool:
        """Not one that the threads fill, or pick their own row from."""
        filled = [n.place.type for n in walk(self.body) if isinstance(n, ir.Assign)]
        return place.type not in filled and not self.picks_thread

    @cached_property
    def picks_thread(self) -> bool:
        return any(role_of(call.function) is Role.THREAD_ID for call in calls_under(self.body))

    @cached_property
    def has_lock(self) -> bool:
        callees = [call.function for call in calls_under(self.body)]
        return any(callee is None or may_lock(callee.name) for callee in callees)

    def common_writes(self, statement: ir.Statement) -> list[ir.Expr]:
        """The assignments and calls by which every thread writes the same shared cell."""
        if not self.is_understood or self.has_lock:
            return []
        return [
            node
            for node in walk(statement)
            if isinstance(node, ir.Expr) and node not in self.apart and self._writes_alike(node)
        ]

    def _writes_alike(self, node: ir.Expr) -> bool:
        if isinstance(node, ir.Assign | ir.Update):
            place, whole = node.place, outermost(node.place)
            is_own = not isinstance(whole, ir.Pointee) and not self.is_shared(place)
            return not (is_own or place in self.varying or is_volatile(place))
        if not isinstance(node, ir.Call) or not node.function or not self._is_plain(node):
            return False
        if not self.varying.isdisjoint(node.arguments):
            return False
        if entry := library_function(node.function):
            return bool(entry.written(node))
        callee = node.function.definition
        return callee is not None and bool(self.facts.effects.of_function(callee).writes)

    def _is_plain(self, call: ir.Call) -> bool:
        """Whether what it does depends on its arguments and on shared memory alone."""
        for part in calls_under(call):
            entry = library_function(part.function)
            if entry.side_effect if entry else not (part.function and part.function.definition):
                return False
        return all(
            not directives_of(callee)
            and is_fully_seen(callee.body, callee)
            and not self.facts.effects.of_function(callee).side_effects
            and not any(
                isinstance(node, ir.Named)
                and node.variable.outlives_call
                and self.is_private(node.variable)
                for node in walk(callee.body)
            )
            for callee in reached_from(call)
        )

    def _run(self, node: ir.Node, is_apart: bool) -> bool:
        """Whether its value, or for a place its address, may differ between threads."""
        is_apart = is_apart or self._has_parted or node in self._divided
        if is_apart:
            self.apart.add(node)
        if isinstance(node, ir.Statement):
            self._run_statement(node, is_apart)
            return False
        varies = self._evaluate(node, is_apart)
        if varies:
            self.varying.add(node)
        return varies

    def _run_statement(self, node: ir.Statement, is_apart: bool) -> None:
        match node:
            case ir.If():
                self._choose(node.condition, [node.if_true, node.if_false], is_apart)
            case ir.Loop():
                if node.initialiser:
                    self._run(node.initialiser, is_apart)
                self._repeat(node.test, [node.body, node.step], is_apart)
            case ir.Switch():
                self._repeat(node.selector, [node.body], True)
            case ir.Once():
                self._repeat(None, [node.body], is_apart)
            case ir.Declare():
                varies = node.value is not None and self._run(node.value, is_apart)
                self._store(node.place, varies or is_apart)
            case ir.Break() | ir.Continue() | ir.Return():
                self._at_jumps |= self._differing
                self._has_parted = is_apart
            case _:
                for child in children(node):
                    self._run(child, is_apart)

    def _choose(self, test: ir.Expr, arms: list[ir.Node | None], is_apart: bool) -> bool:
        parts = self._run(test, is_apart)
        before, after, varies = self._differing, set[ir.Variable](), parts
        for arm in arms:
            self._differing = set(before)
            varies |= arm is not None and self._run(arm, is_apart or parts)
            after |= self._differing
        self._differing = after
        return varies

    def _repeat(self, test: ir.Expr | None, parts: list[ir.Node | None], is_apart: bool) -> None:
        """Until a pass teaches nothing. Threads that left by a jump are all back after it."""
        outer = self._at_jumps, self._has_parted
        self._at_jumps = set()
        while True:
            before = set(self._differing), len(self._lent), self._has_parted
            differs = test is not None and self._run(test, is_apart)
            for part in filter(None, parts):
                self._run(part, is_apart or differs)
            self._differing |= before[0] | self._at_jumps
            if before == (self._differing, len(self._lent), self._has_parted):
                break
        # A `continue` or a `return` goes past a switch or a `do ... while (0)`.
        is_loop = len(parts) > 1
        leaves = any(isinstance(node, ir.Continue | ir.Return) for node in walk(*parts))
        self._has_parted = outer[1] or (self._has_parted and leaves and not is_loop)
        self._at_jumps |= outer[0]

    def _evaluate(self, node: ir.Node, is_apart: bool) -> bool:
        match node:
            case ir.Conditional():
                return self._choose(node.condition, [node.if_true, node.if_false], is_apart)
            case ir.Logical():
                return self._choose(node.left, [node.right, None], is_apart)
            case ir.Constant():
                return node.value == 0 and _comes_from_macro(node)
        operands = [self._run(child, is_apart) for child in children(node)]
        varies = any(operands)
        match node:
            case ir.Load():
                return varies or self._holds_own_value(node.place)
            case ir.Assign() | ir.Update():
                varies |= isinstance(node, ir.Update) and self._holds_own_value(node.place)
                self._store(node.place, varies or is_apart)
            case ir.AddressOf():
                whole = outermost(node.place)
                if isinstance(whole, ir.Named) and self.is_private(whole.variable):
                    self._lent.add(whole.variable)
                    return True
                return varies or isinstance(whole, ir.Temporary)
            case ir.Call():
                # A function of no arguments may be the serial stand-in for the thread's number.
                return varies or not node.arguments or not self._is_plain(node)
        return varies

    def _holds_own_value(self, place: ir.Place) -> bool:
        whole = outermost(place)
        if is_volatile(place):
            return True
        if not isinstance(whole, ir.Named):
            return False
        variable = whole.variable
        is_lasting_copy = variable.outlives_call and self.is_private(variable)
        return is_lasting_copy or variable in self._differing or variable in self._lent

    def _store(self, place: ir.Place, varies: bool) -> None:
        whole = outermost(place)
        if isinstance(whole, ir.Named) and self.is_private(whole.variable):
            if varies:
                self._differing.add(whole.variable)
            elif whole is place:
                self._differing.discard(whole.variable)


def _comes_from_macro(constant: ir.Constant) -> bool:
    """Without OpenMP, a macro for the thread's number is often 0."""
    start = constant.span.start
    words = constant.span.file.words.get(start.line, [])
    is_name = any(word.column == start.column and word.text.isidentifier() for word in words)
    return is_name and isinstance(constant.type, types.IntType) and constant.span.text[0] in "0("
