"""Which old loop is which new one.

Ids shift whenever a loop is inserted, so loops are matched by what they say. Functions are paired
first. Within a pair, loops that are plainly the same go first, and the rest by likeness.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product

from loopfeat.check.records import NESTED, Record

_KEYWORD = re.compile(r"for|while|do|if|else|switch|case|default|break|continue|return|goto|sizeof")
_TYPE_WORD = re.compile(r"const|unsigned|signed|char|short|int|long|float|double|size_t")
# The likeness that a match needs: within one function, for two functions, and across functions.
_EDITED = 0.55
_RENAMED = 0.7
_MOVED = 0.9


@dataclass(eq=False)
class _Loop:
    record: Record
    children: list["_Loop"]

    @cached_property
    def header(self) -> list[str]:
        return _significant(self.record.header)

    @cached_property
    def tokens(self) -> list[str]:
        return self.header + self._body(lambda child: child.tokens)

    @cached_property
    def statements(self) -> list[str]:
        """The body without any loop's header, which interchange and wrapping leave alone."""
        return self._body(lambda child: child.statements)

    def _body(self, expand: Callable[["_Loop"], list[str]]) -> list[str]:
        children = iter(self.children)
        tokens: list[str] = []
        for token in _significant(self.record.body):
            child = next(children, None) if token == NESTED else None
            tokens += expand(child) if child else [token]
        return tokens

    @cached_property
    def numbered(self) -> tuple[str, ...]:
        """With names numbered in order of use, which renaming leaves alone."""
        numbers: dict[str, str] = {}
        return tuple(
            numbers.setdefault(t, f"${len(numbers)}") if _is_name(t) else t for t in self.tokens
        )

    @cached_property
    def shape(self) -> list[str]:
        return ["$" if _is_name(token) else token for token in self.tokens]

    @cached_property
    def height(self) -> int:
        return 1 + max((child.height for child in self.children), default=0)


def _significant(text: str) -> list[str]:
    """Where an index is declared makes no difference to which loop this is."""
    return [token for token in text.split() if not _TYPE_WORD.fullmatch(token)]


def _is_name(token: str) -> bool:
    return token.isidentifier() and not _KEYWORD.fullmatch(token)


def _ratio(first: Sequence[str], second: Sequence[str]) -> float:
    """Half by how alike they are, and half by how much of the shorter one survives."""
    if not first or not second:
        return float(first == second)
    blocks = SequenceMatcher(None, first, second, autojunk=len(first) > 2_000).get_matching_blocks()
    shared = sum(block.size for block in blocks)
    return shared / (len(first) + len(second)) + shared / min(len(first), len(second)) / 2


def _likeness(old: _Loop, new: _Loop) -> float:
    if not old.record.header and not old.record.body:
        return _profile_likeness(old.record, new.record)
    named = 0.7 * _ratio(old.tokens, new.tokens) + 0.3 * _ratio(old.header, new.header)
    renamed = 0.5 * _ratio(old.shape, new.shape) + 0.45 * _ratio(old.numbered, new.numbered)
    return (
        0.8 * max(named, renamed) + 0.2 * min(named, renamed) - 0.1 * abs(old.height - new.height)
    )


def _profile_likeness(old: Record, new: Record) -> float:
    pairs = [(a or 0, b or 0) for a, b in zip(old.profile, new.profile, strict=False) if a or b]
    closeness = sum(min(pair) / max(pair) for pair in pairs) / len(pairs) if pairs else 1.0
    is_in_place = old.loop_id.partition("#")[2] == new.loop_id.partition("#")[2]
    return 0.7 * closeness + 0.3 * is_in_place


def _by_function(records: Iterable[Record]) -> dict[tuple[str, str], list[_Loop]]:
    loops = {(record.file, record.loop_id): _Loop(record, []) for record in records}
    functions = defaultdict(list)
    for loop in loops.values():
        record = loop.record
        functions[record.file, record.function].append(loop)
        if parent := loops.get((record.file, record.parent_id or "")):
            parent.children.append(loop)
    return functions


def _pair(old: list[_Loop], new: list[_Loop], threshold: float) -> list[tuple[_Loop, _Loop, float]]:
    pairs: list[tuple[_Loop, _Loop, float]] = []
    taken: set[_Loop] = set()

    def take(before: _Loop, after: _Loop, likeness: float) -> None:
        if before not in taken and after not in taken:
            taken.update((before, after))
            pairs.append((before, after, likeness))

    keys: list[Callable[[_Loop], Hashable]] = [
        lambda loop: tuple(loop.tokens),
        lambda loop: (tuple(loop.header), tuple(loop.statements)),
        lambda loop: loop.numbered,
    ]
    if not any(loop.record.header or loop.record.body for loop in old):
        keys = [lambda loop: loop.record.profile]
    # Among loops that read alike, those that are also judged alike belong together.
    for key, by_verdict in product(keys, (True, False)):
        waiting = defaultdict(list)
        for loop in reversed([loop for loop in new if loop not in taken]):
            waiting[key(loop), by_verdict and loop.record.parallelism].append(loop)
        for loop in old:
            same = waiting[key(loop), by_verdict and loop.record.parallelism]
            if same and loop not in taken:
                take(loop, same.pop(), 1.0)
    rest = product(
        [loop for loop in old if loop not in taken], [loop for loop in new if loop not in taken]
    )
    scored = [(before, after, _likeness(before, after)) for before, after in rest]
    for before, after, likeness in sorted(scored, key=lambda entry: -entry[2]):
        if likeness >= threshold:
            take(before, after, likeness)
    return pairs


def match(old: Sequence[Record], new: Sequence[Record]) -> dict[Record, Record]:
    """For each new loop that has one, its old self."""
    before, after = _by_function(old), _by_function(new)
    pairs = [
        pair for key in before if key in after for pair in _pair(before[key], after[key], _EDITED)
    ]
    gone, added = (
        [key for key in one if key not in other]
        for one, other in ((before, after), (after, before))
    )
    candidates = []
    for source, target in product(gone, added):
        sizes = sorted((len(before[source]), len(after[target])))
        shares_name = source[0] == target[0] or source[1] == target[1]
        if shares_name or sizes[1] <= 2 * sizes[0] + 2:
            found = _pair(before[source], after[target], _EDITED)
            likeness = sum(pair[2] for pair in found) / sizes[0]
            fit = likeness + 0.1 * shares_name + 0.05 * sizes[0] / sizes[1]
            candidates += [(fit, source, target, found)] if likeness >= _RENAMED else []
    paired: set[tuple[str, str]] = set()
    for _, source, target, found in sorted(candidates, key=lambda candidate: -candidate[0]):
        if paired.isdisjoint((source, target)):
            paired.update((source, target))
            pairs += found
    matched = {loop for pair in pairs for loop in pair[:2]}
    for file in dict.fromkeys(file for file, _ in after):
        left = (
            [
                loop
                for key, loops in side.items()
                if key[0] == file
                for loop in loops
                if loop not in matched
            ]
            for side in (before, after)
        )
        pairs += _pair(next(left), next(left), _MOVED)
    return {now.record: was.record for was, now, _ in pairs}
