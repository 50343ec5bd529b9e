"""Whether the program may look at what a loop's library calls leave in `errno`.

Each read is followed backwards. It is harmless if it surely sees an assignment, or what a call such
as `fopen` left, with no loop that sets `errno` since. One read that is not harmless counts against
every such loop of the program.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import inf

from loopfeat.analysis.library import (
    Role,
    can_fail,
    installs_signal_handler,
    is_errno,
    library_function,
    locates_errno,
    returns_twice,
    role_of,
)
from loopfeat.analysis.pointers.graph import ANYTHING
from loopfeat.analysis.summaries.effects import EffectAnalysis
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, is_string, outermost, same_code, walk

_ERRNO_FORMAT = re.compile(r"(%|\\0?45|\\x0*25)[^%diouxXeEfFgGaAcspn]*(m|\\[xuU0-7])")
_ERRNO_WORD = re.compile(r"errno|perror|__error|\bv?(err|warn)\b")
_BRANCHING = (ir.If, ir.Switch, ir.Conditional, ir.Logical)
_BLIND_TO_ERRNO = frozenset([ir.Named, ir.Constant, ir.Binary, ir.Element, ir.Convert, ir.Assign])
_JUMPING = (ir.Loop, ir.Once, ir.UnderUnreadable)


def may_read_errno_of_loop(
    effects: EffectAnalysis,
    callers: Mapping[ir.Function, Sequence[ir.Function]],
    statics: Sequence[ir.Variable],
) -> bool:
    if any(map(_is_indirect_read, walk(*[variable.initialiser for variable in statics]))):
        return True
    search = _Search(effects, callers)
    for function in callers:
        formats: set[ir.Node] = set()
        for node in [node for node in walk(function.body) if type(node) not in _BLIND_TO_ERRNO]:
            if type(node) is ir.Load and not is_errno(node.place):
                continue
            if isinstance(node, ir.Call) and _reports(node):
                formats.update(walk(node.callee, *filter(is_string, node.arguments)))
            elif isinstance(node, ir.Pointee) and is_errno(node):
                formats.add(node.pointer)
                continue
            elif _is_indirect_read(node) and node not in formats:
                return True
            elif not (isinstance(node, (ir.Load, ir.Update)) and is_errno(node.place)):
                continue
            if not search.is_harmless(node, function):
                return True
    return False


def _reports(call: ir.Call) -> bool:
    """Whether it reads `errno` without naming it."""
    if call.function is None or call.function.definition is not None:
        return False
    formats = walk(*filter(is_string, call.arguments))
    may_report = role_of(call.function) is Role.REPORTS_ERRNO or "alias" in call.function.attributes
    return may_report or any(map(_is_indirect_read, formats))


def _is_indirect_read(node: ir.Node) -> bool:
    if isinstance(node, ir.FunctionAddress):
        return role_of(node.function) is Role.REPORTS_ERRNO and node.function.definition is None
    if isinstance(node, ir.Call):
        return locates_errno(node)
    if isinstance(node, ir.Unreadable):
        return bool(_ERRNO_WORD.search(node.span.text) or _ERRNO_FORMAT.search(node.span.text))
    if isinstance(node, ir.Assembly):
        return any(map(is_errno, node.outputs))
    if isinstance(node, ir.Braced) or (isinstance(node, ir.Temporary) and node.value is None):
        strings = [
            t.value.lstrip("uUL8")[1:-1] for t in node.span.tokens if t.value.endswith(('"', "'"))
        ]
        return bool(_ERRNO_FORMAT.search("".join(strings)))
    return isinstance(node, ir.AddressOf) and is_errno(node.place)


class _Search:
    def __init__(
        self, effects: EffectAnalysis, callers: Mapping[ir.Function, Sequence[ir.Function]]
    ) -> None:
        self.effects, self.callers = effects, callers
        self._parents: dict[ir.Node, ir.Node] = {}
        self._entered: set[ir.Function] = set()

    def is_harmless(self, read: ir.Node, function: ir.Function) -> bool:
        if read not in self._parents:
            self._parents |= {part: n for n in walk(function.body) for part in children(n)}
        if self._has_hook_with_loop and self._handles_signals:
            return False
        tests = list(self._tests_above(read))
        for node, is_sure in self._before(read):
            if self._may_leave_errno_of_loop(node):
                return False
            if is_sure and self._surely_sets(node, tests):
                return True
        return self._is_harmless_on_entry(function)

    def _tests_above(self, node: ir.Node) -> Iterator[ir.Node]:
        while parent := self._parents.get(node):
            if isinstance(parent, _BRANCHING) and (test := children(parent)[0]) is not node:
                yield from _tested_values(test)
            node = parent

    def _before(self, node: ir.Node) -> Iterator[tuple[ir.Node, bool]]:
        """What may run before a node, latest first, and whether it is sure to."""
        yield from [(part, False) for part in children(node)]
        while parent := self._parents.get(node):
            parts = children(parent)
            at = parts.index(node)
            if isinstance(parent, (ir.Block, ir.Comma, ir.StatementExpr)):
                yield from [(part, True) for part in reversed(parts[:at])]
            elif isinstance(parent, _BRANCHING):
                yield from [(part, True) for part in parts[: min(at, 1)]]
            elif isinstance(parent, (ir.Loop, ir.UnderUnreadable)):
                yield parent, False
            else:
                yield from [(part, False) for part in parts if part is not node]
            node = parent

    def _may_leave_errno_of_loop(self, root: ir.Node) -> bool:
        for node in walk(root):
            if isinstance(node, (ir.Label, ir.Case, ir.Unreadable, ir.Assembly)):
                return True
            if isinstance(node, ir.Loop) and self.effects.of_loop(node).sets_errno:
                return True
            if isinstance(node, ir.Call) and self._may_run_hook(node):
                return True
            if isinstance(node, ir.Call) and not _is_plain_library_call(node):
                called = self.effects.of_nodes([node])
                if called.clobbers_all or (called.sets_errno and called.has_loop):
                    return True
        return False

    def _may_run_hook(self, call: ir.Call) -> bool:
        """Whether a signal's handler or a stream's own writer may run such a loop."""
        if call.function is None or not self._has_hook_with_loop:
            return False
        return (
            role_of(call.function) is Role.SIGNALS
            or ANYTHING in self.effects.points_to.kept_by_library
        )

    @cached_property
    def _has_hook_with_loop(self) -> bool:
        hooks = [self.effects.of_function(f) for f in self.callers if f.callable.address_taken]
        return any(hook.sets_errno and hook.has_loop for hook in hooks)

    @cached_property
    def _handles_signals(self) -> bool:
        """A handler may then run at any time."""
        return any(
            isinstance(node, ir.FunctionAddress) and installs_signal_handler(node.function)
            for node in walk(*[function.body for function in self.callers])
        )

    def _is_tested(self, call: ir.Call, tests: list[ir.Node]) -> bool:
        user = self._parents[call]
        while isinstance(user, (ir.Convert, ir.Braced)):
            user = self._parents[user]
        kept = user.place if isinstance(user, (ir.Assign, ir.Declare)) else None
        if kept is None or call in tests:
            return call in tests
        changes = [
            node.span.first
            for node in walk(self._body_of(call))
            if isinstance(node, (ir.Assign, ir.Update, ir.AddressOf))
            if node.span.first > call.span.last and _lies_in(node.place, kept)
        ]
        return any(
            isinstance(test, ir.Load) and _lies_in(test.place, kept)
            for test in tests
            if test.span.first < min(changes, default=inf)
        )

    def _body_of(self, node: ir.Node) -> ir.Node:
        while node in self._parents:
            node = self._parents[node]
        return node

    def _surely_sets(self, root: ir.Node, tests: list[ir.Node]) -> bool:
        """A call counts if it can fail, and its result decides whether the read runs."""
        pending = [root]
        for node in pending:
            if isinstance(node, ir.Assign) and is_errno(node.place):
                return True
            if isinstance(node, ir.Call) and _can_fail(node) and self._is_tested(node, tests):
                return True
            if not isinstance(node, _JUMPING):
                pending += children(node)[: 1 if isinstance(node, _BRANCHING) else None]
        return False

    def _is_harmless_on_entry(self, function: ir.Function) -> bool:
        declared = function.callable
        is_hook = not declared.attributes.isdisjoint(("constructor", "destructor"))
        if not declared.is_static or declared.address_taken or is_hook:
            return False
        if function in self._entered:
            return True
        self._entered.add(function)
        return all(
            self.is_harmless(call, caller)
            for caller in self.callers[function]
            for call, callee in self.effects.own(caller).calls
            if callee is function
        )


def _tested_values(test: ir.Node) -> Iterator[ir.Node]:
    """What a condition compares or takes for true, and not what it merely mentions."""
    yield test
    is_comparison = isinstance(test, ir.Binary) and test.operator in ir.COMPARISONS
    if is_comparison or isinstance(test, (ir.Convert, ir.Unary, ir.Logical, ir.Assign)):
        for part in children(test):
            yield from _tested_values(part)


def _lies_in(place: ir.Place, whole: ir.Place) -> bool:
    return same_code(whole, place) or same_code(whole, outermost(place))


def _can_fail(call: ir.Call) -> bool:
    return call.function is not None and _is_plain_library_call(call) and can_fail(call.function)


def _is_plain_library_call(call: ir.Call) -> bool:
    """One that runs none of the program's code."""
    if call.function is None or call.function.definition or returns_twice(call.function):
        return False
    targets = [getattr(argument.type, "target", None) for argument in call.arguments]
    is_library = library_function(call.function) is not None or call.function.is_system
    return is_library and not any(isinstance(target, types.FunctionType) for target in targets)
