"""Declarations and function definitions, and with them a whole translation unit."""

from itertools import chain, pairwise

from pycparser import c_ast

from loopfeat.frontend.lowering.declarators import attributes_of, has_attribute
from loopfeat.frontend.lowering.expressions import address_of
from loopfeat.frontend.lowering.scopes import Alias, Externals, NamedConstant
from loopfeat.frontend.lowering.second_names import ALIASING, second_names_in, stated_name
from loopfeat.frontend.lowering.statements import FunctionContext, StatementLowering
from loopfeat.frontend.parsing.lexer import Lexed
from loopfeat.frontend.parsing.parser import declared_name_node
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.signatures import declares_library_function
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.pragmas import second_names, threadprivate_names
from loopfeat.ir.source import Span
from loopfeat.ir.types import FunctionType, Type
from loopfeat.ir.walk import walk
from loopfeat.settings import Target

_NOTABLE = frozenset([ir.Loop, ir.Label, ir.Unreadable])


class UnitLowering(StatementLowering):
    def __init__(self, lexed: Lexed, externals: Externals, target: Target) -> None:
        super().__init__(lexed, externals, target)
        self.context = FunctionContext(types.VOID, "", "")
        self.functions: list[ir.Function] = []
        self.statics: dict[ir.Variable, None] = {}
        self._threadprivate = threadprivate_names(chain(*lexed.pragmas.values()))
        self._aliases = second_names(chain(*lexed.pragmas.values()))
        self._named_twice: set[str] = set()
        self._has_table_in_section = False
        skipped = [token.value for g in lexed.guesses if g.span for token in g.span.tokens]
        self._lent_in_skipped_text = {name for sign, name in pairwise(skipped) if sign == "&"}
        self._named_by_assembly = lexed.named_by_assembly

    def declarations(self, items: list[AstNode], span: Span) -> list[ir.Statement]:
        statements: list[ir.Statement] = []
        if self.scopes.at_file_scope:
            self._aliases |= second_names_in(items)
        for node in items:
            own: list[ir.Statement] = []
            if isinstance(node, c_ast.FuncDef):
                self._define_function(node)
            elif isinstance(node, c_ast.Typedef):
                self.scopes.innermost[node.name] = self.type_of(node)
            elif isinstance(node, c_ast.Decl):
                own = self._declare(node, span)
            statements += self._take_lengths() + own
        if self.scopes.at_file_scope and self._has_table_in_section:
            self._mark_constructors()
        return statements

    def _mark_constructors(self) -> None:
        """A section such as `.init_array` lists functions that run before `main`."""
        for function in self.scopes.file_scope.values():
            if isinstance(function, ir.Callable) and function.address_taken:
                function.attributes |= {"constructor"}

    def _take_lengths(self) -> list[ir.Statement]:
        lengths, self.pending_lengths = self.pending_lengths, []
        return [
            ir.Declare(length.span, length.place, length.value)
            if isinstance(length, ir.Assign) and isinstance(length.place, ir.Named)
            else ir.Evaluate(length.span, length)
            for length in lengths
        ]

    def _declare(self, node: AstNode, span: Span) -> list[ir.Statement]:
        value = None
        if isinstance(getattr(node.type, "type", None), c_ast.InferredType):
            value = self.value(node.init)
            type_ = types.qualified(value.type, frozenset(node.quals))
        else:
            type_ = self.type_of(node)
        if node.name is None:
            return []
        if isinstance(type_, FunctionType):
            if "auto" in node.storage:
                self._declare_nested_function(node.name, type_)
            else:
                self._declare_function(node, type_)
            return []
        if "register" in node.storage and self.scopes.at_file_scope:
            # Another name may stand for the same register.
            type_ = types.qualified(type_, frozenset([types.DOUBTFUL_WORD + "register"]))
        aliased = self._aliased(node)
        if aliased or stated_name(node, ("asm",)):
            self._export_twice(node, aliased)
        if aliased and not types.are_compatible(aliased.type, type_):
            self.scopes.innermost[node.name] = Alias(aliased, type_)
            return []
        variable = aliased or self._variable(node, type_)
        self.scopes.innermost[node.name] = variable
        if node.init is not None and value is None:
            value, variable.type = self.initialiser(node.init, variable.type)
        if "constexpr" in node.storage and isinstance(value, ir.Constant):
            self.scopes.innermost[node.name] = NamedConstant(value.type, value.value)
            return []
        if variable.outlives_call:
            self.statics[variable] = None
            variable.address_taken |= node.name in self._named_by_assembly
            self._has_table_in_section |= has_attribute(node, "section")
            variable.initialiser = value or variable.initialiser
            variable.is_defined |= value is not None or "extern" not in node.storage
            return []
        place = ir.Named(variable.type, declared_name_node(node).coord or span, variable)
        statements: list[ir.Statement] = [ir.Declare(span, place, value)]
        if has_attribute(node, "cleanup"):
            # Its handler runs unseen when the scope ends, so it counts as an opaque effect.
            for attribute in attributes_of(node):
                if attribute.name == "cleanup" and attribute.argument:
                    self.operand(attribute.argument)
            address = address_of(place, types.PointerType(type_), span)
            statements.append(ir.Evaluate(span, ir.Assembly(types.VOID, span, (), (address,))))
        return statements

    def _aliased(self, node: AstNode) -> ir.Variable | None:
        """`alias("x")` makes the declared name a second name for `x`."""
        label = self._other_name(node, ("asm",)) if "extern" in node.storage else ""
        is_label_known = isinstance(self.scopes.file_scope.get(label), ir.Variable)
        if not (name := label if is_label_known else self._other_name(node)):
            return None
        for _ in self._aliases:
            name = self._aliases.get(name, name)
        target = self.scopes.file_scope.setdefault(name, _declared_later(name))
        return target if isinstance(target, ir.Variable) else None

    def _export_twice(self, node: AstNode, aliased: ir.Variable | None) -> None:
        """Another file may know the object by either name, and its two variables are not joined."""
        is_external = self.scopes.at_file_scope or "extern" in node.storage
        if not is_external or "static" in node.storage or node.coord.file.is_system:
            return
        names = filter(None, (node.name, stated_name(node, ("asm",))))
        for variable in (
            aliased,
            *[self.externals.setdefault(n, _declared_later(n)) for n in names],
        ):
            if isinstance(variable, ir.Variable):
                variable.address_taken = variable.has_second_name = True

    def _other_name(self, node: AstNode, ways: tuple[str, ...] = ALIASING) -> str:
        if stated := stated_name(node, ways):
            return stated
        is_external = self.scopes.at_file_scope or "extern" in node.storage
        return self._aliases.get(node.name, "") if is_external else ""

    def _variable(self, node: AstNode, type_: Type) -> ir.Variable:
        """Declarations of one object, in any scope or file, give the same variable."""
        name, is_static = node.name, "static" in node.storage
        if not self.scopes.at_file_scope and "extern" not in node.storage:
            variable = ir.Variable(
                name, type_, ir.Storage.STATIC if is_static else ir.Storage.AUTOMATIC
            )
        else:
            earlier = self.scopes.file_scope.get(name)
            if earlier is None and not is_static:
                earlier = self.externals.get(name)
            if isinstance(earlier, ir.Variable) and not earlier.is_undeclared:
                variable = earlier
                if types.size_of(variable.type) is None:
                    variable.type = type_
            else:
                storage = ir.Storage.STATIC if is_static else ir.Storage.EXTERNAL
                variable = ir.Variable(name, type_, storage, is_defined=False)
            if variable.storage is ir.Storage.EXTERNAL:
                self.externals[name] = variable
        variable.is_thread_local |= any("thread" in word.lower() for word in node.storage)
        variable.address_taken |= name in self._lent_in_skipped_text
        if variable.outlives_call:
            variable.is_thread_local |= name in self._threadprivate or has_attribute(node, "thread")
            variable.address_taken |= name in self.skipped_words
        return variable

    def _declare_function(self, node: AstNode, type_: FunctionType) -> ir.Callable:
        is_static = "static" in node.storage
        function = self.scopes.file_scope.get(node.name)
        if function is None and not is_static:
            function = self.externals.get(node.name)
        if not isinstance(function, ir.Callable):
            function = ir.Callable(node.name, type_, is_static)
        if not function.is_static:
            self.externals[node.name] = function
        if type_.parameters is not None or function.type.parameters is None:
            function.type = type_
        function.is_undeclared = False
        function.is_system |= declared_name_node(node).coord.file.is_system
        function.is_namesake = not function.is_system and (
            function.is_namesake
            or self.is_no_builtin(node.name)
            or not declares_library_function(node.name, type_, self.widths)
        )
        function.attributes |= {attribute.name for attribute in attributes_of(node)}
        # A function with a second name may be called by that, as through a pointer.
        ways = () if function.is_system else (*ALIASING, "asm")
        if other := self._other_name(node, ways):
            self._named_twice.add(other)
            function.attributes |= {"alias"}
        for name in self._named_twice.intersection([node.name, other]):
            target = function if name == node.name else self.scopes.file_scope.get(name)
            if isinstance(target, ir.Callable):
                target.address_taken = True
        if node.name in self._named_by_assembly and not function.is_system:
            function.address_taken = True
            function.attributes |= {"constructor"}
        if "_Noreturn" in node.funcspec:
            function.attributes |= {"noreturn"}
        self.scopes.innermost[node.name] = function
        return function

    def _define_function(self, node: AstNode) -> None:
        signature = self.type_of(node.decl)
        assert isinstance(signature, FunctionType)
        if self.scopes.at_file_scope:
            declared = self._declare_function(node.decl, signature)
        else:
            declared = self._declare_nested_function(node.decl.name, signature)
        if declared.definition is not None and "gnu_inline" not in declared.attributes:
            declared = ir.Callable(declared.name, signature, is_static=True, address_taken=True)
            self.scopes.innermost[declared.name] = declared
        outer = self.context
        self.context = FunctionContext(signature.returns, declared.name, declared.name)
        position = len(self.functions)
        # Those in a nested function's result are set where it is defined, and not at each call.
        of_result, self.pending_lengths = self.pending_lengths, []
        with self.scopes.nested():
            parameters = self._parameters(node)
            lengths = self._take_lengths()
            block = self.block(node.body.block_items, node.body.coord)
        self.context, self.pending_lengths = outer, of_result
        body = ir.Block(block.span, (*lengths, *block.statements))
        parts = [item for item in walk(body) if type(item) in _NOTABLE]
        if any(isinstance(item, ir.Unreadable) for item in parts):
            # It may be a jump to any of them.
            for label in [item for item in parts if isinstance(item, ir.Label)]:
                label.target.address_taken = True
        loops = [item for item in parts if isinstance(item, ir.Loop)]
        loops.sort(key=lambda loop: loop.span.first)
        span = Span(body.span.source, declared_name_node(node.decl).coord.first, body.span.last)
        declared.definition = ir.Function(declared, parameters, body, tuple(loops), span)
        self.functions.insert(position, declared.definition)
        self.note_own_version(declared.name)

    def _declare_nested_function(self, name: str, signature: FunctionType) -> ir.Callable:
        """It shares the locals around it, which therefore behave as globals do."""
        for variable in self.scopes.local_variables():
            variable.is_captured = variable.address_taken = True
        declared = self.scopes.innermost.get(name)
        if not isinstance(declared, ir.Callable) or declared is self.externals.get(name):
            declared = self.scopes.innermost[name] = ir.Callable(name, signature, is_static=True)
        return declared

    def _parameters(self, node: AstNode) -> tuple[ir.Variable, ...]:
        listed = node.decl.type.args.params if node.decl.type.args else []
        if not any(isinstance(parameter, c_ast.ID) for parameter in listed):
            return tuple(self.declare_parameters(listed))
        # In an old-style definition, a parameter that is not declared is an int.
        for name in listed:
            self.scopes.innermost[name.name] = ir.Variable(
                name.name, types.INT, ir.Storage.PARAMETER
            )
        self.declare_parameters(node.param_decls or [])
        meanings = [self.scopes.innermost[name.name] for name in listed]
        return tuple(meaning for meaning in meanings if isinstance(meaning, ir.Variable))


def _declared_later(name: str) -> ir.Variable:
    return ir.Variable(name, types.UnknownType(name), ir.Storage.EXTERNAL, is_defined=False)
