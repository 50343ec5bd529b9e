"""Reading a file to edit: which of its loops are free, and which names may be changed."""

import re

from edits.outline import Outline
from edits.program import Program, tokenise
from loopfeat.driver.programs import load
from loopfeat.inputs.discovery import Input
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk


def _names_in_macros(files):
    """A name that a macro spells out cannot be changed in the C file alone."""
    directives = [t.text for f in files for t in tokenise(f.read_text()) if t.text[0] == "#"]
    return set(re.findall(r"\w+", " ".join(directives)))


def read_original(path, include_dirs, settings):
    program = Program(path.name, tokenise(path.read_text()))
    loops = load([Input(path.name, path)], settings).loops
    headers = [header for folder in include_dirs for header in folder.glob("*.h")]
    fixed = {"main", *_names_in_macros([path, *headers])}
    functions = {loop.function.name for loop in loops} - fixed
    outline, at = Outline(program.tokens), {place: t for t, place in program.places().items()}
    for token in program.tokens:
        if token.text in functions:
            token.role = "function"
    for loop in loops:
        keyword = at.get((loop.position.line, loop.position.column))
        if keyword is None or keyword.text != loop.node.kind:
            continue  # A macro wrote it.
        keyword.role = "free" if loop.analysis.verdict.is_free else "bound"
        variables = {
            node.variable.name
            for node in walk(loop.node)
            if isinstance(node, ir.Named) and not node.variable.is_shared
        }
        function = outline.function_of(program.tokens.index(keyword))
        for token in program.tokens[function.start : function.end]:
            if token.text in variables - fixed:
                token.role = "variable"
    return program
