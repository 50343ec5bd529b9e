"""What was found out about one loop."""

import enum
from dataclasses import dataclass, field

from loopfeat.features.loop import LoopFeatures


class Status(enum.StrEnum):
    VERIFIED = "verified"
    PARTLY_CHECKED = "partly checked"
    MISMATCH = "mismatch"
    CUT_SHORT = "cut short"
    NEVER_RAN = "never ran"


@dataclass(frozen=True, slots=True)
class Mismatch:
    claimed: str
    observed: str
    # The values of the formula's names.
    values: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Outcomes:
    """Of a loop's condition, in executions."""

    held: int = 0
    failed: int = 0
    # Those where it held, and there were two iterations or more.
    held_and_repeated: int = 0


@dataclass(eq=False)
class Result:
    """The dictionaries and sets are by column, and keep the first that was seen."""

    loop: LoopFeatures
    executions: int = 0
    compared: set[str] = field(default_factory=set)
    not_checked: dict[str, str] = field(default_factory=dict)
    mismatches: dict[str, Mismatch] = field(default_factory=dict)
    # Two references that met, though their pointers were taken to be apart.
    broken_assumption: str | None = None
    # What the run showed against each fact that the author stated.
    broken_facts: dict[str, str] = field(default_factory=dict)
    condition: Outcomes | None = None
    # Whether an `unknown` loop repeated, and was seen to carry no dependence.
    showed_no_dependence: bool = False
    is_cut: bool = False

    @property
    def has_failed(self) -> bool:
        return bool(self.mismatches or self.broken_assumption or self.broken_facts)

    @property
    def status(self) -> Status:
        if self.mismatches:
            return Status.MISMATCH
        if self.is_cut:
            return Status.CUT_SHORT
        if self.not_checked:
            return Status.PARTLY_CHECKED
        return Status.VERIFIED if self.executions else Status.NEVER_RAN
