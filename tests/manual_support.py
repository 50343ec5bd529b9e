"""Reading the manual's pages, and following their examples as a reader would.

| in a page                                | what happens                                       |
| `<!-- file: NAME -->` before a block     | The block is saved under that name.                |
| `<!-- patch: NAME -->` before a diff     | The diff is applied to that file.                  |
| a `console` block                        | It runs on a terminal, and must print what it has. |
| a `sh` block                             | Its `loopfeat` commands run, and must succeed.     |
| a `python` or `pycon` block              | It runs, the second as a doctest.                  |
"""

import glob
import os
import pty
import re
import shlex
import subprocess
from contextlib import suppress
from typing import NamedTuple

from support import ROOT, ForkedCommand

PAGES = [ROOT / "README.md", ROOT / "benchmarks/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_BLOCK = re.compile(r"^(?:<!-- (file|patch): (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
_WIPED = re.compile(r"[^\n]*\r\x1b\[K")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Block(NamedTuple):
    action: str
    file: str
    language: str
    text: str


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks_of(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text("utf-8"))]


def prose_of(page):
    return _BLOCK.sub("", page.read_text("utf-8"))


def commands_of(script):
    """The words of each line of a `sh` block, after any variables that the line sets."""
    for line in script.replace("\\\n", " ").splitlines():
        if words := shlex.split(re.sub(r"^(\w+=\S+ )+", "", line), comments=True):
            yield words


def exchanges_of(transcript):
    """Each command of a `console` block, with what it prints."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)


def patched(text, diff):
    def side(sign):
        return "".join(line[1:] for line in diff.splitlines(True) if line[0] in (" ", sign))

    assert text.count(side("-")) == 1
    return text.replace(side("-"), side("+"))


def as_seen(output):
    """Without what a page cannot show: colours, wiped text, and white space at the ends."""
    output = _WIPED.sub("", output)
    return "\n".join(line.rstrip() for line in _COLOUR.sub("", output).splitlines()).rstrip()


def run_on_terminal(words):
    """The exit status and all the output of a `loopfeat` command. A fork spares the imports."""
    source = os.devnull
    if "<" in words:
        *words, _, source = words
    words = [match for word in words for match in sorted(glob.glob(word)) or [word]]
    screen, terminal = pty.openpty()
    streams = [os.open(source, os.O_RDONLY), terminal, terminal]
    child = ForkedCommand(words, streams, environment={"COLUMNS": "100", "TERM": "xterm"})
    os.close(streams[0])
    os.close(terminal)
    output = b""
    # Linux ends the reading with an error once the other side is closed.
    with suppress(OSError):
        while chunk := os.read(screen, 65536):
            output += chunk
    os.close(screen)
    return child.wait(), output.decode()


def run_line(line, last_status):
    """The exit status and the output of one line of a `console` block."""
    if line.startswith("loopfeat "):
        return run_on_terminal(shlex.split(line))
    script = f"(exit {last_status}); {line}"
    result = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
    return 0, result.stdout
