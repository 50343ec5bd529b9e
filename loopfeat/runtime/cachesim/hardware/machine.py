"""A machine's cores and caches, and what makes sense as one."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from loopfeat.errors import UsageError
from loopfeat.features.headings import MOST_CACHE_LEVELS
from loopfeat.wording import counted

# In the order of `probes/cachesim/cache.h`.
POLICIES = ("lru", "fifo", "random")
MOST_CORES = 256
_SHORTEST_LINE, _LONGEST_LINE, _MOST_LINES = 8, 4096, 1 << 26
_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,9})?)\s*(?:([kmg])i?)?(?:b|bytes?)?", re.IGNORECASE)
_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


def bytes_in(size: object) -> int:
    """`32K`, `32 kB` and `32KiB` are all 32,768, as they are on a data sheet."""
    found = _SIZE.fullmatch(str(size).strip())
    value = Fraction(found[1]) * _UNITS[(found[2] or "").upper()] if found else Fraction(0)
    if not 0 < value < 1 << 62 or value.denominator != 1:
        raise UsageError(f"'{size}' is not a size in whole bytes, such as 64, 32K or 1.5M")
    return int(value)


def size_text(size: int) -> str:
    unit = [name for name, value in _UNITS.items() if size % value == 0][-1] if size else ""
    return f"{size // _UNITS[unit]}{unit}"


def count_in(value: object, what: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", str(value).strip()):
        raise UsageError(f"{what} must be a whole number from 1 up, not '{value}'")
    return int(str(value))


@dataclass(frozen=True, slots=True)
class Level:
    size: int
    ways: int
    line: int
    is_shared: bool = False
    policy: str = "lru"

    def __post_init__(self) -> None:
        if self.line.bit_count() != 1 or not _SHORTEST_LINE <= self.line <= _LONGEST_LINE:
            raise UsageError(
                f"a line is a power of two from {_SHORTEST_LINE} to {_LONGEST_LINE} bytes, "
                f"not {self.line}"
            )
        if self.size % (self.ways * self.line):
            hint = f"; did you mean {self.size}K?" if self.size < self.ways * self.line else ""
            raise UsageError(
                f"{self.size:,} bytes are not a whole number of sets, as {self.ways} ways of "
                f"{self.line} bytes make {self.ways * self.line:,}{hint}"
            )
        if self.size // self.line > _MOST_LINES:
            raise UsageError(f"a cache can have at most {_MOST_LINES:,} lines")
        if self.policy not in POLICIES:
            raise UsageError(f"the policy is lru, fifo or random, not '{self.policy}'")

    @staticmethod
    def of(text: str) -> "Level":
        parts = [part.strip() for part in text.split(",")]
        if len(parts) < 3:
            raise UsageError("expected SIZE,WAYS,LINE, such as 32K,8,64")
        words = {word.lower() for word in parts[3:]}
        if unknown := sorted(words - {"private", "shared", *POLICIES}):
            raise UsageError(f"'{unknown[0]}' is not private, shared, lru, fifo or random")
        policies = words.intersection(POLICIES)
        if len(policies) > 1 or {"private", "shared"} <= words:
            raise UsageError("a cache has one policy, and is either private or shared")
        size, ways, line = bytes_in(parts[0]), count_in(parts[1], "the ways"), bytes_in(parts[2])
        return Level(size, ways, line, "shared" in words, min(policies, default="lru"))

    @property
    def sets(self) -> int:
        return self.size // (self.ways * self.line)

    def __str__(self) -> str:
        words = ["shared"] * self.is_shared + [self.policy] * (self.policy != "lru")
        return ",".join([size_text(self.size), str(self.ways), str(self.line), *words])


@dataclass(frozen=True, slots=True)
class Machine:
    name: str
    cores: int
    levels: tuple[Level, ...]

    def __post_init__(self) -> None:
        if self.cores > MOST_CORES:
            raise UsageError(f"at most {MOST_CORES} cores can be simulated, not {self.cores}")
        if not 1 <= len(self.levels) <= MOST_CACHE_LEVELS:
            raise UsageError(
                f"a machine has 1 to {MOST_CACHE_LEVELS} levels of cache, not {len(self.levels)}"
            )
        for number, (inner, outer) in enumerate(pairwise(self.levels), 1):
            near, far = f"L{number}", f"L{number + 1}"
            if outer.size < inner.size:
                raise UsageError(f"{far} is smaller than {near}; give the levels from L1 outwards")
            if outer.line < inner.line:
                raise UsageError(f"{far} has shorter lines than {near}")
            if inner.is_shared and not outer.is_shared:
                raise UsageError(f"{far} is private, but lies beyond {near}, which is shared")
            if self.cores > 1 and not outer.is_shared and outer.line != inner.line:
                raise UsageError(
                    f"{near} and {far} are private, and need lines of one length to stay coherent"
                )

    def __str__(self) -> str:
        levels = [f"L{number} {level}" for number, level in enumerate(self.levels, 1)]
        return "; ".join([counted(self.cores, "core"), *levels])
