"""Reading callgrind's profile, as written with `--dump-instr=yes --compress-pos=no`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Call:
    """All calls from one instruction to one frame, and the instructions until they returned."""

    address: int | None
    callee: str
    times: int
    instructions: int


@dataclass(slots=True)
class Frame:
    """A function under one chain of callers. An address outside the program itself is None."""

    name: str = ""
    executed: Counter[int | None] = field(default_factory=Counter)
    calls: list[Call] = field(default_factory=list)
    # How often each jump of the program was taken, by its address and its target.
    jumps: Counter[tuple[int, int]] = field(default_factory=Counter)


def read_profile(lines: Iterable[str], binary: str) -> dict[str, Frame]:
    frames: dict[str, Frame] = defaultdict(Frame)
    objects: dict[str, str] = {}
    frame, callee, is_own = Frame(), "", False
    # A call or a jump takes two lines, of which the second has its address.
    pending, times, target = "", 0, 0
    for line in lines:
        if line.startswith("0"):
            position, *cost = line.split()
            address, instructions = int(position, 16) if is_own else None, sum(map(int, cost))
            if not pending:
                frame.executed[address] += instructions
            elif pending == "calls":
                frame.calls.append(Call(address, callee, times, instructions))
            elif address is not None:
                frame.jumps[address, target] += times
            pending = ""
            continue
        # A name is `(id) text` the first time, and `(id)` after that.
        key, _, value = line.rstrip("\n").partition("=")
        first, _, text = value.partition(" ")
        if key in ("ob", "cob"):
            objects.setdefault(first, text)
        elif key in ("fn", "cfn") and text:
            frames[first].name = text
        match key:
            case "ob":
                is_own = objects[first] == binary
            case "fn":
                frame = frames[first]
            case "cfn":
                callee = first
            case "calls" | "jump" | "jcnd":
                pending, times, target = key, int(first.partition("/")[0]), int(text, 16)
    return dict(frames)
