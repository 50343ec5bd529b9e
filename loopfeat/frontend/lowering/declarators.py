"""Declarators and type specifiers to types."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile

from pycparser import c_ast

from loopfeat.frontend.builtins import PREDECLARED_TYPES
from loopfeat.frontend.lowering import layout, operators
from loopfeat.frontend.lowering.scopes import NamedConstant, Scopes
from loopfeat.frontend.lowering.skipped_text import hide_names_in, lend_names_in
from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.lexer import Lexed
from loopfeat.frontend.parsing.parser import declared_name_node
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.widths import Widths
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import ArrayType, FunctionType, IntType, PointerType, RecordType, Type
from loopfeat.settings import Target

_INTEGER_SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "long long": 8, "__int128": 16}
_MODE_SIZES = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "TI": 16}
_FLOAT_MODES = {"SF": types.FLOAT, "DF": types.DOUBLE, "XF": types.LONG_DOUBLE}
_WHOLE_TYPES: dict[str, Type] = {
    "void": types.VOID,
    "_Bool": types.BOOL,
    "float": types.FLOAT,
    "_Decimal32": types.FloatType("_Decimal32", 4),
    "_Decimal64": types.FloatType("_Decimal64", 8),
    "_Decimal128": types.FloatType("_Decimal128", 16),
}
_INTEGER_WORDS = frozenset([*_INTEGER_SIZES, "signed", "unsigned"])


class TypeLowering(ABC):
    def __init__(self, lexed: Lexed, target: Target) -> None:
        self.lexed = lexed
        self.target = target
        self.widths = Widths(target)
        self.scopes = Scopes()
        # The lengths of variable arrays met so far, for the caller to place where they are set.
        self.pending_lengths: list[ir.Expr] = []
        self.loops_numbered: Counter[str] = Counter()
        # How many constants were needed whose values are not computed, as that of `(int)2.7L`.
        self.uncomputed = 0
        self._tagged: dict[int, Type] = {}
        self._defined_records: set[types.Record] = set()
        self._pack_changes = layout.pack_changes(lexed.pragmas, target.pack)

    @abstractmethod
    def value(self, node: AstNode) -> ir.Expr: ...

    @abstractmethod
    def note_sizes(self, size: ir.Node | None) -> None: ...

    @abstractmethod
    def type_of_operand(self, node: AstNode) -> Type: ...

    @abstractmethod
    def doubt_lengths(self, mark: int) -> None: ...

    @contextmanager
    def unevaluated(self) -> Iterator[None]:
        """A loop in an operand that never runs has no row, so it must use up no id."""
        numbered, self.loops_numbered = self.loops_numbered, Counter()
        yield
        self.loops_numbered = numbered

    @contextmanager
    def _on_trial(self) -> Iterator[None]:
        """What is lowered here may be lowered again, and must then set its lengths again."""
        tagged = len(self._tagged)
        yield
        while len(self._tagged) > tagged:
            self._tagged.popitem()

    def integer_constant(self, node: AstNode) -> int | None:
        with self.unevaluated(), self._on_trial():
            value = self.value(node)
        number = value.value if isinstance(value, ir.Constant) else None
        self.uncomputed += isinstance(value, ir.Constant) and number is None
        return number if isinstance(number, int) else None

    def _unless_uncomputed(self, make: Callable[[], Type]) -> Type:
        """A type that rests on a constant with no value is not known."""
        earlier, type_ = self.uncomputed, make()
        is_known, self.uncomputed = self.uncomputed == earlier, earlier
        if is_known:
            return type_
        unknown = types.UnknownType("constant")
        return replace(type_, returns=unknown) if isinstance(type_, FunctionType) else unknown

    def type_of(self, node: AstNode) -> Type:
        if isinstance(node, (c_ast.Decl, c_ast.Typedef, c_ast.Typename)):
            return self._unless_uncomputed(lambda: self._declared_type(node))
        match node:
            case c_ast.TypeDecl():
                base = self._with_attributes(self.type_of(node.type), node)
                return types.qualified(base, frozenset(node.quals or ()))
            case c_ast.PtrDecl():
                return self.widths.pointer(self.type_of(node.type), frozenset(node.quals or ()))
            case c_ast.ArrayDecl():
                return ArrayType(self.type_of(node.type), self._array_length(node.dim))
            case c_ast.FuncDecl():
                return FunctionType(self.type_of(node.type), self._parameter_types(node.args))
            case c_ast.IdentifierType():
                return self._named_type(node.names)
            case c_ast.TypeOf():
                if id(node) not in self._tagged:
                    mark = len(self.pending_lengths)
                    self._tagged[id(node)] = self.type_of_operand(node.expr)
                    self.doubt_lengths(mark)
                type_ = self._tagged[id(node)]
                if node.op == "_Atomic":
                    return types.qualified(type_, frozenset([node.op]))
                return types.unqualified(type_) if "unqual" in node.op else type_
            case c_ast.BitIntType():
                bits = min(max(self.integer_constant(node.width) or 1, 1), 1 << 16)
                return types.bit_precise(bits, node.signedness != "unsigned")
            case c_ast.Struct() | c_ast.Union() | c_ast.Enum():
                # The declarators of one declaration share their specifier, which is read once.
                if id(node) not in self._tagged:
                    earlier, is_enum = self.uncomputed, isinstance(node, c_ast.Enum)
                    type_ = self._enum(node) if is_enum else self._record(node)
                    if self.uncomputed > earlier:
                        keyword = type(node).__name__.lower()
                        type_ = types.UnknownType(f"{keyword} {node.name or ''}".strip())
                        self.scopes.innermost[f"{keyword} {node.name}"] = type_
                    self._tagged[id(node)] = type_
                return self._tagged[id(node)]
        return types.INT

    def _declared_type(self, node: AstNode) -> Type:
        type_ = self.type_of(node.type)
        if marks := self._marks(node):
            type_ = _marked(type_, marks)
        if isinstance(type_, PointerType) and has_attribute(node, syntax.POINTER_ALIGNMENT):
            aligned_to = self._type_alignment(node, syntax.POINTER_ALIGNMENT)
            type_ = replace(type_, aligned_to=aligned_to)
        if isinstance(node, c_ast.Decl):
            return type_
        self.uncomputed += has_attribute(node, syntax.FOREIGN_ALIGNMENT)
        aligned_to = self._type_alignment(node)
        self.uncomputed += "_Atomic" in type_.qualifiers and 0 < aligned_to < types.alignment_of(
            type_
        )
        return replace(type_, aligned_to=aligned_to) if aligned_to else type_

    def _marks(self, node: AstNode) -> frozenset[str]:
        """The words of a declaration that were left out, and the attributes that are not known."""
        marks = set()
        for attribute in attributes_of(node):
            if attribute.name[0] in (types.HARMLESS_WORD, types.DOUBTFUL_WORD):
                marks.add(attribute.name)
            elif (at := attribute.unknown_at) and not _declares_function(node):
                if at.file.is_system or "register" in getattr(node, "storage", ()):
                    continue
                message = f"'{attribute.name}' is not known; it may make the object volatile"
                self.lexed.guesses.append(ir.Guess(at.start, message, word=attribute.name))
                marks.add(types.DOUBTFUL_WORD + attribute.name)
        return frozenset(marks)

    def _with_attributes(self, base: Type, name: AstNode) -> Type:
        for attribute in name.attributes:
            if attribute.name == "vector_size" and attribute.argument:
                size = max(0, self.integer_constant(attribute.argument) or 0)
                # gcc looks for the element behind a typedef's pointers and arrays.
                is_derived = isinstance(base, (PointerType, ArrayType, FunctionType))
                vector = self.widths.vector(base, size or 16)
                base = types.UnknownType("vector_size") if is_derived else vector
            elif attribute.name in ("mode", syntax.FOREIGN_LAYOUT):
                base = self._in_mode(base, str(getattr(attribute.argument, "name", "")).strip("_"))
        return base

    def _in_mode(self, base: Type, mode: str) -> Type:
        sizes = _MODE_SIZES | dict.fromkeys(["word", "pointer"], self.target.pointer_bytes)
        if isinstance(base, IntType) and mode in sizes:
            return replace(self.widths.integer(sizes[mode], base.signed), is_enum=base.is_enum)
        if isinstance(base, types.FloatType) and mode in _FLOAT_MODES:
            return self.widths.of(_FLOAT_MODES[mode])
        return types.UnknownType(f"mode {mode}".strip())

    def _type_alignment(self, node: AstNode, name: str = "aligned") -> int:
        """Of several, gcc takes the one that it reads last, and clang the largest."""
        alignments = self._requested_alignments(node, name)
        # A later attribute that makes a new type undoes the alignment.
        later = {each.name for each in dropwhile(lambda a: a.name != name, attributes_of(node))}
        is_undone = "vector_size" in later or (bool(later) and has_attribute(node, "mode"))
        self.uncomputed += is_undone or len(set(alignments)) > 1
        return max(alignments, default=0)

    def _requested_alignments(self, node: AstNode, name: str = "aligned") -> list[int]:
        alignments = []
        for attribute in attributes_of(node):
            if attribute.name != name:
                continue
            if attribute.argument is None:
                alignments.append(self.target.largest_alignment)
            elif isinstance(attribute.argument, c_ast.Typename):
                alignments.append(types.alignment_of(self.type_of(attribute.argument)))
            else:
                alignments.append(self.integer_constant(attribute.argument) or 0)
        return alignments

    def _array_length(self, node: AstNode) -> int | ir.Variable | None:
        if node is None:
            return None
        length = self.value(node)
        self.note_sizes(length)
        if isinstance(length, ir.Constant):
            return max(0, length.value) if isinstance(length.value, int) else None
        if not isinstance(length.type, IntType):
            length = operators.convert(length, self.widths.long)
        if self.scopes.at_file_scope:
            return None
        variable = ir.Variable("length", length.type, ir.Storage.AUTOMATIC, is_hidden=True)
        place = ir.Named(length.type, length.span, variable)
        self.pending_lengths.append(ir.Assign(length.type, length.span, place, length))
        return variable

    def _parameter_types(self, parameters: AstNode) -> tuple[Type, ...] | None:
        if parameters is None or any(isinstance(p, c_ast.ID) for p in parameters.params):
            return None
        pending = len(self.pending_lengths)
        with self.scopes.nested(), self._on_trial():
            variables = self.declare_parameters(parameters.params)
        doubts = [each for each in self.pending_lengths[pending:] if type(each) is ir.Unreadable]
        self.pending_lengths[pending:] = doubts
        return tuple(variable.type for variable in variables)

    def declare_parameters(self, declarations: list[AstNode]) -> list[ir.Variable]:
        """A parameter written as an array or a function is a pointer."""
        variables = []
        for node in declarations:
            if not isinstance(node, (c_ast.Decl, c_ast.Typename)):
                continue
            written = type_ = self.type_of(node)
            if isinstance(written, ArrayType):
                qualifiers = frozenset(getattr(node.type, "dim_quals", ())) - {"static"}
                type_ = self.widths.pointer(written.element, qualifiers)
            elif isinstance(written, FunctionType):
                type_ = self.widths.pointer(written)
            elif isinstance(written, types.VoidType):
                continue
            variable = ir.Variable(node.name or "", type_, ir.Storage.PARAMETER)
            if isinstance(written, ArrayType) and isinstance(written.length, int):
                variable.written_length = written.length
            self.scopes.innermost[variable.name] = variable
            variables.append(variable)
        return variables

    def _named_type(self, names: list[str]) -> Type:
        if "_Complex" in names:
            rest = [name for name in names if name != "_Complex"]
            return types.ComplexType(self._named_type(rest or ["double"]))
        if "double" in names:
            return self.widths.of(types.LONG_DOUBLE if "long" in names else types.DOUBLE)
        for name in names:
            if name not in _INTEGER_WORDS:
                found = _WHOLE_TYPES.get(name) or self.scopes.find(name)
                if isinstance(found, Type) and found is PREDECLARED_TYPES.get(name):
                    return self.widths.predeclared(name, found)
                return found if isinstance(found, Type) else types.UnknownType(name)
        base = next(
            (name for name in ("char", "short", "long", "__int128") if name in names), "int"
        )
        base = "long long" if names.count("long") > 1 else base
        sign = "signed " if base == "char" and "signed" in names else ""
        sign = "unsigned " if "unsigned" in names else sign
        return self.widths.of(types.integer_type(sign + base, _INTEGER_SIZES[base]))

    def _record(self, node: AstNode) -> Type:
        is_union = isinstance(node, c_ast.Union)
        tag = f"{'union' if is_union else 'struct'} {node.name or ''}".strip()
        found = None
        if node.name:
            found = self.scopes.find(tag) if node.decls is None else self.scopes.innermost.get(tag)
        if isinstance(found, types.UnknownType) and node.decls is None:
            return found
        if not isinstance(found, RecordType) or (
            node.decls is not None and found.record in self._defined_records
        ):
            found = RecordType(types.Record(tag, is_union))
            if node.name:
                self.scopes.innermost[tag] = found
        if node.decls is not None:
            self._defined_records.add(found.record)
            self.uncomputed += has_attribute(node, syntax.FOREIGN_LAYOUT)
            self.uncomputed += has_attribute(node, syntax.FOREIGN_ALIGNMENT)
            is_packed = self.target.packs_all or has_attribute(node, "packed")
            mark = len(self.pending_lengths)
            members = [member for item in node.decls if (member := self._member(item, is_packed))]
            self.doubt_lengths(mark)
            if marks := self._marks(node):
                members = [replace(m, type=_marked(m.type, marks)) for m in members]
            pack = self._pack_at(node.coord.first)
            if has_attribute(node, "ms_struct") or self._has_foreign_bit_fields(members, pack):
                # These are laid out by rules that we do not have.
                foreign = types.UnknownType("ms_struct bit-field")
                members = [
                    replace(m, type=foreign, bits=None) if m.bits is not None else m
                    for m in members
                ]
            # gcc takes the limit at the closing brace, and clang that at the opening one.
            self.uncomputed += pack != self._pack_at(self._closing_brace(node))
            # gcc ignores the pragma under -fpack-struct.
            pack = 0 if self.target.packs_all else pack
            layout.lay_out(found.record, members, pack, self._type_alignment(node))
        return found

    def _pack_at(self, position: int) -> int:
        return [limit for start, limit in self._pack_changes if start <= position][-1]

    def _closing_brace(self, record: AstNode) -> int:
        tokens, depth = self.lexed.source.tokens, 0
        for position in range(record.coord.first, len(tokens)) if self._pack_changes[1:] else ():
            depth += {"{": 1, "}": -1}.get(tokens[position].value, 0)
            if not depth and tokens[position].value == "}":
                return position
        return int(record.coord.first)

    def _has_foreign_bit_fields(self, members: list[layout.MemberDeclaration], pack: int) -> bool:
        target = self.target
        return any(
            target.has_ms_bit_fields
            or (target.aligns_to_padding and not member.name)
            or (target.pack and (member.bits == 0 or member.is_packed or member.aligned_to))
            or (pack and (member.aligned_to or (member.is_packed and pack > 1)))
            for member in members
            if member.bits is not None
        )

    def _member(self, node: AstNode, is_packed: bool) -> layout.MemberDeclaration | None:
        if isinstance(node, syntax.Unparsed):
            return layout.MemberDeclaration(None, types.UnknownType(node.coord.text))
        if not isinstance(node, c_ast.Decl):
            return None
        type_ = self.type_of(node)
        if has_attribute(node, syntax.FOREIGN_ALIGNMENT):
            type_ = types.UnknownType("alignment")
        if node.bitsize is not None and isinstance(type_, types.VectorType):
            type_ = types.UnknownType("vector_size")
        if record := _undefined_record(type_):
            # Its definition is in a missing header, or the record would contain itself.
            type_ = types.UnknownType(record.tag)
        is_bit_field = node.bitsize is not None and not types.is_aggregate(type_)
        bits = self.integer_constant(node.bitsize) if is_bit_field else None
        if bits is not None:
            bits = min(max(bits, 0), 8 * (types.size_of(type_) or 8))
            if bits and isinstance(type_, IntType):
                type_ = replace(type_, bits=min(bits, type_.bits))
        elif is_bit_field:
            type_ = types.UnknownType(node.bitsize.coord.text)
        elif node.name is None and not _is_anonymous(node, type_, self.target):
            return None
        is_packed = is_packed or has_attribute(node, "packed")
        aligned_to = max(self._requested_alignments(node), default=0)
        return layout.MemberDeclaration(node.name, type_, bits, is_packed, aligned_to)

    def _enum(self, node: AstNode) -> Type:
        """As in gcc, an enum with no negative value is unsigned."""
        tag = f"enum {node.name}"
        fixed = self.type_of(node.underlying_type) if node.underlying_type else None
        if node.values is None:
            found = self.scopes.find(tag)
            return found if isinstance(found, Type) else fixed or types.UNSIGNED
        self.uncomputed += has_attribute(node, syntax.FOREIGN_ALIGNMENT)
        values = [0]
        value: int | None = -1
        own_type: Type = types.INT
        for enumerator in node.values.enumerators:
            if enumerator.value is not None:
                value = self.integer_constant(enumerator.value)
            elif value is not None:
                value += 1
            values.append(value or 0)
            # Within the list, a constant that is no `int` has the type of its expression.
            if types.INT.wrap(values[-1]) == values[-1]:
                own_type = types.INT
            elif enumerator.value is not None:
                own_type = operators.promoted(self.type_of_operand(enumerator.value))
            elif not isinstance(own_type, IntType) or values[-1] > own_type.highest:
                own_type = self.widths.integer(8, True)
            self.scopes.innermost[enumerator.name] = NamedConstant(fixed or own_type, value)
        is_short = self.target.has_short_enums or has_attribute(node, "packed")
        sizes = (1, 2, 4) if is_short else (4,)
        options = [self.widths.integer(size, min(values) < 0) for size in sizes]
        fitting = (t for t in options if t.lowest <= min(values) and max(values) <= t.highest)
        type_ = fixed or next(fitting, self.widths.integer(8, min(values) < 0))
        type_ = self._with_attributes(type_, node)
        if isinstance(type_, types.IntType):
            type_ = replace(type_, is_enum=True)
        for enumerator in node.values.enumerators:
            # Once the enum is complete, a constant that is no `int` has the enum's type.
            constant = self.scopes.innermost[enumerator.name]
            if isinstance(constant, NamedConstant) and constant.type != types.INT:
                self.scopes.innermost[enumerator.name] = NamedConstant(type_, constant.value)
        self.scopes.innermost[tag] = type_
        return type_

    def unparsed(self, node: syntax.Unparsed, type_: Type) -> ir.Unreadable:
        lend_names_in(node.coord, self.scopes)
        hide_names_in(node.coord, self.scopes)
        return ir.Unreadable(type_, node.coord, node.why)

    def unreadable(self, span: Span, why: str, is_valid_c: bool = False) -> ir.Unreadable:
        self.lexed.guesses.append(ir.Guess(span.start, why, span, is_valid_c=is_valid_c))
        lend_names_in(span, self.scopes)
        return ir.Unreadable(types.UnknownType("?"), span, why, is_valid_c)


def _marked(type_: Type, marks: frozenset[str]) -> Type:
    """It is not known which level of a pointer the words belong to, so each gets them."""
    match type_:
        case PointerType():
            type_ = replace(type_, target=_marked(type_.target, marks))
        case ArrayType():
            return replace(type_, element=_marked(type_.element, marks))
        case FunctionType():
            return replace(type_, returns=_marked(type_.returns, marks))
    return types.qualified(type_, marks)


def _declares_function(node: AstNode) -> bool:
    """A function, or a pointer to one."""
    while node is not None and not isinstance(node, (c_ast.FuncDecl, c_ast.TypeDecl)):
        node = getattr(node, "type", None)
    return isinstance(node, c_ast.FuncDecl)


def _is_anonymous(member: AstNode, type_: Type, target: Target) -> bool:
    """Only a struct or union with no tag is an anonymous member, but for Microsoft."""
    if target.has_ms_extensions and isinstance(type_, RecordType):
        return True
    if isinstance(member.type, (c_ast.Struct, c_ast.Union)):
        return not member.type.name
    return isinstance(type_, types.UnknownType)


def _undefined_record(type_: Type) -> types.Record | None:
    while isinstance(type_, ArrayType):
        type_ = type_.element
    return type_.record if isinstance(type_, RecordType) and type_.record.fields is None else None


def attributes_of(node: AstNode) -> list[syntax.Attribute]:
    is_tag = isinstance(node, (c_ast.Struct, c_ast.Union, c_ast.Enum))
    holder = node if is_tag else declared_name_node(node)
    if holder:
        return list(holder.attributes)
    # Of all that is written before an anonymous member, only `_Alignas` counts.
    return [syntax.Attribute("aligned", each.alignment) for each in getattr(node, "align", ())]


def has_attribute(node: AstNode, name: str) -> bool:
    return any(attribute.name == name for attribute in attributes_of(node))
