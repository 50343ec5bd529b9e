"""The places where a lock is taken. For the program's own wrappers, those are their calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from loopfeat.analysis.library import never_returns
from loopfeat.features.runs.locks import LockKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Position
from loopfeat.ir.walk import loaded_variable, walk, without_conversions
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.operations import ACQUIRING, Action, Operation

_MOST_NODES_OF_A_WRAPPER = 200
_OF_A_LOCK = (*ACQUIRING, Action.RELEASE, Action.WAIT)


@dataclass(frozen=True, slots=True)
class Step:
    """A call that does one thing to a lock, itself or through wrappers."""

    call: ir.Call
    operation: Operation
    # The pointer to the lock, as near to this call as it can be named.
    lock: ir.Expr
    # Whether all that happens besides is a check for errors.
    is_plain: bool = True
    wrapper: ir.Function | None = None


@dataclass(eq=False)
class Site:
    number: int
    node: ir.Call | ir.Directed | ir.Loop
    function: ir.Function
    kind: LockKind
    name: str
    position: Position
    # None for `critical`.
    step: Step | None = None
    is_in_wrapper: bool = False

    def __str__(self) -> str:
        return f"{self.position.file}:{self.position.line}"


class Sites:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._wrapped = cache(self._only_step)
        self._open: set[ir.Function] = set()
        self.steps = {call: step for call in code.calls if (step := self._step(call))}
        # A header's function has a copy in each file, and they share a number.
        self._numbers: dict[tuple[Position, str], int] = {}
        # A statement under several `critical` has a site for each, the outermost first.
        self.by_node: dict[ir.Node, list[Site]] = {}
        for site in self._find():
            self.by_node.setdefault(site.node, []).append(site)
        copies = [site for sites in self.by_node.values() for site in sites]
        self.outside_wrappers = [site for site in copies if not site.is_in_wrapper]
        self.all = list({site.number: site for site in copies}.values())
        self.all.sort(key=lambda site: site.number)

    def is_in_wrapper(self, node: ir.Node) -> bool:
        return self._wrapped(self.code.function_of[node]) is not None

    def loop_around(self, site: Site) -> ir.Loop | None:
        """In its function, or else around the only call of that."""
        node: ir.Node = site.node
        for _ in self.code.functions:
            loops = [outer for outer in self.code.around(node) if isinstance(outer, ir.Loop)]
            # A loop that repeats a try is part of the acquiring.
            if loops := loops[node is site.node and self.is_repeated(node) :]:
                return loops[0]
            function = self.code.function_of[node]
            if len(self.code.callers[function]) != 1 or function in self.code.callbacks:
                break
            (node,) = self.code.callers[function]
        return None

    def is_repeated(self, call: ir.Node) -> bool:
        """Whether it is all that the test of a loop does."""
        loop = next((n for n in self.code.around(call) if isinstance(n, ir.Statement)), None)
        tested = list(walk(loop.test)) if isinstance(loop, ir.Loop) else []
        return call in tested and not any(isinstance(node, ir.Logical) for node in tested)

    def criticals_on(self, node: ir.Node) -> list[Pragma]:
        return [pragma for pragma in self.code.directives(node) if pragma.starts("omp", "critical")]

    def _find(self) -> Iterator[Site]:
        for node, function in self.code.function_of.items():
            if isinstance(node, ir.Call) and (step := self.steps.get(node)):
                if step.operation.action in ACQUIRING:
                    kind, name = step.operation.kind, _name_of(step)
                    yield self._site(node, function, kind, name, node.span.start, step)
            elif isinstance(node, ir.Directed | ir.Loop):
                pragmas = self.criticals_on(node)
                for count, pragma in enumerate(pragmas, 1):
                    name = "".join(f"({each})" for each in pragma.words["critical"])
                    position = _place_of_directive(node, later=len(pragmas) - count)
                    yield self._site(
                        node, function, LockKind.CRITICAL, f"critical{name}", position, None
                    )

    def _site(
        self,
        node: ir.Call | ir.Directed | ir.Loop,
        function: ir.Function,
        kind: LockKind,
        name: str,
        position: Position,
        step: Step | None,
    ) -> Site:
        number = self._numbers.setdefault((position, name), len(self._numbers))
        return Site(number, node, function, kind, name, position, step, self.is_in_wrapper(node))

    def _step(self, call: ir.Call) -> Step | None:
        if operation := self.code.operation(call):
            lock = operation.lock_of(call)
            return Step(call, operation, lock) if lock and operation.action in _OF_A_LOCK else None
        wrapper = self.code.definition(call.function)
        if not wrapper or wrapper in self._open or not (inner := self._wrapped(wrapper)):
            return None
        given = dict(zip(wrapper.parameters, call.arguments, strict=False))
        parameter = loaded_variable(without_conversions(inner.lock))
        lock = given.get(parameter, inner.lock) if parameter else inner.lock
        return Step(
            call,
            inner.operation,
            lock,
            inner.is_plain and self._only_checks(wrapper, inner),
            wrapper,
        )

    def _only_step(self, function: ir.Function) -> Step | None:
        """A wrapper is short, does one thing to one lock, and has no loop of its own."""
        nodes = list(walk(function.body))
        if len(nodes) > _MOST_NODES_OF_A_WRAPPER or function.name == "main":
            return None
        self._open.add(function)
        steps = [step for n in nodes if isinstance(n, ir.Call) and (step := self._step(n))]
        self._open.discard(function)
        if len(steps) != 1 or not self.code.callers[function]:
            return None
        loops = [loop for loop in function.loops if not self.is_repeated(steps[0].call)]
        return None if loops or any(map(self.code.directives, nodes)) else steps[0]

    def _only_checks(self, wrapper: ir.Function, step: Step) -> bool:
        """Whether it always makes the call, and otherwise acts only on what that returned."""
        statements = list(wrapper.body.statements)
        while statements and isinstance(statements[0], ir.Declare) and not statements[0].value:
            statements.pop(0)
        if not statements or not is_only_step(statements[0], step.call, may_keep_result=True):
            return False
        own = {node.place.variable for node in walk(wrapper.body) if isinstance(node, ir.Declare)}
        for statement in statements[1:]:
            is_check = isinstance(statement, ir.If) and _gives_up(statement)
            for node in walk(
                statement.condition if isinstance(statement, ir.If) and is_check else statement
            ):
                if isinstance(node, ir.Call) and not never_returns(node.function):
                    return False
                is_foreign = (
                    isinstance(node, ir.Named)
                    and node.variable not in own
                    and not node.variable.is_hidden
                )
                if is_foreign or isinstance(node, ir.Pointee | ir.Assign | ir.Update | ir.Assembly):
                    return False
        return True


def is_only_step(statement: ir.Statement, call: ir.Call, may_keep_result: bool = False) -> bool:
    """Whether the statement makes the call, and at most ends the program if that fails."""
    match statement:
        case ir.Once(body=only) | ir.Block(statements=(only,)):
            return is_only_step(only, call, may_keep_result)
        case ir.If() if _gives_up(statement):
            value = without_conversions(statement.condition)
            if isinstance(value, ir.Binary) and isinstance(value.right, ir.Constant):
                value = without_conversions(value.left)
            return value is call
        case ir.Evaluate(expression=value) if without_conversions(value) is call:
            return True
        case ir.Return(value=kept) | ir.Declare(value=kept) if may_keep_result and kept:
            return without_conversions(kept) is call
    return False


def _gives_up(statement: ir.If) -> bool:
    last = statement.if_true
    while isinstance(last, ir.Block) and last.statements:
        last = last.statements[-1]
    value = without_conversions(last.expression) if isinstance(last, ir.Evaluate) else None
    return (
        statement.if_false is None and isinstance(value, ir.Call) and never_returns(value.function)
    )


def _name_of(step: Step) -> str:
    lock = without_conversions(step.lock)
    named = [node.variable for node in walk(lock) if isinstance(node, ir.Named)]
    is_wrappers = not step.call.span.holds(lock.span) and not all(v.outlives_call for v in named)
    if is_wrappers and step.call.arguments:
        lock = without_conversions(step.call.arguments[0])
    return balanced(lock.place.span if isinstance(lock, ir.AddressOf) else lock.span).text


def _place_of_directive(node: ir.Statement, later: int) -> Position:
    """So many others stand between it and its statement."""
    start, lines = node.span.start, node.span.file.lines
    near = range(min(start.line, len(lines)), max(0, start.line - 8), -1)
    found = [n for n in near if "critical" in lines[n - 1] and "ragma" in lines[n - 1]]
    return Position(start.file, found[later], 1) if later < len(found) else start
