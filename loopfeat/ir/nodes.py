"""Expressions, statements and functions.

An expression is a value; a place is where a value is kept. Every read is an explicit `Load`, and
every conversion an explicit `Convert`. Nodes compare by identity.
"""

from __future__ import annotations

import enum
from dataclasses import field

from loopfeat.declaring import entity, frozen_entity, frozen_value
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Position, SourceFile, Span
from loopfeat.ir.types import Field, FunctionType, Type

COMPARISONS = frozenset(["<", "<=", ">", ">=", "==", "!="])


class Storage(enum.Enum):
    AUTOMATIC = enum.auto()
    PARAMETER = enum.auto()
    STATIC = enum.auto()
    EXTERNAL = enum.auto()


_LASTING = (Storage.STATIC, Storage.EXTERNAL)


@entity
class Variable:
    """Lowering fills this in as it meets declarations and uses; analyses only read it."""

    name: str
    type: Type
    storage: Storage
    initialiser: Expr | None = None
    is_defined: bool = True
    is_hidden: bool = False
    is_undeclared: bool = False
    is_thread_local: bool = False
    # Another file may reach it by an alias or an assembler label.
    has_second_name: bool = False
    address_taken: bool = False
    is_captured: bool = False
    # The block of a local, and None for any other variable.
    scope: Span | None = None
    # An undeclared name that the file uses as a size, and never changes.
    is_size: bool = False
    # The 64 of a parameter `double a[64]`. C does not enforce it, so it proves nothing.
    written_length: int | None = None

    @property
    def outlives_call(self) -> bool:
        return self.storage in _LASTING

    @property
    def is_shared(self) -> bool:
        """Whether another function can name it."""
        return self.is_captured or self.storage in _LASTING


@entity
class Callable:
    """A declared function. `definition` is set if its body is visible."""

    name: str
    type: FunctionType
    is_static: bool = False
    is_undeclared: bool = False
    # Whether a header of the C library declares it.
    is_system: bool = False
    # Whether it has the name of a library function, and its parameters or the flags say it is none.
    is_namesake: bool = False
    address_taken: bool = False
    attributes: frozenset[str] = frozenset()
    definition: Function | None = None


@frozen_entity
class Place:
    type: Type
    span: Span


@frozen_entity
class Named(Place):
    variable: Variable


@frozen_entity
class Pointee(Place):
    """`pointer[index]`, however it is spelled."""

    pointer: Expr
    index: Expr


@frozen_entity
class Element(Place):
    """`array[index]` on a true array, which loads no pointer."""

    array: Place
    index: Expr


@frozen_entity
class Member(Place):
    record: Place
    field: Field


@frozen_entity
class Temporary(Place):
    """An unnamed object: a string, a compound literal, or a struct that a call returned."""

    variable: Variable
    value: Expr | None


@frozen_entity
class Expr:
    type: Type
    span: Span


@frozen_entity
class Constant(Expr):
    """`value` is None for a constant that is not computed, such as a complex number."""

    value: int | float | None
    # A literal's digits as a double, where its own type rounds them otherwise.
    digits: int | float | None = None


@frozen_entity
class SizeOf(Expr):
    """The size of a type that is variable or unknown."""

    measured: Type


@frozen_entity
class Load(Expr):
    place: Place


@frozen_entity
class AddressOf(Expr):
    place: Place


@frozen_entity
class FunctionAddress(Expr):
    function: Callable


@frozen_entity
class Convert(Expr):
    operand: Expr
    is_cast: bool


@frozen_entity
class Unary(Expr):
    operator: str
    operand: Expr


@frozen_entity
class Binary(Expr):
    """In pointer arithmetic the pointer is on the left."""

    operator: str
    left: Expr
    right: Expr


@frozen_entity
class Logical(Expr):
    operator: str
    left: Expr
    right: Expr


@frozen_entity
class Conditional(Expr):
    condition: Expr
    if_true: Expr
    if_false: Expr


@frozen_entity
class Assign(Expr):
    place: Place
    value: Expr


@frozen_entity
class Update(Expr):
    """A compound assignment, `++` or `--`. The arithmetic is done in `computed_in`."""

    operator: str
    place: Place
    operand: Expr
    computed_in: Type
    yields_old: bool


