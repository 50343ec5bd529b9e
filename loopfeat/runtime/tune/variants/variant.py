"""One way to write a loop, and where in its file it goes."""

from dataclasses import dataclass

from loopfeat.features.loop import LoopFeatures
from loopfeat.runtime.patches import Change, Stretch

ORIGINAL = "original"
_MOST_CLOCKED = 3_000


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    # What takes the place of the loop's text, if that changes, and a directive to put before it.
    text: str | None = None
    pragma: str | None = None
    # What the whole program must be built with.
    flags: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.name.partition("(")[0]


@dataclass(eq=False)
class Target:
    """A loop that can be varied. `number` is its position in the program."""

    number: int
    loop: LoopFeatures
    stretch: Stretch
    variants: list[Variant]
    executions: int

    @property
    def has_clock(self) -> bool:
        """Any other is sampled."""
        return self.executions <= _MOST_CLOCKED

    @property
    def key(self) -> str:
        return f"{self.loop.application}:{self.loop.node.id}"

    def changes(self, variant: Variant) -> list[Change]:
        """In the user's own layout."""
        changes = [self.stretch.after([variant.pragma])] if variant.pragma else []
        return changes + ([self.stretch.becomes(variant.text)] if variant.text else [])
