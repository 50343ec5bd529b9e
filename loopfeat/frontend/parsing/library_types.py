"""The types of the C library that our headers cannot know on another target."""

import os

from pycparser import c_ast

from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.frontend.parsing.lexer import Lexed
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.parsing.vocabulary import word_set
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.settings import CompileFlags, quoted_flags

# Headers whose types follow from the target's widths, or have a width in their names.
_FOLLOWING = word_set("""stddef.h stdint.h stdatomic.h uchar.h math.h size_t.h ssize_t.h intn.h
uintn.h intptr_t.h wchar_t.h pid_t.h arm_neon.h""")
# Their size is of no use to a program, or is that of `int` everywhere.
_HARMLESS = ("FILE", "DIR", "va_list", "sig_atomic_t")


def doubts_of_library_types(
    lexed: Lexed, items: list[AstNode], flags: CompileFlags
) -> list[ir.Guess]:
    if not flags.target.has_foreign_library:
        return []
    names = set()
    for item in items:
        file = item.coord.file.name if getattr(item, "coord", None) else ""
        header = os.path.basename(file)
        follows = header in _FOLLOWING or "intrin" in header
        if file.startswith(str(HEADER_FOLDER)) and not follows:
            if isinstance(item, c_ast.Typedef):
                names.add(item.name)
            elif isinstance(tag := getattr(item, "type", None), (c_ast.Struct, c_ast.Union)):
                names.add(tag.name)
    names.difference_update(_HARMLESS)
    used = [t for t in lexed.source.tokens if t.value in names and not t.file.is_system]
    if not used:
        return []
    causes = [option for option in flags.options if option.startswith(("-m", "--target"))]
    message = (
        f"under {quoted_flags(causes or flags.options)} the C library may have another "
        f"{quoted_flags(token.value for token in used)}; took that of x86-64 Linux"
    )
    first = Span(lexed.source, used[0].index, used[0].index)
    return [ir.Guess(first.start, message, is_everywhere=True)]
