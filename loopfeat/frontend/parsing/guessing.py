"""Reading declarations whose types and macros are in a header that was not found."""

from dataclasses import replace
from itertools import pairwise, repeat
from operator import contains
from typing import Any

from loopfeat.frontend.parsing import vocabulary
from loopfeat.frontend.parsing.attributes import DROPPED
from loopfeat.frontend.parsing.lexer import Lexed, move_aside, past_brackets
from loopfeat.frontend.parsing.parser import NAMES
from loopfeat.frontend.parsing.prototypes import SkippingParser
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.parsing.vocabulary import looks_like_macro, word_set
from loopfeat.ir.nodes import Guess
from loopfeat.ir.source import Span, Token
from loopfeat.ir.types import DOUBTFUL_WORD, HARMLESS_WORD

_TYPE_WORDS = word_set("""VOID _BOOL CHAR SHORT INT LONG FLOAT DOUBLE _COMPLEX SIGNED UNSIGNED
__INT128 TYPEID STRUCT UNION ENUM""")
_OTHER_WORDS = word_set("""ID CONST VOLATILE RESTRICT STATIC EXTERN TYPEDEF REGISTER INLINE
_NORETURN _THREAD_LOCAL""")
_OPERAND_STARTS = word_set("ID INT_CONST_DEC CHAR_CONST STRING_LITERAL NOT LNOT LBRACE SIZEOF")
_AFTER_DECLARATOR = word_set("SEMI LBRACE EQUALS COMMA RPAREN")
_AFTER_SPECIFIER = _TYPE_WORDS | _OTHER_WORDS | {"TIMES", "LPAREN"}
_BEFORE_DECLARATION = word_set("SEMI LBRACE RBRACE")
_LONGEST_SPECIFIER = 12


