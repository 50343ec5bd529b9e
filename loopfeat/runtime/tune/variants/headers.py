"""The header of a counted loop as it is written, where it can be moved as it stands."""

from dataclasses import dataclass
from typing import NamedTuple

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.transform.canonical_loop import canonical_index, header_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk
from loopfeat.runtime.instrument.tokens import next_outer
from loopfeat.runtime.patches import Stretch, UnwritableError, offset_in


class Word(NamedTuple):
    text: str
    start: int


@dataclass(frozen=True, slots=True)
class Header:
    loop: LoopAnalysis
    index: ir.Variable
    # From `for` to its closing bracket.
    stretch: Stretch
    words: list[Word]

    @staticmethod
    def of(loop: LoopAnalysis) -> "Header":
        node, index = loop.node, canonical_index(loop)
        if index is None or node.pragmas:
            raise UnwritableError
        words = words_of(Stretch.of(node.span))
        depths = [0]
        for word in words[1:]:
            depths.append(depths[-1] + (word.text == "(") - (word.text == ")"))
        if [word.text for word in words[:2]] != ["for", "("] or 0 not in depths[1:]:
            raise UnwritableError
        words = words[: depths.index(0, 1) + 1]
        if [word.text for word in words].count(";") != 2 or "#" in [word.text for word in words]:
            raise UnwritableError
        return Header(
            loop, index, Stretch(node.span.file, words[0].start, words[-1].start + 1), words
        )

    @property
    def text(self) -> str:
        return self.stretch.text

    @property
    def names(self) -> set[str]:
        """All that it mentions, with its macros expanded."""
        span = self.loop.node.span
        closing = next_outer(Span(span.source, span.first + 1, span.last), ")") or span.last
        return {token.value for token in span._replace(last=closing).tokens}

    @property
    def reads_only_scalars(self) -> bool:
        """Then it cannot fail, or give another answer, if it is evaluated more often."""
        node = self.loop.node
        return not any(
            isinstance(part, ir.Pointee | ir.Element | ir.Call)
            or (
                isinstance(part, ir.Binary)
                and part.operator in "/%"
                and not isinstance(part.right, ir.Constant)
            )
            for part in walk(node.initialiser, node.test, node.step)
        )

    def parts(self) -> tuple[str, str, str, str, str]:
        """Of `for (int i = start; i < bound; i++)`: `int i`, `start`, `<`, `bound` and `i++`."""
        texts, text = [word.text for word in self.words], self.stretch.file.text
        _, relation, _ = header_of(self.loop.node, self.index)
        first = texts.index(";")
        second = texts.index(";", first + 1)
        equals = texts.index("=") if "=" in texts[:first] else 0
        if texts[equals - 1] != self.index.name or texts[first + 1 : first + 3] != [
            self.index.name,
            relation,
        ]:
            raise UnwritableError

        def between(start: int, end: int) -> str:
            last = self.words[end - 1]
            return text[self.words[start].start : last.start + len(last.text)]

        return (
            between(2, equals),
            between(equals + 1, first),
            relation,
            between(first + 3, second),
            between(second + 1, len(texts) - 1),
        )


def words_of(stretch: Stretch) -> list[Word]:
    """Its tokens as written, without comments."""
    file = stretch.file
    first, last = (file.text.count("\n", 0, offset) + 1 for offset in stretch[1:])
    words = [
        Word(word.text, offset_in(file, line, word.column))
        for line in range(first, last + 1)
        for word in file.words.get(line, ())
    ]
    return [word for word in words if stretch.start <= word.start < stretch.end]
