"""A digest of a loop that its names, layout and spelling leave alone.

Users store these digests, so the canonical text must not change. docs/columns-nest.md gives it.
"""

import hashlib
from collections.abc import Hashable, Iterator

from loopfeat.analysis.library import library_function
from loopfeat.analysis.shape.nests import statements_of
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, same_code, walk

_DIGITS = 32
_SPELLING = ("ID", "TYPEID", "LPAREN", "RPAREN", "LBRACE", "RBRACE", "COMMA", "PERIOD", "EQUALS")
# Spelled out, so that renaming a class changes no digest.
_HEADS: dict[type, str] = {
    ir.Pointee: "at",
    ir.Element: "at",
    ir.AddressOf: "address",
    ir.Conditional: "?",
    ir.Call: "call",
    ir.Comma: ",",
    ir.Assign: "=",
    ir.Declare: "=",
    ir.Break: "break",
    ir.Continue: "continue",
    ir.Return: "return",
    ir.Goto: "goto",
    ir.If: "if",
    ir.Switch: "switch",
    ir.Once: "once",
    ir.StatementExpr: "block",
    ir.UnderUnreadable: "under",
}


def fingerprint(loop: ir.Loop) -> str:
    text = canonical_text(loop).encode(errors="backslashreplace")
    return hashlib.sha256(text).hexdigest()[:_DIGITS]


def canonical_text(loop: ir.Loop) -> str:
    return _Writer().text(loop)


def _form(*parts: str) -> str:
    return f"({' '.join(parts)})"


class _Writer:
    def __init__(self) -> None:
        self.names: dict[Hashable, str] = {}

    def name(self, thing: Hashable, type_: types.Type | None = None) -> str:
        """Numbered in order of appearance, with its type the first time."""
        if thing in self.names:
            return self.names[thing]
        name = self.names[thing] = f"${len(self.names)}"
        return f"{name}:{_type(type_)}" if type_ else name

    def block(self, node: ir.Statement | ir.Expr | None) -> str:
        return f"{{{' '.join(self.effects(node))}}}"

    def effects(self, node: ir.Statement | ir.Expr | None) -> Iterator[str]:
        """Statements, and expressions whose values are unused, as one flat list."""
        if isinstance(node, ir.Comma):
            yield from self.effects(node.first)
            yield from self.effects(node.second)
        elif isinstance(node, ir.Update):
            yield self.update(node.operator, node.place, node.operand)
        elif isinstance(node, ir.Expr):
            yield self.text(node)
        else:
            for statement in statements_of(node):
                if isinstance(statement, ir.Evaluate):
                    yield from self.effects(statement.expression)
                elif isinstance(statement, ir.Once) and not _holds_jump(statement):
                    yield from self.effects(statement.body)
                else:
                    yield self.text(statement)

    def update(self, operator: str, place: ir.Place, operand: ir.Expr) -> str:
        return _form(f"{operator}=", self.text(place), self.text(operand))

    def text(self, node: ir.Node) -> str:
        match node:
            case ir.Load():
                return self.text(node.place)
            case ir.Named():
                return self.name(node.variable, node.type)
            case ir.Constant() if node.digits is not None:
                return f"{node.digits!r}:{_type(node.type)}"
            case ir.Constant() if node.value is not None:
                return f"{node.value!r}:{_type(node.type)}"
            case ir.Binary() | ir.Unary() | ir.Logical():
                return _form(node.operator, *map(self.text, children(node)))
            case ir.Convert():
                return _form(_type(node.type), self.text(node.operand))
            case ir.Update():
                update = self.update(node.operator, node.place, node.operand)
                return _form("old", update) if node.yields_old else update
            case ir.Assign(value=ir.Binary(left=ir.Load() as old) as new) if same_code(
                old.place, node.place
            ):
                return self.update(new.operator, node.place, new.right)
            case ir.Member():
                return _form(".", self.text(node.record), self.name(node.field, node.field.type))
            case ir.Call(function=ir.Callable(name="__assert_fail")):
                # Its arguments are the names, the file and the line.
                return _form("call", "__assert_fail")
            case ir.FunctionAddress():
                return self.function(node)
            case ir.SizeOf():
                return _form("sizeof", _type(node.measured))
            case ir.Temporary(value=ir.Expr() as value):
                return _form("object", self.text(value))
            case ir.Constant() | ir.Temporary() | ir.Braced() | ir.Assembly():
                # The IR keeps no value for these, so their literals stand for it.
                literals = [t.value for t in node.span.tokens if t.type not in _SPELLING]
                return _form("literal", *literals, *map(self.text, children(node)))
            case ir.Unreadable():
                return _form("unreadable", *[token.value for token in node.span.tokens])
            case ir.Loop():
                start = self.block(node.initialiser)
                test = self.text(node.test) if node.test else f"1:{_type(types.INT)}"
                head = "do" if node.kind == "do" else "loop"
                return _form(head, start, test, self.block(node.step), self.block(node.body))
            case ir.Case():
                return _form("case", *map(self.text, node.values or ()))
            case ir.Label():
                return _form("label", self.name(node.target))
            case ir.Goto(target=ir.JumpTarget() as target):
                return _form("goto", self.name(target))
        parts = [
            self.block(part) if isinstance(part, ir.Statement) else self.text(part)
            for part in children(node)
        ]
        return _form(_HEADS[type(node)], *parts)

    def function(self, node: ir.FunctionAddress) -> str:
        """The file's own functions are named as freely as its variables."""
        function, body = node.function, node.function.definition
        if body and body.span.source is node.span.source and not library_function(function):
            return self.name(function, function.type.returns)
        return function.name.removeprefix("__builtin_")


def _holds_jump(block: ir.Once) -> bool:
    return any(isinstance(node, (ir.Break, ir.Continue)) for node in walk(block))


def _type(type_: types.Type) -> str:
    """`const` and `restrict` change nothing that the loop does."""
    match type_:
        case types.IntType():
            text = f"{'i' if type_.signed else 'u'}{type_.bits}"
        case types.FloatType():
            text = f"f{8 * type_.size}"
        case types.PointerType():
            text = f"*{_type(type_.target)}"
        case types.ArrayType():
            length = type_.length if isinstance(type_.length, int) else ""
            text = f"[{length}]{_type(type_.element)}"
        case types.ComplexType():
            text = f"complex.{_type(type_.element)}"
        case types.VectorType():
            text = f"vector{type_.size}.{_type(type_.element)}"
        case types.RecordType(record=record):
            text = f"{'union' if record.is_union else 'struct'}{record.size or ''}"
        case types.FunctionType():
            text = f"function.{_type(type_.returns)}"
        case types.VoidType():
            text = "void"
        case _:
            text = "unknown"
    return text if type_.qualifiers.isdisjoint(("volatile", "_Atomic")) else f"volatile.{text}"
