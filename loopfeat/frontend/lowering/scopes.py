"""What each name means at a point of the program."""

from collections.abc import Iterator
from contextlib import contextmanager

from loopfeat.declaring import frozen_value
from loopfeat.frontend.builtins import PREDECLARED_CONSTANTS, PREDECLARED_TYPES
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import Type


@frozen_value
class NamedConstant:
    type: Type
    value: int | float | None


@frozen_value
class Alias:
    """A second name for an object, which gives it another type."""

    variable: ir.Variable
    type: Type


Meaning = ir.Variable | ir.Callable | ir.JumpTarget | Alias | NamedConstant | Type
# The names with external linkage. Files that form one program share the table.
Externals = dict[str, ir.Variable | ir.Callable]


class Scopes:
    """Tags and local labels share the table with other names, under keys such as `struct node`."""

    def __init__(self) -> None:
        predeclared: dict[str, Meaning] = dict(PREDECLARED_TYPES)
        predeclared |= {name: NamedConstant(*pair) for name, pair in PREDECLARED_CONSTANTS.items()}
        self.file_scope: dict[str, Meaning] = {}
        self._stack = [predeclared, self.file_scope]

    @property
    def innermost(self) -> dict[str, Meaning]:
        return self._stack[-1]

    @property
    def at_file_scope(self) -> bool:
        return self.innermost is self.file_scope

    def find(self, name: str) -> Meaning | None:
        for scope in reversed(self._stack):
            if name in scope:
                return scope[name]
        return None

    def local_variables(self) -> list[ir.Variable]:
        return [
            m for scope in self._stack[2:] for m in scope.values() if isinstance(m, ir.Variable)
        ]

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._stack.append({})
        try:
            yield
        finally:
            self._stack.pop()
