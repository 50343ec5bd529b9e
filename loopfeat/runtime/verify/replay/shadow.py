"""For each byte, when it was last written and read, and by which site."""

from dataclasses import dataclass, field

from loopfeat.runtime.verify.replay.executions import OUTSIDE, Loss, Pass

_WORD = 4
# The pass that a reference was made in, and its site.
Touch = tuple[Pass, int]
UNTOUCHED: Touch = (OUTSIDE, 0)


@dataclass(slots=True)
class Cell:
    write: Touch = UNTOUCHED
    # Since that write, oldest first.
    reads: list[Touch] = field(default_factory=list)
    # The loops whose private copies would have kept that write from here.
    losses: tuple[Loss, ...] = ()


class Shadow:
    """A word has one cell until a reference takes only a part of it, and then one a byte."""

    def __init__(self) -> None:
        self._words: dict[int, list[Cell]] = {}
        # It ticks when code without probes may have written to memory.
        self.epoch = 0

    def cells(self, address: int, width: int) -> list[Cell]:
        """The list is not the caller's to change."""
        words, end = self._words, address + width
        if not address % _WORD and (first := words.get(address)):
            if width == _WORD:
                return first
            if width == 2 * _WORD and (second := words.get(address + _WORD)):
                return first + second
        found: list[Cell] = []
        for word in range(address & -_WORD, end, _WORD):
            cells = words.get(word) or words.setdefault(word, [Cell()])
            if word < address or word + _WORD > end:
                if len(cells) == 1:
                    one = cells[0]
                    cells += [Cell(one.write, [*one.reads], one.losses) for _ in range(_WORD - 1)]
                cells = cells[max(0, address - word) : end - word]
            found += cells
        return found

    def known(self, address: int, width: int) -> list[Cell]:
        """The cells that exist, of the words that start in these bytes."""
        words, extent = self._words, range(-(-address // _WORD) * _WORD, address + width, _WORD)
        starts = extent if len(extent) < len(words) else [word for word in words if word in extent]
        return [cell for word in starts for cell in words.get(word, ())]

    def forget(self, address: int, width: int) -> None:
        end = address + width
        whole = range(-(-address // _WORD) * _WORD, end & -_WORD, _WORD)
        is_few = len(whole) < len(self._words)
        for word in whole if is_few else [word for word in self._words if word in whole]:
            self._words.pop(word, None)
        head, tail = min(whole.start, end), max(whole.stop, address)
        for start, stop in ((address, head), (tail, end)):
            for cell in self.cells(start, stop - start) if stop > start else ():
                cell.write, cell.reads, cell.losses = UNTOUCHED, [], ()
