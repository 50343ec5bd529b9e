"""What the user asked for, checked before anything is read or built."""

import math
import numbers
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from loopfeat.config import suggestion
from loopfeat.errors import UsageError
from loopfeat.settings import words_in

KINDS = ("interchange", "tile", "unroll", "simd", "parallel")


@dataclass(frozen=True, slots=True)
class Request:
    kinds: tuple[str, ...]
    flags: tuple[tuple[str, ...], ...]
    ignored: tuple[re.Pattern[bytes], ...]
    repeat: int
    budget: float | None
    patch: Path | None
    resumes: bool

    @staticmethod
    def of(
        kinds: Sequence[str],
        flags: Sequence[str],
        ignored: Sequence[str],
        repeat: int,
        budget: float | None,
        patch: Path | None,
        resumes: bool,
    ) -> "Request":
        """With neither kinds nor flags, all kinds are tried."""
        words = [word for text in kinds for word in text.replace(",", " ").split()]
        for word in words:
            if word not in KINDS:
                raise UsageError(
                    f"--try: unknown kind '{word}'{suggestion(word, dict.fromkeys(KINDS))}"
                )
        if budget is not None and not (isinstance(budget, numbers.Real) and 0 < budget < math.inf):
            raise UsageError(f"--budget is a number of seconds above 0, not {budget!r}")
        sets = dict.fromkeys(words_in("--try-flags", text) for text in flags)
        if () in sets:
            raise UsageError("--try-flags needs flags, as in --try-flags='-O3 -funroll-loops'")
        chosen = tuple(kind for kind in KINDS if kind in words or not (words or sets))
        return Request(
            chosen, tuple(sets), tuple(map(_pattern, ignored)), repeat, budget, patch, resumes
        )


def _pattern(text: str) -> re.Pattern[bytes]:
    try:
        return re.compile(text.encode(errors="surrogateescape"), re.MULTILINE)
    except re.error as error:
        raise UsageError(
            f"--ignore {shlex.quote(text)}: not a regular expression: {error}"
        ) from None
