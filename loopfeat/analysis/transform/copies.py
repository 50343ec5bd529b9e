"""Memory that no clause can give each thread a copy of, and that a few lines of C can."""

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.addresses import Origin, Pointer
from loopfeat.analysis.conditions.bounds import Bounds, UnboundedError, is_natural
from loopfeat.analysis.conditions.c_text import Speller, UnspeakableError
from loopfeat.analysis.conditions.execution import Spelling
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.indices import redeclared
from loopfeat.analysis.transform.linear_step import steady_parameters
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk, written_places
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO, Cond, Poly

_IDENTITIES = {"+": 0, "|": 0, "^": 0, "*": 1}


@frozen_value
class Accumulator:
    """A local that stands in for one cell of memory at each of its `uses`."""

    name: str
    type: str
    uses: tuple[Span, ...]
    # Where the loop may never touch the cell, the local starts at its operator's identity.
    operator: str
    identity: int | None


@frozen_value
class Buffer:
    """A pointer to scratch memory, which each thread declares anew."""

    name: str
    element: str
    length: str


def accumulator_for(sharing: Sharing, loop: LoopAnalysis, taken: set[str]) -> Accumulator | None:
    """None unless the loop spells the cell in one way, which means the same before the loop."""
    first, node = sharing.accesses[0], loop.node
    places = list(dict.fromkeys(access.place for access in sharing.accesses if access.place))
    is_one_cell = len({access.address for access in sharing.accesses}) == 1
    if not is_one_cell or first.address.depth >= loop.frame.depth or first.place is None:
        return None
    if any(
        a.calls or not a.is_certain or not node.body.span.holds(a.span) for a in sharing.accesses
    ):
        return None
    changed = {getattr(p, "variable", None) for part in walk(node) for p in written_places(part)}
    parts = list(walk(*places))
    named = [part.variable for part in parts if isinstance(part, ir.Named)]
    acts = any(
        isinstance(part, (ir.Call, ir.Assign, ir.Update, ir.StatementExpr)) for part in parts
    )
    if acts or any(v in changed or v.name in redeclared(node.span) for v in named):
        return None
    if not (type_ := _spelled(first.place.type)):
        return None
    is_touched = any(access.guard == loop.frame.body_guard for access in sharing.accesses)
    identity = None if is_touched else _IDENTITIES.get(sharing.operator)
    if not is_touched and identity is None:
        return None
    words = taken | {token.value for token in loop.info.function.span.tokens}
    stem = [token.value for token in first.span.tokens if token.value.isidentifier()]
    name = f"{stem[-1] if isinstance(first.place, ir.Member) else stem[0]}_local"
    while name in words:
        name += "_"
    return Accumulator(
        name, type_, tuple(place.span for place in places), sharing.operator, identity
    )


def pointer_to(sharing: Sharing, loop: LoopAnalysis) -> list[Access]:
    """The reads of the pointers from outside the loop that lead into the memory."""
    base = sharing.accesses[0].address.base
    return [
        access
        for access in loop.scope.accesses
        if not access.is_write and access.address.base.depth < loop.frame.depth
        if isinstance(access.value, Pointer) and access.value.base is base
    ]


def buffer_for(sharing: Sharing, loop: LoopAnalysis) -> Buffer | None:
    """None unless one variable leads to all of it, and its length can be written in C."""
    reads, base = pointer_to(sharing, loop), sharing.accesses[0].address.base
    variable = reads[0].scalar if reads else None
    at_start = all(isinstance(r.value, Pointer) and r.value.offset == ZERO for r in reads)
    if variable is None or not at_start or any(r.scalar is not variable or r.calls for r in reads):
        return None
    if base.origin is Origin.VARIABLE:
        # Its own name leads to it too.
        return None
    own = {a for s in loop.verdict.sharings if s.reads_only_own for a in s.accesses}
    accesses = [access for access in loop.scope.accesses if access.address.base is base]
    element = getattr(variable.type, "target", types.VOID)
    type_, size = _spelled(element), types.size_of(element)
    if not type_ or not size or not own.issuperset(accesses) or variable.address_taken:
        return None
    spellings = [Spelling(p.name, p.type, s.poly) for s, p in steady_parameters(loop).items()]
    try:
        length = fn.ceiling_quotient(_end_of(accesses, loop), Poly.of(size))
        return Buffer(variable.name, type_, Speller(spellings, (), False).number(length))
    except (UnboundedError, UnspeakableError):
        return None


def _end_of(accesses: list[Access], loop: LoopAnalysis) -> Poly:
    assumed: list[Cond] = []
    end = None
    for access in accesses:
        bounds, offset = Bounds(access, loop.frame.depth, assumed), access.address.offset
        if access.width is None or not is_natural(bounds.lowest(offset), access.guard):
            raise UnboundedError
        own = bounds.highest(offset + access.width)
        end = own if end is None else fn.maximum(end, own)
    if assumed or end is None:
        raise UnboundedError
    return end


def _spelled(type_: types.Type) -> str | None:
    is_plain = isinstance(type_, types.FloatType) or (
        isinstance(type_, types.IntType) and not type_.is_enum and type_.bits == 8 * type_.size
    )
    return getattr(type_, "name", None) if is_plain else None
