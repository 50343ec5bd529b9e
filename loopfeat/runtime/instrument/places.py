"""What the text shows of the place that a reference goes to."""

from collections.abc import Collection

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import outermost, walk


def is_volatile(place: ir.Place) -> bool:
    if not place.type.qualifiers.isdisjoint(("volatile", "_Atomic")):
        return True
    return isinstance(place, ir.Member) and is_volatile(place.record)


def is_homeless(place: ir.Place) -> bool:
    """Whether it is an unnamed object that cannot be given room in its function's frame."""
    return isinstance(place, ir.Temporary) and bool(place.value) and not types.size_of(place.type)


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
