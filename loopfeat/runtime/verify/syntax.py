"""What the text of a loop shows, read without the analysis."""

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import repeated, walk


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
