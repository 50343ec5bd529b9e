"""What is remembered of a loop: enough to judge it, and to know it again after an edit."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from loopfeat.analysis.shape.openmp_labels import label_for
from loopfeat.check.openmp.directives import directives_of
from loopfeat.check.openmp.execution import execution_of
from loopfeat.check.openmp.runs import Runs
from loopfeat.check.statements import stated_in, without_lines
from loopfeat.check.strides import strides_of
from loopfeat.features.columns import STANDARD
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Position, SourceFile
from loopfeat.ir.walk import walk

# Stands in a loop's body for a loop that is nested there.
NESTED = "@"
PROFILE_COLUMNS = tuple(
    c for c in STANDARD if c.name.startswith("no_") and c.name != "no_iterations"
)
_LONGEST_BODY = 600
_STRING = re.compile(r"""\w*["']""")


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """`header` and `body` are tokens as written, with no braces and no layout.

    A feature file has neither, so its loops are known by `profile`, their counts.
    """

    file: str
    loop_id: str
    parallelism: str
    big_o: str
    # None where a baseline does not say.
    needs_no_overlap: bool | None = None
    parent_id: str | None = None
    header: str = ""
    body: str = ""
    profile: tuple[int | None, ...] = ()
    # None where a baseline does not say. `directive` is the source's own, in one spelling.
    runs: Runs | None = None
    directive: str = ""
    # The array of each reference that moves by an element, and by a row, in an innermost loop.
    element_strides: tuple[str, ...] = ()
    row_strides: tuple[str, ...] = ()
    # Its condition with no line numbers, or "" for none. None where that was not asked.
    parallel_if: str | None = None
    # Whether it is a reduction even where its condition holds.
    still_reduces: bool = False
    # The stated facts that its `true` rests on. None where a baseline does not say.
    stated: str | None = ""
    # None unless the compiler was asked, and decided. A baseline keeps only a yes.
    vectorised: bool | None = None
    remark: str = ""

    @property
    def function(self) -> str:
        return self.loop_id.partition("#")[0]

    @property
    def is_free(self) -> bool:
        return self.parallelism in ("parallel", "reduction")

    @property
    def at_best(self) -> str:
        """Its verdict where its condition holds."""
        if not self.parallel_if:
            return self.parallelism
        return "reduction" if self.still_reduces else "parallel"


def relative_to(root: Path, file: str | Path) -> str:
    folder, name = os.path.split(os.path.abspath(file))
    return Path(
        os.path.relpath(os.path.join(os.path.realpath(folder), name), root.resolve())
    ).as_posix()


def record_of(loop: LoopFeatures, root: Path, with_condition: bool = False) -> Record:
    node, verdict, parent = loop.node, loop.verdict, loop.analysis.frame.parent
    header, body = written_parts(node)
    counts = [column.compute(loop) for column in PROFILE_COLUMNS]
    strides = strides_of(loop.analysis.frame)
    condition = loop.answer.condition if with_condition else None
    text = without_lines(condition.text) if condition else ""
    return Record(
        relative_to(root, node.span.file.name),
        node.id,
        verdict.parallelism.value,
        loop.analysis.big_o,
        verdict.is_free and bool(verdict.assumed_apart),
        parent.node.id if parent else None,
        header,
        body,
        tuple(count if isinstance(count, int) else None for count in counts),
        execution_of(loop).runs,
        label_for(d for d in directives_of(loop.function) if d.statement is node),
        tuple(sorted(access.address.base.name for access in strides.by_element)),
        tuple(sorted(access.address.base.name for access in strides.by_row)),
        text if with_condition else None,
        condition is not None and condition.loop.verdict.parallelism == "reduction",
        stated_in(verdict.granted),
        *(loop.remark or (None, "")),
    )


def written_tokens(file: SourceFile, start: Position, end: Position) -> list[tuple[Position, str]]:
    """Macros stay unexpanded, so that __LINE__ changes nothing. Directives are left out."""
    found = []
    for line in range(start.line, end.line + 1):
        words = file.words.get(line, [])
        for word in [] if words and words[0].text == "#" else words:
            position = Position(start.file, line, word.column)
            if start <= position < end and word.text not in "{}":
                found.append((position, '""' if _STRING.match(word.text) else word.text))
    return found


def written_parts(loop: ir.Loop) -> tuple[str, str]:
    inner = [node.span for node in walk(loop.body) if isinstance(node, ir.Loop)]
    nested = {span.start: span.end for span in reversed(inner)}
    body_start, body_end = loop.body.span.start, loop.body.span.end
    header: list[str] = []
    body: list[str] = []
    resume = None
    for position, text in written_tokens(loop.span.file, loop.span.start, loop.span.end):
        if resume and position < resume:
            continue
        resume = nested.get(position)
        (body if body_start <= position < body_end else header).append(NESTED if resume else text)
    return " ".join(header), " ".join(body[:_LONGEST_BODY])
