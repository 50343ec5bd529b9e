"""What the numbers that probes report stand for."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span

# The same reference under our headers and under the real ones.
Spelling = tuple[str, int, str]

_ERRNO = re.compile(r"\(*(errno|\*\s*__errno_location\(\))\)*")


def spelling(span: Span) -> Spelling:
    text = span.text
    text = "errno" if _ERRNO.fullmatch(text) else text
    return os.path.basename(span.file.name), span.line, text


class Sites(list[Any]):
    """One table for the whole program. Which probe reports a site tells its type."""

    def add(self, site: object) -> int:
        self.append(site)
        return len(self) - 1


@dataclass(frozen=True, eq=False)
class Reference:
    """A read, a write or the start of a lifetime."""

    # None for the library's write of `errno`.
    span: Span | None
    is_write: bool
    # Whether it is a load or store as the columns count them.
    is_memory: bool = False
    # The load, assignment or call that makes it.
    node: ir.Expr | None = None
    # Whether it is a scalar that only its name can reach, and where that is declared.
    is_local: bool = False
    declared_at: int = -1
    is_volatile: bool = False
    # The array that it lies in, or the parameter that leads to it, where the text shows one.
    root: ir.Variable | None = None

    @cached_property
    def spelling(self) -> Spelling:
        return spelling(self.span) if self.span else ("", 0, "errno")

    def __str__(self) -> str:
        _, line, text = self.spelling
        return f"`{text}` (line {line})" if self.span else "a library call's write of `errno`"
