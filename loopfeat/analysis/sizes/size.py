"""A size, and how sure it is."""

import enum
from dataclasses import dataclass

from loopfeat.polyhedra.terms import Poly, Role


class Certainty(enum.StrEnum):
    EXACT = "exact"
    UPPER_BOUND = "upper_bound"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Size:
    value: Poly
    is_exact: bool = True

    @property
    def certainty(self) -> Certainty:
        if any(symbol.role is Role.UNKNOWN_COUNT for symbol in self.value.symbols):
            return Certainty.UNKNOWN
        return Certainty.EXACT if self.is_exact else Certainty.UPPER_BOUND

    def __add__(self, other: "Size") -> "Size":
        return Size(self.value + other.value, self.is_exact and other.is_exact)

    def __mul__(self, other: "Size") -> "Size":
        return Size(self.value * other.value, self.is_exact and other.is_exact)
