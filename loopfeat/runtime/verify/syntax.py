"""What the text of a loop shows, read without the analysis."""

from collections.abc import Collection

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import outermost, repeated, walk


def is_inside(inner: Span, outer: Span) -> bool:
    return inner.source is outer.source and outer.first <= inner.first <= outer.last


def is_volatile(place: ir.Place) -> bool:
    if not place.type.qualifiers.isdisjoint(("volatile", "_Atomic")):
        return True
    return isinstance(place, ir.Member) and is_volatile(place.record)


def declared_in(loop: ir.Loop) -> set[ir.Variable]:
    return {node.place.variable for node in repeated(loop) if isinstance(node, ir.Declare)}


def is_entered_from_outside(loop: ir.Loop) -> bool:
    nodes = list(walk(loop.body))
    own_cases = {case for node in nodes if isinstance(node, ir.Switch) for case in node.cases}
    targets = [node.target for node in nodes if isinstance(node, ir.Label)]
    body = loop.body.span
    return any(isinstance(node, ir.Case) and node not in own_cases for node in nodes) or any(
        target.address_taken or any(not body.first <= s <= body.last for s in target.sources)
        for target in targets
    )


def index_of(loop: ir.Loop) -> ir.Variable | None:
    """The integer or pointer that the header steps. Of several, one that the test names."""
    stepped, pending = [], [loop.step]
    while pending:
        match pending.pop():
            case ir.Comma(first=first, second=second):
                pending += [second, first]
            case ir.Convert(operand=operand):
                pending.append(operand)
            case ir.Assign(place=ir.Named() as place) | ir.Update(place=ir.Named() as place):
                if isinstance(place.type, types.IntType | types.PointerType):
                    stepped.append(place.variable)
    tested = {node.variable for node in walk(loop.test) if isinstance(node, ir.Named)}
    return max(stepped, key=tested.__contains__, default=None)


def whole_body(loop: ir.Loop) -> ir.Loop | None:
    """The one loop that is its body, but for braces, pragmas and bare declarations."""
    found, pending = [], [loop.body]
    while pending:
        match statement := pending.pop():
            case ir.Block():
                pending += statement.statements
            case ir.Directed():
                pending.append(statement.body)
            case ir.Declare(value=None):
                pass
            case _:
                found.append(statement)
    return found[0] if len(found) == 1 and isinstance(found[0], ir.Loop) else None


def band_of(loop: ir.Loop) -> list[ir.Loop]:
    band = [loop]
    while inner := whole_body(band[-1]):
        band.append(inner)
    return band


def root_of(place: ir.Place, fixed: Collection[ir.Variable]) -> ir.Variable | None:
    """The variable that a place lies in, or the one of these pointers that it is reached from."""
    node: ir.Node = place
    while True:
        match node:
            case ir.Element() | ir.Member():
                node = outermost(node)
            case ir.Named():
                return node.variable
            case ir.Pointee():
                node = node.pointer
            case ir.AddressOf():
                node = node.place
            case ir.Convert():
                node = node.operand
            case ir.Binary(type=types.PointerType()):
                node = node.left
            case ir.Load(place=ir.Named() as held) | ir.Update(place=ir.Named() as held):
                return held.variable if held.variable in fixed else None
            case _:
                return None


def fixed_pointers(function: ir.Function) -> list[ir.Variable]:
    """The parameters that stay in the array that they were given."""
    assigned = {
        node.place.variable
        for node in walk(function.body)
        if isinstance(node, ir.Assign | ir.AddressOf) and isinstance(node.place, ir.Named)
    }
    pointers = [p for p in function.parameters if isinstance(p.type, types.PointerType)]
    return [pointer for pointer in pointers if pointer.name and pointer not in assigned]
