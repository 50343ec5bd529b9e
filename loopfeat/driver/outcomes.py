"""What comes of the work on one file, or on the files of one program."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from loopfeat.declaring import frozen_value

T = TypeVar("T")


@frozen_value
class Found(Generic[T]):
    """What was made of one loop. `header` is the path of the header that it is in, if any."""

    value: T
    application: str
    loop_id: str
    header: str | None
    needs_no_overlap: bool
    reorders_floats: bool


@frozen_value
class Failure:
    """The message starts with a place, which may be in one of the file's headers."""

    file: str
    message: str
    # Whether one loop is lost, and not the file.
    is_of_loop: bool = False
    is_malformed: bool = False

    @property
    def cause(self) -> str:
        return self.message.removeprefix(f"{self.file}: ")


@dataclass(slots=True)
class Outcome(Generic[T]):
    files: int = 0
    found: list[Found[T]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    bound_params: set[str] = field(default_factory=set)
    named_params: set[str] = field(default_factory=set)
    is_cached: bool = False
    # The included sources whose loops were not asked for.
    left_out: list[str] = field(default_factory=list)
