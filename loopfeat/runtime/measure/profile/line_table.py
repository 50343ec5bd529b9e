"""From an instruction's address to the loops around it, by way of the debugging information."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.program import ProgramUnderTest

# Positions in `ProgramUnderTest.loops`, from the outside in.
Nest = tuple[int, ...]

_ENTER, _LEAVE = "#loopfeat enter ", "#loopfeat leave"
_LINE_MARKER = re.compile(r"\s*#\s*(line\s+)?\d")
_PLACE = re.compile(r"loopfeat-unit-(\d+)\.c:([1-9]\d*)")


class LineTable:
    """`texts` are the program's own tokens, laid out so that no line crosses a loop's edge."""

    def __init__(self, program: ProgramUnderTest) -> None:
        self.texts: list[str] = []
        self._nests: list[list[Nest]] = []
        for translation in program.translations:
            edits = Edits(translation.text)
            for function in translation.unit.functions:
                for loop in function.loops:
                    if (position := program.positions.get(loop)) is not None:
                        edits.wrap_loop(loop, f"\n{_ENTER}{position}\n", f"\n{_LEAVE}\n")
            self._add(edits.applied())

    def _add(self, marked: str) -> None:
        lines = [f'# 1 "loopfeat-unit-{len(self.texts)}.c"']
        nest: Nest = ()
        nests = [nest]
        for line in marked.split("\n"):
            if line.startswith(_ENTER):
                nest = (*nest, int(line.removeprefix(_ENTER)))
            elif line == _LEAVE:
                nest = nest[:-1]
            elif not _LINE_MARKER.match(line):
                lines.append(line)
                nests.append(nest)
        self.texts.append("\n".join(lines) + "\n")
        self._nests.append(nests)

    def nests(self, binary: Path, addresses: Iterable[int]) -> dict[int, Nest]:
        """Inlined code is also in the loops around its call."""
        ordered = sorted(addresses)
        answer = binutil(["addr2line", "-a", "-i", "-e", str(binary)], map(hex, ordered))
        if not _PLACE.search(answer):
            raise ProgramError("counting with Valgrind needs debugging information: leave out -s")
        nests: dict[int, Nest] = {}
        nest: Nest = ()
        for address, places in zip(ordered, f"\n{answer}".split("\n0x")[1:], strict=True):
            found = [_PLACE.search(place) for place in places.splitlines()[1:]]
            # clang gives no line to some instructions. They go with the one before.
            if found[0] or "loopfeat-unit-" not in places:
                lines = [place for place in reversed(found) if place]
                nest = tuple(loop for at in lines for loop in self._nests[int(at[1])][int(at[2])])
            nests[address] = nest
        return nests


def binutil(command: list[str], lines: Iterable[str] = ()) -> str:
    run = subprocess.run(
        command, input="\n".join(lines), capture_output=True, errors="replace", check=False
    )
    if run.returncode:
        raise ProgramError(f"{run.stderr.rstrip()}\n{command[0]} could not read the program")
    return run.stdout