@frozen_entity
class Call(Expr):
    callee: Expr
    arguments: tuple[Expr, ...]

    @property
    def function(self) -> Callable | None:
        return self.callee.function if isinstance(self.callee, FunctionAddress) else None


@frozen_entity
class Comma(Expr):
    first: Expr
    second: Expr


@frozen_entity
class Braced(Expr):
    """An initialiser list. Only the items that are not constants are kept."""

    items: tuple[Expr, ...]
    # Whether a range designator puts one item's value in several places.
    has_repeats: bool = False


@frozen_entity
class StatementExpr(Expr):
    body: Block
    result: Expr | None


@frozen_entity
class Assembly(Expr):
    """Code that is not seen and may assign its outputs: `asm`, a cleanup handler or a macro."""

    outputs: tuple[Place, ...]
    inputs: tuple[Expr, ...]


@frozen_entity
class Unreadable(Expr):
    """Text that could not be parsed or typed. It may do anything."""

    why: str
    is_valid_c: bool = False


@frozen_entity
class Statement:
    span: Span
    # Where `walk` has listed it: the nodes in order, and the range that is its own.
    listed: list[tuple[list[Node], int, int]] = field(default_factory=list, init=False, repr=False)


@frozen_entity
class Block(Statement):
    statements: tuple[Statement, ...]


@frozen_entity
class Once(Statement):
    """`do { ... } while (0)`: a block that `break` and `continue` leave."""

    body: Statement


@frozen_entity
class Directed(Statement):
    """A statement other than a loop, under pragmas."""

    pragmas: tuple[Pragma, ...]
    body: Statement


@frozen_entity
class Declare(Statement):
    place: Named
    value: Expr | None


@frozen_entity
class Evaluate(Statement):
    expression: Expr


@frozen_entity
class If(Statement):
    """A written `if`, or one of the jumps that an `asm goto` may make."""

    condition: Expr
    if_true: Statement
    if_false: Statement | None


@frozen_entity
class Loop(Statement):
    id: str
    kind: str
    initialiser: Statement | None
    test: Expr | None
    step: Expr | None
    body: Statement
    pragmas: tuple[Pragma, ...]


@frozen_entity
class Case(Statement):
    """`values` is the range that selects this label, and None for `default`."""

    values: tuple[Expr, Expr] | None


@frozen_entity
class Switch(Statement):
    selector: Expr
    body: Statement
    cases: tuple[Case, ...]


@entity
class JumpTarget:
    name: str
    position: int | None = None
    # The token positions of the jumps to it.
    sources: list[int] = field(default_factory=list)
    address_taken: bool = False


@frozen_entity
class Label(Statement):
    target: JumpTarget


@frozen_entity
class Goto(Statement):
    target: JumpTarget | Expr


@frozen_entity
class Break(Statement):
    pass


@frozen_entity
class Continue(Statement):
    pass


@frozen_entity
class Return(Statement):
    value: Expr | None


@frozen_entity
class UnderUnreadable(Statement):
    """A block whose head could not be parsed, so it may run any number of times."""

    head: Unreadable
    body: Statement


@frozen_entity
class Function:
    callable: Callable
    parameters: tuple[Variable, ...]
    body: Block
    loops: tuple[Loop, ...]
    span: Span

    @property
    def name(self) -> str:
        return self.callable.name


@frozen_value
class Guess:
    """Something that was missing or unreadable. It touches its `span`, and uses of `names`."""

    position: Position
    message: str
    span: Span | None = None
    names: frozenset[str] = frozenset()
    stops_preprocessor: bool = False
    # The text may well be right, but what it does is not known.
    is_valid_c: bool = False
    # The word that was left out, or read as another.
    word: str | None = None
    # It concerns how the file is compiled, and so touches all of it.
    is_everywhere: bool = False

    @property
    def is_error(self) -> bool:
        """Whether the text itself is at fault, and not merely a header missing."""
        return (self.span is not None and not self.is_valid_c) or self.stops_preprocessor

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


@frozen_entity
class Unit:
    """One translation unit."""

    main_file: SourceFile
    functions: tuple[Function, ...]
    statics: tuple[Variable, ...]
    pragmas: tuple[Pragma, ...]
    guesses: tuple[Guess, ...]


Node = Place | Expr | Statement
Jump = Goto | Break | Continue | Return
