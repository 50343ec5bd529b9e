"""Whether a condition asks for something that an earlier one did not.

    ld >= n   to   ld > n          // stricter
    ld >= n   to   stride >= len   // renamed
    ld >= n   to   ld != 0         // weaker, as the loop runs only if n >= 1

It takes values for which the old one holds and the new one fails. In any doubt, the answer is no.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from loopfeat.check.comparison.condition_text import APART, Fact, Meaning, meaning_of
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Cond, Derived, Poly, Symbol

_MOST_RENAMINGS, _MOST_SAMPLES = 120, 64
_SAMPLES = (2, 1, 5, 64)

Renaming = dict[Symbol, Symbol]


def is_stricter(old: str, new: str, big_o: str = "") -> bool:
    """The names in `big_o` are the loop's sizes. A condition takes it that they are positive."""
    if old == new:
        return False
    symbols: dict[str, Symbol] = {}
    was, now = meaning_of(old, symbols), meaning_of(new, symbols)
    renamings = list(islice(_renamings(was, now), _MOST_RENAMINGS + 1))
    if not was.is_whole or len(renamings) > _MOST_RENAMINGS:
        return False
    words = set(re.findall(r"\w+", big_o))
    sizes = [s for name, s in symbols.items() if re.sub(r"\W+", "_", name).strip("_") in words]
    return not _has_same_form(was, now) and all(
        _asks_more(_renamed(was, each), now, [fn.at_least(each.get(s, s).poly, 1) for s in sizes])
        for each in renamings
    )


def _has_same_form(was: Meaning, now: Meaning) -> bool:
    """Names may also have changed places."""
    if len(was.names) != len(now.names):
        return False
    same = _renamed(was, dict(zip(was.names.values(), now.names.values(), strict=True)))
    return (set(same.tests), same.facts) == (set(now.tests), now.facts)


def _renamings(was: Meaning, now: Meaning) -> Iterator[Renaming]:
    """Any name that is gone may have become any that is new."""
    gone = [symbol for name, symbol in was.names.items() if name not in now.names]
    fresh = [symbol for name, symbol in now.names.items() if name not in was.names]
    if len(gone) <= len(fresh):
        return (dict(zip(gone, to, strict=True)) for to in permutations(fresh, len(gone)))
    return (dict(zip(some, fresh, strict=True)) for some in permutations(gone, len(fresh)))


def _renamed(meaning: Meaning, renaming: Renaming) -> Meaning:
    values = {old: new.poly for old, new in renaming.items()}
    return Meaning(
        [fn.substitute_in(test, values) for test in meaning.tests],
        {(kind, frozenset(renaming.get(s, s) for s in names)) for kind, names in meaning.facts},
    )


def _asks_more(was: Meaning, now: Meaning, given: list[Cond]) -> bool:
    # That two stretches lie apart is a test where that is short, and a sentence where it is not.
    if any(fact not in was.facts and not _is_tested(fact, was.tests) for fact in now.facts):
        return True
    tests = [test for test in now.tests if not any(_is_tested(f, [test]) for f in was.facts)]
    return any(_may_fail(test, [*given, *was.tests]) for test in tests if test not in was.tests)


def _is_tested(fact: Fact, tests: Sequence[Cond]) -> bool:
    kind, names = fact
    return kind == APART and any(names <= _pointers(test) for test in tests)


def _pointers(test: Cond) -> set[Symbol]:
    """In `a + n <= b || b + n <= a`, they are the names that stand once on each side."""
    ways = [way.poly.terms for way in _ways(test) if way.kind == ">="]
    return {s for s in test.symbols if {terms.get((s,)) for terms in ways} == {1, -1}}


def _may_fail(test: Cond, known: list[Cond]) -> bool:
    if any(set(_ways(other)) <= set(_ways(test)) for other in known):
        return False
    # The solver leaves out the last of too many choices, so the nearest come first.
    known = sorted(known, key=lambda other: -len(other.symbols & test.symbols))
    question = fn.all_of([fn.negate(test), *known])
    if not solver.may_hold([question]):
        return False
    factors = _factors(question)
    samples = islice(product(map(Poly.of, _SAMPLES), repeat=len(factors)), _MOST_SAMPLES)
    return any(
        solver.has_point([fn.substitute_in(question, dict(zip(factors, values, strict=True)))])
        for values in samples
    )


def _ways(test: Cond) -> tuple[Cond, ...]:
    return test.parts if test.kind == "or" else (test,)


def _factors(question: Cond) -> list[Symbol]:
    """The names to give values to, for no product to be left. Only then is the solver exact."""
    products = [names for poly in question.polys for names in _products(poly)]
    chosen = []
    while products := [names for names in products if len(names) > 1]:
        commonest = Counter(name for names in products for name in names).most_common(1)[0][0]
        chosen.append(commonest)
        products = [[name for name in names if name != commonest] for names in products]
    return chosen


def _products(value: Poly) -> Iterator[list[Symbol]]:
    for monomial in value.terms:
        if len(monomial) > 1:
            yield [symbol for atom in monomial for symbol in sorted(atom.symbols)]
    for atom in value.atoms:
        for operand in atom.operands if isinstance(atom, Derived) else ():
            yield from _products(operand)
