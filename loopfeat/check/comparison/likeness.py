"""How much of an old loop is found again in a new one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from loopfeat.check.records import NESTED, Record

_KEYWORD = re.compile(r"for|while|do|if|else|switch|case|default|break|continue|return|goto|sizeof")
_TYPE_WORD = re.compile(r"const|unsigned|signed|char|short|int|long|float|double|size_t")
# A token that is found again is worth 1. Edits mostly add, so one that is not costs little.
_WORTH_OF_RENAMED = 0.6
_WORTH_OF_INTACT = 0.5
_COST_OF_UNSHARED = 0.15
# The share of a loop that must survive: with its names, and when only its form is left.
_EDITED = 0.55
_RENAMED = 0.9
_WHOLE = 0.97
_LONGEST_ALIGNED = 2_000


@dataclass(eq=False)
class Nest:
    """A loop, read with the loops inside it."""

    record: Record
    children: list["Nest"] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        """A feature file has no text."""
        return bool(self.record.header or self.record.body)

    @cached_property
    def loops(self) -> list["Nest"]:
        return [self, *(loop for child in self.children for loop in child.loops)]

    @cached_property
    def header(self) -> tuple[str, ...]:
        return _significant(self.record.header)

    @cached_property
    def body(self) -> tuple[str, ...]:
        children = iter(self.children)
        tokens: list[str] = []
        for token in _significant(self.record.body):
            child = next(children, None) if token == NESTED else None
            tokens += child.tokens if child else [token]
        return tuple(tokens)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return self.header + self.body

    @cached_property
    def inner_forms(self) -> Counter[tuple[str, ...]]:
        return Counter(without_names(loop.tokens) for loop in self.loops[1:])

    @cached_property
    def data(self) -> frozenset[str]:
        """The names that it works on. Counters and bounds are alike in most loops."""
        counting = {token for loop in self.loops for token in loop.header}
        names = frozenset(filter(_is_name, self.body))
        return names - counting or names


class Likeness(NamedTuple):
    # It grows with size, so that a whole nest is better evidence than one of its inner loops.
    evidence: float
    # The share of the old loop that survives, under its own names or others.
    kept: float
    keeps_names: bool

    @property
    def is_enough(self) -> bool:
        return self.kept >= (_EDITED if self.keeps_names else _RENAMED)

    @property
    def is_beyond_doubt(self) -> bool:
        return self.keeps_names and self.kept >= _RENAMED


def likeness(old: Nest, new: Nest) -> Likeness:
    if not old.is_written:
        closeness = _closeness_of_counts(old.record, new.record)
        return Likeness(closeness, closeness, True)
    parts = ((old.header, new.header), (old.body, new.body))
    named = sum(1 for first, second in parts for _ in _aligned(first, second))
    same, renamed = _shared_under_renaming(parts)
    shared = max(named, same + renamed)
    unshared = len(old.tokens) + len(new.tokens) - 2 * shared
    evidence = max(named, same + _WORTH_OF_RENAMED * renamed) - _COST_OF_UNSHARED * unshared
    if shared >= _WHOLE * len(old.tokens):
        # Of two nests that both hold all of the old one, it is that whose loops were left alone.
        intact = (old.inner_forms & new.inner_forms).elements()
        evidence += _WORTH_OF_INTACT * sum(map(len, intact))
    common = len(old.data & new.data)
    if old.data == new.data or 2 * common >= min(len(old.data), len(new.data)) > 0:
        # A loop that lost statements is still itself, as long as its names say so.
        size = (len(old.tokens) + 2 * min(len(old.tokens), len(new.tokens))) / 3
        return Likeness(evidence, shared / max(size, 1), True)
    # Most headers have one form, so the body has to survive by itself too.
    of_body = sum(_shared_under_renaming(parts[1:])) / max(len(old.body), 1)
    return Likeness(evidence, min(of_body, shared / max(len(old.tokens), 1)), False)


def without_names(tokens: Sequence[str]) -> tuple[str, ...]:
    """With names numbered in order of use, which renaming leaves alone."""
    numbers: dict[str, str] = {}
    return tuple(numbers.setdefault(t, f"${len(numbers)}") if _is_name(t) else t for t in tokens)


def _significant(text: str) -> tuple[str, ...]:
    """Where an index is declared makes no difference to which loop this is."""
    return tuple(token for token in text.split() if not _TYPE_WORD.fullmatch(token))


def _is_name(token: str) -> bool:
    return token.isidentifier() and not _KEYWORD.fullmatch(token)


def _aligned(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    matcher = SequenceMatcher(None, first, second, autojunk=len(second) > _LONGEST_ALIGNED)
    for left, right, size in matcher.get_matching_blocks():
        yield from ((left + offset, right + offset) for offset in range(size))


def _shared_under_renaming(parts: Sequence[tuple[Sequence[str], Sequence[str]]]) -> tuple[int, int]:
    """How many tokens line up as they are, and how many more under one renaming, one to one."""
    facing: Counter[tuple[str, str]] = Counter()
    for first, second in parts:
        forms = (["$" if _is_name(token) else token for token in part] for part in (first, second))
        facing.update((first[left], second[right]) for left, right in _aligned(*forms))
    same = renamed = 0
    old_names: set[str] = set()
    new_names: set[str] = set()
    for (was, now), uses in facing.most_common():
        if was not in old_names and now not in new_names:
            old_names.add(was)
            new_names.add(now)
            same += uses * (was == now)
            renamed += uses * (was != now)
    return same, renamed


def _closeness_of_counts(old: Record, new: Record) -> float:
    pairs = [(a or 0, b or 0) for a, b in zip(old.profile, new.profile, strict=False) if a or b]
    closeness = sum(min(pair) / max(pair) for pair in pairs) / len(pairs) if pairs else 1.0
    is_in_place = old.loop_id.partition("#")[2] == new.loop_id.partition("#")[2]
    return 0.7 * closeness + 0.3 * is_in_place
