"""Holding one loop's formulas against observed numbers."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from loopfeat.analysis.sizes.naming import Names, usual_count
from loopfeat.features.columns import Cell
from loopfeat.features.loop import LoopFeatures
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import FALSE, Derived, Role
from loopfeat.runtime.verify.claims import Claims, cell_of, certainty_of, formula
from loopfeat.runtime.verify.results import Mismatch, Result

# Counting afresh is slow, so it is done for only so many sets of values a loop.
_MOST_RECOUNTS = 8
_MOST_REMEMBERED = 100_000


class Figures:
    def __init__(self, result: Result, row: Claims) -> None:
        self.result, self.row = result, row
        self._claims: dict[str, tuple[str, tuple[str, ...], bool] | None] = {}
        self._agreed: set[tuple[object, ...]] = set()
        self._recounts: dict[tuple[tuple[str, int], ...], LoopFeatures] = {}
        # Figures that only idle executions gave no values for.
        self.unseen: dict[str, str] = {}

    def claim(self, column: str) -> tuple[str, tuple[str, ...], bool] | None:
        """A formula, its names and whether it is exact. None where nothing is claimed."""
        if column not in self._claims:
            cell = self.row.get(column)
            certainty = cell is not None and (
                self.row.get(f"{column}_certainty") or certainty_of(self.result.loop, column)
            )
            self._claims[column] = _as_claim(cell, certainty)
        return self._claims[column]

    def skip(self, column: str, reason: str) -> None:
        if self.claim(column):
            self.result.not_checked.setdefault(column, reason)

    def compare(
        self,
        column: str,
        observed: int,
        values: Mapping[str, int],
        sizes: Callable[[], dict[str, int] | None],
        excuse: Callable[[Fraction], str | None],
    ) -> None:
        """`sizes` gives the values that are no indices, if formulas need not hold for them.

        `excuse` is given a figure that does not hold, and may say why the run could differ from it.
        """
        if (claim := self.claim(column)) is None or column in self.result.mismatches:
            return
        text, names, is_exact = claim
        key = (text, is_exact, observed, *map(values.get, names))
        if key not in self._agreed:
            if missing := [name for name in names if name not in values]:
                notes = self.result.not_checked if observed else self.unseen
                notes.setdefault(column, f"the run showed no one value of {missing[0]}")
                return
            expected = formula(text).at(values)
            if not _holds(expected, observed, is_exact):
                if (unusual := sizes()) is not None:
                    recounted = self._recount(column, unusual, values, observed)
                    if recounted is None:
                        self.skip(column, "a size was negative or wrapped, or a loop did not run")
                        return
                    expected, is_exact = recounted
                if not _holds(expected, observed, is_exact):
                    if expected is not None and (reason := excuse(expected)):
                        self.skip(column, reason)
                        return
                    shown = text if text == str(expected) else f"{text} = {expected}"
                    self.result.mismatches[column] = Mismatch(
                        shown if is_exact else f"at most {shown}",
                        str(observed),
                        {name: values[name] for name in names},
                    )
            elif len(self._agreed) < _MOST_REMEMBERED:
                self._agreed.add(key)
        self.result.compared.add(column)

    def unusual(self, sizes: dict[str, int], is_idle: bool) -> dict[str, int] | None:
        """A formula holds where no size is negative, every loop runs and no bound wraps."""
        is_negative = min(sizes.values(), default=0) < 0
        return sizes if is_idle or is_negative or self._wraps_at(sizes) else None

    def _wraps_at(self, sizes: dict[str, int]) -> bool:
        frame = self.result.loop.analysis.frame
        guards = [inner.body_guard for inner in frame.nest()] + [a.guard for a in frame.accesses]
        wraps = {wrap for c in frozenset().union(*guards) for wrap in fn.wraps_in(c)}
        wraps.update(*[fn.wraps_in(access.address.offset) for access in frame.accesses])
        names = Names(sizes)
        counts = [inner.trips.count for inner in frame.nest() if inner.trips.has_proviso]
        provisos = [
            atom.condition
            for count in counts
            for atom in (count.atoms if count else ())
            if isinstance(atom, Derived) and atom.condition and usual_count(atom)
        ]
        usual = [*provisos, *[fn.is_in_range(wrap) for wrap in wraps if wrap.depth == 0]]
        return any(names.bind(condition) == FALSE for condition in usual)

    def _recount(
        self, column: str, sizes: dict[str, int], values: Mapping[str, int], observed: int
    ) -> tuple[Fraction | None, bool] | None:
        """What `--param` gives, which is promised for any value."""
        key = tuple(sizes.items())
        if str(self.row.get(column)) != str(self.row.own(column)):
            return None
        if key not in self._recounts:
            if len(self._recounts) == _MOST_RECOUNTS:
                return None
            self._recounts[key] = self.result.loop.at(sizes)
        loop = self._recounts[key]
        claim = _as_claim(cell_of(loop, column), certainty_of(loop, column))
        if claim is None:
            return None
        text, names, is_exact = claim
        expected = formula(text).at(values)
        # Where an enclosing index decides which loops run, even a number keeps its conditions.
        work = loop.executed("instructions")
        # Nor does a number hold where the loop does not run, if the run showed no value for why.
        bind = loop.analysis.program.names.bind
        bounds = [bind(c) for frame in loop.analysis.frame.nest() for c in frame.body_guard]
        is_open = any(s.role is Role.VALUE and not s.depth for c in bounds for s in c.symbols)
        is_final = not names and not (work and work.value.depth) and not is_open
        return (expected, is_exact) if is_final or _holds(expected, observed, is_exact) else None


def _as_claim(cell: Cell, certainty: Cell) -> tuple[str, tuple[str, ...], bool] | None:
    if cell is None or certainty == "unknown":
        return None
    text = cell if isinstance(cell, str) else str(Fraction(cell)) if cell < 1e300 else "T_"
    names = tuple(sorted(formula(text).names))
    return None if any(n.startswith("T_") for n in names) else (text, names, certainty == "exact")


def _holds(expected: Fraction | None, observed: int, is_exact: bool) -> bool:
    return expected is not None and (observed == expected if is_exact else observed <= expected)
