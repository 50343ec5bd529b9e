"""A loop's text as it is written in its file."""

from loopfeat.ir.source import SourceFile, Span

_Place = tuple[int, int]  # a line and a column, both from 1


def written_text(span: Span) -> str:
    """Where the file lacks the text, as after `#line`, it is that of the expanded tokens."""
    if (found := written_range(span)) is None:
        return span.text
    first, past = found
    lines = span.file.lines[first[0] - 1 : past[0]]
    lines[-1] = lines[-1][: past[1] - 1]
    lines[0] = lines[0][first[1] - 1 :]
    return "\n".join(line.removesuffix("\r") for line in lines) or span.text


def written_range(span: Span) -> tuple[_Place, _Place] | None:
    """Widened to the whole use of a macro that it starts or ends in."""
    file, start, end = span.file, span.start, span.end
    words = file.words.get(start.line, [])
    first, past = (start.line, start.column), (end.line, end.column)
    if end.file != start.file or end.line not in file.words or not words:
        return None
    if (span.source.tokens[span.first].value, start.column) not in words:
        uses = [use for use in _macro_uses(span, span.first) if use[0] <= first]
        if not uses:
            return None
        first, past = uses[-1][0], max(past, uses[-1][1])
    for use_start, use_end in _macro_uses(span, span.last):
        if first <= use_start < past:
            past = max(past, use_end)
    return first, past


def is_written_plainly(span: Span) -> bool:
    """Whether one line has just its tokens, outside any macro's arguments."""
    start, end = span.start, span.end
    words = span.file.words.get(start.line, [])
    written = [word.text for word in words if start.column <= word.column < end.column]
    is_own = end.line == start.line and written == [token.value for token in span.tokens]
    uses = _macro_uses(span, span.first)
    return is_own and not any(first <= (start.line, start.column) < past for first, past in uses)


def _macro_uses(span: Span, index: int) -> list[tuple[_Place, _Place]]:
    """The outermost uses on a token's line. A macro is a name that its line lost in expansion."""
    tokens = span.source.tokens
    file, line = tokens[index].file, tokens[index].line
    kept = set()
    for direction in (range(index, -1, -1), range(index, len(tokens))):
        for other in direction:
            if tokens[other].line != line or tokens[other].file is not file:
                break
            kept.add(tokens[other].value)
    uses: list[tuple[_Place, _Place]] = []
    for position, word in enumerate(file.words.get(line, [])):
        place = (line, word.column)
        is_macro = word.text.isidentifier() and word.text not in kept
        if is_macro and (not uses or uses[-1][1] <= place):
            uses.append((place, _end_of_use(file, line, position)))
    return uses


def _end_of_use(file: SourceFile, line: int, position: int) -> _Place:
    """Just past the name, or past the bracket that closes its arguments."""
    name, *rest = file.words[line][position:]
    end, depth = (line, name.column + len(name.text)), 0
    for number in range(line, len(file.lines) + 1):
        for word in rest if number == line else file.words.get(number, []):
            if depth == 0 and word.text != "(":
                return end
            depth += (word.text == "(") - (word.text == ")")
            if depth == 0:
                return number, word.column + 1
    return end
