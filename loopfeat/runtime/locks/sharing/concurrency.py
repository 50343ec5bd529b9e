"""The code that may run while another thread does."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import walk, without_conversions
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.operations import OPERATIONS, Action

_HIDE_THREADS = (
    "fork",
    "clone",
    "timer_create",
    "signal",
    "sigaction",
    "dlopen",
    "setjmp",
    "_setjmp",
    "__sigsetjmp",
    "mq_notify",
)
# The library's functions that take a function, and call it on no thread but those that are seen.
_CALL_BACK = re.compile(
    r"qsort(_r)?|bsearch|(at|on_|at_quick_)exit|n?ftw|scandir|t(search|find|delete|walk)"
    r"|pthread_(create|once|key_create)|thrd_create|call_once|tss_create"
)
_MAP_SHARED = 1


class Concurrency:
    def __init__(self, code: Code, were_all_joined: bool) -> None:
        self.code, self.were_all_joined = code, were_all_joined
        self.teams = [node for node in code.function_of if code.starts_threads(node)]

    @cached_property
    def has_unseen_code(self) -> bool:
        """Which may start threads, or call any function that is not static."""
        functions = [*[call.function for call in self.code.calls], *self.code.pointed_at]
        return any(
            function
            and not self.code.definition(function)
            and not function.is_system
            and not function.name.startswith("__")
            for function in functions
        )

    @cached_property
    def shares_with_processes(self) -> bool:
        """Whether other programs may reach its memory, and take its locks."""
        return any(map(_maps_shared_memory, self.code.calls))

    @cached_property
    def has_ignored_teams(self) -> bool:
        """Whether it would have more threads if it were built with OpenMP."""
        return any(
            isinstance(node, ir.Loop | ir.Directed)
            and any(pragma.starts("omp", "parallel", "teams") for pragma in node.pragmas)
            and not self.code.starts_threads(node)
            for node in self.code.function_of
        )

    @cached_property
    def _has_hidden_threads(self) -> bool:
        """Whether code can run beside other code in a way that is not followed."""
        names = {call.function.name for call in self.code.calls if call.function}
        return (
            self.has_unseen_code
            or "main" not in self.code.defined
            or not names.isdisjoint(_HIDE_THREADS)
            or any(function.name in OPERATIONS for function in self.code.pointed_at)
            or any(map(self._may_call_back_on_a_thread, self.code.calls))
        )

    def _may_call_back_on_a_thread(self, call: ir.Call) -> bool:
        if not call.function or self.code.definition(call.function):
            return False
        targets = [getattr(argument.type, "target", None) for argument in call.arguments]
        takes_function = any(isinstance(target, types.FunctionType) for target in targets)
        return takes_function and not _CALL_BACK.fullmatch(call.function.name)

    @cached_property
    def has_own_threads(self) -> bool:
        return self._has_hidden_threads or self._does(self.code.calls, Action.START_THREAD)

    def beside(self, nodes: Sequence[ir.Node]) -> list[ir.Node]:
        """The roots of what may run at the same time as any of these."""
        callbacks: list[ir.Node] = [function.body for function in self.code.callbacks]
        if not self.has_own_threads:
            # One team ends before the next starts.
            is_called_back = not set(self.code.reached(callbacks)).isdisjoint(nodes)
            teams = [
                t for t in self.teams if is_called_back or not self._reach[t].isdisjoint(nodes)
            ]
            tasks = [
                t
                for t in self.teams
                if not any(p.starts("omp", "parallel") for p in self.code.directives(t))
            ]
            return [*(self.teams if tasks else teams), *callbacks]
        if self.main_beside_threads is None:
            return [function.body for function in self.code.functions]
        return [*callbacks, *self.teams, *self.main_beside_threads]

    @cached_property
    def main_beside_threads(self) -> list[ir.Node] | None:
        """Its statements from the first start to the last join. None if that is not all of them."""
        called_back = list(self.code.reached([f.body for f in self.code.callbacks]))
        if self._has_hidden_threads or any(
            self._does(called_back, action) for action in (Action.START_THREAD, Action.JOIN_THREAD)
        ):
            return None
        main = next(function for function in self.code.functions if function.name == "main")
        return self._between_start_and_join(main.body, set())

    @cached_property
    def _reach(self) -> dict[ir.Node, set[ir.Node]]:
        return {team: set(self.code.reached([team])) for team in self.teams}

    def _does(self, nodes: Iterable[ir.Node], action: Action) -> bool:
        return any(
            (operation := self.code.operation(n)) and operation.action is action for n in nodes
        )

    def _between_start_and_join(
        self, statement: ir.Statement, seen: set[ir.Function]
    ) -> list[ir.Node]:
        if isinstance(statement, ir.Evaluate) and isinstance(
            call := without_conversions(statement.expression), ir.Call
        ):
            callee = self.code.definition(call.function)
            is_inside = not self._does(self.code.reached(call.arguments), Action.START_THREAD)
            if callee and callee not in seen and is_inside:
                return self._between_start_and_join(callee.body, seen | {callee})
        if not isinstance(statement, ir.Block):
            return [statement]
        parts = statement.statements
        if any(isinstance(node, ir.Label) for node in walk(statement)):
            return [statement]
        starts, joins = (
            [n for n, part in enumerate(parts) if self._does(self.code.reached([part]), action)]
            for action in (Action.START_THREAD, Action.JOIN_THREAD)
        )
        if not starts:
            return []
        if not self.were_all_joined or not joins or joins[-1] < starts[-1]:
            return list(parts[starts[0] :])
        if starts[0] == joins[-1]:
            return self._between_start_and_join(parts[starts[0]], seen)
        return list(parts[starts[0] : joins[-1] + 1])


def _maps_shared_memory(call: ir.Call) -> bool:
    name = call.function.name if call.function else ""
    if name not in ("mmap", "mmap64") or len(call.arguments) < 4:
        return name == "shmat"
    for node in walk(call.arguments[3]):
        if isinstance(node, ir.Constant):
            if not isinstance(node.value, int) or node.value & _MAP_SHARED:
                return True
        elif not isinstance(node, ir.Convert) and getattr(node, "operator", "") != "|":
            return True
    return False
