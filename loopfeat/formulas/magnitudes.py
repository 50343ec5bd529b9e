"""Which terms of a sum still matter when every name is large.

    n**2*m + 3*n*m + Min(n, k)   # the first: each of the others, divided by it, tends to 0

Names grow independently, so `n**2` does not hide `m`. Whatever cannot be shown to vanish is kept.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache


@dataclass(frozen=True, order=True, slots=True)
class Factor:
    """A name, or a function that has no simpler form."""

    text: str
    is_name: bool = field(default=False, compare=False)
    is_natural: bool = field(default=True, compare=False)
    # Up to a constant, its size is at most each of these sums.
    at_most: tuple[tuple["Product", ...], ...] = field(default=(), compare=False)
    # Up to a constant, it is at least the smallest of these sums. With none it may be 0.
    at_least: tuple[tuple["Product", ...], ...] = field(default=(), compare=False)


Product = tuple[tuple[Factor, Fraction], ...]
Terms = dict[Product, Fraction]
UNIT: Product = ()
# Stands for a relative error that tends to 0, as the reciprocal of a name that nothing else has.
VANISHING: Product = ((Factor("", is_name=True), Fraction(-1)),)


def alone(factor: Factor) -> Product:
    return ((factor, Fraction(1)),)


def times(first: Product, second: Product, power: Fraction | int = 1) -> Product:
    powers = dict(first)
    for factor, own in second:
        powers[factor] = powers.get(factor, 0) + own * power
    return tuple(sorted(item for item in powers.items() if item[1]))


@lru_cache(maxsize=20_000)
def _grows(ratio: Product) -> bool:
    """Whether it tends to infinity. Each function is replaced by its least favourable bound."""
    for factor, power in ratio:
        if not factor.is_name:
            rest = times(ratio, alone(factor), -power)
            if power < 0:
                return any(all(_grows(times(rest, p, power)) for p in s) for s in factor.at_most)
            return bool(factor.at_least) and all(
                any(_grows(times(rest, p, power)) for p in s) for s in factor.at_least
            )
    return bool(ratio) and all(power > 0 for _, power in ratio)


def is_negligible(small: Product, beside: Iterable[Product]) -> bool:
    return any(_grows(times(large, small, -1)) for large in beside)


def is_plain(product: Product) -> bool:
    return all(factor.is_name for factor, _ in product)


def is_natural(product: Product) -> bool:
    return all(factor.is_natural for factor, _ in product)


def is_positive(product: Product) -> bool:
    return all(factor.is_name or factor.at_least for factor, _ in product)


def leading(terms: Terms, errors: Collection[Product]) -> Terms | None:
    """The terms that matter; None if the errors may matter too."""
    largest: list[Product] = []
    for product in sorted(terms, key=lambda p: -sum(power for _, power in p)):
        if not is_negligible(product, largest):
            largest.append(product)
    # In `n**2 - n**2*Min(1, Max(0, n - m)) + n`, the last term is all that is left where n > m.
    signs = {terms[p] > 0 for p in largest}
    is_one_sided = len(signs) < 2 and all(map(is_natural, largest))
    if not is_one_sided and not all(map(is_plain, largest)):
        return None if errors else terms
    if not all(is_negligible(error, largest) for error in errors):
        return None
    return {p: terms[p] for p in largest if not is_negligible(p, largest)}
