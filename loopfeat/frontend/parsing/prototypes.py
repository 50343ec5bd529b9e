"""Skipping the prototypes in a project's headers that a file never uses, which are most."""

import re
from collections import Counter

from loopfeat.frontend.parsing.attributes import FLAG_ATTRIBUTES
from loopfeat.frontend.parsing.lexer import Lexed
from loopfeat.frontend.parsing.parser import GnuParser
from loopfeat.frontend.parsing.syntax import AstNode

# A prototype as one character a token: `t` for a type, `c` for a qualifier and `n` for a name.
# fmt: off
_SHAPES = {
    "VOID": "t", "CHAR": "t", "SHORT": "t", "INT": "t", "LONG": "t", "FLOAT": "t", "DOUBLE": "t",
    "UNSIGNED": "t", "TYPEID": "t", "CONST": "c", "EXTERN": "c", "ID": "n", "TIMES": "*",
    "LPAREN": "(", "RPAREN": ")", "COMMA": ",", "ELLIPSIS": ".", "SEMI": ";",
}
# fmt: on
_PLAIN_PROTOTYPE = re.compile(r"c*t+[c*]*(n|\(n\))\((c*t+[c*]*n?,)*(c*t+[c*]*n?|\.)\);")
_LONGEST_PROTOTYPE = 60


class SkippingParser(GnuParser):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__(lexed)
        self._uses = Counter([token.value for token in self.source.tokens])

    def _parse_external_declaration(self) -> list[AstNode]:
        if end := self._end_of_unused_prototype():
            self.at = end
            return []
        return super()._parse_external_declaration()

    def _end_of_unused_prototype(self) -> int | None:
        """A header's prototype is skipped if it is plain, all known, and named nowhere else."""
        if self.stream[self.at].file.is_main:
            return None
        shape, name = "", ""
        for token in self.stream[self.at : self.at + _LONGEST_PROTOTYPE]:
            kind = self._peek_type(len(shape) + 1) or ""
            attributes = self.lexed.attributes.get(token.index, ())
            if any(word.value.strip("_") in FLAG_ATTRIBUTES for word in attributes):
                return None
            name = name or (token.value if kind == "ID" else "")
            shape += _SHAPES.get(kind, "?")
            if shape[-1] in ";?":
                break
        is_unused = _PLAIN_PROTOTYPE.fullmatch(shape) and self._uses[name] == 1
        return self.at + len(shape) if is_unused else None
