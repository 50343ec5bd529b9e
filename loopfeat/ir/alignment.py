"""Which written words the tokens of a preprocessed line came from.

The preprocessor does not say, and the macros' definitions are gone. So the written line is read
as a pattern: a name that expansion lost is a macro, and stands for any run of tokens. Within that
run its arguments are looked for in the same way. A token that is found in none lies at the use.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import cycle, pairwise
from typing import NamedTuple

# Aligning a line is quadratic, so a huge one is matched by its ends alone.
_LONGEST_ALIGNED_LINE = 1_000
_DEEPEST_ARGUMENT = 20
_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_POSTFIX = ("(", "[", ".", "->")
# What speaks against a run as the expansion of a use.
_CUTS_OPERAND, _ADDS_NOTHING, _LACKS_ARGUMENT = 1, 1, 3


class Written(NamedTuple):
    """The first and last of some words: one word, or the use of a macro."""

    first: int
    last: int


class _Match(NamedTuple):
    """The pattern's items take the tokens between neighbouring `cuts`."""

    cost: int
    cuts: tuple[int, ...]


def is_lost_name(word: str, expanded: Collection[str]) -> bool:
    return word.isidentifier() and word not in expanded


def origins(expanded: list[str], written: list[str]) -> list[Written]:
    """For each expanded token, the words that it came from."""
    if expanded == written:
        return [Written(index, index) for index in range(len(written))]
    is_huge = len(expanded) + len(written) > _LONGEST_ALIGNED_LINE
    found = None if is_huge else _Aligner(expanded, written).align()
    return found or _by_likeness(expanded, written, is_huge)


def _by_likeness(expanded: list[str], written: list[str], is_huge: bool) -> list[Written]:
    """For a line that no pattern fits, as when a macro opens a bracket and does not close it."""
    matcher = SequenceMatcher(None, expanded, written, autojunk=is_huge)
    found: list[Written] = []
    for tag, start, end, written_start, written_end in matcher.get_opcodes():
        if tag == "equal":
            found += [Written(index, index) for index in range(written_start, written_end)]
        else:
            first = min(written_start, len(written) - 1)
            found += [Written(first, max(first, written_end - 1))] * (end - start)
    return found


