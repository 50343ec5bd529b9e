"""The facts that a loop's author has stated: those that it rests on, and those that do nothing."""

import re
from collections.abc import Iterable

from loopfeat.analysis.conditions.answer import Answer
from loopfeat.features.explanation import Mark
from loopfeat.ir import nodes as ir
from loopfeat.ir.comments import notes_on

_STATED = "stated: "
_LINE = re.compile(r" at line \d+")
_LAYOUT = re.compile(r"\(long\)|[\s`]")


def without_lines(condition: str) -> str:
    """As a baseline holds it, which an edit that only moves lines must leave alone."""
    bare = _LINE.sub("", condition).replace("assertion of", "assertion in")
    opening, parts = "provided " * bare.startswith("provided "), bare.removeprefix("provided ")
    return opening + " and ".join(dict.fromkeys(parts.replace("exit of", "exit in").split(" and ")))


def stated_in(assumptions: Iterable[str]) -> str:
    facts = [each.removeprefix(_STATED) for each in assumptions if each.startswith(_STATED)]
    return without_lines(" and ".join(facts))


def unused_comments(loop: ir.Loop, answer: Answer) -> list[Mark]:
    """The `assume` comments that remove no premise, each labelled with its fact."""
    if not answer.noted:
        return []
    used = [_squeezed(premise.text) for premise in answer.stated]
    unused = []
    for note in notes_on(loop):
        if note.word.lower() == "assume" and not any(p in _squeezed(note.rest) for p in used):
            at = note.position
            text = loop.span.file.lines[at.line - 1][at.column - 1 :].rstrip()
            end = at.column + len(text)
            unused.append(Mark(at.file, at.line, at.column, at.line, end, text, note.rest))
    return unused[::-1]


def _squeezed(fact: str) -> str:
    return _LAYOUT.sub("", _LINE.sub("", fact))
