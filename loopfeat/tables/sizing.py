"""Giving sizes to the formulas of a file that has been read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain

from loopfeat.features.columns import Cell, Kind
from loopfeat.features.rows import SIZES_DEFAULTED, listed
from loopfeat.formulas.evaluator import NAME, Formula
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.stored_defaults import stored_defaults

_Defaults = tuple[tuple[str, int], ...]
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
        """The columns that hold formulas, as numbers, and the defaults that each row took."""
        sizes = list(self._sizes_by_row())
        # The value given for a size `k` is not meant for another nest's index `k`.
        anywhere = frozenset[str]().union(*set(sizes))
        defaults = self._defaults_by_row(sizes, params, default_size)

        @cache
        def value(text: str, known: frozenset[str], chosen: _Defaults) -> Cell:
            formula, values = self.formula(text), dict(chosen)
            for name in formula.names.intersection(params):
                if name.startswith(_UNKNOWNS) or name in known or name not in anywhere:
                    values[name] = params[name]
            result = formula.at(values)
            if result is None or result < 0:
                return None
            return int(result) if result.denominator == 1 or result > 2**53 else float(result)

        columns = {
            name: [
                value(cell, known, chosen) if isinstance(cell, str) else cell
                for cell, known, chosen in zip(self.cells[name], sizes, defaults, strict=True)
            ]
            for name in self.with_formulas
        }
        if default_size is not None:
            # Runs with and without formulas may have added to one file.
            earlier, spelled = self._column(SIZES_DEFAULTED.name), cache(listed)
            columns[SIZES_DEFAULTED.name] = [
                spelled(chosen) or cell for chosen, cell in zip(defaults, earlier, strict=True)
            ]
        return columns

    def _defaults_by_row(
        self, sizes: list[frozenset[str]], params: Mapping[str, int], default_size: int | None
    ) -> list[_Defaults]:
        """They are chosen for each function, and a row takes those that its formulas name."""
        if default_size is None or not self.with_formulas:
            return [()] * len(sizes)

        @cache
        def open_names(known: frozenset[str], *formulas: Cell) -> frozenset[str]:
            names = known.intersection(chain(*map(self._names, formulas))).difference(params)
            return frozenset(name for name in names if not name.startswith(_UNKNOWNS))

        @cache
        def chosen(counts: tuple[str, ...], names: frozenset[str]) -> dict[str, int]:
            return stored_defaults(map(self.formula, counts), names, params, default_size)

        wanted = list(map(open_names, sizes, *map(self._column, self.with_formulas)))
        functions: dict[tuple[Cell, ...], list[int]] = defaultdict(list)
        keys = zip(*map(self._column, ("loop_id", "application_name", "params")), strict=True)
        for row, (loop_id, *rest) in enumerate(keys):
            functions[str(loop_id).partition("#")[0], *rest].append(row)
        iterations, defaults = self._column("no_iterations"), list[_Defaults]([()] * len(sizes))
        for rows in functions.values():
            counts = tuple(cell for row in rows if isinstance(cell := iterations[row], str))
            values = chosen(counts, frozenset[str]().union(*[wanted[row] for row in rows]))
            for row in rows:
                defaults[row] = tuple((name, values[name]) for name in sorted(wanted[row]))
        return defaults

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
