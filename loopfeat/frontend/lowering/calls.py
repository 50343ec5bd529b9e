"""Calls, and the builtins that only look like calls."""

from dataclasses import replace

from pycparser import c_ast

from loopfeat.frontend import builtins
from loopfeat.frontend.headers import prototype_of
from loopfeat.frontend.lowering import operators
from loopfeat.frontend.lowering.expressions import ExpressionLowering, acts, address_of, sequence
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.signatures import is_foreign_call
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import FunctionType, PointerType, Type
from loopfeat.ir.walk import loaded_variable

_PERHAPS_EVALUATED = "it is up to the compiler how much of these arguments is evaluated"


class CallLowering(ExpressionLowering):
    # In the test of `__builtin_choose_expr`, which the optimiser has no say in.
    _is_choosing = False

    def call(self, node: AstNode) -> ir.Expr | ir.Place:
        span, written = node.coord, node.args.exprs
        name = node.name.name if isinstance(node.name, c_ast.ID) else ""
        if builtins.is_builtin(name) and (special := self._special_form(name, written, span)):
            return special
        arguments = [self.value(argument) for argument in written]
        callee = self._callee(node.name, name, arguments)
        signature = callee.type.target if isinstance(callee.type, PointerType) else None
        if not isinstance(signature, FunctionType):
            signature = FunctionType(types.UnknownType(name or "?"), None)
        return _typed_call(callee, signature, arguments, span)

    def _callee(self, node: AstNode, name: str, arguments: list[ir.Expr]) -> ir.Expr:
        meaning = self.scopes.find(name)
        if name and meaning is None:
            if builtins.is_builtin(name):
                signature = builtins.builtin_type(name, [a.type for a in arguments], self.widths)
                meaning = self._builtin(name, signature)
            else:
                meaning = self._implicit_function(name, node.coord)
        if isinstance(meaning, ir.Callable):
            if meaning.type.parameters is None:
                passed = [argument.type for argument in arguments]
                meaning.is_namesake |= is_foreign_call(name, passed, self.widths)
            return ir.FunctionAddress(self.widths.pointer(meaning.type), node.coord, meaning)
        return self.value(node)

    def _builtin(self, name: str, signature: FunctionType) -> ir.Callable:
        """`__builtin_strlen` may call `strlen`, which the program may define, even later."""
        builtin, plain = ir.Callable(name, signature), name.removeprefix("__builtin_")
        if prototype_of(plain):
            shared = self.externals.setdefault(name, builtin)
            builtin = shared if isinstance(shared, ir.Callable) else builtin
            self.note_own_version(plain)
        return builtin

    def note_own_version(self, name: str) -> None:
        own, builtin = self.externals.get(name), self.externals.get("__builtin_" + name)
        if isinstance(own, ir.Callable) and own.definition and isinstance(builtin, ir.Callable):
            builtin.is_namesake = own.address_taken = True

    def _implicit_function(self, name: str, span: Span) -> ir.Callable:
        """C89 has it return int, unless its declaration may be in a header that is missing."""
        function = self.externals.get(name)
        if not isinstance(function, ir.Callable):
            is_lost = self.lexed.lacks_header or builtins.looks_like_intrinsic(name)
            returns = types.UnknownType(name) if is_lost else types.INT
            function = ir.Callable(name, FunctionType(returns, None), is_undeclared=True)
            function.is_namesake = self.is_no_builtin(name)
            self.externals[name] = function
        self.undeclared.setdefault(name, span)
        self.scopes.file_scope[name] = function
        return function

    def _special_form(
        self, name: str, arguments: list[AstNode], span: Span
    ) -> ir.Expr | ir.Place | None:
        if float_type := builtins.special_float_type(name):
            if not all(isinstance(argument, c_ast.Constant) for argument in arguments):
                return self.unreadable(span, _PERHAPS_EVALUATED, is_valid_c=True)
            return ir.Constant(self.widths.of(float_type), span, None)
        if name in builtins.TRANSPARENT_BUILTINS and arguments:
            value, *hints = [self.value(argument) for argument in arguments]
            value = _as_result_of(name, value, self.widths.long)
            if any(map(acts, hints)):
                hints = [self.unreadable(span, _PERHAPS_EVALUATED, is_valid_c=True)]
            return sequence([*[h for h in hints if not isinstance(h, ir.Constant)], value])
        match name.removeprefix("__builtin_"), arguments:
            case "constant_p", [operand]:
                with self.unevaluated():
                    value = self.value(operand)
                variable = loaded_variable(value)
                if self._is_choosing and variable and "const" not in variable.type.qualifiers:
                    return ir.Constant(types.INT, span, 0)
                # What else counts as constant is up to the optimiser.
                is_known = isinstance(value, ir.Constant) and value.value is not None
                return ir.Constant(types.INT, span, 1 if is_known else None)
            case "choose_expr", [condition, if_true, if_false]:
                outer, self._is_choosing = self._is_choosing, True
                choice = self.integer_constant(condition)
                self._is_choosing = outer
                if choice is None:
                    return self.unreadable(span, "this choice is not known", is_valid_c=True)
                return self.operand(if_true if choice else if_false)
            case "types_compatible_p", [first, second]:
                lengths = len(self.pending_lengths)
                one, other = (_bare(self.type_of_operand(each)) for each in (first, second))
                self.drop_lengths(lengths)
                fits = self.are_compatible(one, other)
                return ir.Constant(types.INT, span, None if fits is None else int(fits))
            case "dynamic_object_size", _:
                return self.unreadable(span, _PERHAPS_EVALUATED, is_valid_c=True)
            case "classify_type" | "has_attribute", _:
                return ir.Constant(types.INT, span, None)
            case "object_size", _:
                return ir.Constant(self.widths.size, span, None)
            case "offsetof", [record, member]:
                return self._offset_of(self.type_of_operand(record), member, span)
            case "va_arg" | "convertvector", [operand, result]:
                signature = FunctionType(self.type_of_operand(result), None)
                function = ir.Callable(name, signature)
                callee = ir.FunctionAddress(PointerType(signature), span, function)
                return _typed_call(callee, signature, [self.value(operand)], span)
        return None

    def _offset_of(self, record: Type, designator: AstNode, span: Span) -> ir.Expr:
        null = ir.Constant(PointerType(record), span, 0)
        member = self._designated(operators.subscript(null, None, span), designator)
        if member is None:
            return ir.Constant(self.widths.size, span, None)
        return operators.convert(address_of(member, types.VOID_POINTER, span), self.widths.size)

    def _designated(self, whole: ir.Place, node: AstNode) -> ir.Place | None:
        if not isinstance(node, (c_ast.ID, c_ast.ArrayRef, c_ast.StructRef)):
            return None
        place = whole if isinstance(node, c_ast.ID) else self._designated(whole, node.name)
        if place is None:
            return None
        if isinstance(node, c_ast.ArrayRef):
            if not isinstance(place.type, types.ArrayType):
                return None
            return ir.Element(place.type.element, place.span, place, self.value(node.subscript))
        name = node.name if isinstance(node, c_ast.ID) else node.field.name
        path = place.type.record.find(name) if isinstance(place.type, types.RecordType) else ()
        for field in path:
            place = ir.Member(field.type, place.span, place, field)
        return place if path else None


