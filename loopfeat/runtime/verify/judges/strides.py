"""Holding the counts of strides against how far each reference moved."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from operator import attrgetter

from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import STRIDES, Claims
from loopfeat.runtime.verify.judges.alignment import Held, what_is_held
from loopfeat.runtime.verify.replay.executions import Course, Execution, Pass
from loopfeat.runtime.verify.results import Mismatch, Result
from loopfeat.runtime.verify.sites import LoopSite

# `a[i*n]` is constant even where n is 0 or 1, and any stride may be called irregular.
_REGULAR = frozenset(["zero", "unit", "constant"])
# Each set of claims that must find as many references that allow one of them.
_DEMANDS = (("zero",), ("unit",), ("zero", "unit"), ("zero", "unit", "constant"))
# A reference that ranges over so many elements may have a 32-bit subscript that came round.
_MAY_WRAP = range(1 << 30, 1 << 32)
# The passes of the loop and of the inner loops around a reference, and its address.
_Sample = tuple[tuple[Pass, ...], int]


class Strides:
    def __init__(self, site: LoopSite, result: Result, row: Claims, catalogue: Catalogue) -> None:
        self.site, self.result, self.sites = site, result, catalogue.sites
        self.claims = {
            side: {
                s: int(cell)
                for s, column in columns.items()
                if (cell := row.get(column)) is not None
            }
            for side, columns in STRIDES.items()
        }
        self.references = catalogue.written_in(site.node) if any(self.claims.values()) else []
        # For each reference, the strides that nothing has ruled out, and those that steps fitted.
        self._possible = dict.fromkeys(self.references, _REGULAR)
        self._shown: dict[int, set[str]] = defaultdict(set)
        self._held: dict[LoopSite, Sequence[Held]] = {}

    def watch(self, execution: Execution) -> None:
        watched = {site for site in self.references if self._possible[site]}
        if not watched or len(execution.marks) <= 2:
            return
        trace, start, end = execution.trace, execution.marks[0], execution.marks[-1]
        samples: dict[tuple[int, int], list[_Sample]] = defaultdict(list)
        last, chain = None, None
        for when, (site, address, width) in zip(
            trace.passes[start:end], trace.between(start, end), strict=True
        ):
            if site in watched:
                if when is not last:
                    last, chain = when, _chain(when, execution.course)
                if chain:
                    samples[site, width].append((chain, address))
        for (site, width), own in samples.items():
            addresses = [address for _, address in own]
            if (max(addresses) - min(addresses)) // width not in _MAY_WRAP:
                self._narrow(site, width, own)

    def _narrow(self, reference: int, width: int, samples: list[_Sample]) -> None:
        inner = [when.loop.site for when in samples[0][0][1:]]
        for site in inner:
            if site not in self._held:
                self._held[site] = what_is_held(site.node, self.site.node)
        ways = [_steps(samples, held) for held in product(*[self._held[site] for site in inner])]
        fitting: set[str] = set()
        for step in [min(steps) for steps in ways if len(steps) == 1]:
            own = "zero" if not step else "unit" if step in (width, -width) else "constant"
            fitting |= {own, "constant"}
        self._shown[reference] |= fitting
        if ways and all(ways):
            self._possible[reference] &= fitting

    def finish(self, macro_gap: str | None) -> None:
        for side in STRIDES:
            self._finish_side(side, macro_gap)

    def _finish_side(self, side: str, macro_gap: str | None) -> None:
        result, claims, names = self.result, self.claims[side], STRIDES[side]
        columns = [names[stride] for stride in claims]
        counted = ("loads", "stores") if side == "references" else (side,)
        own = {
            site: strides
            for site, strides in self._possible.items()
            if ("stores" if self.sites[site].is_write else "loads") in counted
        }
        if macro_gap:
            result.not_checked |= dict.fromkeys(columns, macro_gap)
            return
        written = sum(self.site.written[count] or 0 for count in counted)
        if len(claims) == len(names) and (total := sum(claims.values())) != written:
            seen = f"{written} {' and '.join(counted)}, where the four strides count {total}"
            result.mismatches[columns[-1]] = Mismatch(str(claims["irregular"]), seen)
        unprobed = [_REGULAR] * (written - len(own))
        possible = [*own.values(), *unprobed]
        shown = [strides & self._shown[site] for site, strides in own.items()]
        for strides in [demand for demand in _DEMANDS if demand[-1] in claims]:
            wanted = sum(claims.get(stride, 0) for stride in strides)
            if wanted > (most := _allowing(strides, possible)):
                seen = f"at most {most} {side} of {' or '.join(strides)} stride"
                result.mismatches[names[strides[-1]]] = Mismatch(str(claims[strides[-1]]), seen)
                break
            if wanted > _allowing(strides, shown):
                reason = "the run did not show the step of every reference"
                result.not_checked[names[strides[-1]]] = reason
        result.compared |= set(columns) - result.not_checked.keys()


def _allowing(strides: Sequence[str], references: Iterable[frozenset[str]]) -> int:
    return sum(not own.isdisjoint(strides) for own in references)


def _chain(when: Pass, course: Course) -> tuple[Pass, ...] | None:
    """None in a recursive call, which has its own execution of the loop."""
    chain = [when]
    while when.loop is not course:
        if when.loop.site is course.site or when.loop.depth < course.depth:
            return None
        chain.append(when := when.loop.outer)
    return tuple(reversed(chain))


def _steps(samples: list[_Sample], held: Sequence[Held]) -> set[Fraction | int]:
    """The bytes moved for each iteration while the inner loops stand still. Two say enough."""
    getters = [attrgetter(each.value) for each in held]
    steps: set[Fraction | int] = set()
    latest: dict[tuple[int, ...], tuple[int, int]] = {}
    for (own, *inner), address in samples:
        key = tuple([get(when) for get, when in zip(getters, inner, strict=False)])
        number, before = latest.get(key, (own.number, address))
        if iterations := own.number - number:
            moved = address - before
            steps.add(moved if iterations == 1 else Fraction(moved, iterations))
            if len(steps) > 1:
                break
        latest[key] = own.number, address
    return steps
