"""Probes around the reads and writes of one function."""

from collections.abc import Callable

from loopfeat.analysis.effects import is_exposed, is_scalar
from loopfeat.analysis.library import library_name
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import goes_through_memory, outermost, walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.events import STAND_INS
from loopfeat.runtime.verifying.gaps import is_unnamed, quiet_variables
from loopfeat.runtime.verifying.sites import Reference, Site

NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def token_at(span: Span, index: int) -> Span:
    return Span(span.source, index, index)


def balanced(span: Span) -> Span:
    """A span may start or end inside the parentheses of its first or last operand."""
    depth = lowest = 0
    for token in span.tokens:
        depth += NESTING.get(token.value, 0)
        lowest = min(lowest, depth)
    return Span(span.source, span.first + lowest, span.last + depth - lowest)


def holding(number: int, then: str) -> tuple[str, str]:
    """Around an expression: run `then` once its value is in `{}`. The comma is for bit-fields."""
    held = f"__loopfeat_{number}"
    return f"({{ __auto_type {held} = ((void)0,", f"); {then.format(held)}; {held}; }})"


class ReferenceProbes:
    def __init__(self, function: ir.Function, edits: Edits, add: Callable[[Site], int]) -> None:
        self.edits, self.add = edits, add
        self.quiet = quiet_variables(function)
        self.declared = {
            node.place.variable: node.place.span.first
            for node in walk(function.body)
            if isinstance(node, ir.Declare)
        }

    def probe(self, node: ir.Node) -> None:
        match node:
            case ir.Load() if self._is_watched(node.place):
                site = self._site(node.place, is_write=False)
                self._at_address(node.place, site, f"__loopfeat_read({site}, {{}}, {{}})")
            case ir.Assign() | ir.Update() if self._is_watched(node.place):
                self._store(node)
            case ir.Call() if (name := library_name(node)) in STAND_INS:
                self._stand_in(node, name)

    def birth(self, place: ir.Named) -> str | None:
        """Nothing for a scalar that only its name can reach, as each call keeps its own."""
        variable = place.variable
        if variable.is_hidden or (not is_exposed(variable) and is_scalar(variable)):
            return None
        site = self.add(Reference(place.span, True, False))
        return f"__loopfeat_birth({site}, &{variable.name}, sizeof {variable.name})"

    def _is_watched(self, place: ir.Place) -> bool:
        if isinstance(place, ir.Named) and place.variable in self.quiet:
            return False
        whole = outermost(place)
        return not is_unnamed(place) and not (
            isinstance(whole, ir.Named) and whole.variable.is_hidden
        )

    def _site(self, place: ir.Place, is_write: bool) -> int:
        variable = place.variable if isinstance(place, ir.Named) else None
        if variable is None or is_exposed(variable) or not is_scalar(variable):
            return self.add(Reference(place.span, is_write, goes_through_memory(place)))
        declared_at = self.declared.get(variable, -1)
        return self.add(Reference(place.span, is_write, False, variable, declared_at))

    def _store(self, node: ir.Assign | ir.Update) -> None:
        """The write is told last, as C may find its address before it reads the operands."""
        site = self._site(node.place, is_write=True)
        at, width = f"__loopfeat_at{site}", f"__loopfeat_width{site}"
        tell = f"__loopfeat_write({site}, {at}, {width})"
        if isinstance(node, ir.Update):
            tell = f"__loopfeat_read({self._site(node.place, False)}, {at}, {width}); {tell}"
        if any(isinstance(n, ir.Temporary) and n.value for n in walk(node)):
            # A block around a compound literal would end its life.
            own = f"const volatile void *{at} = {{}}; unsigned long {width} = {{}}; {tell}"
            self._at_address(node.place, site, own)
            return
        before, after = holding(site, tell)
        variables = f"const volatile void *{at}; unsigned long {width};"
        self.edits.wrap(balanced(node.span), f"({{ {variables} {before}", f"{after}; }})")
        self._at_address(node.place, site, f"{at} = {{}}; {width} = {{}}")

    def _at_address(self, place: ir.Place, site: int, then: str) -> None:
        """`then` takes the address and the width."""
        span, pointer = balanced(place.span), f"__loopfeat_p{site}"
        opening, width, address = "(*({", f"sizeof *{pointer}", pointer
        taking = "&"
        if isinstance(place, ir.Member) and place.field.bits is not None:
            # A bit-field has no address, so that of its struct is taken.
            tokens, (first, last) = span.source.tokens, span[1:]
            while tokens[last].value == ")":
                first, last = first + 1, last - 1
            if tokens[last - 1].value == "->":
                opening, taking = "(({", ""
            span = Span(span.source, first, last - 2)
            width = str(place.field.size or types.size_of(place.type))
            address = f"(const volatile char *){pointer} + {_offset_in_struct(place)}"
        self.edits.wrap(
            span,
            f"{opening} __auto_type {pointer} = {taking}(",
            f"); {then.format(address, width)}; {pointer}; }}))",
        )

    def _stand_in(self, call: ir.Call, name: str) -> None:
        callee = call.callee.span
        opening = callee.last + 1
        while callee.source.tokens[opening].value != "(":
            opening += 1
        site = self.add(Reference(call.span, False, True))
        self.add(Reference(call.span, True, True))
        self.edits.wrap(callee, "/*", f"*/ __loopfeat_{name}")
        self.edits.wrap(token_at(callee, opening), "", f"{site},")


def _offset_in_struct(member: ir.Member) -> int:
    """Through the anonymous members that it may lie in."""
    offset, record = member.field.offset, member.record
    while isinstance(record, ir.Member) and record.field.name is None:
        offset, record = offset + record.field.offset, record.record
    return offset