def _bare(type_: Type) -> Type:
    """Without its qualifiers, which an array has on its elements. `_Atomic` may count."""
    if isinstance(type_, types.ArrayType):
        return replace(type_, element=_bare(type_.element))
    return replace(type_, qualifiers=type_.qualifiers & {"_Atomic"})


def _as_result_of(hint: str, value: ir.Expr, long: Type) -> ir.Expr:
    """A truth value is made a `long` outright, as a conversion of it would be counted."""
    if "expect" not in hint:
        return operators.convert(value, types.VOID_POINTER)
    is_truth = isinstance(value, ir.Logical) or getattr(value, "operator", "") in (
        *ir.COMPARISONS,
        "!",
    )
    return replace(value, type=long) if is_truth else operators.convert(value, long)


def _typed_call(
    callee: ir.Expr, signature: FunctionType, arguments: list[ir.Expr], span: Span
) -> ir.Call:
    """An argument with no parameter gets the default promotions."""
    parameters = signature.parameters or ()
    converted = []
    for position, argument in enumerate(arguments):
        if position < len(parameters):
            target = parameters[position]
        elif argument.type == types.FLOAT:
            target = types.DOUBLE
        else:
            target = operators.promoted(argument.type)
        converted.append(operators.convert(argument, target))
    return ir.Call(types.unqualified(signature.returns), span, callee, tuple(converted))
