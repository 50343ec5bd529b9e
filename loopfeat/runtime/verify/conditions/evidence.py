"""Whether a premise held in one execution, from the addresses and values that the run recorded.

The analysis only says which references a sentence is about. A sentence is read as weakly as its
words allow: it speaks of the elements that the execution touched, and of no others.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise, product

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.conditions.premises import Kind, Premise
from loopfeat.ir.walk import walk
from loopfeat.runtime.instrument.sites import Spelling, spelling
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.conditions.promises import Promise
from loopfeat.runtime.verify.events import ERRNO_SITE
from loopfeat.runtime.verify.replay.executions import Execution
from loopfeat.runtime.verify.replay.footprints import runs_of

_ALIKE = "the run does not tell apart the references that it speaks of"


class UndecidedError(Exception):
    """The run shows neither that a premise held nor that it failed."""


class Evidence:
    def __init__(self, promise: Promise, catalogue: Catalogue) -> None:
        self.promise, self.catalogue, self.sites = promise, catalogue, catalogue.sites
        self._is_spelled_alone = cache(self._has_own_spellings)
        self._tests: dict[Kind, Callable[[Premise, Execution], str | None]] = {
            Kind.EXPRESSION: self._expression,
            Kind.BOUND: self._bound,
            Kind.DISTINCT: self._distinct,
            Kind.SORTED: self._sorted,
            Kind.APART: self._apart,
            Kind.ROWS: self._rows,
            Kind.NO_EXIT: self._no_exit,
            Kind.NO_ERROR: self._no_error,
        }

    def against(self, premise: Premise, execution: Execution) -> str | None:
        """What the execution showed that breaks it. None if it held."""
        return self._tests[premise.kind](premise, execution)

    def _before(self, text: str, execution: Execution) -> int:
        if (value := execution.call.values.get(self.promise.key(text))) is None:
            raise UndecidedError(f"`{text}` was not evaluated before the loop")
        return value

    def _expression(self, premise: Premise, execution: Execution) -> str | None:
        return None if self._before(premise.text, execution) else "it to be false before the loop"

    def _loaded(
        self, spellings: Collection[Spelling], execution: Execution
    ) -> Iterator[tuple[int, int, int]]:
        """The pass, the address and the value of each such load."""
        trace, marks = execution.trace, execution.marks
        if not all(self.catalogue.reads_spelled(each) for each in spellings):
            raise UndecidedError("a load that it speaks of has no probe")
        for at in range(marks[0], marks[-1]):
            if at in trace.values and self.sites[trace.sites[at]].spelling in spellings:
                yield bisect_right(marks, at) - 1, trace.addresses[at], trace.values[at]

    def _elements(self, premise: Premise, execution: Execution) -> list[tuple[int, int, int]]:
        if not self._is_spelled_alone(premise.accesses):
            raise UndecidedError(_ALIKE)
        return list(self._loaded({spelling(a.span) for a in premise.accesses}, execution))

    def _has_own_spellings(self, accesses: tuple[Access, ...]) -> bool:
        """A callee's reference reads the same, whichever array a call hands it."""
        spellings, bases = {spelling(a.span) for a in accesses}, {a.address.base for a in accesses}
        return all(
            access.address.base in bases
            for access in self.promise.analysis.frame.accesses
            if spelling(access.span) in spellings
        )

    def _distinct(self, premise: Premise, execution: Execution) -> str | None:
        first: dict[int, tuple[int, int]] = {}
        for number, address, value in self._elements(premise, execution):
            earlier, place = first.setdefault(value, (number, address))
            if place != address:
                return f"the value {value} in iterations {earlier + 1} and {number + 1}"
        return None

    def _sorted(self, premise: Premise, execution: Execution) -> str | None:
        elements = sorted({element[1:] for element in self._elements(premise, execution)})
        steps = pairwise(value for _, value in elements)
        return next((f"{one} followed by {other}" for one, other in steps if other < one), None)

    def _bound(self, premise: Premise, execution: Execution) -> str | None:
        bound, loads = self.promise.bounds[premise]
        if bound.holds is None:
            raise UndecidedError("its operands are not all loaded in the loop")
        if execution.iterations == 0:
            return None
        steady = {o: [self._before(o, execution)] for o in bound.operands if o not in loads}
        varying = {access.span.text for access in premise.accesses}
        by_pass: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for text, spellings in loads.items():
            for number, _, value in self._loaded(spellings, execution):
                if text in varying:
                    by_pass[number][text].append(value)
                else:
                    steady.setdefault(text, [value])
            if text not in varying and text not in steady:
                raise UndecidedError(f"no iteration loaded `{text}`")
        for own in by_pass.values() if varying else [{}]:
            known = steady | own
            for values in _together(known) if len(known) == len(bound.operands) else ():
                if not bound.holds(values):
                    return ", ".join(f"{text} = {values[text]}" for text in bound.operands)
        return None

    def _sites_of(self, accesses: Iterable[Access]) -> set[int]:
        return {site for access in accesses for site in self.catalogue.spelled_as(access)}

    def _apart(self, premise: Premise, execution: Execution) -> str | None:
        groups = premise.accesses, premise.others
        own, others = map(self._sites_of, groups)
        if not own.isdisjoint(others) or not all(map(self._is_spelled_alone, groups)):
            raise UndecidedError(_ALIKE)
        touched = sorted(execution.accesses)
        runs = runs_of((at, at + width) for site, at, width in touched if site in own)
        ends = [end for _, end in runs]
        for site, at, width in touched:
            position = bisect_right(ends, at)
            if site in others and position < len(runs) and runs[position][0] < at + width:
                met = next(s for s, a, w in touched if s in own and at - w < a < at + width)
                return f"{self.sites[met]} and {self.sites[site]} touching the same memory"
        return None

    def _rows(self, premise: Premise, execution: Execution) -> str | None:
        """A row is known by the slot of the table that its pointer was loaded from."""
        tables = {a.address.base.source.base for a in premise.accesses if a.address.base.source}
        accesses = self.promise.analysis.frame.accesses
        loads = self._sites_of(a for a in accesses if a.address.base in tables and not a.is_write)
        inner = {site: self._load_within(site, loads) for site in self._sites_of(premise.accesses)}
        owners: dict[int, tuple[frozenset[int], int]] = {}
        is_unclear = False
        for number, references in enumerate(execution.by_pass(), 1):
            slots: frozenset[int] = frozenset()
            latest: dict[int | None, frozenset[int]] = {}
            for site, address, width in references:
                if site in loads:
                    latest[site] = frozenset([address])
                    slots |= latest[site]
                if site not in inner:
                    continue
                # Where the text does not show the row, it is any that the iteration has loaded.
                rows = latest.get(inner[site], slots)
                for byte in range(address, address + width):
                    others, earlier = owners.setdefault(byte, (rows, number))
                    if rows and others and rows.isdisjoint(others):
                        when = " and ".join(map(str, dict.fromkeys([earlier, number])))
                        plural = "s" * (earlier != number)
                        return f"two rows that share memory, in iteration{plural} {when}"
                    is_unclear |= earlier != number and (len(rows), len(others)) != (1, 1)
                    owners[byte] = rows | others, earlier
        if is_unclear:
            raise UndecidedError("the run does not show which row a reference went through")
        return None

    def _load_within(self, site: int, loads: Collection[int]) -> int | None:
        nodes = set(walk(getattr(self.sites[site].node, "place", None)))
        found = [load for load in loads if load != site and self.sites[load].node in nodes]
        return found[0] if len(found) == 1 else None

    def _no_exit(self, premise: Premise, execution: Execution) -> str | None:
        last = execution.course.now.number
        if execution.has_quit and execution.checks.get(premise.text) == last:
            return f"the program ending there, in iteration {last + 1}"
        return None

    def _no_error(self, premise: Premise, execution: Execution) -> str | None:
        for number, references in enumerate(execution.by_pass(), 1):
            if any(site == ERRNO_SITE for site, _, _ in references):
                return f"a library call setting `errno` in iteration {number}"
        return None


def _together(values: dict[str, list[int]]) -> Iterator[dict[str, int]]:
    """Of one iteration. Operands that were loaded equally often were loaded side by side."""
    by_count: dict[int, list[str]] = defaultdict(list)
    for text, own in values.items():
        by_count[len(own)].append(text)
    texts = [text for group in by_count.values() for text in group]
    rows = [
        dict.fromkeys(zip(*[values[text] for text in group], strict=True))
        for group in by_count.values()
    ]
    for choice in product(*rows):
        yield dict(zip(texts, [value for row in choice for value in row], strict=True))