class GuessingParser(SkippingParser):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__(lexed)
        self.guessed_types: dict[str, Span] = {}
        self._ignored_macros: set[str] = set()
        self._parameter_start = -1
        self._read_microsoft_words()

    def _read_microsoft_words(self) -> None:
        """Unless the file declares them itself, as portable code does."""
        special = set(filter(vocabulary.is_annotation, self._uses))
        special |= vocabulary.SIZED_INTEGERS.keys() & self._uses.keys()
        if not special:
            return
        stream = self.stream
        for token, following in pairwise(stream):
            if following.type in ("SEMI", "EQUALS", "COMMA") and token.value in special:
                special.remove(token.value)
        for position in reversed(range(len(stream) - 1)):
            token = stream[position]
            if token.value not in special:
                continue
            if word := vocabulary.SIZED_INTEGERS.get(token.value):
                stream[position] = replace(token, type=word.upper(), value=word)
                self.leave_mark(token, stream[position], HARMLESS_WORD, f"'{word}'")
            elif self._is_annotating(position):
                self.ignore_macro(token, position, past_brackets(stream, position + 1) - position)
        self.lexed.guesses.sort(key=lambda guess: guess.word is not None and guess.position.line)

    def _is_annotating(self, position: int) -> bool:
        """Whether a declaration goes on after the word and its arguments."""
        stream = self.stream
        if stream[position + 1].type in ("LBRACKET", "LBRACE"):
            return False
        end = past_brackets(stream, position + 1)
        return end < len(stream) and stream[end].type in _TYPE_WORDS | _OTHER_WORDS

    def _is_undeclared(self, token: Token) -> bool:
        return token.type == "ID" and not any(map(contains, self._scope_stack, repeat(token.value)))

    def _starts_declaration(self, tok: Token | None = None) -> bool:
        if self._peek_type() == "ID" and (tok is None or tok is self._peek()):
            self._guess_specifiers()
            tok = None
        return bool(super()._starts_declaration(tok))

    def _parse_specifiers(self, *, allow_storage_and_function: bool) -> tuple[Any, bool, Any]:
        self._guess_specifiers()
        return super()._parse_specifiers(allow_storage_and_function=allow_storage_and_function)

    def _guess_specifiers(self) -> None:
        """Among the words that open a declaration, undeclared ones are its type or are macros."""
        if self._peek_type(2) not in _AFTER_SPECIFIER:
            return
        words, has_type, length = self._leading_words()
        if not words:
            return
        following = self._peek_type(length + 1)
        last_is_word = words[-1] is self._peek(length)
        if not last_is_word or following == "TIMES" or self._opens_pointer(length + 1):
            if length == 1 and not self._star_declares():
                return
        elif has_type and len(words) > 1 and looks_like_macro(words[-1]) and following != "LPAREN":
            del words[-2]
        else:
            words.pop()
        unknown = [word for word in words if self._is_undeclared(word)]
        ahead = self.stream[self.at : self.at + length]
        signs = [token for token in ahead if token.type in _TYPE_WORDS]
        doubtful = [word for word in unknown if self._sign_of(word) == DOUBTFUL_WORD]
        if doubtful and len(signs) == 1 and signs[0].type in ("SIGNED", "UNSIGNED"):
            # In `unsigned WORD x` the word gives the width.
            self._remove(self.stream.index(signs[0], self.at), 1)
            has_type = False
        if unknown and not has_type:
            unknown.remove(type_name := (doubtful or unknown)[-1])
            self._take_for_type(type_name)
        for word in unknown:
            self.ignore_macro(word, self.stream.index(word, self.at), 1)

    def _leading_words(self) -> tuple[list[Token], bool, int]:
        """The plain names in the run of words ahead, whether it has a type, and its length."""
        names: list[Token] = []
        has_type = False
        length = 0
        while length < _LONGEST_SPECIFIER and (token := self._peek(length + 1)):
            if token.type not in _TYPE_WORDS and token.type not in _OTHER_WORDS:
                break
            length += 1
            if token.type == "ID" or (token.type == "TYPEID" and has_type):
                names.append(token)
            has_type = has_type or token.type in _TYPE_WORDS
            if token.type in ("STRUCT", "UNION", "ENUM") and self._peek_type(length + 1) in NAMES:
                length += 1
        return names, has_type, length

    def _opens_pointer(self, ahead: int) -> bool:
        """Whether `(*name)(` or `(*name)[` comes next."""
        *kinds, last = [self._peek_type(ahead + offset) for offset in range(5)]
        return kinds == ["LPAREN", "TIMES", "ID", "RPAREN"] and last in ("LPAREN", "LBRACKET")

    def _star_declares(self) -> bool:
        """`T *x` is a product, except where a statement or a parameter starts."""
        if self.at in (0, self._parameter_start):
            return True
        before = self.stream[self.at - 1].type
        starts_for = self.at > 1 and self.stream[self.at - 2].type == "FOR"
        if before in _BEFORE_DECLARATION or starts_for:
            return True
        ahead = 2
        while self._peek_type(ahead) in ("TIMES", "CONST", "RESTRICT"):
            ahead += 1
        return self._peek_type(ahead) in ("RPAREN", "COMMA")

    def starts_type_name(self) -> bool:
        token = self._peek()
        is_cast = self._peek_type(2) == "RPAREN" and self._peek_type(3) in _OPERAND_STARTS
        if token and is_cast and self._is_undeclared(token):
            self._take_for_type(token)
        return super().starts_type_name()

    def _parse_function_decl(self, base_decl: AstNode) -> AstNode:
        self._parameter_start = self.at + 1
        return super()._parse_function_decl(base_decl)

    def _parse_parameter_declaration(self) -> AstNode:
        self._parameter_start = self.at
        token = self._peek()
        if token and self._peek_type(2) in ("COMMA", "RPAREN") and self._is_undeclared(token):
            self._take_for_type(token)
        return super()._parse_parameter_declaration()

    def _parse_type_qualifier_list(self) -> list[str]:
        """Ignore the macro in `double *RESTRICT a`."""
        qualifiers: list[str] = super()._parse_type_qualifier_list()
        while (token := self._peek()) and self._is_undeclared(token):
            is_last = self._peek_type(3) in ("SEMI", "EQUALS", "COMMA", "RPAREN")
            following = self._peek(2)
            if not following or following.type not in ("ID", "CONST", "VOLATILE", "RESTRICT"):
                break
            if is_last and looks_like_macro(following) and not looks_like_macro(token):
                break
            self.ignore_macro(token, self.at, 1)
            qualifiers += super()._parse_type_qualifier_list()
        return qualifiers

    def _parse_decl_suffixes(self, decl: AstNode) -> AstNode:
        """Ignore the macro in `void f(void) NORETURN;`."""
        declarator = super()._parse_decl_suffixes(decl)
        while (token := self._peek()) and looks_like_macro(token) and self._is_undeclared(token):
            length = self._macro_length()
            if self._peek_type(length + 1) not in _AFTER_DECLARATOR:
                break
            self.ignore_macro(token, self.at, length)
        return declarator

    def _macro_length(self) -> int:
        """The tokens of the next word, with its arguments if it has any."""
        has_arguments = self._peek_type(2) == "LPAREN"
        return past_brackets(self.stream, self.at + 1) - self.at if has_arguments else 1

    def _parse_primary_expression(self) -> AstNode:
        """Ignore the macros in `PREFIX "%" PRIu64 "\\n"`, which can only be strings."""
        if "STRING_LITERAL" in (self._peek_type(), self._peek_type(2)):
            ahead = 1
            while token := self._peek(ahead):
                if token.type == "STRING_LITERAL":
                    ahead += 1
                elif looks_like_macro(token) and self._is_undeclared(token):
                    self.ignore_macro(token, self.at + ahead - 1, 1)
                else:
                    break
        return super()._parse_primary_expression()

    def _take_for_type(self, token: Token) -> None:
        self._scope_stack[0][token.value] = True
        self.type_names.add(token.value)
        self.guessed_types.setdefault(token.value, self._tok_coord(token))

    def _sign_of(self, token: Token) -> str:
        is_harmless = vocabulary.is_harmless(token.value, at_file_scope=len(self._scope_stack) == 2)
        return HARMLESS_WORD if is_harmless else DOUBTFUL_WORD

    def _remove(self, position: int, length: int) -> Token | None:
        """Give the token that follows, which takes over their pragmas and attributes."""
        first = self.stream[position]
        del self.stream[position : position + length]
        following = self.stream[position] if position < len(self.stream) else None
        if following:
            move_aside(self.lexed, first.index, following.index, [])
        return following

    def ignore_macro(self, token: Token, position: int, length: int) -> None:
        following = self._remove(position, length)
        self.leave_mark(token, following, self._sign_of(token), "a macro that adds nothing")

    def leave_mark(self, token: Token, before: Token | None, sign: str, meaning: str) -> None:
        """The declaration that `before` is a part of keeps the word, as it keeps an attribute."""
        if before:
            mark = replace(token, type=DROPPED, value=sign + token.value)
            self.lexed.attributes.setdefault(before.index, []).append(mark)
        if meaning and token.value not in self._ignored_macros:
            self._ignored_macros.add(token.value)
            message = f"'{token.value}' is not declared; took it for {meaning}"
            position = self._tok_coord(token).start
            self.lexed.guesses.append(Guess(position, message, word=token.value))
