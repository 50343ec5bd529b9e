"""A size, and how sure it is."""

import enum

from loopfeat.declaring import frozen_value
from loopfeat.polyhedra.terms import Poly, Role


class Certainty(enum.StrEnum):
    EXACT = "exact"
    UPPER_BOUND = "upper_bound"
    UNKNOWN = "unknown"


@frozen_value
class Size:
    value: Poly
    is_exact: bool = True
    # Whether it covers only what is seen, and leaves out a call that is not.
    is_partial: bool = False

    @property
    def certainty(self) -> Certainty:
        if self.is_partial or any(s.role is Role.UNKNOWN_COUNT for s in self.value.symbols):
            return Certainty.UNKNOWN
        return Certainty.EXACT if self.is_exact else Certainty.UPPER_BOUND

    def __add__(self, other: "Size") -> "Size":
        return self._combined(other, self.value + other.value)

    def __mul__(self, other: "Size") -> "Size":
        return self._combined(other, self.value * other.value)

    def _combined(self, other: "Size", value: Poly) -> "Size":
        return Size(value, self.is_exact and other.is_exact, self.is_partial or other.is_partial)
