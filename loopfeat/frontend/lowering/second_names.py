"""The names that stand for another object or function, by an attribute or an assembler label."""

from collections import defaultdict

from pycparser import c_ast

from loopfeat.frontend.lowering.declarators import attributes_of
from loopfeat.frontend.lowering.literals import spelled_string
from loopfeat.frontend.parsing.syntax import AstNode

ALIASING = ("alias", "weakref")


def stated_name(node: AstNode, ways: tuple[str, ...]) -> str:
    """The name that one of these attributes gives."""
    for attribute in attributes_of(node):
        if attribute.name in ways and isinstance(attribute.argument, c_ast.Constant):
            return "".join(map(spelled_string, attribute.argument.value))
    return ""


def second_names_in(items: list[AstNode]) -> dict[str, str]:
    """Of a whole file, as a name may be used before the declaration that makes it a second one."""
    declared = [node for node in items if isinstance(node, c_ast.Decl) and node.name]
    found = {node.name: other for node in declared if (other := stated_name(node, ALIASING))}
    labels = {
        node.name: label
        for node in declared
        if (label := stated_name(node, ("asm",))) and "register" not in node.storage
        if not node.coord.file.is_system
    }
    if not labels:
        return found
    bodies = [node.decl.name for node in items if isinstance(node, c_ast.FuncDef)]
    objects = [node.name for node in declared if _defines_object(node)]
    by_symbol = defaultdict(list)
    for name in dict.fromkeys([*bodies, *objects, *[node.name for node in declared]]):
        by_symbol[labels.get(name, name)].append(name)
    return {name: first for first, *others in by_symbol.values() for name in others} | found


def _defines_object(node: AstNode) -> bool:
    is_function = isinstance(node.type, c_ast.FuncDecl)
    return not is_function and (node.init is not None or "extern" not in node.storage)
