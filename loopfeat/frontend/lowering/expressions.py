"""Expressions to typed values and places."""

import re
from abc import abstractmethod
from dataclasses import replace

from pycparser import c_ast

from loopfeat.declaring import cached_property
from loopfeat.frontend import builtins
from loopfeat.frontend.lowering import literals, operators
from loopfeat.frontend.lowering.declarators import TypeLowering
from loopfeat.frontend.lowering.scopes import Alias, Externals, NamedConstant
from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.lexer import Lexed
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import ArrayType, FunctionType, PointerType, RecordType, Type, UnknownType
from loopfeat.ir.walk import outermost, walk
from loopfeat.settings import Target

_SIZED_FLOAT = re.compile(r"_Float(32|64)x?|[\d.][\d.eE+-]*[fF](32|64|128)x?")
_ALIGNING = re.compile(r"_*(aligned|[aA]lignas|packed|pack)_*")
_ACTING = (ir.Assign, ir.Update, ir.Call, ir.StatementExpr, ir.Unreadable)


class ExpressionLowering(TypeLowering):
    def __init__(self, lexed: Lexed, externals: Externals, target: Target) -> None:
        super().__init__(lexed, target)
        self.externals = externals
        self.undeclared: dict[str, Span] = {}
        # The words in the text that could not be parsed, which may declare or assign them.
        self.skipped_words = {t.value for g in lexed.guesses if g.span for t in g.span.tokens}
        self._strings: dict[tuple[str, ...], ir.Variable] = {}
        self._no_sizes: set[ir.Variable] = set()
        self._unknown_fields: dict[str, types.Field] = {}

    @abstractmethod
    def call(self, node: AstNode) -> ir.Expr | ir.Place: ...

    @abstractmethod
    def initialiser(self, node: AstNode, target: Type) -> tuple[ir.Expr, Type]: ...

    @abstractmethod
    def statement_expression(self, node: AstNode) -> ir.Expr: ...

    @abstractmethod
    def jump_target(self, name: str) -> ir.JumpTarget: ...

    def value(self, node: AstNode) -> ir.Expr:
        """A variable length in a type that it names is set just before it."""
        mark = len(self.pending_lengths)
        value = self._as_computed(value_of(self.operand(node)))
        return value if len(self.pending_lengths) == mark else self._after_lengths(mark, value)

    def _as_computed(self, value: ir.Expr) -> ir.Expr:
        """With the width that an address has here, and the rule for a signed overflow."""
        if not self.target.wraps and self.target.pointer_bytes == types.POINTER_BYTES:
            return value
        if isinstance(value, ir.Update):
            return replace(value, computed_in=self.widths.computed_in(value.computed_in))
        type_ = self.widths.computed_in(value.type)
        return value if type_ is value.type else replace(value, type=type_)

    def is_no_builtin(self, name: str) -> bool:
        """Whether the flags leave a function of this name to the program."""
        return not self.target.has_builtins or name in self.target.not_builtin

    def place(self, node: AstNode) -> ir.Place:
        operand = self.operand(node)
        if isinstance(operand, ir.Place):
            self._rule_out_size(operand)
            return operand
        if isinstance(operand.type, UnknownType):
            return self._pointee(operand, None, operand.span)
        return self._pointee(self.unreadable(operand.span, "not assignable"), None, operand.span)

    def note_sizes(self, size: ir.Node | None) -> None:
        """An undeclared name in capitals that gives a length or a bound is no device's register."""
        for node in walk(size) if self.undeclared else ():
            variable = node.variable if isinstance(node, ir.Named) else None
            if variable and variable.is_undeclared and variable.name.isupper():
                is_skipped = variable.name in self.skipped_words
                variable.is_size = not is_skipped and variable not in self._no_sizes

    def _rule_out_size(self, changed: ir.Place) -> None:
        if isinstance(changed, ir.Named) and changed.variable.is_undeclared:
            variable = changed.variable
            self._no_sizes.add(variable)
            variable.is_size, variable.type = False, UnknownType(variable.name)

    def type_of_operand(self, node: AstNode) -> Type:
        if isinstance(node, c_ast.Typename):
            return self.type_of(node)
        with self.unevaluated():
            operand = self.operand(node)
        if isinstance(operand, ir.FunctionAddress) and isinstance(node, c_ast.ID):
            return operand.function.type
        if types.has_variable_length(operand.type) and acts(operand):
            why = "an operand of variable length is evaluated for its type, and has effects"
            self.pending_lengths.append(self.unreadable(operand.span, why, is_valid_c=True))
        if types.is_bit_field(operand.type):
            # gcc gives it the least size that holds it, and clang the size that it declares.
            return UnknownType("bit-field")
        return self.widths.computed_in(operand.type)

    def operand(self, node: AstNode) -> ir.Expr | ir.Place:
        span = node.coord
        match node:
            case c_ast.ID():
                return self._name(node.name, span)
            case c_ast.Constant():
                return self._literal(node)
            case c_ast.BinaryOp():
                left, right = self.value(node.left), self.value(node.right)
                whole = Span(span.source, left.span.first, max(left.span.first, right.span.last))
                return self._as_computed(operators.binary(node.op, left, right, whole))
            case c_ast.ArrayRef():
                return self._subscript(node)
            case c_ast.StructRef():
                return self._member_access(node)
            case c_ast.Assignment():
                place, value = self.place(node.lvalue), self.value(node.rvalue)
                if node.op != "=":
                    update = operators.update(node.op[:-1], place, value, span, yields_old=False)
                    return self._as_computed(update)
                value = operators.convert(value, place.type)
                return ir.Assign(value.type, span, place, value)
            case c_ast.UnaryOp():
                result = self._unary(node)
                return self._as_computed(result) if isinstance(result, ir.Expr) else result
            case c_ast.FuncCall():
                return self.call(node)
            case c_ast.Cast():
                return self._cast(node)
            case c_ast.TernaryOp():
                return self._conditional(node)
            case c_ast.ExprList():
                return sequence([self.value(item) for item in node.exprs])
            case c_ast.CompoundLiteral():
                value, type_ = self.initialiser(node.init, self.type_of(node.type))
                return self.temporary(type_, span, value)
            case c_ast.Compound():
                return self.statement_expression(node)
            case c_ast.GenericSelection():
                return self._generic(node)
            case syntax.LabelAddress():
                self.jump_target(node.name).address_taken = True
                return ir.Constant(types.VOID_POINTER, span, None)
            case syntax.Unparsed():
                return self.unparsed(node, UnknownType("?"))
        # A type, as the argument of a macro from a missing header.
        return ir.Constant(types.INT, span or Span(self.lexed.source, 0, 0), None)

    def temporary(self, type_: Type, span: Span, value: ir.Expr | None) -> ir.Temporary:
        is_static = value is None or self.scopes.at_file_scope
        storage = ir.Storage.STATIC if is_static else ir.Storage.AUTOMATIC
        variable = ir.Variable("literal", type_, storage, is_hidden=True, address_taken=True)
        return ir.Temporary(type_, span, variable, value)

    def _literal(self, node: AstNode) -> ir.Expr | ir.Place:
        if node.type == "string":
            string = self.temporary(literals.string_type(node.value, self.widths), node.coord, None)
            # Compilers keep one copy of strings that are alike.
            variable = self._strings.setdefault(tuple(node.value), string.variable)
            return replace(string, variable=variable)
        reader = literals.read_character if node.type == "char" else literals.read_number
        if (read := reader(node.value, self.widths)) is None:
            return self.unreadable(node.coord, f"'{node.value[:30]}' is not a number")
        type_, number = read
        if (
            isinstance(number, float)
            and (value := literals.as_stored(node.value, number, self.target)) != number
        ):
            return ir.Constant(type_, node.coord, value, digits=number)
        return ir.Constant(type_, node.coord, number)

    def _name(self, name: str, span: Span) -> ir.Expr | ir.Place:
        meaning = self.scopes.find(name)
        if isinstance(meaning, NamedConstant):
            return ir.Constant(meaning.type, span, meaning.value)
        if isinstance(meaning, Alias):
            whole = ir.Named(meaning.variable.type, span, meaning.variable)
            address = address_of(whole, PointerType(whole.type), span)
            return self._pointee(operators.convert(address, PointerType(meaning.type)), None, span)
        if isinstance(meaning, ir.Callable):
            meaning.address_taken = True
            return ir.FunctionAddress(PointerType(meaning.type), span, meaning)
        if name in builtins.FUNCTION_NAME_STRINGS:
            letter = types.qualified(self.widths.char, frozenset(["const"]))
            return self.temporary(ArrayType(letter, None), span, None)
        if not isinstance(meaning, ir.Variable):
            meaning = self._undeclared_variable(name, span)
        if self.target.wraps:
            # Loops ask an index's own type whether it may wrap.
            meaning.type = self.widths.computed_in(meaning.type)
        return ir.Named(meaning.type, span, meaning)

    def _undeclared_variable(self, name: str, span: Span) -> ir.Variable:
        """A name in capitals is taken for an integer macro."""
        self.undeclared.setdefault(name, span)
        constant = types.qualified(types.INT, frozenset(["const"]))
        type_ = constant if name.isupper() else UnknownType(name)
        variable = ir.Variable(name, type_, ir.Storage.EXTERNAL, None, False, is_undeclared=True)
        self.scopes.file_scope.setdefault(name, variable)
        return variable

    def _unary(self, node: AstNode) -> ir.Expr | ir.Place:
        span, symbol = node.coord, node.op
        match symbol:
            case "*":
                return self._pointee(self.value(node.expr), None, span)
            case "&":
                operand = self.operand(node.expr)
                if isinstance(operand, ir.Place):
                    self._rule_out_size(operand)
                    return address_of(operand, PointerType(operand.type), span)
                return operand
            case "++" | "--" | "p++" | "p--":
                one = ir.Constant(types.INT, span, 1)
                place = self.place(node.expr)
                return operators.update(symbol[-1], place, one, span, yields_old=symbol[0] == "p")
            case "sizeof":
                return self._size(node.expr, span)
            case "alignof":
                return self._alignment(node.expr, span)
            case "real" | "imag":
                return self._complex_part(self.operand(node.expr), symbol, span)
        return operators.unary(symbol, self.value(node.expr), span)

    def _alignment(self, operand: AstNode, span: Span) -> ir.Expr:
        """That of an object is its type's only if no declaration asks for another."""
        mark = len(self.pending_lengths)
        measured = self.type_of_operand(operand)
        self.drop_lengths(mark)
        is_known = isinstance(operand, c_ast.Typename) or not any(
            map(_ALIGNING.fullmatch, self._words)
        )
        if self.target.double_alignment < types.DOUBLE.size:
            # GNU's spelling then gives what a double would prefer, and not what it gets.
            is_known &= isinstance(operand, c_ast.Typename) and not span.text.startswith("__")
        is_known &= types.unknown_part(measured) is None
        alignment = types.alignment_of(measured)
        if alignment > self.target.largest_alignment:
            # For a wide vector it depends on the spelling, and on the instruction set.
            is_known &= not any("vector_size" in word for word in self._words)
        return ir.Constant(self.widths.size, span, alignment if is_known else None)

    @cached_property
    def _words(self) -> set[str]:
        return {token.value for token in self.lexed.source.tokens}

    def _size(self, operand: AstNode, span: Span) -> ir.Expr:
        mark = len(self.pending_lengths)
        measured = self.type_of_operand(operand)
        size = types.size_of(measured)
        if size is not None:
            self.drop_lengths(mark)
            return ir.Constant(self.widths.size, span, size)
        return self._after_lengths(mark, ir.SizeOf(self.widths.size, span, measured))

    def drop_lengths(self, mark: int) -> None:
        """Of a type that is only asked about. A compiler may still evaluate them."""
        values = [getattr(length, "value", length) for length in self.pending_lengths[mark:]]
        del self.pending_lengths[mark:]
        for value in values:
            if acts(value):
                why = "this length has effects, and may or may not be evaluated"
                self.pending_lengths.append(self.unreadable(value.span, why, is_valid_c=True))

    def doubt_lengths(self, mark: int) -> None:
        """In `typeof`, a struct or a list, gcc runs a length's effects in some forms only."""
        if any(acts(getattr(each, "value", each)) for each in self.pending_lengths[mark:]):
            self.drop_lengths(mark)

    def _after_lengths(self, mark: int, value: ir.Expr) -> ir.Expr:
        """Set the variable lengths of a type that is written inside an expression."""
        lengths: list[ir.Expr] = list(self.pending_lengths[mark:])
        del self.pending_lengths[mark:]
        return sequence([*lengths, value])

    def _cast(self, node: AstNode) -> ir.Expr:
        mark = len(self.pending_lengths)
        target = self.type_of(node.to_type)
        value = operators.convert(self.value(node.expr), target, node.coord)
        return self._after_lengths(mark, value)

    def _complex_part(self, whole: ir.Expr | ir.Place, part: str, span: Span) -> ir.Expr | ir.Place:
        if not isinstance(whole.type, types.ComplexType):
            zero = ir.Constant(whole.type, span, 0)
            return whole if part == "real" else sequence([value_of(whole)] * acts(whole) + [zero])
        element = whole.type.element
        size = types.size_of(element) or 0
        field = types.Field(part, element, 0 if part == "real" else size, size)
        return ir.Member(element, span, self._as_place(whole), field)

    def _as_place(self, operand: ir.Expr | ir.Place) -> ir.Place:
        if isinstance(operand, ir.Place):
            return operand
        return self.temporary(operand.type, operand.span, operand)

    def _subscript(self, node: AstNode) -> ir.Place:
        base, index = self.operand(node.name), self.value(node.subscript)
        for part in walk(index) if self.undeclared else ():
            if isinstance(part, ir.Binary) and part.operator == "*":
                self.note_sizes(part)
        if isinstance(base.type, types.VectorType):
            return ir.Element(base.type.element, node.coord, self._as_place(base), index)
        if isinstance(base, ir.Place) and isinstance(base.type, ArrayType):
            return ir.Element(base.type.element, node.coord, base, index)
        pointer = self._as_computed(value_of(base))
        if isinstance(index.type, PointerType):
            pointer, index = index, pointer
        return self._pointee(pointer, index, node.coord)

    def _pointee(self, pointer: ir.Expr, index: ir.Expr | None, span: Span) -> ir.Place:
        if not isinstance(pointer.type, PointerType):
            if not isinstance(pointer.type, UnknownType) and not _rests_on_guess(pointer):
                pointer = self.unreadable(span, f"'{pointer.span.text[:30]}' is not a pointer")
            target = UnknownType(getattr(pointer.type, "name", "?"))
            pointer = ir.Convert(PointerType(target), pointer.span, pointer, False)
        return operators.subscript(pointer, index, span)

    def _member_access(self, node: AstNode) -> ir.Place:
        span, name = node.coord, node.field.name
        if node.type == "->":
            place = self._pointee(self.value(node.name), None, span)
        else:
            place = self._as_place(self.operand(node.name))
        path = place.type.record.find(name) if isinstance(place.type, RecordType) else ()
        if not path:
            if types.unknown_part(place.type) is None:
                place = self._pointee(self.unreadable(span, f"no member '{name}'"), None, span)
            expose(place)
            unknown = types.Field(name, UnknownType(name), 0, None)
            path = (self._unknown_fields.setdefault(name, unknown),)
        for field in path:
            place = ir.Member(
                types.qualified(field.type, place.type.qualifiers), span, place, field
            )
        return place

    def _conditional(self, node: AstNode) -> ir.Expr:
        condition = self.value(node.cond)
        if node.iftrue is not None:
            if_true = self.value(node.iftrue)
        elif isinstance(condition, ir.Constant):
            if_true = condition
        else:
            # In `a ?: b`, `a` is computed once.
            type_, span = condition.type, condition.span
            variable = ir.Variable("condition", type_, ir.Storage.AUTOMATIC, is_hidden=True)
            condition = ir.Assign(type_, span, ir.Named(type_, span, variable), condition)
            if_true = ir.Load(type_, span, ir.Named(type_, span, variable))
        return operators.conditional(condition, if_true, self.value(node.iffalse), node.coord)

    def _generic(self, node: AstNode) -> ir.Expr | ir.Place:
        with self.unevaluated():
            selector = self.value(node.expr).type
        typed = [each for each in node.associations if each.type is not None]
        fits = [self.are_compatible(self.type_of(each.type), selector) for each in typed]
        if True in fits:
            return self.operand(typed[fits.index(True)].expr)
        chosen = [each for each, fit in zip(typed, fits, strict=True) if fit is None]
        if not chosen:
            chosen = [each for each in node.associations if each.type is None]
        # With no default, the one association that may fit must do so.
        is_sure = None not in fits or len(typed) == len(node.associations)
        if len(chosen) != 1 or not is_sure:
            return self.unreadable(node.coord, "no association of this _Generic is known to fit")
        return self.operand(chosen[0].expr)

    def are_compatible(self, one: Type, other: Type) -> bool | None:
        """The types of ISO/IEC TS 18661 are taken for the standard ones, which C tells apart."""
        fits = types.are_compatible(one, other)
        is_vague = fits and _ends_in_float(one) and any(map(_SIZED_FLOAT.fullmatch, self._words))
        return None if is_vague else fits


