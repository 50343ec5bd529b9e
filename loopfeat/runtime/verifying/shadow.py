"""For each byte, when it was last written and read, and by which site."""

from dataclasses import dataclass, field

_WORD = 4
# A time, and the site of a reference.
Touch = tuple[int, int]


@dataclass(slots=True)
class Cell:
    write: Touch = (-1, 0)
    # Since that write, oldest first.
    reads: list[Touch] = field(default_factory=list)


class Shadow:
    """A word has one cell until a reference takes only a part of it, and then one a byte."""

    def __init__(self) -> None:
        self._words: dict[int, list[Cell]] = {}

    def cells(self, address: int, width: int) -> list[Cell]:
        found: list[Cell] = []
        words, end = self._words, address + width
        for word in range(address & -_WORD, end, _WORD):
            cells = words.get(word) or words.setdefault(word, [Cell()])
            if word < address or word + _WORD > end:
                if len(cells) == 1:
                    cells += [Cell(cells[0].write, [*cells[0].reads]) for _ in range(_WORD - 1)]
                cells = cells[max(0, address - word) : end - word]
            found += cells
        return found

    def forget(self, address: int, width: int) -> None:
        end = address + width
        whole = range(-(-address // _WORD) * _WORD, end & -_WORD, _WORD)
        is_few = len(whole) < len(self._words)
        for word in whole if is_few else [word for word in self._words if word in whole]:
            self._words.pop(word, None)
        head, tail = min(whole.start, end), max(whole.stop, address)
        for start, stop in ((address, head), (tail, end)):
            for cell in self.cells(start, stop - start) if stop > start else ():
                cell.write, cell.reads = (-1, 0), []
