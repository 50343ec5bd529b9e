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

    executed: Counter[int | None] = field(default_factory=Counter)
    calls: list[Call] = field(default_factory=list)


def read_profile(lines: Iterable[str], program: str) -> dict[str, Frame]:
    frames: dict[str, Frame] = defaultdict(Frame)
    objects: dict[str, str] = {}
    frame, callee, is_own, times = Frame(), "", False, None
    for line in lines:
        if line.startswith("0"):
            position, *cost = line.split()
            address, instructions = int(position, 16) if is_own else None, sum(map(int, cost))
            if times is None:
                frame.executed[address] += instructions
            else:
                frame.calls.append(Call(address, callee, times, instructions))
            times = None
            continue
        # A name is `(id) text` the first time, and `(id)` after that.
        key, _, value = line.rstrip("\n").partition("=")
        first, _, text = value.partition(" ")
        if key in ("ob", "cob"):
            objects.setdefault(first, text)
        match key:
            case "ob":
                is_own = objects[first] == program
            case "fn":
                frame = frames[first]
            case "cfn":
                callee = first
                frames.setdefault(callee, Frame())
            case "calls":
                times = int(first)
    return dict(frames)
