"""What has become of each loop since a baseline."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from loopfeat.analysis.conditions.answer import VOUCHED
from loopfeat.check.baseline import Baseline
from loopfeat.check.comparison.matching import match
from loopfeat.check.comparison.strictness import is_stricter
from loopfeat.check.records import Record
from loopfeat.check.statements import stated_in
from loopfeat.declaring import frozen_value

_VOUCHED = stated_in([VOUCHED])
_FACTOR = re.compile(r"(log|sqrt)?\(?([^()^]+)\)?(?:\^([\d.]+))?")


@frozen_value
class Change:
    old: Record | None
    new: Record

    @property
    def was(self) -> str | None:
        return self.old.parallelism if self.old else None

    @property
    def was_big_o(self) -> str | None:
        return self.old.big_o if self.old else None

    @property
    def grew(self) -> bool:
        return self.old is not None and growth_rate(self.new.big_o) > growth_rate(self.old.big_o)

    @property
    def needs_assumption(self) -> bool:
        old = self.old
        return bool(
            old and old.is_free and old.needs_no_overlap is False and self.new.needs_no_overlap
        )

    @property
    def keeps_freedom(self) -> bool:
        return self.old is not None and self.old.is_free and self.new.is_free

    @property
    def gained_condition(self) -> bool:
        """Only where it is known to have had none, as a parallel loop is."""
        had_none = self.old is not None and (self.old.parallel_if == "" or self.was == "parallel")
        return had_none and bool(self.new.parallel_if)

    @property
    def lost_condition(self) -> bool:
        return bool(self.old and self.old.parallel_if) and self.new.parallel_if == ""

    @property
    def has_stricter_condition(self) -> bool:
        was, now = self.old and self.old.parallel_if, self.new.parallel_if
        return bool(was and now and is_stricter(was, now, self._sizes))

    @property
    def rests_on_more(self) -> bool:
        """Of stated facts. The word that the iterations are independent covers any other."""
        was, now = self.old and self.old.stated, self.new.stated
        if was is None or not now or was == _VOUCHED:
            return False
        return not was or now == _VOUCHED or is_stricter(was, now, self._sizes)

    @property
    def _sizes(self) -> str:
        return f"{self.was_big_o} {self.new.big_o}"

    @property
    def status(self) -> str:
        if self.old is None:
            return "new"
        if self.old.is_free != self.new.is_free:
            return "gained" if self.new.is_free else "lost"
        differs = self.new.is_free and self.was != self.new.parallelism
        return "changed" if differs or self.grew or self.needs_assumption else "same"


@frozen_value
class Changes:
    of_record: list[Change]
    removed: list[Record]


def growth_rate(big_o: str) -> tuple[float, float, float]:
    """Exponentials, degree and logarithms of the fastest term. Names play no part."""
    rates = []
    for term in big_o.removeprefix("O(").removesuffix(")").split(" + "):
        exponentials = degree = logarithms = 0.0
        for factor in term.split("*"):
            parts = _FACTOR.fullmatch(factor)
            power = float(parts[3]) if parts and parts[3] else 1.0
            if factor.startswith("2^"):
                exponentials += 1
            elif parts and parts[1] == "log" and "(" in factor:
                logarithms += power
            elif factor != "1":
                degree += power / 2 if factor.startswith("sqrt(") else power
        rates.append((exponentials, degree, logarithms))
    return max(rates)


def changes(
    baseline: Baseline, records: Sequence[Record], root: Path, files: Collection[str] = ()
) -> Changes:
    """Old loops count if their file was read now, or is gone. `files` adds those without loops."""
    read = {record.file for record in records}.union(files)
    old = _with_paths(baseline.records, read) if baseline.is_feature_file else baseline.records
    unread = {record.file for record in old} - read
    gone = {file for file in unread if not os.path.exists(root / file)}
    old = [record for record in old if record.file in read or record.file in gone]
    matched = match(old, records)
    kept = set(matched.values())
    return Changes([Change(matched.get(r), r) for r in records], [r for r in old if r not in kept])


def _with_paths(records: list[Record], files: set[str]) -> list[Record]:
    """A feature file has only the end of each path."""
    paths = {}
    for name in {record.file for record in records}:
        fitting = [f for f in files if f"/{f}".endswith(f"/{name}") or name.endswith(f"/{f}")]
        paths[name] = min(fitting, key=lambda f: (abs(len(f) - len(name)), f), default=name)
    return [replace(record, file=paths[record.file]) for record in records]
