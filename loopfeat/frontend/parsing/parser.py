"""pycparser's parser over our tokens, extended to GNU C, with a span on every node."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NoReturn

from pycparser import c_ast
from pycparser.c_parser import CParser

from loopfeat.frontend.builtins import PREDECLARED_TYPES
from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.attributes import Place, read_attributes
from loopfeat.frontend.parsing.lexer import BRACKETS, Lexed, past_brackets
from loopfeat.frontend.parsing.syntax import AstNode, SyntaxProblem
from loopfeat.ir.source import Span, Token

NAMES = ("ID", "TYPEID")
_UNARY_OPERATORS = frozenset(["AND", "TIMES", "PLUS", "MINUS", "NOT", "LNOT", "PART"])
_AFTER_EXPRESSION = frozenset(["RPAREN", "RBRACKET", "COMMA", "SEMI"])
_PLAIN_OPERANDS = frozenset(["ID", "INT_CONST_DEC"])
# Three times as quick as a named tuple's own constructor.
_new_tuple = tuple.__new__
_QUALIFIERS = {"CONST": "const", "VOLATILE": "volatile", "RESTRICT": "restrict"}
_STANDARD_SPELLINGS = {**_QUALIFIERS, "_COMPLEX": "_Complex", "SIGNED": "signed"}


class GnuParser(CParser):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__(dialect="c23")
        self.lexed = lexed
        self.source = lexed.source
        self.stream = lexed.stream
        self.at = 0
        self._scope_stack = [dict.fromkeys(PREDECLARED_TYPES, True), {}]
        self.type_names = set(PREDECLARED_TYPES)
        for token in self.stream:
            if token.type in _STANDARD_SPELLINGS:
                token.value = _STANDARD_SPELLINGS[token.type]

    def parse_unit(self) -> list[AstNode]:
        items: list[AstNode] = self._parse_translation_unit()
        return items

    # The token stream.

    def _peek(self, k: int = 1) -> Token | None:
        try:
            token = self.stream[self.at + k - 1]
        except IndexError:
            return None
        if token.value in self.type_names and token.type in NAMES:
            token.type = "TYPEID" if self._is_type_in_scope(token.value) else "ID"
        return token

    # These are called several times for each token, so they spare `_peek` for all but type names.

    def _peek_type(self, k: int = 1) -> str | None:
        try:
            token = self.stream[self.at + k - 1]
        except IndexError:
            return None
        if token.value in self.type_names:
            self._peek(k)
        return token.type

    def _advance(self) -> Token:
        token = self._peek()
        if token is None:
            self._parse_error("", None)
        self.at += 1
        return token

    def _accept(self, token_type: str) -> Token | None:
        try:
            token = self.stream[self.at]
        except IndexError:
            return None
        if token.value in self.type_names:
            self._peek()
        if token.type != token_type:
            return None
        self.at += 1
        return token

    def _expect(self, token_type: str) -> Token:
        return self._accept(token_type) or self._parse_error("", None)

    def _mark(self) -> int:
        return self.at

    def _reset(self, mark: int) -> None:
        self.at = mark

    def _tok_coord(self, tok: Token) -> Span:
        return _new_tuple(Span, (self.source, tok.index, tok.index))

    def span_from(self, start: int) -> Span:
        stream = self.stream
        if start < self.at <= len(stream):
            return _new_tuple(Span, (self.source, stream[start].index, stream[self.at - 1].index))
        first = stream[min(start, len(stream) - 1)].index
        return Span(self.source, first, max(first, stream[min(self.at, len(stream)) - 1].index))

    def _parse_error(self, msg: str, coord: object) -> NoReturn:
        token = self._peek()
        where = f"before '{token.value[:30]}'" if token else "at the end of the file"
        raise SyntaxProblem(self._tok_coord(token or self.stream[-1]), f"syntax error {where}")

    # A later declaration simply wins: rejecting bad programs is the compiler's job.

    def _add_typedef_name(self, name: str, coord: object) -> None:
        self._scope_stack[-1][name] = True
        self.type_names.add(name)

    def _add_identifier(self, name: str, coord: object) -> None:
        self._scope_stack[-1][name] = False

    # Attributes.

    def _take_attributes(
        self, first: int, last: int, place_of: Callable[[int], Place]
    ) -> list[syntax.Attribute]:
        """Claim the unclaimed attributes that stand before these positions of the stream."""
        found: list[syntax.Attribute] = []
        if self.lexed.attributes:
            depth = 0
            for at, token in enumerate(self.stream[first : last + 1], first):
                if tokens := self.lexed.attributes.pop(token.index, None):
                    place = Place.ELSEWHERE if depth else place_of(at)
                    found += read_attributes(tokens, place, self.source, self._parse_aside)
                depth += BRACKETS.get(token.type, 0)
        return found

    def _take_before(self, at: int, place: Place) -> list[syntax.Attribute]:
        return self._take_attributes(at, at, lambda _: place)

    def _place_in_declarator(self, at: int, start: int) -> Place:
        """The declarator starts at `start`, and has just been read."""
        if start and self.stream[start - 1].type == "LPAREN":
            return Place.ELSEWHERE
        before = [token.type for token in self.stream[start:at] if token.type not in _QUALIFIERS]
        after = [token.type for token in self.stream[at : self.at] if token.type not in _QUALIFIERS]
        # A function's attributes may stand after the star of its result.
        is_last = after[:1] in ([], ["ID"], ["TYPEID"]) and after[1:2] in ([], ["LPAREN"], ["ASM"])
        if before[-1:] == ["TIMES"]:
            return Place.AFTER_LAST_STAR if is_last else Place.ELSEWHERE
        if before and before[-1] in NAMES and after[:1] in ([], ["LPAREN"]):
            return Place.OWN
        return Place.ELSEWHERE if before and after else Place.OWN_UNLESS_BRACKETED

    def _parse_aside(self, tokens: list[Token]) -> AstNode | None:
        if not tokens:
            return None
        stream, at = self.stream, self.at
        self.stream, self.at = tokens, 0
        try:
            return self._parse_assignment_expression()
        finally:
            self.stream, self.at = stream, at

    # Declarations.

    def _parse_specifiers(self, *, allow_storage_and_function: bool) -> tuple[Any, bool, Any]:
        start = self.at
        spec, saw_type, coord = super()._parse_specifiers(
            allow_storage_and_function=allow_storage_and_function
        )
        if spec is not None:
            spec["type_attributes"] = self._take_before(start, Place.OWN)
            spec["type_attributes"] += self._take_attributes(
                start, self.at, lambda _: Place.OWN_UNLESS_BRACKETED
            )
            spec["type_attributes"] += [
                syntax.Attribute("aligned", alignas.alignment) for alignas in spec["alignment"]
            ]
            if not saw_type and not self._is_inferred_auto(spec):
                spec["type"] = [c_ast.IdentifierType(["int"], coord=coord)]
        return spec, saw_type, coord

    def _is_inferred_auto(self, spec: Any) -> bool:
        is_auto = any(word in ("auto", "__auto_type", "constexpr") for word in spec["storage"])
        return is_auto and not spec["type"] and self._peek_type(2) == "EQUALS"

    def _parse_atomic_specifier(self) -> AstNode:
        """Read as `typeof` is. pycparser would copy the type, and its effects, for each name."""
        return self._parse_typeof_specifier()

    def _attach_type_attributes(self, decl: AstNode, spec: Any) -> AstNode:
        if spec["type_attributes"] and (name := declared_name_node(decl)):
            name.attributes = [*name.attributes, *spec["type_attributes"]]
        return decl

    def _parse_declarator_kind(self, kind: str, allow_paren: bool) -> AstNode:
        start = self.at
        declarator = super()._parse_declarator_kind(kind, allow_paren)
        name = declared_name_node(declarator)
        if label := self._accept("ASM"):
            # It may be a second name for another object.
            opening, self.at = self.at, past_brackets(self.stream, self.at)
            symbol = self._parse_aside(self.stream[opening : self.at])
            renaming = syntax.Attribute("asm", symbol, self._tok_coord(label))
            name.attributes = [*name.attributes, renaming]
        return self._with_own_attributes(start, declarator)

    def _parse_abstract_declarator_opt(self) -> AstNode | None:
        start = self.at
        declarator = super()._parse_abstract_declarator_opt()
        return declarator and self._with_own_attributes(start, declarator)

    def _with_own_attributes(self, start: int, declarator: AstNode) -> AstNode:
        own = self._take_attributes(start, self.at, lambda at: self._place_in_declarator(at, start))
        if own:
            name = declared_name_node(declarator)
            name.attributes = [*name.attributes, *own]
        return declarator

    def _parse_struct_or_union_specifier(self) -> AstNode:
        return self._with_tag_attributes(self.at, super()._parse_struct_or_union_specifier())

    def _parse_enum_specifier(self) -> AstNode:
        return self._with_tag_attributes(self.at, super()._parse_enum_specifier())

    def _with_tag_attributes(self, start: int, node: AstNode) -> AstNode:
        """Those after the keyword, or after the closing brace, belong to the type."""
        node.coord = self.span_from(start)
        node.attributes = self._take_before(start + 1, Place.OWN)
        if self.stream[self.at - 1].type == "RBRACE":
            node.attributes += self._take_before(self.at, Place.OWN_UNLESS_BRACKETED)
        return node

    def _parse_struct_declarator(self) -> dict[str, AstNode]:
        """A bit-field's attributes follow its width."""
        member: dict[str, AstNode] = super()._parse_struct_declarator()
        name = declared_name_node(member["decl"])
        own = self._take_before(self.at, Place.OWN_UNLESS_BRACKETED)
        name.attributes = [*name.attributes, *own]
        return member

    def _parse_enumerator(self) -> AstNode:
        if (token := self._peek()) and token.type == "TYPEID":
            self._add_identifier(token.value, None)
        return super()._parse_enumerator()

    def _parse_declaration_end(self, decls: list[AstNode]) -> list[AstNode]:
        # gcc lets the last member of a struct go without its semicolon.
        if self._peek_type() != "RBRACE":
            self._expect("SEMI")
        return decls

    def _parse_external_declaration(self) -> list[AstNode]:
        if self._accept("ASM"):
            start, self.at = self.at, past_brackets(self.stream, self.at)
            self._note_assembly(start)
            return []
        if self._peek_type() in ("ID", "TIMES") and not self._starts_declaration():
            return self._parse_definition_or_declaration(_implicit_int())
        return [] if self._accept("SEMI") else self._parse_declaration()

    def _parse_definition_or_declaration(self, spec: Any) -> list[AstNode]:
        declarator = self._parse_declarator()
        is_function = isinstance(declarator, c_ast.FuncDecl)
        if is_function and (self._peek_type() == "LBRACE" or self._starts_declaration()):
            return [self._parse_function_definition(spec, declarator)]
        declarators = [self._initialised(spec, declarator)]
        while self._accept("COMMA"):
            declarators.append(self._initialised(spec, self._parse_declarator()))
        return self._parse_declaration_end(self._build_declarations(spec, declarators, True))

    def _initialised(self, spec: Any, declarator: AstNode) -> dict[str, AstNode]:
        """A name is in scope from the end of its declarator."""
        declare = self._add_typedef_name if "typedef" in spec["storage"] else self._add_identifier
        declare(declared_name_node(declarator).declname, None)
        value = self._parse_initializer() if self._accept("EQUALS") else None
        return {"decl": declarator, "init": value}

    def _parse_declaration(self) -> list[AstNode]:
        if self._peek_type() == "_STATIC_ASSERT":
            return [self._parse_static_assert()]
        spec, saw_type, _ = self._parse_declaration_specifiers(allow_no_type=True)
        if self._peek_type() == "SEMI" and not _names_tag(spec):
            # A type that declares nothing may still hold a length with effects.
            evaluated = [type_ for type_ in spec["type"] if isinstance(type_, c_ast.TypeOf)]
            return self._parse_declaration_end(
                [
                    c_ast.Decl(None, [], [], [], [], each, None, None, each.coord)
                    for each in evaluated
                ]
            )
        if self._is_inferred_auto(spec) or not self._starts_declarator():
            return self._parse_declaration_end(self._parse_decl_body_with_spec(spec, saw_type))
        return self._parse_definition_or_declaration(spec)

    def _parse_function_definition(self, spec: Any, decl: AstNode) -> AstNode:
        if not isinstance(decl, c_ast.FuncDecl):
            self._parse_error("", None)
        self._add_identifier(declared_name_node(decl).declname, None)
        return super()._parse_function_definition(spec, decl)

    def _parse_function_decl(self, base_decl: AstNode) -> AstNode:
        self._push_scope()
        declarator = super()._parse_function_decl(base_decl)
        self._pop_scope()
        return declarator

    def _parse_parameter_declaration(self) -> AstNode:
        parameter = super()._parse_parameter_declaration()
        if parameter.name:
            self._add_identifier(parameter.name, None)
        return parameter

    def _parse_array_decl_common(self, base_type: AstNode, coord: object = None) -> AstNode:
        """pycparser takes the star of `[*p]` for that of `[*]`."""
        start = self.at
        self._expect("LBRACKET")
        words = []
        while self._peek_type() in ("STATIC", "_ATOMIC", *_QUALIFIERS):
            words.append(self._advance().value)
        if self._peek_type(2) == "RBRACKET":
            self._accept("TIMES")
        length = None if self._peek_type() == "RBRACKET" else self._parse_assignment_expression()
        self._expect("RBRACKET")
        return c_ast.ArrayDecl(base_type, length, words, coord=self.span_from(start))

    def _parse_initializer(self) -> AstNode:
        start = self.at
        node = super()._parse_initializer()
        if isinstance(node, c_ast.InitList):
            node.coord = self.span_from(start)
        return node

    def _parse_initializer_item(self) -> AstNode:
        if self._peek_type() in NAMES and self._peek_type(2) == "COLON":
            designators = [self._parse_identifier_or_typeid()]
            self._advance()
            return c_ast.NamedInitializer(designators, self._parse_initializer())
        return super()._parse_initializer_item()

    def _parse_designation(self) -> list[AstNode]:
        designators: list[AstNode] = self._parse_designator_list()
        self._accept("EQUALS")
        return designators

    def _parse_designator(self) -> AstNode:
        if self._accept("LBRACKET"):
            values = self._parse_range()
            self._expect("RBRACKET")
            return values
        return super()._parse_designator()

    def _parse_range(self) -> syntax.Range:
        start = self.at
        low = self._parse_constant_expression()
        high = self._parse_constant_expression() if self._accept("ELLIPSIS") else low
        return syntax.Range(self.span_from(start), low, high)

    # Statements.

    def _parse_block_item_list(self) -> list[AstNode]:
        items = []
        while self._peek_type() not in ("RBRACE", None):
            items.append(self._parse_block_item())
        return items

    def _parse_block_item(self) -> AstNode:
        if not self._starts_label() and (
            self._peek_type() == "_STATIC_ASSERT" or self._starts_declaration()
        ):
            return self._parse_declaration_statement()
        return self._parse_statement()

    def _parse_declaration_statement(self) -> syntax.Declarations:
        start, items = self.at, self._parse_declaration()
        return syntax.Declarations(self.span_from(start), items)

    def _starts_label(self) -> bool:
        kind = self._peek_type()
        return kind in ("CASE", "DEFAULT") or (kind in NAMES and self._peek_type(2) == "COLON")

    def _parse_statement(self) -> AstNode:
        start = self.at
        node = self._parse_bare_statement()
        node.coord = self.span_from(start)
        return node

    def _parse_bare_statement(self) -> AstNode:
        here = self.span_from(self.at)
        if self._starts_label():
            return self._parse_labelled(here)
        match self._peek_type():
            case "ASM":
                return self._parse_asm(here)
            case "LABEL":
                self._advance()
                return syntax.LocalLabels(here, self._parse_label_names())
            case "GOTO":
                self._advance()
                if self._accept("TIMES"):
                    return syntax.ComputedGoto(here, self._parse_expression_up_to("SEMI"))
                jump = c_ast.Goto(self._parse_identifier_or_typeid().name)
                self._expect("SEMI")
                return jump
            case "SWITCH":
                self._advance()
                return c_ast.Switch(self.parse_condition(), self._parse_statement())
            case "IF":
                self._advance()
                condition, if_true = self.parse_condition(), self._parse_statement()
                if_false = self._parse_statement() if self._accept("ELSE") else None
                return c_ast.If(condition, if_true, if_false)
            case "WHILE":
                self._advance()
                return c_ast.While(self.parse_condition(), self._parse_statement())
            case "FOR":
                self._advance()
                self._push_scope()
                loop = c_ast.For(*self.parse_for_header(), self._parse_statement())
                self._pop_scope()
                return loop
            case "LBRACE":
                return self._parse_compound_statement()
            case "BREAK" | "CONTINUE" | "RETURN":
                return self._parse_jump_statement()
        return self._parse_expression_statement()

    def _parse_expression_statement(self) -> AstNode:
        start = self.at
        if self._accept("SEMI"):
            return c_ast.Compound([], self.span_from(start))
        expression = self._parse_expression_up_to("SEMI")
        return syntax.ExpressionStatement(self.span_from(start), expression)

    def _parse_expression_up_to(self, closer: str, is_optional: bool = False) -> AstNode:
        is_missing = is_optional and self._peek_type() == closer
        expression = None if is_missing else self._parse_expression()
        self._expect(closer)
        return expression

    def parse_condition(self) -> AstNode:
        self._expect("LPAREN")
        return self._parse_expression_up_to("RPAREN")

    def parse_for_header(self) -> tuple[AstNode, AstNode, AstNode]:
        self._expect("LPAREN")
        if self._starts_declaration():
            initialiser: AstNode = self._parse_declaration_statement()
        else:
            initialiser = self._parse_expression_statement()
        test = self._parse_expression_up_to("SEMI", is_optional=True)
        step = self._parse_expression_up_to("RPAREN", is_optional=True)
        return initialiser, test, step

    def _parse_labelled(self, here: Span) -> syntax.Labelled:
        labels: list[syntax.CaseLabel | syntax.NamedLabel] = []
        while self._starts_label():
            token = self._advance()
            span = self._tok_coord(token)
            if token.type in NAMES:
                labels.append(syntax.NamedLabel(span, token.value))
            else:
                values = self._parse_range() if token.type == "CASE" else None
                labels.append(syntax.CaseLabel(span, values))
            self._expect("COLON")
        statement = None if self._peek_type() == "RBRACE" else self._parse_block_item()
        return syntax.Labelled(here, labels, statement)

    def _parse_label_names(self) -> list[str]:
        names = [self._parse_identifier_or_typeid().name]
        while self._accept("COMMA"):
            names.append(self._parse_identifier_or_typeid().name)
        self._expect("SEMI")
        return names

    def _parse_asm(self, here: Span) -> syntax.Asm:
        """Colons part the template, the outputs, the inputs, the clobbers and the labels."""
        self._advance()
        while self._peek_type() in ("VOLATILE", "GOTO", "INLINE"):
            self._advance()
        self._expect("LPAREN")
        node = syntax.Asm(here, [], [], [])
        section, start = 0, self.at
        while (token := self._advance()).type != "RPAREN":
            if token.type in ("COLON", "COLONCOLON"):
                section += len(token.value)
            elif token.type == "LPAREN":
                (node.outputs if section == 1 else node.inputs).append(self._parse_expression())
                self._expect("RPAREN")
            elif token.type in NAMES and section == 4:
                node.labels.append(token.value)
            elif token.type in ("SEMI", "LBRACE", "RBRACE"):
                self._parse_error("", None)
        self._note_assembly(start)
        self._expect("SEMI")
        return node

    def _note_assembly(self, start: int) -> None:
        for token in takewhile(lambda t: t.value[0] != ":", self.stream[start : self.at]):
            self.lexed.named_by_assembly.update(re.findall(r"\\.|(\w+)", token.value))

    # Expressions.

    def _starts_expression(self, tok: Token | None = None) -> bool:
        return self._peek_type() in ("LAND", "PART") or bool(super()._starts_expression(tok))

    def _parse_assignment_expression(self) -> AstNode:
        start = self.at
        if self._peek_type(2) in _AFTER_EXPRESSION and self._peek_type() in _PLAIN_OPERANDS:
            return self._parse_plain_operand()
        node = super()._parse_assignment_expression()
        if self.at > start + 1:
            node.coord = self.span_from(start)
        return node

    def _parse_plain_operand(self) -> AstNode:
        """Most operands are a name or a number, and need no descent through the grammar."""
        token = self.stream[self.at]
        self.at += 1
        if token.type == "ID":
            return c_ast.ID(token.value, self._tok_coord(token))
        return c_ast.Constant("number", token.value, self._tok_coord(token))

    def _parse_conditional_expression(self) -> AstNode:
        condition = self._parse_binary_expression()
        if not self._accept("CONDOP"):
            return condition
        if_true = self._parse_expression_up_to("COLON", is_optional=True)
        if_false = self._parse_conditional_expression()
        return c_ast.TernaryOp(condition, if_true, if_false, condition.coord)

    def _parse_cast_expression(self) -> AstNode:
        start = self.at
        kind = self._peek_type()
        if kind in _PLAIN_OPERANDS and self._peek_type(2) != "STRING_LITERAL":
            return self._parse_suffixes(start, self._parse_plain_operand())
        if kind != "LPAREN":
            return self._parse_unary_expression()
        if self._peek_type(2) == "LPAREN":
            self.at += 1
            return self._parse_suffixes(start, self._parse_expression_up_to("RPAREN"))
        if (type_name := self._parse_parenthesised_type()) is None:
            return self._parse_suffixes(start, self._parse_primary_expression())
        if self._peek_type() == "LBRACE":
            return self._parse_compound_literal(start, type_name)
        operand = self._parse_cast_expression()
        return c_ast.Cast(type_name, operand, self.span_from(start))

    def _parse_parenthesised_type(self) -> AstNode | None:
        if not self._accept("LPAREN"):
            return None
        if not self.starts_type_name():
            self.at -= 1
            return None
        while self._peek_type() in ("CONSTEXPR", "REGISTER"):
            self._advance()
        type_name = self._parse_type_name()
        self._expect("RPAREN")
        return type_name

    def starts_type_name(self) -> bool:
        return bool(self._starts_declaration())

    def _parse_compound_literal(self, start: int, type_name: AstNode) -> AstNode:
        items = self._parse_initializer()
        literal = c_ast.CompoundLiteral(type_name, items, [], self.span_from(start))
        return self._parse_suffixes(start, literal)

    def _parse_unary_expression(self) -> AstNode:
        start = self.at
        kind = self._peek_type()
        if kind in _UNARY_OPERATORS or kind in ("PLUSPLUS", "MINUSMINUS"):
            operator = self._advance().value.strip("_")
            operand = self._parse_cast_expression()
            return c_ast.UnaryOp(operator, operand, self.span_from(start))
        if kind in ("SIZEOF", "_ALIGNOF"):
            self._advance()
            operand = self._parse_parenthesised_type()
            if operand is None:
                operand = self._parse_unary_expression()
            elif self._peek_type() == "LBRACE":
                operand = self._parse_compound_literal(start + 1, operand)
            operator = "sizeof" if kind == "SIZEOF" else "alignof"
            return c_ast.UnaryOp(operator, operand, self.span_from(start))
        if self._accept("LAND"):
            name = self._parse_identifier_or_typeid().name
            return syntax.LabelAddress(self.span_from(start), name)
        return self._parse_suffixes(start, self._parse_primary_expression())

    def _parse_suffixes(self, start: int, node: AstNode) -> AstNode:
        if isinstance(node, c_ast.FuncCall) and self.stream[start].type != "LPAREN":
            # pycparser places `va_arg` and `offsetof` at their first token alone.
            node.coord = self.span_from(start)
        while True:
            match self._peek_type():
                case "LBRACKET":
                    self._advance()
                    node = c_ast.ArrayRef(node, self._parse_expression())
                    self._expect("RBRACKET")
                case "LPAREN":
                    node = c_ast.FuncCall(node, self._parse_arguments())
                case "PERIOD" | "ARROW":
                    operator = self._advance().value
                    node = c_ast.StructRef(node, operator, self._parse_identifier_or_typeid())
                case "PLUSPLUS" | "MINUSMINUS":
                    node = c_ast.UnaryOp("p" + self._advance().value, node)
                case _:
                    return node
            node.coord = self.span_from(start)

    def _parse_arguments(self) -> AstNode:
        """Builtins, and macros from missing headers, take types as arguments too."""
        self._advance()
        arguments: list[AstNode] = []
        while not self._accept("RPAREN"):
            if arguments:
                self._expect("COMMA")
            is_type = CParser._starts_declaration(self)
            parse = self._parse_type_name if is_type else self._parse_assignment_expression
            arguments.append(parse())
        return c_ast.ExprList(arguments)

    def _parse_constant(self) -> AstNode:
        token = self._advance()
        kind = "char" if token.type == "CHAR_CONST" else "number"
        return c_ast.Constant(kind, token.value, self._tok_coord(token))

    def _parse_unified_string_literal(self) -> AstNode:
        start = self.at
        pieces = [self._expect("STRING_LITERAL").value]
        while token := self._accept("STRING_LITERAL"):
            pieces.append(token.value)
        return c_ast.Constant("string", pieces, self.span_from(start))


def declared_name_node(declarator: AstNode) -> AstNode:
    """The `TypeDecl` at the heart of a declarator, or None if it declares no name."""
    while declarator is not None and not isinstance(declarator, c_ast.TypeDecl):
        declarator = getattr(declarator, "type", None)
    return declarator


def _names_tag(spec: Any) -> bool:
    return any(isinstance(type_, (c_ast.Struct, c_ast.Union, c_ast.Enum)) for type_ in spec["type"])


def _implicit_int() -> dict[str, list[AstNode]]:
    empty = ("qual", "alignment", "storage", "function", "type_attributes")
    return {key: [] for key in empty} | {"type": [c_ast.IdentifierType(["int"])]}
