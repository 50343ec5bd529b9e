"""The comments `// loopfeat: parallel` and `// loopfeat: ignore`."""

from loopfeat.errors import SourceError
from loopfeat.ir import nodes as ir
from loopfeat.ir.comments import notes_on

_MARKERS = ("parallel", "ignore")


def marker_of(loop: ir.Loop) -> str | None:
    notes = notes_on(loop)
    for note in notes:
        if note.word.lower() not in (*_MARKERS, "assume", "independent"):
            raise SourceError(
                f"{note.position}: unknown marker '{note.word}'; write `loopfeat: parallel`, "
                "`loopfeat: ignore`, `loopfeat: assume FACT` or `loopfeat: independent`"
            )
    return next((note.word.lower() for note in notes if note.word.lower() in _MARKERS), None)
