"""Places for the timed copy's code.

Probes move the code after them, and a tight loop that comes to straddle two cache lines may run a
third slower with the very same instructions.
"""

from typing import NamedTuple


class Layout(NamedTuple):
    shift: int = 0
    flags: tuple[str, ...] = ()

    @property
    def padding(self) -> str:
        """C for bytes that the linker puts before all of the program's functions."""
        assembly = f'.pushsection .text.unlikely, \\"ax\\"\\n.skip {self.shift}\\n.popsection'
        return f'\n__asm__("{assembly}");\n' if self.shift else ""


LAYOUTS = (Layout(), Layout(flags=("-falign-loops=64",)), Layout(32), Layout(16), Layout(48))
