"""Whether a file that a compile database lists several times means the same each time."""

import re
from dataclasses import replace

from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.preprocess import DOUBT_PRAGMA, Preprocessed, preprocess
from loopfeat.frontend.preprocessing.target import settled
from loopfeat.ir.source import SourceFile
from loopfeat.settings import CompileFlags, quoted_flags

# Line markers, and all that the shared form of a library usually adds to the static one.
_WITHOUT_MEANING = re.compile(
    r'^# *\d+.*|__attribute__ *\(\( *_*visibility_* *\( *"\w+" *\) *\)\)', re.MULTILINE
)


def means_the_same(
    text: Preprocessed,
    main: SourceFile,
    flags: CompileFlags,
    other: CompileFlags,
    implied: tuple[str, ...] = (),
) -> bool:
    """`text` is the file under `flags`. Both sets of flags are settled."""
    try:
        return (
            other.target == flags.target
            and set(other.doubts) <= set(flags.doubts)
            and _meaning(preprocess(main, other, implied)) == _meaning(text)
        )
    except SourceError:
        return False


def with_doubt_of_other_entries(
    text: Preprocessed, main: SourceFile, flags: CompileFlags, implied: tuple[str, ...]
) -> Preprocessed:
    """The doubt goes into the text, so that the cache sees it. The lexer makes it a warning."""
    for other in map(settled, flags.other_entries):
        if not means_the_same(text, main, flags, other, implied):
            own, others = _words(flags), _words(other)
            changed = [word for word in (*others, *own) if (word in own) != (word in others)]
            message = (
                "the compile database lists this file again, and it may mean something else there "
                f"({quoted_flags(changed) or 'by its other flags'}); the first entry was used"
            )
            return replace(text, text=f"{text.text}\n#pragma {DOUBT_PRAGMA} {message}\n")
    return text


def _meaning(text: Preprocessed) -> list[str]:
    return re.findall(r"\w+|\S", _WITHOUT_MEANING.sub("", text.text))


def _words(flags: CompileFlags) -> list[str]:
    pairs = [flag + value for flag, value in flags.flags]
    return [*flags.options, *flags.dialect.as_flags, *pairs]
