"""Probes around the reads and writes of one function."""

from collections.abc import Collection

from loopfeat.analysis.library import is_errno
from loopfeat.analysis.summaries.effects import is_exposed, is_scalar
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import goes_through_memory, outermost, walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.places import fixed_pointers, is_homeless, is_volatile, root_of
from loopfeat.runtime.instrument.probes import Probes
from loopfeat.runtime.instrument.sites import Reference, Sites
from loopfeat.runtime.instrument.tokens import balanced


def holding(number: int, then: str) -> tuple[str, str]:
    """Around an expression: run `then` once its value is in `{}`. The comma is for bit-fields."""
    held = f"__loopfeat_{number}"
    return f"({{ __auto_type {held} = ((void)0,", f"); {then.format(held)}; {held}; }})"


class ReferenceProbes(Probes):
    """`quiet` variables get none. The function must begin with `declare_homes`."""

    def __init__(
        self, function: ir.Function, edits: Edits, sites: Sites, quiet: Collection[ir.Variable]
    ) -> None:
        self.edits, self.add, self.quiet = edits, sites.add, quiet
        self.pointers = fixed_pointers(function)
        self.homes = {
            node: f"__loopfeat_home{number}"
            for number, node in enumerate(walk(function.body))
            if isinstance(node, ir.Temporary) and node.value and not is_homeless(node)
        }
        self.declared = {
            node.place.variable: node.place.span.first
            for node in walk(function.body)
            if isinstance(node, ir.Declare)
        }

    def insert(self, node: ir.Node) -> None:
        match node:
            case ir.Load() if self._is_watched(node.place):
                site = self._site(node, is_write=False)
                self._at_address(node.place, site, f"__loopfeat_read({site}, {{}}, {{}})")
            case ir.Assign() | ir.Update() if self._is_watched(node.place):
                self._store(node)
            case ir.Temporary() if node in self.homes:
                self._move_home(node)

    def declare_homes(self) -> list[str]:
        return [
            f"char {home}[{types.size_of(node.type)}] __attribute__((aligned(64)))"
            for node, home in self.homes.items()
        ]

    def lifetime_start(self, place: ir.Named) -> str | None:
        variable = place.variable
        if variable.is_hidden or (variable in self.quiet and is_scalar(variable)):
            return None
        site = self.add(Reference(place.span, True, is_local=_is_local(variable)))
        return f"__loopfeat_lifetime_start({site}, &{variable.name}, sizeof {variable.name})"

    def _is_watched(self, place: ir.Place) -> bool:
        if isinstance(place, ir.Named) and place.variable in self.quiet:
            return False
        whole = outermost(place)
        return not is_homeless(whole) and not (
            isinstance(whole, ir.Named) and whole.variable.is_hidden
        )

    def _site(self, node: ir.Load | ir.Assign | ir.Update, is_write: bool) -> int:
        place = node.place
        local = place.variable if isinstance(place, ir.Named) else None
        local = local if local and _is_local(local) else None
        return self.add(
            Reference(
                place.span,
                is_write,
                # The columns take `errno` for a variable, however a header spells it.
                goes_through_memory(place) and not is_errno(place),
                node,
                is_local=local is not None,
                declared_at=self.declared.get(local, -1) if local else -1,
                is_volatile=is_volatile(place),
                root=root_of(place, self.pointers),
            )
        )

    def _store(self, node: ir.Assign | ir.Update) -> None:
        """The write is told last, as C may find its address before it reads the operands."""
        site = self._site(node, is_write=True)
        at, width = f"__loopfeat_at{site}", f"__loopfeat_width{site}"
        tell = f"__loopfeat_write({site}, {at}, {width})"
        if isinstance(node, ir.Update):
            tell = f"__loopfeat_read({self._site(node, False)}, {at}, {width}); {tell}"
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

    def _move_home(self, place: ir.Temporary) -> None:
        site = self.add(Reference(place.span, True))
        span, held = balanced(place.span), f"__loopfeat_unnamed{site}"
        # Only a compound literal has an address, and only it can be an array.
        is_array = isinstance(place.type, types.ArrayType)
        taking, address = ("&", held) if is_array else ("", f"&{held}")
        moved = f"__loopfeat_unnamed({site}, {self.homes[place]}, {address}, sizeof *{address})"
        self.edits.wrap(
            span,
            f"(*({{ __auto_type {held} = {taking}(",
            f"); (__typeof__({address})){moved}; }}))",
        )


def _is_local(variable: ir.Variable) -> bool:
    return not is_exposed(variable) and is_scalar(variable)


def _offset_in_struct(member: ir.Member) -> int:
    """Through the anonymous members that it may lie in."""
    offset, record = member.field.offset, member.record
    while isinstance(record, ir.Member) and record.field.name is None:
        offset, record = offset + record.field.offset, record.record
    return offset
