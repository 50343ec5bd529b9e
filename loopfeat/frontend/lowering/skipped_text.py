"""What text that is not lowered may have done to the names in scope."""

from itertools import pairwise

from loopfeat.frontend.lowering.scopes import Alias, Scopes
from loopfeat.frontend.parsing.lexer import BRACKETS
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span, Token

_AFTER_DECLARED_NAME = frozenset("=;,[()}")


def lend_names_in(skipped: Span, scopes: Scopes) -> None:
    """It may take the address of whatever it names."""
    words = {token.value for token in skipped.tokens}
    for meaning in map(scopes.find, words):
        meaning = meaning.variable if isinstance(meaning, Alias) else meaning
        if isinstance(meaning, ir.Variable):
            meaning.address_taken |= "&" in words or types.is_aggregate(meaning.type)
        elif isinstance(meaning, ir.Callable):
            meaning.address_taken = True


def hide_names_in(skipped: Span, scopes: Scopes) -> None:
    """It may be a declaration, after which a name no longer means what it did."""
    tokens = skipped.tokens[1:] if skipped.tokens[0].value == "(" else skipped.tokens
    if not tokens or isinstance(scopes.find(tokens[0].value), (ir.Variable, ir.Callable)):
        return
    for name in _perhaps_declared(tokens):
        if scopes.find(name) is not None and name not in scopes.innermost:
            type_, storage = types.UnknownType(name), ir.Storage.EXTERNAL
            hiding = ir.Variable(name, type_, storage, is_defined=False, is_undeclared=True)
            scopes.innermost[name] = hiding


def _perhaps_declared(tokens: list[Token]) -> list[str]:
    """The names that stand as a declarator's does, outside of initialisers and lengths."""
    names = []
    depth, value_depth = 0, None
    for token, following in pairwise(tokens):
        is_separator = token.value in (",", ";") and depth == value_depth
        if value_depth is None and token.value in ("=", "["):
            value_depth = depth + (token.value == "[")
        depth += BRACKETS.get(token.type, 0)
        if value_depth is not None and (is_separator or depth < value_depth):
            value_depth = None
        elif value_depth is None and following.value in _AFTER_DECLARED_NAME:
            names.append(token.value)
    return names
