"""Which types a clause of OpenMP takes, and which statements a directive can stand on."""

from loopfeat.analysis.summaries.reductions import Reduction
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span

_LONGEST_MACRO_USE = 50
_BEFORE_STATEMENT = (";", "{", "}", ")", ":", "else", "do")


def can_be_linear(variable: ir.Variable) -> bool:
    type_ = variable.type
    if isinstance(type_, types.PointerType):
        return not isinstance(type_.target, types.VoidType) and bool(types.size_of(type_.target))
    return isinstance(type_, types.IntType) and type_.bits in (32, 64)


def can_be_atomic(reduction: Reduction) -> bool:
    is_plain = len(reduction.places) == 1 and reduction.places[
        0
    ].span.first - reduction.span.first in (0, 1)
    is_bracketed = reduction.span.tokens[0].value == "(" and reduction.span.tokens[-1].value == ")"
    return (
        is_plain
        and not is_bracketed
        and isinstance(reduction.type, (types.IntType, types.FloatType))
    )


def can_be_atomic_write(store: ir.Assign) -> bool:
    is_bare = store.span.first == store.place.span.first and store.span.tokens[0].value != "("
    return is_bare and isinstance(store.value, ir.Constant) and is_own_statement(store.span)


def _is_in_brackets(span: Span) -> bool:
    """As it is written, a statement can be so only in a macro's arguments, or in `({ })`."""
    start, depth = span.start, 0
    for line in range(start.line, max(0, start.line - _LONGEST_MACRO_USE), -1):
        for word in reversed(span.file.words.get(line, [])):
            if line < start.line or word.column < start.column:
                depth += (word.text == ")") - (word.text == "(")
                if depth < 0:
                    return True
    return False


def is_own_statement(span: Span) -> bool:
    """Whether a pragma can go before it: it is a whole statement, and comes from no macro."""
    source, tokens = span.source, span.source.tokens
    ends = tokens[span.first].value == "if" or tokens[span.last + 1].value == ";"
    is_written = source.columns(span.first) != source.columns(span.first + 1)
    return (
        ends
        and is_written
        and not _is_in_brackets(span)
        and tokens[span.first - 1].value in _BEFORE_STATEMENT
    )


def copies_by_assignment(type_: types.Type) -> bool:
    """Whether a private copy can be made, and written back."""
    if "const" in type_.qualifiers:
        return False
    if isinstance(type_, types.ArrayType):
        return type_.length is not None and copies_by_assignment(type_.element)
    if isinstance(type_, types.RecordType):
        fields = type_.record.fields
        return fields is not None and all(copies_by_assignment(field.type) for field in fields)
    return True


def has_clause(operator: str, type_: types.Type) -> bool:
    if operator in ("&&", "||"):
        # Combining turns any true value into 1, even where no statement ran.
        return type_ == types.BOOL
    if isinstance(type_, types.ComplexType):
        return isinstance(type_.element, types.FloatType)
    return isinstance(type_, (types.IntType, types.FloatType))
