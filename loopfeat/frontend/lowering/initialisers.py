"""Initialisers: the type that each item goes into, and the length that a list gives an array."""

from dataclasses import replace

from pycparser import c_ast

from loopfeat.declaring import entity
from loopfeat.frontend.lowering import operators
from loopfeat.frontend.lowering.calls import CallLowering
from loopfeat.frontend.lowering.expressions import acts, value_of
from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.types import ArrayType, RecordType, Type, UnknownType, VectorType


@entity
class _Cursor:
    """The next part to fill in one object."""

    type: Type
    position: int = 0

    def part(self) -> Type | None:
        """None once the object is full."""
        match self.type:
            case ArrayType(length=length):
                is_full = isinstance(length, int) and self.position >= length
                return None if is_full else self.type.element
            case VectorType():
                lanes = self.type.size // (types.size_of(self.type.element) or 1)
                return self.type.element if self.position < lanes else None
            case RecordType(record=record):
                fields = _named_fields(record)
                return fields[self.position].type if self.position < len(fields) else None
        return self.type if not self.position or isinstance(self.type, UnknownType) else None

    def advance(self) -> None:
        is_union = isinstance(self.type, RecordType) and self.type.record.is_union
        self.position += 1 << 30 if is_union else 1


def _named_fields(record: types.Record) -> list[types.Field]:
    return [field for field in record.fields or () if field.name or field.bits is None]


def _has_parts(type_: Type | None) -> bool:
    return isinstance(type_, (ArrayType, RecordType, VectorType))


def _fills(operand: ir.Expr | ir.Place, target: Type) -> bool:
    """Whether one item gives a whole aggregate its value, as a string or a struct does."""
    if isinstance(target, ArrayType):
        is_string = isinstance(operand, ir.Temporary) and operand.value is None
        return is_string and isinstance(target.element, types.IntType)
    return types.unqualified(operand.type) == types.unqualified(target)


def _may_override(node: AstNode, has_union: bool) -> bool:
    """False where there is no designator, or every item names a member of its own."""
    items = node.exprs if isinstance(node, c_ast.InitList) else []
    named = [item for item in items if isinstance(item, c_ast.NamedInitializer)]
    members = {item.name[0].name for item in named if isinstance(item.name[0], c_ast.ID)}
    values = [getattr(item, "expr", item) for item in items]
    distinct = 1 if has_union else len(members)
    is_own = bool(named) and distinct < len(items)
    return is_own or any(_may_override(value, has_union) for value in values)


def _has_union(type_: Type) -> bool:
    type_ = types.innermost_element(type_)
    if not isinstance(type_, RecordType):
        return isinstance(type_, UnknownType)
    return type_.record.is_union or any(_has_union(f.type) for f in type_.record.fields or ())


def _perhaps(item: ir.Expr) -> ir.Expr:
    """An item that is overridden, or in excess, need not be evaluated."""
    if not acts(item):
        return item
    unknown, nothing = ir.Constant(types.INT, item.span, None), ir.Constant(item.type, item.span, 0)
    return ir.Conditional(item.type, item.span, unknown, item, nothing)


class InitialiserLowering(CallLowering):
    def initialiser(self, node: AstNode, target: Type) -> tuple[ir.Expr, Type]:
        """The value, and the target's type once its length is known."""
        if isinstance(node, c_ast.InitList) and len(node.exprs) == 1:
            only = node.exprs[0]
            is_string = isinstance(only, c_ast.Constant) and only.type == "string"
            if isinstance(target, ArrayType) and is_string and _fills(self.operand(only), target):
                node = only
            elif not types.is_aggregate(target) and not isinstance(only, c_ast.NamedInitializer):
                return self.initialiser(only, target)
        items: list[ir.Expr] = []
        length: int | ir.Variable | None
        if isinstance(node, c_ast.InitList):
            earlier, mark = self.uncomputed, len(self.pending_lengths)
            length = self._read_list(node, target, items)
            self.doubt_lengths(mark)
            length = length if self.uncomputed == earlier else None
        else:
            operand = self.operand(node)
            if not isinstance(target, ArrayType):
                return operators.convert(value_of(operand), target), target
            length = operand.type.length if isinstance(operand.type, ArrayType) else None
            if not isinstance(operand, ir.Temporary):
                items.append(value_of(operand))
            elif operand.value is not None:
                # gcc lets a compound literal stand for its list.
                items.append(operand.value)
        if isinstance(target, ArrayType) and target.length is None:
            target = replace(target, length=length)
        if items and _may_override(node, _has_union(target)):
            items = [_perhaps(item) for item in items]
        has_repeats = (
            any(token.type == "ELLIPSIS" for token in node.coord.tokens) if items else False
        )
        return ir.Braced(target, node.coord, tuple(items), has_repeats), target

    def _read_list(self, node: AstNode, target: Type, items: list[ir.Expr]) -> int:
        """Collect the items that are not constants, and give the number of parts filled."""
        cursors = [_Cursor(target)]
        length = 0
        for item in node.exprs:
            if isinstance(item, c_ast.NamedInitializer):
                cursors = self._designate(target, item.name)
                item = item.expr
            while len(cursors) > 1 and cursors[-1].part() is None:
                cursors.pop()
                cursors[-1].advance()
            length = max(length, cursors[0].position + 1)
            part = cursors[-1].part()
            if isinstance(item, c_ast.InitList):
                inner: list[ir.Expr] = []
                self._read_list(item, part or UnknownType("?"), inner)
                items += inner if part else map(_perhaps, inner)
            else:
                operand = self.operand(item)
                # Where braces are left out, the item goes into the first scalar inside.
                while part and _has_parts(part) and not _fills(operand, part):
                    cursors.append(_Cursor(part))
                    part = cursors[-1].part()
                if not isinstance(operand, ir.Constant) and not isinstance(part, ArrayType):
                    value = value_of(operand)
                    items.append(operators.convert(value, part) if part else _perhaps(value))
            cursors[-1].advance()
        return length

    def _designate(self, target: Type, designators: list[AstNode]) -> list[_Cursor]:
        cursors: list[_Cursor] = []
        current = target
        for designator in designators:
            if isinstance(designator, syntax.Range):
                cursors.append(
                    _Cursor(current, max(0, self.integer_constant(designator.high) or 0))
                )
                current = cursors[-1].part() or UnknownType("?")
                continue
            path = current.record.find(designator.name) if isinstance(current, RecordType) else ()
            for field in path:
                assert isinstance(current, RecordType)
                cursors.append(_Cursor(current, _named_fields(current.record).index(field)))
                current = field.type
            if not path:
                current = UnknownType(designator.name)
                cursors.append(_Cursor(current))
        return cursors
