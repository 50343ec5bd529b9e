"""Giving sizes to the formulas of a file that has been read."""

from collections.abc import Iterator, Mapping
from functools import cache

from loopfeat.features.columns import Cell, Kind
from loopfeat.output.cells import KNOWN
from loopfeat.output.evaluator import NAME, Formula

_UNKNOWNS = ("T_", "sizeof_")
# These two never name the index of a loop.
_FREE_OF_INDICES = ("total_iterations", "bigo_notation")


class Sizing:
    """An inner loop's formula may name an enclosing index, which must not pass for a size.

    The file does not list the indices, so a name counts as a size only where it shows it to be.
    """

    def __init__(self, cells: Mapping[str, list[Cell]]) -> None:
        self.cells = cells
        self.formula = cache(Formula)
        self.with_formulas = [
            name
            for name, column in cells.items()
            if KNOWN[name].kind in (Kind.SIZE, Kind.COUNT) and str in map(type, column)
        ]
        self.names = frozenset[str]().union(
            *[self._names(cell) for name in self.with_formulas for cell in set(cells[name])]
        )

    def evaluated(
        self, params: Mapping[str, int], default_size: int | None
    ) -> dict[str, list[Cell]]:
        """The columns that hold formulas, as numbers."""
        sizes = list(self._sizes_by_row())
        # The value given for a size `k` is not meant for another nest's index `k`.
        anywhere = frozenset[str]().union(*set(sizes))

        @cache
        def value(text: str, known: frozenset[str]) -> Cell:
            formula, values = self.formula(text), {}
            for name in formula.names:
                is_unknown = name.startswith(_UNKNOWNS)
                if name in params and (is_unknown or name in known or name not in anywhere):
                    values[name] = params[name]
                elif default_size is not None and name in known and not is_unknown:
                    values[name] = default_size
            result = formula.at(values)
            if result is None or result < 0:
                return None
            return int(result) if result.denominator == 1 or result > 2**53 else float(result)

        return {
            name: [
                value(cell, known) if isinstance(cell, str) else cell
                for cell, known in zip(self.cells[name], sizes, strict=True)
            ]
            for name in self.with_formulas
        }

    def _names(self, cell: Cell) -> frozenset[str]:
        return self.formula(cell).names if isinstance(cell, str) else frozenset()

    def _column(self, name: str) -> list[Cell]:
        return self.cells.get(name) or [None] * len(self.cells["loop_id"])

    def _sizes_by_row(self) -> Iterator[frozenset[str]]:
        """What each row shows to be sizes, and what the rows of the loops around it do."""

        @cache
        def shown(total: Cell, growth: Cell, *outermost: Cell) -> frozenset[str]:
            in_growth = NAME.findall(str(growth or "").removeprefix("O("))
            return frozenset(in_growth).union(*map(self._names, (total, *outermost)))

        own = [
            shown(total, growth, *(formulas if level == 1 else ()))
            for level, total, growth, *formulas in zip(
                *map(self._column, ("loopness_level", *_FREE_OF_INDICES, *self.with_formulas)),
                strict=True,
            )
        ]
        keys = list(zip(self._column("application_name"), self._column("loop_id"), strict=True))
        by_loop = dict(zip(keys, own, strict=True))
        joined = cache(frozenset[str].union)
        for (application, loop_id), sizes in zip(keys, own, strict=True):
            outer = str(loop_id)
            while outer := outer.rpartition("#")[0]:
                sizes = joined(sizes, by_loop.get((application, outer), sizes))
            yield sizes
