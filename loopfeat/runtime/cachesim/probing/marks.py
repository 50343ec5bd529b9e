"""Giving each reference a line number of its own, in a file that does not exist.

The simulator knows only which instruction made a reference. The debugging information leads from
there to such a line, whatever the optimiser has done, and at no cost to the run.
"""

import re
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import loaded_variable, walk, without_conversions
from loopfeat.runtime.edits import Edits

SITE_FILE = "loopfeat-sites"
_ATOMIC = re.compile(r"__(atomic|sync|c11_atomic)_")
_LOOP_WORDS = ("for", "while", "do")


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """Some tokens, and what a read and a write that come from them are, if that is known."""

    span: Span
    read: ir.Place | ir.Call | None = None
    written: ir.Place | ir.Call | None = None


def mark_sites(function: ir.Function, edits: Edits, sites: list[Site], is_clang: bool) -> None:
    """A site's line is its place in `sites`, from 1."""
    owners, source = _owners(function, is_clang), function.span.source
    numbers: dict[Site, int] = {}
    line_sites: dict[tuple[str, int], Site] = {}
    last, done = None, source.offset(function.body.span.first)
    for token in function.body.span.tokens:
        plain = line_sites.setdefault(
            (token.file.name, token.line), Site(Span(source, token.index, token.index))
        )
        site, offset = owners.get(token.index, plain), source.offset(token.index)
        if site not in numbers:
            sites.append(site)
            numbers[site] = len(sites)
        # The probes around a loop bring a line marker of their own.
        if site is not last or token.value in _LOOP_WORDS or "\n" in edits.text[done:offset]:
            edits.replace_between(offset, offset, f'\n# {numbers[site]} "{SITE_FILE}"\n')
        last, done = site, offset
    end = source.end_offset(function.body.span.last)
    edits.replace_between(end, end, '\n# 1 "loopfeat-elsewhere"\n')


def _owners(function: ir.Function, is_clang: bool) -> dict[int, Site]:
    """By token, the innermost reference."""
    owners: dict[int, Site] = {}
    macro_locals: dict[ir.Variable | None, ir.Expr] = {}
    for node in walk(function.body):
        if isinstance(node, ir.Declare) and node.value and _ATOMIC.match(node.place.variable.name):
            macro_locals[node.place.variable] = node.value
        if (site := _atomic_site(node, macro_locals) or _site_of(node)) is None:
            continue
        outer = owners.get(site.span.first)
        # clang puts `p[i]` where `p` is, so the two loads cannot be told apart.
        indexed = outer.read if outer and isinstance(outer.read, ir.Pointee) else None
        if not (is_clang and indexed and indexed.span.first == site.span.first):
            owners |= dict.fromkeys(range(site.span.first, site.span.last + 1), site)
    return owners


def _atomic_site(node: ir.Node, macro_locals: dict[ir.Variable | None, ir.Expr]) -> Site | None:
    """`atomic_load(&x)` is a reference to `x`, though gcc's macro first puts `&x` in a local."""
    if not (isinstance(node, ir.Call) and node.function and node.arguments):
        return None
    pointer = without_conversions(node.arguments[0])
    pointer = without_conversions(macro_locals.get(loaded_variable(pointer), pointer))
    if _ATOMIC.match(node.function.name) and isinstance(pointer, ir.AddressOf):
        return Site(node.span, pointer.place, pointer.place)
    return None


def _site_of(node: ir.Node) -> Site | None:
    match node:
        case ir.Load() if not _is_local_scalar(node.place):
            return Site(node.place.span, node.place)
        case ir.Update():
            return Site(node.span, node.place, node.place)
        case ir.Call():
            return Site(node.span, node, node)
        case ir.Assign() | ir.Declare() | ir.Return() if node.value:
            # A compiler may put a load at the assignment that it is the whole value of.
            value = without_conversions(node.value)
            read = value.place if isinstance(value, ir.Load) else None
            return Site(node.span, read, None if isinstance(node, ir.Return) else node.place)
    return None


def _is_local_scalar(place: ir.Place) -> bool:
    return isinstance(place, ir.Named) and not (
        place.variable.outlives_call or place.variable.address_taken
    )
