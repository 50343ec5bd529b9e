"""What the built program's symbols and debugging information say of its addresses."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from loopfeat.errors import ProgramError, UsageError
from loopfeat.runtime.cachesim.probing.arrays import Array, Arrays
from loopfeat.runtime.cachesim.probing.marks import SITE_FILE, Site
from loopfeat.runtime.cachesim.reader import CacheReader, Extent

_SYMBOL = re.compile(r"^ *\d+: (\w+) +(\w+) (OBJECT|FILE) +(\w+) +\w+ +(?!UND)\w+ (.*)", re.M)
_SITE = re.compile(rf"{SITE_FILE}:([1-9]\d*)")
_STRIPPED = "`cache` needs the program's symbols and debugging information: leave out -s"


def require_binutils() -> None:
    for tool in ("readelf", "addr2line"):
        if not shutil.which(tool):
            raise UsageError(f"`cache` needs {tool}, which is part of binutils")


def read_variables(
    binary: Path, names: Collection[str], arrays: Arrays
) -> tuple[int, list[Extent]]:
    """The address of `__loopfeat_buffer`, and the static variables that have these names."""
    anchor, file, found = None, "", []
    table = _output(["readelf", "-sW", str(binary)]).partition("'.symtab'")[2]
    for value, size, kind, binding, symbol in _SYMBOL.findall(table):
        # A function's static is `name.1` to gcc, and `function.name` to clang.
        name = next((part for part in symbol.split(".")[::-1] if not part.isdigit()), "")
        if kind == "FILE":
            file = os.path.basename(symbol)
        elif symbol == "__loopfeat_buffer":
            anchor = int(value, 16)
        elif name in names and (binding != "LOCAL" or file != CacheReader.sink):
            found.append((name, file if binding == "LOCAL" else "", int(value, 16), int(size, 0)))
    if anchor is None:
        raise ProgramError(_STRIPPED)
    namesakes, seen = Counter(name for name, *_ in found), Counter[tuple[str, str]]()
    variables = []
    for name, file, start, size in found:
        seen[name, file] += 1
        where = file if seen[name, file] == 1 else f"{file} #{seen[name, file]}"
        number = arrays.number_of(Array(name, where if namesakes[name] > 1 else ""))
        variables.append(Extent(start, start + size, number))
    return anchor, variables


def sites_at(binary: Path, instructions: Iterable[int], sites: Sequence[Site]) -> dict[int, Site]:
    """Code that was inlined from a system header belongs to its call."""
    ordered = sorted(instructions)
    answer = _output(["addr2line", "-a", "-i", "-e", str(binary)], "\n".join(map(hex, ordered)))
    return {
        instruction: sites[int(found[1]) - 1]
        for instruction, places in zip(ordered, f"\n{answer}".split("\n0x")[1:], strict=True)
        if (found := _SITE.search(places)) and int(found[1]) <= len(sites)
    }


def _output(command: list[str], given: str = "") -> str:
    run = subprocess.run(
        command,
        input=given,
        capture_output=True,
        errors="replace",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        check=False,
    )
    if run.returncode:
        raise ProgramError(f"{run.stderr.rstrip()}\n{command[0]} could not read the program")
    return run.stdout
