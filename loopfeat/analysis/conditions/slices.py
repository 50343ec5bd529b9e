"""That two pointers which may overlap are used for separate stretches of memory.

    for (i = 0; i < n; i++) out[i] = in[i];   // out == in || out + n <= in || in + n <= out

Each stretch runs from the least to the greatest address that the loop may touch through its
pointer. Where those cannot be written in C, the premise is a sentence.
"""

from collections import defaultdict

from loopfeat.analysis.accesses.alias_sets import BaseObject
from loopfeat.analysis.addresses import Pointer
from loopfeat.analysis.conditions.bounds import Bounds, UnboundedError, is_natural
from loopfeat.analysis.conditions.c_text import Speller, UnspeakableError
from loopfeat.analysis.conditions.premises import Kind, Premise
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.declaring import frozen_value
from loopfeat.ir import types
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Cond, Poly

# Past these a test is too long to read.
_MOST_PAIRS, _MOST_CHARACTERS = 12, 400

Pair = tuple[BaseObject, BaseObject]


@frozen_value
class _Stretch:
    pointer: str
    element: types.Type
    start: str
    end: str


def apart(
    pairs: list[Pair], loop: LoopAnalysis, speller: Speller
) -> tuple[list[Premise], list[Cond]]:
    """The first of each pair is written. With the premises come the signs that they assume."""
    assumed: list[Cond] = []
    try:
        if len(pairs) > _MOST_PAIRS:
            raise UnboundedError
        stretches = {
            each: _stretch(each, loop, speller, assumed)
            for each in dict.fromkeys(each for pair in pairs for each in pair)
        }
        for condition in assumed:
            speller.condition(condition)
    except (UnboundedError, UnspeakableError):
        return _sentences(pairs), []
    tests = [
        _test(stretches[one], stretches[other], _may_be_one(one, other, loop, speller))
        for one, other in pairs
    ]
    if sum(map(len, tests)) > _MOST_CHARACTERS:
        return _sentences(pairs), []
    return [Premise(Kind.EXPRESSION, test) for test in tests], assumed


def _test(one: _Stretch, other: _Stretch, may_be_one: bool) -> str:
    ends = [one.end, other.start, other.end, one.start]
    if one.element != other.element:
        ends = [f"(char *){end}" if " " not in end else f"(char *)({end})" for end in ends]
    ways = [f"{ends[0]} <= {ends[1]}", f"{ends[2]} <= {ends[3]}"]
    is_same = may_be_one and one.element == other.element
    return " || ".join([f"{one.pointer} == {other.pointer}"] * is_same + ways)


def _origin(base_object: BaseObject, speller: Speller) -> tuple[str, types.Type, Poly]:
    """A pointer into the object, what it points at, and its offset."""
    for spelling in speller.spellings if len(base_object.bases) == 1 else ():
        value, type_ = spelling.value, spelling.type
        is_own = isinstance(value, Pointer) and value.base is base_object.base
        if isinstance(value, Pointer) and is_own and isinstance(type_, types.PointerType):
            return spelling.text, types.unqualified(type_.target), value.offset
    raise UnspeakableError


def _stretch(
    base_object: BaseObject, loop: LoopAnalysis, speller: Speller, assumed: list[Cond]
) -> _Stretch:
    pointer, element, origin = _origin(base_object, speller)
    if not (size := types.size_of(element)) or isinstance(element, types.VoidType):
        raise UnspeakableError
    reaches: dict[int, Poly] = {}
    for access in {(a.address, a.width, a.guard): a for a in base_object.accesses}.values():
        if access.width is None:
            raise UnboundedError
        bounds = Bounds(access, loop.frame.depth, assumed)
        offset = bounds.unwrapped(access.address.offset - origin)
        for sign, reach in ((-1, -offset), (1, offset + access.width)):
            own = bounds.highest(reach)
            reaches[sign] = _greater(reaches.get(sign, own), own, bounds)

    def moved(sign: int) -> str:
        count = fn.ceiling_quotient(reaches[sign], Poly.of(size)) * sign
        text = speller.number(solver.simplified(count, speller.facts))
        return pointer if count == ZERO else f"{pointer} + {text}".replace("+ -", "- ")

    return _Stretch(pointer, element, moved(-1), moved(1))


def _greater(known: Poly, own: Poly, bounds: Bounds) -> Poly:
    """Where they differ by sizes, as `i - n` and `i + n` do, those are assumed not negative."""
    if is_natural(known - own, bounds.access.guard):
        return known
    for greater, gap in ((known, known - own), (own, own - known)):
        if is_natural(gap, ()):
            return greater
    for greater, gap in ((known, known - own), (own, own - known)):
        if not gap.is_constant and all(c > 0 for monomial, c in gap.terms.items() if monomial):
            bounds.assumed.append(fn.at_least(gap, 0))
            return greater
    raise UnboundedError


def _may_be_one(one: BaseObject, other: BaseObject, loop: LoopAnalysis, speller: Speller) -> bool:
    """In place, each iteration meets only itself, if both go through the same real elements."""
    accesses = [*one.accesses, *other.accesses]
    cells = {
        (access.address.offset - _origin(each, speller)[2], access.width, access.guard)
        for each in (one, other)
        for access in each.accesses
    }
    is_shared = any(sharing.accesses[0] in accesses for sharing in loop.verdict.sharings)
    is_clear = not any(d.source in accesses for d in loop.verdict.dependences if d.collision)
    is_plain = all(
        access.place and isinstance(access.place.type, types.FloatType) for access in accesses
    )
    return len(cells) == 1 and is_plain and is_clear and not is_shared


def _sentences(pairs: list[Pair]) -> list[Premise]:
    by_writer: dict[BaseObject, list[BaseObject]] = defaultdict(list)
    for written, other in pairs:
        by_writer[written].append(other)
    premises = []
    for written, others in by_writer.items():
        *names, last = dict.fromkeys(map(_name, others))
        text = f"{_name(written)} does not overlap {', '.join(names)}{' or ' * bool(names)}{last}"
        rest = tuple(access for other in others for access in other.accesses)
        premises.append(Premise(Kind.APART, text, tuple(written.accesses), rest))
    return premises


def _name(base_object: BaseObject) -> str:
    return " and ".join(dict.fromkeys(base.name for base in base_object.bases))
