"""One value for each name of a function that `--param` leaves open."""

from collections import defaultdict
from collections.abc import Mapping
from math import inf

from loopfeat.analysis.access_info import AccessInfo
from loopfeat.analysis.sizes.defaults.fitting import Fitting, Values
from loopfeat.analysis.sizes.defaults.needs import Needs
from loopfeat.analysis.sizes.defaults.reading import read_uses
from loopfeat.analysis.sizes.defaults.terms import nest_terms, sizes_in
from loopfeat.analysis.sizes.naming import Names
from loopfeat.polyhedra.terms import Symbol


def choose_defaults(
    info: AccessInfo, params: Mapping[str, int], default_size: int
) -> dict[Symbol, int]:
    """As under `--param`, symbols of one name get one value."""
    terms = (term for loop in info.frames if loop.parent is None for term in nest_terms(loop))
    symbols: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in sizes_in(terms):
        if symbol.name not in params and symbol.alias not in params:
            symbols[str(symbol.name)].append(symbol)
    if not symbols:
        return {}

    def by_symbol(values: Values) -> dict[Symbol, int]:
        return {symbol: value for name, value in values.items() for symbol in symbols[name]}

    ranges = {
        name: (max(-inf if s.low is None else s.low for s in own), min(s.high or 0 for s in own))
        for name, own in symbols.items()
    }
    uses, strides = read_uses(info, Names(params))
    needs = Needs(info, lambda values: Names(params, by_symbol(values)))
    limits = needs.limits(strides, default_size)
    return by_symbol(Fitting(uses, default_size, limits, needs.wishes(), ranges).values())
