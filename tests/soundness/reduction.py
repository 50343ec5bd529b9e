"""Cutting a failure down, statement by statement, while the same claim still fails."""

import re
from collections import Counter
from dataclasses import replace

from .judging.judge import Effort, judge
from .program import Part

MARK = "/* fails */"
_MOST_TRIALS = 300
_GROUP = re.compile(r"(?<![\w)\]])(?<!\bif )(?<!for )(?<!while )(?<!switch )\(")
_FIRST_NAME = re.compile(r"(\w+)(?:\[\w*\])* *[(=;]")


def standalone(failure):
    """The lines of a whole program, with the loop marked."""
    program = failure.program
    lines = program.text.splitlines()
    if failure.offset is not None:
        lines[program.line_of(program.parts[0], failure.offset) - 1] += f" {MARK}"
    return lines


def reduce(workshop, failure):
    reducer = _Reducer(workshop, failure)
    if reducer.accepts(_without_unused(reducer.lines)) or reducer.accepts(reducer.lines):
        before = None
        while reducer.lines != before:
            before = reducer.lines
            reducer.drop_statements(0, len(before))
            reducer.unwrap_blocks()
        reducer.simplify_expressions()
        reducer.drop_statements(0, len(reducer.lines))
    return reducer.failure


class _Reducer:
    def __init__(self, workshop, failure):
        self.workshop, self.failure, self.lines = workshop, failure, standalone(failure)
        self.is_marked = failure.offset is not None
        self.refused = set()
        self.trials = 0
        self.effort = Effort.to_repeat(failure)

    def accepts(self, lines):
        text = "\n".join(lines) + "\n"
        if text in self.refused or self.is_marked != (MARK in text) or self.trials > _MOST_TRIALS:
            return False
        program = replace(self.failure.program, parts=(Part(text),), prelude="")
        tally = judge(self.workshop, program, self.effort)
        self.trials += not tally.discarded["does not build"]
        for found in tally.failures:
            if found.kind == self.failure.kind and (
                not self.is_marked or MARK in lines[found.offset]
            ):
                clean = program.of(Part(text.replace(f" {MARK}", "")))
                self.lines, self.failure = lines, replace(found, program=clean)
                return True
        self.refused.add(text)
        return False

    def drop_statements(self, start, end):
        """From the last, so that a use goes before its declaration and no place shifts."""
        self._drop(_statements(self.lines, start, end))

    def _drop(self, statements):
        if not statements:
            return
        start, end = statements[0][0], statements[-1][1]
        if self.accepts(self.lines[:start] + self.lines[end:]):
            return
        if half := len(statements) // 2:
            self._drop(statements[half:])
            self._drop(statements[:half])
        elif end - start > 2:
            self.drop_statements(start + 1, end - 1)

    def unwrap_blocks(self):
        """A bare block stays, as it may bound a `restrict`."""
        for start in reversed(range(len(self.lines))):
            if re.match(r"\s+(if|for|while|do)\b.*\{$", self.lines[start]):
                lines, (_, end) = self.lines, _statements(self.lines, start, len(self.lines))[0]
                inside = [line.removeprefix("  ") for line in lines[start + 1 : end - 1]]
                self.accepts(lines[:start] + inside + lines[end:])

    def simplify_expressions(self):
        for at in range(len(self.lines)):
            column = 0
            while self.lines[at].startswith(" ") and (
                found := _GROUP.search(self.lines[at], column)
            ):
                line, column = self.lines[at], found.end()
                end = _closing(line, found.start())
                if end - column > 12:
                    shorter = f"{line[: found.start()]}1{line[end:]}"
                    self.accepts([*self.lines[:at], shorter, *self.lines[at + 1 :]])


def _closing(line, opening):
    depth = 0
    for at in range(opening, len(line)):
        depth += (line[at] == "(") - (line[at] == ")")
        if not depth:
            return at + 1
    return opening


def _statements(lines, start, end):
    """Ranges of lines in which the braces balance. A brace on a line of its own joins its head."""
    found, depth, first = [], 0, start
    for at in range(start, end):
        depth += lines[at].count("{") - lines[at].count("}")
        has_body_below = lines[at].rstrip().endswith(")") and at + 1 < end
        if depth <= 0 and not (has_body_below and not lines[at].startswith("#")):
            found.append((first, at + 1))
            depth, first = 0, at + 1
    return found or [(start, end)]


def _without_unused(lines):
    """A guess that saves many trials: a definition whose name occurs once is not needed."""
    uses = Counter(re.findall(r"\w+", "\n".join(lines)))
    kept = []
    for start, end in _statements(lines, 0, len(lines)):
        name = _FIRST_NAME.search(lines[start])
        if not name or uses[name[1]] > 1 or name[1] in ("main", "__attribute__"):
            kept += lines[start:end]
    return kept