def _ends_in_float(type_: Type) -> bool:
    while inner := getattr(type_, "target", None) or getattr(type_, "element", None):
        type_ = inner
    return isinstance(type_, types.FloatType)


def value_of(operand: ir.Expr | ir.Place) -> ir.Expr:
    """An array stands for the address of its first element; any other place is read."""
    if isinstance(operand, ir.Expr):
        return operand
    if isinstance(operand.type, ArrayType):
        return address_of(operand, PointerType(operand.type.element), operand.span)
    if isinstance(operand.type, FunctionType) and isinstance(operand, ir.Pointee):
        return operand.pointer
    return ir.Load(types.unqualified(operand.type), operand.span, operand)


def address_of(place: ir.Place, type_: Type, span: Span) -> ir.Expr:
    if (address := _constant_address(place)) is not None:
        return ir.Constant(type_, span, address)
    expose(place)
    return ir.AddressOf(type_, span, place)


def _constant_address(place: ir.Place) -> int | None:
    """The value of `&((T *)0)->member`, the old spelling of offsetof."""
    if isinstance(place, ir.Member):
        record = _constant_address(place.record)
        is_laid_out = types.size_of(place.record.type) is not None and place.field.size is not None
        return record + place.field.offset if record is not None and is_laid_out else None
    if not isinstance(place, (ir.Element, ir.Pointee)) or not isinstance(place.index, ir.Constant):
        return None
    if isinstance(place, ir.Element):
        start = _constant_address(place.array)
    else:
        start = (
            getattr(place.pointer, "value", None) if type(place.pointer) is ir.Constant else None
        )
    size, index = types.size_of(place.type), place.index.value
    if start is None or size is None or not isinstance(index, int):
        return None
    return start + size * index


def acts(operand: ir.Node) -> bool:
    """Whether it may do more than read."""
    return any(isinstance(node, _ACTING) for node in walk(operand))


def expose(place: ir.Place) -> None:
    whole = outermost(place)
    if isinstance(whole, ir.Named):
        whole.variable.address_taken = True


def _rests_on_guess(value: ir.Expr) -> bool:
    if isinstance(value, ir.Load) and isinstance(value.place, ir.Named):
        return value.place.variable.is_undeclared
    return (
        isinstance(value, ir.Call) and value.function is not None and value.function.is_undeclared
    )


def sequence(values: list[ir.Expr]) -> ir.Expr:
    result = values[0]
    for value in values[1:]:
        first, last = sorted((result.span.first, value.span.last))
        result = ir.Comma(value.type, Span(value.span.source, first, last), result, value)
    return result
