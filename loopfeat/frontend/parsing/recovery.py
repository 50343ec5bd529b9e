"""Containing a syntax error to one statement, or to the head of one function."""

from collections.abc import Callable
from typing import TypeVar

from pycparser import c_ast
from pycparser.c_parser import ParseError

from loopfeat.frontend.parsing import syntax, vocabulary
from loopfeat.frontend.parsing.guessing import GuessingParser
from loopfeat.frontend.parsing.lexer import BRACKETS, Lexed, past_brackets
from loopfeat.frontend.parsing.syntax import AstNode, SyntaxProblem
from loopfeat.frontend.parsing.vocabulary import unknown_macro
from loopfeat.ir.nodes import Guess
from loopfeat.ir.source import Token
from loopfeat.ir.types import HARMLESS_WORD

T = TypeVar("T")
_STATEMENT_KEYWORDS = frozenset(["FOR", "WHILE", "DO", "IF", "SWITCH", "RETURN"])
_LOOP_KEYWORDS = ("FOR", "WHILE", "DO")
# pycparser raises these on some malformed declarations, and not through `_parse_error`.
_PARSER_FAULTS = (ParseError, AssertionError, AttributeError, IndexError, TypeError)


class RecoveringParser(GuessingParser):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__(lexed)
        # By its opening brace: each block read so far, its length in tokens, and its guesses.
        self._blocks: dict[Token, tuple[AstNode, int, list[Guess]]] = {}

    def _attempt(self, parse: Callable[[], T]) -> T | SyntaxProblem:
        """On failure, go back to where the attempt began."""
        start, depth, guesses = self.at, len(self._scope_stack), len(self.lexed.guesses)
        try:
            return parse()
        except SyntaxProblem as caught:
            problem = caught.with_traceback(None)
        except _PARSER_FAULTS:
            problem = SyntaxProblem(self.span_from(start), "syntax error in a declaration")
        self.at = start
        del self._scope_stack[depth:]
        self.lexed.guesses[guesses:] = [g for g in self.lexed.guesses[guesses:] if g.span is None]
        return problem

    def _skipped(self, start: int, problem: SyntaxProblem) -> syntax.Unparsed:
        span = self.span_from(start)
        self.lexed.guesses.append(Guess(problem.span.start, problem.message, span))
        return syntax.Unparsed(span, problem.message)

    def _parse_block_item(self) -> AstNode:
        return self._statement_or_unparsed(super()._parse_block_item)

    def _parse_statement(self) -> AstNode:
        return self._statement_or_unparsed(super()._parse_statement)

    def _statement_or_unparsed(self, parse: Callable[[], AstNode]) -> AstNode:
        start = self.at
        if self._peek_type() == "ID" and (prefix := self._macro_before_loop()):
            items = [prefix, self._parse_statement()]
            return c_ast.Compound(items, self.span_from(start))
        if self._peek_type() == "DO":
            return self._parse_do()
        result = self._attempt(parse)
        if not isinstance(result, SyntaxProblem):
            return result
        governs_next = self._skip_statement()
        node = self._skipped(start, result)
        if governs_next:
            node.body = self._parse_statement()
        return node

    def _macro_before_loop(self) -> syntax.Unparsed | None:
        """A hint such as `UNROLL(4)` is dropped. Any other lone word may be a statement."""
        while (token := self._peek()) and self._is_undeclared(token):
            length = self._macro_length()
            following = self._peek(length + 1)
            is_hint = vocabulary.is_loop_hint(token.value)
            if following is None or not (
                following.type in _LOOP_KEYWORDS
                or (is_hint and following.type == "ID" and vocabulary.is_loop_hint(following.value))
            ):
                break
            if is_hint:
                self._remove(self.at, length)
                self.leave_mark(token, None, HARMLESS_WORD, "a hint to the compiler")
            elif length > 1 or vocabulary.may_repeat_statement(token.value):
                break
            else:
                self.at += 1
                span, why = self._tok_coord(token), unknown_macro(token.value)
                self.lexed.guesses.append(Guess(span.start, why, span, is_valid_c=True))
                return syntax.Unparsed(span, why)
        return None

    def _skip_statement(self) -> bool:
        """Skip to the statement's end. True if it ends at a block or a loop, which is kept."""
        start = self.at
        braces = 0
        while (token := self._peek()) and (token.type != "RBRACE" or braces):
            opens_block = token.type == "LBRACE" and not braces and self._opens_block()
            if self.at > start and (opens_block or token.type in _STATEMENT_KEYWORDS):
                return True
            self.at += 1
            braces += (token.type == "LBRACE") - (token.type == "RBRACE")
            if token.type == "SEMI" and not braces:
                break
        return False

    def _opens_block(self) -> bool:
        """A block holds statements, where an initialiser holds none."""
        inside = self.stream[self.at : past_brackets(self.stream, self.at)]
        return any(token.type == "SEMI" for token in inside)

    def _parse_do(self) -> AstNode:
        """A missing `while` costs the test alone, so the loop keeps its id."""
        start = self.at
        self._advance()
        body = self._parse_statement()
        if self._accept("WHILE"):
            test = self.parse_condition()
            self._accept("SEMI")
        else:
            span = self.span_from(start)
            test = self._skipped(start, SyntaxProblem(span, "this 'do' has no 'while'"))
        return c_ast.DoWhile(test, body, self.span_from(start))

    def parse_condition(self) -> AstNode:
        result = self._attempt(super().parse_condition)
        return self._skip_header(result) if isinstance(result, SyntaxProblem) else result

    def parse_for_header(self) -> tuple[AstNode, AstNode, AstNode]:
        result = self._attempt(super().parse_for_header)
        if isinstance(result, SyntaxProblem):
            return None, self._skip_header(result), None
        return result

    def _skip_header(self, problem: SyntaxProblem) -> syntax.Unparsed:
        start = self.at
        depth = 0
        while token := self._peek():
            if token.type in ("LBRACE", "RBRACE") or token.type in _STATEMENT_KEYWORDS:
                break
            self.at += 1
            depth += (token.type == "LPAREN") - (token.type == "RPAREN")
            if depth <= 0:
                break
        return self._skipped(start, problem)

    def _parse_compound_statement(self, *, new_scope: bool = True) -> AstNode:
        """Recovery goes back over blocks, and parsing nested ones again is exponential."""
        start, known = self.at, len(self.lexed.guesses)
        brace = self._expect("LBRACE")
        if brace in self._blocks:
            block, length, guesses = self._blocks[brace]
            self.at = start + length
            # Going back keeps the guesses that have no span, and to add them again doubles them.
            self.lexed.guesses += [guess for guess in guesses if guess.span]
            return block
        block = self._parse_rest_of_block(start)
        self._blocks[brace] = block, self.at - start, self.lexed.guesses[known:]
        return block

    def _parse_rest_of_block(self, start: int) -> AstNode:
        self._push_scope()
        items = self._parse_block_item_list()
        self._pop_scope()
        if not self._accept("RBRACE"):
            brace = self._tok_coord(self.stream[start])
            items.append(self._skipped(self.at, SyntaxProblem(brace, "this '{' is never closed")))
        return c_ast.Compound(items, self.span_from(start))

    def _parse_struct_declaration(self) -> list[AstNode] | None:
        start = self.at
        result = self._attempt(super()._parse_struct_declaration)
        if not isinstance(result, SyntaxProblem):
            members: list[AstNode] | None = result
            return members
        self._skip_statement()
        self.at = max(self.at, start + 1)
        return [self._skipped(start, result)]

    def _parse_external_declaration(self) -> list[AstNode]:
        start = self.at
        result = self._attempt(super()._parse_external_declaration)
        if not isinstance(result, SyntaxProblem):
            return result
        name = self._skip_external_declaration()
        skipped = self._skipped(start, result)
        return [self._headless_function(name, skipped)] if name else []

    def _skip_external_declaration(self) -> Token | None:
        """Skip it, but stop before a function's body, and then give the function's name."""
        start = self.at
        if self._peek_type(2) == "LPAREN" and self._peek_type() == "ID":
            self.at = past_brackets(self.stream, start + 1)
            if self._peek_type() != "LBRACE":
                # As in `__at(0x99) char port;`, it may belong to the declaration that follows.
                macro = self.stream[start]
                following = self._peek() if self._peek_type() != "SEMI" else None
                self.leave_mark(macro, following, self._sign_of(macro), "")
                return None
            self.at = start
        name = previous = None
        depth = 0
        while token := self._peek():
            if token.type == "LBRACE":
                if name and previous and previous.type != "EQUALS":
                    return name
                self.at = past_brackets(self.stream, self.at)
                continue
            if token.type == "LPAREN" and depth == 0 and previous and previous.type == "ID":
                name = previous
            self.at += 1
            depth = max(0, depth + BRACKETS.get(token.type, 0))
            if token.type in ("SEMI", "RBRACE"):
                break
            previous = token
        return None

    def _headless_function(self, name: Token, head: syntax.Unparsed) -> AstNode:
        body = self._parse_compound_statement()
        body.block_items.insert(0, head)
        span = self._tok_coord(name)
        returns = c_ast.TypeDecl(name.value, [], None, c_ast.IdentifierType(["int"]), span)
        signature = c_ast.FuncDecl(None, returns, coord=span)
        declaration = c_ast.Decl(name.value, [], [], [], [], signature, None, None, coord=span)
        return c_ast.FuncDef(declaration, None, body, span)
