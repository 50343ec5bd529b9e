"""Phrases that the messages of several commands share."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """As in `a, b and c`, with no item twice."""
    unique = list(dict.fromkeys(items))
    return " and ".join(filter(None, [", ".join(unique[:-1]), *unique[-1:]]))
