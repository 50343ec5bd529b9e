"""What the attributes at one place in a declaration say."""

import enum
from collections.abc import Callable, Iterator

from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.lexer import past_brackets
from loopfeat.frontend.parsing.syntax import AstNode, Attribute
from loopfeat.frontend.parsing.vocabulary import KNOWN_ATTRIBUTES, word_set
from loopfeat.ir.source import SourceMap, Span, Token

# The type of a token that stands among the attributes for a word that was left out.
DROPPED = "DROPPED"
FLAG_ATTRIBUTES = word_set("""const pure noreturn packed malloc weak constructor destructor
returns_twice section thread ms_struct gnu_inline""")
_WITH_VALUE = word_set("aligned vector_size mode cleanup alias weakref")
_ALIGNING = word_set("packed aligned")
_LAYING_OUT = _ALIGNING | word_set("vector_size mode")
_PROMISES = word_set("const pure noreturn malloc")
_MAY_BE_COPIED = word_set("constructor destructor returns_twice cleanup section") | {
    syntax.FOREIGN_LAYOUT
}


class Place(enum.Enum):
    """What an attribute is about depends on where it stands, and on how it is spelled."""

    # Before a declaration, or after the name that ends one, or after `struct`.
    OWN = enum.auto()
    # Among the specifiers or after a declarator, where `[[ ]]` is about a part of the type.
    OWN_UNLESS_BRACKETED = enum.auto()
    AFTER_LAST_STAR = enum.auto()
    ELSEWHERE = enum.auto()


def read_attributes(
    tokens: list[Token],
    place: Place,
    source: SourceMap,
    parse: Callable[[list[Token]], AstNode | None],
) -> Iterator[Attribute]:
    index, is_bracketed = 0, False
    while index < len(tokens):
        token = tokens[index]
        name = token.value.strip("_").lower()
        is_bracketed = token.type == "LBRACKET" or (is_bracketed and token.type != "ATTRIBUTE")
        # In `[[ ]]`, gcc ignores its own attributes unless they say `gnu::`.
        is_heeded = not is_bracketed or _is_heeded(name, tokens[max(0, index - 3) : index])
        is_own = place is Place.OWN or (place is Place.OWN_UNLESS_BRACKETED and not is_bracketed)
        index += 1
        if token.type == DROPPED:
            yield Attribute(token.value, None)
        if token.type in ("ATTRIBUTE", DROPPED) or not name.isidentifier():
            continue
        has_arguments = index < len(tokens) and tokens[index].type == "LPAREN"
        end = past_brackets(tokens, index) if has_arguments else index
        if name == "aligned" and place is Place.AFTER_LAST_STAR and is_heeded:
            yield Attribute(syntax.POINTER_ALIGNMENT, parse(tokens[index:end]))
        elif name in _LAYING_OUT and not (is_heeded and is_own):
            doubt = syntax.FOREIGN_ALIGNMENT if name in _ALIGNING else syntax.FOREIGN_LAYOUT
            yield Attribute(doubt, None)
        elif name in _PROMISES:
            # `malloc(close)` only names what frees the result.
            is_plain = is_heeded and end <= index + 2
            if is_plain and (is_own or (place is Place.AFTER_LAST_STAR and not is_bracketed)):
                yield Attribute(name, None)
        elif name == "copy":
            yield from [Attribute(each, None) for each in sorted(_MAY_BE_COPIED)]
        elif name in _WITH_VALUE and is_heeded:
            yield Attribute(name, parse(tokens[index:end]))
        elif name in FLAG_ATTRIBUTES:
            yield Attribute(name, None)
        elif name in _WITH_VALUE or name not in KNOWN_ATTRIBUTES:
            written = f"[[{name}]]" if name in _WITH_VALUE else name
            yield Attribute(written, None, Span(source, token.index, token.index))
        index = end


def _is_heeded(name: str, before: list[Token]) -> bool:
    words = "".join([token.value.strip("_") for token in before])
    return words.endswith("gnu::") or (name == "noreturn" and not words.endswith("::"))