class _Aligner:
    def __init__(self, expanded: list[str], written: list[str]) -> None:
        self.expanded, self.written = expanded, written
        self.places: dict[str, list[int]] = defaultdict(list)
        for index, token in enumerate(expanded):
            self.places[token].append(index)
        self.token_closers, self.word_closers = _closers(expanded), _closers(written)
        self.found = [Written(0, len(written) - 1)] * len(expanded)

    def align(self) -> list[Written] | None:
        pattern, end = self._pattern(0, len(self.written)), len(self.expanded)
        match = self._matches(pattern, [0], end).get(end)
        if match is None:
            return None
        self._place(pattern, match, depth=0)
        return self.found

    def _is_macro(self, word: int) -> bool:
        return is_lost_name(self.written[word], self.places)

    def _pattern(self, start: int, end: int) -> list[Written]:
        items = []
        while start < end:
            has_arguments = self._is_macro(start) and self.written[start + 1 : start + 2] == ["("]
            last = self.word_closers.get(start + 1, start) if has_arguments else start
            items.append(Written(start, last))
            start = last + 1
        return items

    def _matches(
        self, pattern: list[Written], starts: Sequence[int], limit: int
    ) -> dict[int, _Match]:
        """By where it ends, the best match: the least costly, and then the shortest."""
        matches = {start: _Match(0, (start,)) for start in starts}
        for item in pattern:
            longer: dict[int, _Match] = {}
            for start, (cost, cuts) in sorted(matches.items()):
                for end, added in self._ends(item, start, limit):
                    best = longer.get(end)
                    if best is None or (cost + added, -cuts[0]) < (best.cost, -best.cuts[0]):
                        longer[end] = _Match(cost + added, (*cuts, end))
            matches = longer
        return matches

    def _ends(self, item: Written, start: int, limit: int) -> Iterator[tuple[int, int]]:
        """Where the item's tokens may end if they begin at `start`, each with its cost."""
        if not self._is_macro(item.first):
            if start < limit and self.expanded[start] == self.written[item.first]:
                yield start + 1, 0
            return
        words = {*self.written[item.first + 2 : item.last]} - {"(", ")", ","}
        has_arguments_at = max((self._next(word, start) for word in words), default=-1)
        adds_token_at = next(
            (n for n in range(start, limit) if self.expanded[n] not in {*words, "(", ")"}), limit
        )
        end = start
        while end <= limit:
            cost = _CUTS_OPERAND * (self._cuts_operand(start) + self._cuts_operand(end, item))
            cost += _LACKS_ARGUMENT * (end <= has_arguments_at)
            yield end, cost + _ADDS_NOTHING * (end <= adds_token_at)
            if end == limit or (self.expanded[end] in _DEPTH_CHANGES) > (end in self.token_closers):
                return
            end = self.token_closers.get(end, end) + 1

    def _next(self, word: str, start: int) -> int:
        """Where the word next occurs as a token; -1 for one that the line has lost."""
        if word not in self.places:
            return -1
        places = self.places[word]
        after = bisect_left(places, start)
        return places[after] if after < len(places) else len(self.expanded)

    def _cuts_operand(self, cut: int, after: Written | None = None) -> bool:
        """Whether it parts `a` from `[i]`, where the use is not itself followed by `[`."""
        if not 0 < cut < len(self.expanded) or self.expanded[cut] not in _POSTFIX:
            return False
        if after and self.written[after.last + 1 : after.last + 2] == [self.expanded[cut]]:
            return False
        before = self.expanded[cut - 1]
        return before.isidentifier() or (before in ")]" and self.expanded[cut] != "(")

    def _place(self, pattern: list[Written], match: _Match, depth: int) -> None:
        for item, (start, end) in zip(pattern, pairwise(match.cuts), strict=True):
            self.found[start:end] = [item] * (end - start)
            if item.first < item.last and depth < _DEEPEST_ARGUMENT:
                self._place_arguments(item, start, end, depth + 1)

    def _place_arguments(self, use: Written, start: int, end: int, depth: int) -> None:
        """The longest goes first, as `a[i]` and `i` may both be arguments."""
        alike: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
        for first, past in self._arguments(use):
            shape = ["" if self._is_macro(n) else self.written[n] for n in range(first, past)]
            alike[tuple(shape)].append((first, past))
        for shape_key in sorted(alike, key=len, reverse=True):
            arguments = alike[shape_key]
            # Nothing tells `A(i)` from `B(i)`, nor `N` from the body.
            if len({tuple(self.written[first:past]) for first, past in arguments}) > 1:
                continue
            if set(shape_key) <= {"", "(", ")", ","}:
                continue
            patterns = [self._pattern(*argument) for argument in arguments]
            copies = self._copies(patterns[0], use, start, end)
            for pattern, match in zip(cycle(patterns), copies):
                self._place(pattern, match, depth)

    def _copies(self, argument: list[Written], use: Written, start: int, end: int) -> list[_Match]:
        """Among the tokens that no other argument has taken, in order."""
        matches = self._matches(argument, range(start, end), end).values()
        free = {index for index in range(start, end) if self.found[index] == use}
        copies = []
        for match in sorted(matches, key=lambda match: match.cuts[-1] - match.cuts[0]):
            first, *rest = match.cuts
            if match.cost or not free.issuperset(range(first, rest[-1])):
                continue
            if self._is_macro(argument[0].first):
                first = self._with_prefixes(first, free, use)
            free.difference_update(range(first, rest[-1]))
            copies.append(_Match(0, (first, *rest)))
        return sorted(copies)

    def _with_prefixes(self, first: int, free: set[int], use: Written) -> int:
        """The shortest match of `LOAD(p)` leaves out the star and the cast of `(*(T *)(p))`."""
        words = {*self.written[use.first : use.last]} - {"(", ")", "*", "&"}
        openers = {closer: opener for opener, closer in self.token_closers.items()}
        start = first
        while start - 1 in free and self.expanded[start - 1] in ("*", "&", ")"):
            start = openers.get(start - 1, start - 1)
        is_whole_operand = start > 0 and self.expanded[start - 1] in ("(", ",")
        is_own = all(n in free and self.expanded[n] not in words for n in range(start, first))
        return start if is_whole_operand and is_own else first

    def _arguments(self, use: Written) -> Iterator[tuple[int, int]]:
        first = word = use.first + 2
        while word <= use.last:
            if word == use.last or self.written[word] == ",":
                yield first, word
                first = word + 1
            word = self.word_closers.get(word, word) + 1


def _closers(texts: list[str]) -> dict[int, int]:
    """For each bracket that opens, the one that closes it."""
    closers, opened = {}, []
    for index, text in enumerate(texts):
        if _DEPTH_CHANGES.get(text) == 1:
            opened.append(index)
        elif text in _DEPTH_CHANGES and opened:
            closers[opened.pop()] = index
    return closers
