"""Which old loop is which new one.

Ids shift whenever a loop is inserted, so loops are matched by what they say. Functions are paired
first. Within a pair the best evidence goes first, and two nests that match share out their inner
loops before any other loop may claim one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TypeVar

from loopfeat.check.comparison.likeness import Likeness, Nest, likeness, without_names
from loopfeat.check.records import Record

T = TypeVar("T")
Compare = Callable[[Nest, Nest], Likeness]
# A file and a function's name.
Function = tuple[str, str]
Functions = dict[Function, list[Nest]]
# Past this many pairs, what differs only in its names is paired without a look at its rivals.
_MOST_COMPARED = 2_500
# What tells apart the loops that read alike, from the most to the least that they may share.
_JUDGEMENTS: tuple[Callable[[Record], Hashable], ...] = (
    lambda record: (record.parallelism, record.runs),
    lambda record: (record.parallelism, record.directive),
    lambda record: record.parallelism,
    lambda _: None,
)


def match(old: Sequence[Record], new: Sequence[Record]) -> dict[Record, Record]:
    """For each new loop that has one, its old self."""
    before, after = _by_function(old), _by_function(new)
    pairing = _Pairing(cache(likeness))
    same = [(function, function) for function in before if function in after]
    for source, target in [*same, *_renamed_functions(before, after, pairing.compare)]:
        pairing.pair(before[source], after[target])
    old_files, new_files = _by_file(before), _by_file(after)
    for file, loops in new_files.items():
        pairing.pair(old_files[file], loops, has_moved=True)
    return {now.record: was.record for now, was in pairing.old_of.items()}


def _by_function(records: Iterable[Record]) -> Functions:
    loops = {(record.file, record.loop_id): Nest(record) for record in records}
    functions = defaultdict(list)
    for loop in loops.values():
        record = loop.record
        functions[record.file, record.function].append(loop)
        if parent := loops.get((record.file, record.parent_id or "")):
            parent.children.append(loop)
    return functions


def _by_file(functions: Functions) -> dict[str, list[Nest]]:
    files: dict[str, list[Nest]] = defaultdict(list)
    for (file, _), loops in functions.items():
        files[file] += loops
    return files


def _outermost(loops: list[Nest]) -> list[Nest]:
    inner = {child for loop in loops for child in loop.children}
    return [loop for loop in loops if loop not in inner]


def _with_equal(
    key: Callable[[T], Hashable], old: Iterable[T], new: Iterable[T]
) -> list[tuple[T, T]]:
    """One to one, in the order that they come."""
    waiting = defaultdict(list)
    for item in reversed(list(new)):
        waiting[key(item)].append(item)
    return [(item, same.pop()) for item in old if (same := waiting[key(item)])]


class _Pairing:
    def __init__(self, compare: Compare) -> None:
        self.compare = compare
        self.old_of: dict[Nest, Nest] = {}
        self.taken: set[Nest] = set()

    def pair(self, old: list[Nest], new: list[Nest], has_moved: bool = False) -> None:
        self._pair_unchanged(old, new)
        if not self._left(old):
            return
        rivals = {now: self._rivals(old, now, has_moved) for now in self._left(new)}
        candidates = [(was, now) for now in rivals for was in rivals[now]]
        for was, now in sorted(candidates, key=self._promise, reverse=True):
            if self.taken.isdisjoint((was, now)) and not self._is_copy(now, was, old):
                self._take(was, now)

    def _left(self, loops: list[Nest]) -> list[Nest]:
        return [loop for loop in loops if loop not in self.taken]

    def _pair_unchanged(self, old: list[Nest], new: list[Nest]) -> None:
        keys: list[Callable[[Nest], Hashable]] = [lambda loop: loop.tokens]
        if not any(loop.is_written for loop in old):
            keys = [lambda loop: loop.record.profile]
        elif len(self._left(old)) * len(self._left(new)) > _MOST_COMPARED:
            keys.append(lambda loop: without_names(loop.tokens))
        for key, judged in product(keys, _JUDGEMENTS):
            sides = (self._left(_outermost(loops)) for loops in (old, new))
            for was, now in _with_equal(_with_judgement(key, judged), *sides):
                self._take(was, now)

    def _rivals(self, old: list[Nest], now: Nest, has_moved: bool) -> Iterator[Nest]:
        for was in self._left(old):
            alike = self.compare(was, now)
            if alike.is_beyond_doubt if has_moved else alike.is_enough:
                yield was

    def _promise(self, pair: tuple[Nest, Nest]) -> tuple[float, bool, bool]:
        """Among loops that read alike, those that are also judged alike belong together."""
        was, now = pair
        old, new = was.record, now.record
        evidence = self.compare(was, now).evidence
        return evidence, old.parallelism == new.parallelism, old.runs == new.runs

    def _is_copy(self, now: Nest, was: Nest, old: list[Nest]) -> bool:
        """Whether `now` copies or wraps a loop that lives on, and merely resembles `was`."""
        alike = self.compare(was, now)
        inside = (self.compare(was, loop) for loop in now.loops[1:] if was.is_written)
        if any(inner.evidence > alike.evidence for inner in inside):
            return True
        others = (self.compare(loop, now) for loop in old if loop in self.taken and loop.is_written)
        return any(other.evidence > alike.evidence and other.kept >= alike.kept for other in others)

    def _take(self, was: Nest, now: Nest) -> None:
        pairs = [(was, now)]
        if was.header != now.header:
            old, new = self._left(was.loops), self._left(now.loops)
            by_header = _with_equal(lambda loop: loop.header, old, new)
            # In a nest that was interchanged, each loop goes with its header.
            if {was, now} <= {loop for pair in by_header for loop in pair}:
                pairs = by_header
        for before, after in pairs:
            self.old_of[after] = before
            self.taken.update((before, after))
        self.pair(was.loops[1:], now.loops[1:])


def _with_judgement(
    key: Callable[[Nest], Hashable], judged: Callable[[Record], Hashable]
) -> Callable[[Nest], Hashable]:
    return lambda nest: (key(nest), *(judged(loop.record) for loop in nest.loops))


def _renamed_functions(
    before: Functions, after: Functions, compare: Compare
) -> Iterator[tuple[Function, Function]]:
    """Pairs of a function that is gone and one that is new, with most of their loops in common."""
    gone = {function: loops for function, loops in before.items() if function not in after}
    added = {function: loops for function, loops in after.items() if function not in before}

    def text(function: Function) -> tuple[str, ...]:
        loops = _outermost(gone.get(function) or added[function])
        return tuple(token for loop in loops for token in loop.tokens)

    def still_open(pairs: list[tuple[Function, Function]]) -> Iterator[tuple[Function, Function]]:
        for source, target in pairs:
            if source in gone and target in added:
                del gone[source], added[target]
                yield source, target

    yield from still_open(_with_equal(lambda f: (f[1], text(f) or f), gone, added))
    if len(gone) * len(added) > _MOST_COMPARED:
        yield from still_open(_with_equal(lambda f: without_names(text(f)) or f, gone, added))
    fits = {}
    for source, target in product(gone, added):
        fewer, more = sorted((len(gone[source]), len(added[target])))
        shares_name = source[0] == target[0] or source[1] == target[1]
        if shares_name or more <= 2 * fewer + 2 or len(gone) * len(added) <= _MOST_COMPARED:
            trial = _Pairing(compare)
            trial.pair(gone[source], added[target])
            if 2 * len(trial.old_of) >= fewer:
                evidence = sum(compare(was, now).evidence for now, was in trial.old_of.items())
                fits[source, target] = (source[1] == target[1], evidence, shares_name)
    yield from still_open(sorted(fits, key=fits.__getitem__, reverse=True))
