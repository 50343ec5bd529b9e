"""What an array of indices must be like for two references never to meet.

    for (i...) to[at[i]] = 0;                                   // at[i] are distinct
    for (i...) for (j = row[i]; j < row[i + 1]; j++) v[j] = 0;  // row[] never decreases
    for (i...) for (j = 0; j < fill[i]; j++) v[32*i + j] = 0;   // fill[i] <= 32

Each fact is tried as a relation between what two iterations load. Only memory that the loop does
not write is spoken of, so a fact can be checked before the loop starts.
"""

from collections.abc import Iterator
from itertools import product

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.accesses.alias_sets import BaseObject, IndexedReference
from loopfeat.analysis.conditions.premises import Kind, Premise
from loopfeat.analysis.conditions.separation import Separation
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Cond, Poly, Symbol

Loads = dict[Symbol, IndexedReference]


def steady_loads(base_objects: list[BaseObject], depth: int) -> Loads:
    """The integers that the loop loads from memory that it does not write."""
    loads: Loads = {}
    for base_object in base_objects:
        for alias_set in base_object.alias_sets if base_object.base.depth < depth else ():
            if any(member.access.is_write for member in alias_set.members):
                continue
            for member in alias_set.members:
                value = member.access.value
                atom = value.as_atom if isinstance(value, Poly) else None
                if isinstance(atom, Symbol) and atom.depth >= depth and member.access.is_memory:
                    loads.setdefault(atom, member)
    return loads


def hypotheses(pair: Separation, loads: Loads) -> Iterator[tuple[Premise, list[Cond]]]:
    used = {symbol: loads[symbol] for symbol in sorted(pair.loaded & loads.keys())}
    for symbol, load in used.items():
        # Distinct elements give distinct values only if each iteration loads another element.
        is_own = not solver.may_hold(pair.iterations.collision(load, load))
        if is_own and any(symbol in coordinate.symbols for coordinate in pair.source.coordinates):
            premise = Premise(Kind.DISTINCT, f"{_said(load.access)} are distinct", (load.access,))
            yield premise, [fn.negate(fn.equal(symbol.poly, symbol.primed.poly))]
    names = {symbol: _array_name(load, pair.depth) for symbol, load in used.items()}
    for name in dict.fromkeys(filter(None, names.values())):
        own = {symbol: load for symbol, load in used.items() if names[symbol] == name}
        accesses = tuple(load.access for load in own.values())
        if (
            len(own) > 1
            and len({(a.address.base, a.place and a.place.type) for a in accesses}) == 1
        ):
            yield Premise(Kind.SORTED, f"{name}[] never decreases", accesses), _in_order(pair, own)


def _said(load: Access) -> str:
    """A callee's names mean something else at each call."""
    return load.span.text + (f" in {load.calls[0].span.text}" if load.calls else "")


def _array_name(load: IndexedReference, depth: int) -> str | None:
    """None unless the name means one array throughout the loop."""
    access = load.access
    place, loop = access.place, access.loop.chain[depth - 1]
    array = place.pointer if isinstance(place, ir.Pointee) else getattr(place, "array", None)
    if array is None or access.calls or not access.span.text.startswith(array.span.text + "["):
        return None
    changed = {a.scalar for a in loop.accesses if a.is_write}
    is_moved = any(isinstance(node, ir.Named) and node.variable in changed for node in walk(array))
    return None if is_moved else array.span.text


def _in_order(pair: Separation, loads: Loads) -> list[Cond]:
    facts = []
    for (one, first), (other, second) in product(loads.items(), repeat=2):
        gap = pair.later.of(second.access.address.offset) - first.access.address.offset
        for sign in (1, -1):
            if solver.proves(pair.reached, fn.at_least(gap * sign, 0)):
                facts.append(fn.at_least((other.primed.poly - one.poly) * sign, 0))
    return facts
