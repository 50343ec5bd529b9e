"""Asking the compiler which loops it vectorised, and why it left the others."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.compiler import compiler_version, find_compiler
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.frontend.preprocessing.spelling import flag_words, path_literal
from loopfeat.frontend.preprocessing.target import as_words
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import SourceFile

_PASSES = "loop-vectorize|loop-unroll|loop-idiom"
_MESSAGE = re.compile(
    r"^(.+?):(\d+):(\d+): (?:optimized|missed|remark): +(.*?)(?: \[-R.*\])?$", re.M
)
# After a `#line`, clang puts a remark at the function, and its real place in a note.
_MISPLACED = re.compile(
    r"^(.+?:\d+:\d+)(: remark: .*)\n"
    r"\1: note: could not determine the original source location for (.*)$",
    re.M,
)
_VECTORISED = re.compile(r"loop vectorized|vectorized loop")
_REFUSED = re.compile(
    r"couldn't vectorize loop|loop not vectorized|the cost-model indicates that vec"
)
_REPLACED = re.compile(
    r"[1-9]\d* library calls|completely unrolled|into a call to llvm.mem|Formed a call"
)
_UNROLLED = re.compile(r"unrolled")
_REASON = re.compile(r"(?:loop )?not vectorized[:,] *(.*)|(the cost-model indicates that vec.*)")
# gcc goes on with statements of its own, which mean nothing to the reader.
_INTERNALS = re.compile(r"(: | between data-refs | _\d| \w+_\d|\. Use ).*")


class Message(NamedTuple):
    file: str
    line: int
    column: int
    text: str

    @property
    def tells_of_vectorising(self) -> bool:
        return bool(_VECTORISED.match(self.text))

    @property
    def tells_of_unrolling(self) -> bool:
        return bool(_UNROLLED.search(self.text))


class Remark(NamedTuple):
    """`is_vectorised` is None where the compiler did not decide, as for a loop that it removed."""

    is_vectorised: bool | None
    text: str


def remark_flags(with_reasons: bool) -> list[str]:
    if "clang" in compiler_version():
        kinds = ("", "-missed", "-analysis") if with_reasons else ("",)
        return [*[f"-Rpass{kind}={_PASSES}" for kind in kinds], "-fno-caret-diagnostics"]
    # With the second, gcc places a macro's code at its use, as clang does.
    return ["-fopt-info-vec-loop-optimized" + "-missed" * with_reasons, "-ftrack-macro-expansion=0"]


def messages_in(output: str) -> Iterator[Message]:
    for file, line, column, text in _MESSAGE.findall(_MISPLACED.sub(r"\3\2", output)):
        yield Message(file, int(line), int(column), text)


def remarks_on(source: Opened, unit: ir.Unit, cflags: Sequence[str]) -> dict[ir.Loop, Remark]:
    loops: dict[str, list[ir.Loop]] = defaultdict(list)
    for function in unit.functions:
        for loop in function.loops:
            loops[_identity(loop.span.file.name)].append(loop)
    said: dict[ir.Loop, list[Message]] = defaultdict(list)
    unclear: set[ir.Loop] = set()
    refused: list[ir.Loop] = []
    for message in messages_in(_compiled(source, cflags)):
        owners = _loops_at(message, loops[_identity(message.file)])
        # gcc gives the reason on the next line, and places it at the statement to blame.
        if refused and _REASON.match(message.text):
            owners = refused
        refused = owners if message.text.startswith("couldn't") else []
        unclear.update(owners if len(owners) > 1 else ())
        for loop in owners:
            said[loop].append(message)
    several = Remark(None, "it shares its place with another loop, as in one macro")
    return {
        loop: several if loop in unclear else _summary(said[loop])
        for own in loops.values()
        for loop in own
    }


@lru_cache(maxsize=256)
def _identity(name: str) -> str:
    return os.path.realpath(name)


def _compiled(source: Opened, cflags: Sequence[str]) -> str:
    main, flags = source.main, source.flags
    words = flag_words(flags)
    words += [*flags.dialect.as_flags, *as_words(flags.options), *cflags, "-w", "-fno-lto"]
    # The text goes in on standard input, so that no file name is ever taken for a flag.
    folder = ["-iquote", str(main.path.parent)] if main.path else []
    run = subprocess.run(
        [
            *find_compiler(),
            *folder,
            *words,
            *remark_flags(with_reasons=True),
            "-S",
            "-o",
            os.devnull,
            "-xc",
            "-",
        ],
        input=f"#line 1 {path_literal(main.name)}\n{main.text}",
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"LC_ALL": "C"},
        check=False,
    )
    if run.returncode:
        errors = [line for line in run.stderr.splitlines() if "error" in line]
        raise SourceError(
            f"{main.name}: the compiler gives no remarks: {next(iter(errors), 'it failed')}"
        )
    return run.stderr


def _loops_at(message: Message, loops: Sequence[ir.Loop]) -> list[ir.Loop]:
    """The innermost around the place, or all of those that the same text expands to."""
    near = [loop for loop in loops if loop.span.line - len(loop.pragmas) <= message.line]
    near = [loop for loop in near if message.line <= loop.span.end.line]
    if not near:
        return []
    place = message.line, _characters(near[0].span.file, message)
    extents = {loop: _extent(loop) for loop in near}
    around = [loop for loop, (start, end) in extents.items() if start <= place < end]
    # A loop under a directive is placed at that.
    around += [loop for loop in near if loop.pragmas and message.line < loop.span.line]
    last = max((extents[loop][0] for loop in around), default=None)
    return [loop for loop in around if extents[loop][0] == last]


def _extent(loop: ir.Loop) -> tuple[tuple[int, int], tuple[int, int]]:
    start, end = loop.span.start, loop.span.end
    return (start.line, start.column), (end.line, end.column)


def _characters(file: SourceFile, message: Message) -> int:
    """Compilers count bytes."""
    line = "".join(file.lines[message.line - 1 : message.line]).encode(errors="surrogateescape")
    return len(line[: message.column - 1].decode(errors="surrogateescape")) + 1


def _summary(messages: Sequence[Message]) -> Remark:
    """A loop may have several copies, as by inlining. One that is vectorised is enough."""
    for message in messages:
        if message.tells_of_vectorising:
            return Remark(True, message.text)
    if any(_REFUSED.match(message.text) for message in messages):
        reasons = [found[1] or found[2] for m in messages if (found := _REASON.match(m.text))]
        return Remark(False, _INTERNALS.sub("", next(iter(reasons), "no reason given")).rstrip("."))
    for message in messages:
        if _REPLACED.search(message.text):
            return Remark(
                None,
                "completely unrolled"
                if message.tells_of_unrolling
                else "replaced by a library call",
            )
    return Remark(None, "the compiler said nothing of it")
