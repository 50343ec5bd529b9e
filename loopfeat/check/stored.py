"""A surveyed loop as the cache holds it: JSON, which is checked against the types as it is read."""

import enum
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from loopfeat.check.records import relative_to
from loopfeat.check.rules import RULES, Rule
from loopfeat.check.surveyed import Surveyed
from loopfeat.check.wanted import Wanted
from loopfeat.declaring import frozen_value

_Reader = Callable[[Any], Any]


@frozen_value
class SurveyForm:
    """It refuses a loop that rests on something outside the key, which has changed."""

    root: Path
    wanted: Wanted

    def stored(self, value: Surveyed) -> object:
        return _plain(value)

    def restored(self, data: object) -> Surveyed:
        loop: Surveyed = _reader(Surveyed)(data)
        if relative_to(self.root, loop.location.file) != loop.record.file:
            raise ValueError("a link on the way to the file leads elsewhere")
        # In the key, the whole baseline would make a miss of every file when one of them changes.
        was_sought = loop.record.parallel_if is not None
        if self.wanted.includes(loop.candidate) == was_sought:
            return loop
        # A search that found nothing has left no other trace.
        if was_sought and not (loop.condition or loop.candidate.is_free):
            return replace(loop, record=replace(loop.record, parallel_if=None))
        raise ValueError("it was surveyed for another comparison")


def _plain(value: Any) -> object:
    if isinstance(value, Rule):
        return value.name
    if is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict):
        return [_plain(item) for item in value.items()]
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _reader(kind: Any) -> _Reader:
    """Made from the annotations, so that a new field cannot be forgotten here."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Rule:
        return {rule.name: rule for rule in RULES}.__getitem__
    if origin is UnionType:
        (some,) = [_reader(part) for part in parts if part is not NoneType]
        return lambda data: None if data is None else some(data)
    if origin is dict:
        pairs = _reader(list[tuple[*parts]])  # type: ignore[valid-type]
        return lambda data: dict(pairs(data))
    if origin is list or Ellipsis in parts:
        item = _reader(parts[0])
        return lambda data: origin(map(item, _of_type(list, data)))
    if origin is tuple:
        return _row_reader(parts)
    if isinstance(kind, type) and is_dataclass(kind):
        row = _row_reader(tuple(get_type_hints(kind).values()))
        return lambda data: kind(*row(data))
    return kind if isinstance(kind, enum.EnumType) else lambda data: _of_type(kind, data)


def _row_reader(kinds: tuple[Any, ...]) -> _Reader:
    readers = [_reader(kind) for kind in kinds]
    return lambda data: tuple(
        [read(item) for read, item in zip(readers, _of_type(list, data), strict=True)]
    )


def _of_type(kind: type, data: Any) -> Any:
    if type(data) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return data
