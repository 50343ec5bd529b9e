"""Statements, and the ids of loops."""

from abc import abstractmethod
from dataclasses import field

from pycparser import c_ast

from loopfeat.declaring import entity
from loopfeat.frontend.lowering import operators
from loopfeat.frontend.lowering.expressions import expose, sequence
from loopfeat.frontend.lowering.initialisers import InitialiserLowering
from loopfeat.frontend.parsing import syntax
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.parsing.vocabulary import unknown_macro
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Span
from loopfeat.ir.types import Type
from loopfeat.ir.walk import children, loaded_variable, walk, without_conversions

_LOOP_KINDS = {c_ast.For: "for", c_ast.While: "while", c_ast.DoWhile: "do"}


@entity
class FunctionContext:
    returns: Type
    # The ids of the nearest `for` loop and the nearest loop of any kind, else the function's name.
    enclosing_for: str
    enclosing_loop: str
    labels: dict[str, ir.JumpTarget] = field(default_factory=dict)
    local_labels: set[ir.JumpTarget] = field(default_factory=set)
    switches: list[tuple[Type, list[ir.Case]]] = field(default_factory=list)


class StatementLowering(InitialiserLowering):
    context: FunctionContext

    @abstractmethod
    def declarations(self, items: list[AstNode], span: Span) -> list[ir.Statement]: ...

    def jump_target(self, name: str) -> ir.JumpTarget:
        local = self.scopes.find(f"label {name}")
        if isinstance(local, ir.JumpTarget):
            return local
        return self.context.labels.setdefault(name, ir.JumpTarget(name))

    def statement(self, node: AstNode) -> ir.Statement:
        span = node.coord
        pragmas = tuple(self.lexed.pragmas.pop(span.first, ()))
        if type(node) in _LOOP_KINDS:
            return self._loop(node, pragmas)
        statement = self._plain_statement(node, span)
        return ir.Directed(span, pragmas, statement) if pragmas else statement

    def _plain_statement(self, node: AstNode, span: Span) -> ir.Statement:
        match node:
            case syntax.ExpressionStatement():
                return ir.Evaluate(span, self._unless_macro(self.value(node.expression)))
            case c_ast.Compound():
                with self.scopes.nested():
                    return self.block(node.block_items, span)
            case syntax.Declarations():
                return ir.Block(span, tuple(self.declarations(node.items, span)))
            case c_ast.If():
                with self.scopes.nested():
                    condition, if_true = self.value(node.cond), self._part(node.iftrue)
                    if_false = node.iffalse and self._part(node.iffalse)
                return ir.If(span, condition, if_true, if_false)
            case c_ast.Return():
                value = node.expr and operators.convert(self.value(node.expr), self.context.returns)
                return ir.Return(span, value)
            case c_ast.Break():
                return ir.Break(span)
            case c_ast.Continue():
                return ir.Continue(span)
            case c_ast.Goto():
                return self._goto(node.name, span)
            case syntax.ComputedGoto():
                return ir.Goto(span, self.value(node.target))
            case c_ast.Switch():
                with self.scopes.nested():
                    return self._switch(node)
            case syntax.Labelled():
                labels = [self._label(label) for label in node.labels]
                rest = [self.statement(node.statement)] if node.statement else []
                return ir.Block(span, (*labels, *rest))
            case syntax.Asm():
                return self._assembly(node)
            case syntax.LocalLabels():
                targets = [ir.JumpTarget(name) for name in node.names]
                self.scopes.innermost.update({f"label {own.name}": own for own in targets})
                self.context.local_labels.update(targets)
                return ir.Block(span, ())
        head = self.unparsed(node, types.VOID)
        if node.body is None:
            return ir.Evaluate(span, head)
        return ir.UnderUnreadable(span, head, self.statement(node.body))

    def _part(self, node: AstNode) -> ir.Statement:
        """An arm or a body is a block, even without braces."""
        with self.scopes.nested():
            return self.statement(node)

    def _unless_macro(self, statement: ir.Expr) -> ir.Expr:
        """A statement of an undeclared name alone is a macro, and `SWAP(a, b);` may be one."""
        span, variable = statement.span, loaded_variable(statement)
        if variable and variable.is_undeclared:
            return self.unreadable(span, unknown_macro(variable.name), is_valid_c=True)
        if isinstance(statement, ir.Call) and (function := statement.function):
            values = map(without_conversions, statement.arguments)
            places = [v.place for v in values if isinstance(v, ir.Load) and loaded_variable(v)]
            changed = [place for place in places if "const" not in place.type.qualifiers]
            if function.is_undeclared and function.name.isupper() and changed:
                return sequence([statement, ir.Assembly(types.VOID, span, tuple(changed), ())])
        return statement

    def block(self, items: list[AstNode], span: Span) -> ir.Block:
        """Its scope has just been opened."""
        block = ir.Block(span, tuple([self.statement(item) for item in items]))
        self._close_scope(span)
        return block

    def _close_scope(self, span: Span) -> None:
        for meaning in self.scopes.innermost.values():
            if isinstance(meaning, ir.Variable) and not meaning.outlives_call:
                meaning.scope = span

    def statement_expression(self, node: AstNode) -> ir.Expr:
        items = list(node.block_items)
        # gcc looks past empty statements for the one that gives the value.
        while items and items[-1].coord.text == ";":
            items.pop()
        if items and isinstance(last := items[-1], syntax.Labelled) and last.statement:
            items = [*items[:-1], syntax.Labelled(last.coord, last.labels, None), last.statement]
        has_value = bool(items) and isinstance(items[-1], syntax.ExpressionStatement)
        outer, self.pending_lengths = self.pending_lengths, []
        with self.scopes.nested():
            body = self.block(items[:-1] if has_value else items, node.coord)
            result = self.value(items[-1].expression) if has_value else None
        self.pending_lengths[:0] = outer
        if _may_hide_value(items):
            why = "gcc may look past the last declarations of this block for its value"
            result = self.unreadable(node.coord, why, is_valid_c=True)
        return ir.StatementExpr(result.type if result else types.VOID, node.coord, body, result)

    def _loop(self, node: AstNode, pragmas: tuple[Pragma, ...]) -> ir.Statement:
        kind, span, context = _LOOP_KINDS[type(node)], node.coord, self.context
        outer = context.enclosing_for, context.enclosing_loop
        with self.scopes.nested():
            initialiser = self.statement(node.init) if kind == "for" and node.init else None
            if kind == "do" and self._is_zero(node.cond):
                once = ir.Once(span, self.statement(node.stmt))
                return ir.Directed(span, pragmas, once) if pragmas else once
            prefix = f"{outer[0]}#" if kind == "for" else f"{outer[1]}#w"
            loop_id = context.enclosing_loop = f"{prefix}{self.loops_numbered[prefix]}"
            self.loops_numbered[prefix] += 1
            if kind == "for":
                context.enclosing_for = loop_id
            test = self._in_header(node.cond) if node.cond and kind != "do" else None
            step = self._in_header(node.next) if kind == "for" and node.next else None
            body = self._part(node.stmt)
            if why := self.lexed.doubt_of_types:
                doubt = ir.Unreadable(types.UnknownType("?"), span, why, is_valid_c=True)
                body = ir.Block(body.span, (ir.Evaluate(span, doubt), body))
            if kind == "do":
                test = self._in_header(node.cond)
            self._close_scope(span)
        for part in (initialiser, step, *_orderings(test)):
            self.note_sizes(part)
        context.enclosing_for, context.enclosing_loop = outer
        return ir.Loop(span, loop_id, kind, initialiser, test, step, body, pragmas)

    def _in_header(self, node: AstNode) -> ir.Expr:
        """gcc binds a `break` or `continue` here to the enclosing loop, and clang to this one."""
        value = self.value(node)
        if not _has_loose_jump(value):
            return value
        why = "compilers disagree on which loop a jump in a loop's header belongs to"
        return sequence([self.unreadable(value.span, why, is_valid_c=True), value])

    def _is_zero(self, node: AstNode) -> bool:
        """A test that holds a block is not tried, or nested ones would be lowered over and over."""
        has_block = any(token.type == "LBRACE" for token in node.coord.tokens)
        return not has_block and self.integer_constant(node) == 0

    def _goto(self, name: str, span: Span) -> ir.Statement:
        target, context = self.jump_target(name), self.context
        if target not in context.local_labels and target is not context.labels.get(name):
            target.address_taken = True
            why = "a jump out of a nested function is not followed"
            return ir.Evaluate(span, self.unreadable(span, why, is_valid_c=True))
        target.sources.append(span.first)
        return ir.Goto(span, target)

    def _switch(self, node: AstNode) -> ir.Switch:
        selector = self.value(node.cond)
        selector = operators.convert(selector, operators.promoted(selector.type))
        self.context.switches.append((selector.type, []))
        body = self.statement(node.stmt)
        return ir.Switch(node.coord, selector, body, tuple(self.context.switches.pop()[1]))

    def _label(self, node: syntax.CaseLabel | syntax.NamedLabel) -> ir.Statement:
        span = node.coord
        if isinstance(node, syntax.NamedLabel):
            target = self.jump_target(node.name)
            target.position = span.first
            return ir.Label(span, target)
        if not self.context.switches:
            return ir.Evaluate(span, self.unreadable(span, "a case label outside any switch"))
        selector_type, cases = self.context.switches[-1]
        values = None
        if node.values:
            low = operators.convert(self.value(node.values.low), selector_type)
            values = (low, operators.convert(self.value(node.values.high), selector_type))
            self.note_sizes(low)
        cases.append(ir.Case(span, values))
        return cases[-1]

    def _assembly(self, node: syntax.Asm) -> ir.Statement:
        span = node.coord
        outputs = tuple([self.place(output) for output in node.outputs])
        inputs = tuple([self.value(operand) for operand in node.inputs])
        # An operand may be handed over as memory, and so give its address away.
        for place in (*outputs, *[each.place for each in inputs if isinstance(each, ir.Load)]):
            expose(place)
        statements: list[ir.Statement] = [
            ir.Evaluate(span, ir.Assembly(types.VOID, span, outputs, inputs))
        ]
        for name in node.labels:
            perhaps = ir.Constant(types.INT, span, None)
            statements.append(ir.If(span, perhaps, self._goto(name, span), None))
        return ir.Block(span, tuple(statements))


def _may_hide_value(items: list[AstNode]) -> bool:
    acting = [i for i in items if not isinstance(i, syntax.Declarations) and i.coord.text != ";"]
    return (
        bool(acting)
        and isinstance(acting[-1], (syntax.ExpressionStatement, syntax.Labelled))
        and acting[-1] is not items[-1]
    )


def _orderings(test: ir.Expr | None) -> list[ir.Node]:
    return [
        n for n in walk(test) if isinstance(n, ir.Binary) and n.operator in ("<", "<=", ">", ">=")
    ]


def _has_loose_jump(root: ir.Node) -> bool:
    pending = [(root, False)]
    for node, is_in_switch in pending:
        if isinstance(node, ir.Continue) or (isinstance(node, ir.Break) and not is_in_switch):
            return True
        for part in children(node):
            if not (isinstance(node, (ir.Loop, ir.Once)) and part is node.body):
                is_body = isinstance(node, ir.Switch) and part is node.body
                pending.append((part, is_in_switch or is_body))
    return False
