"""Timing loops that are too short for a clock, by looking at which of them are running."""

import mmap
import struct
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.runtime.instrument.loops import ALWAYS, INLINE, IS_ON
from loopfeat.runtime.process import Watch
from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

# As in `probes/signs.c`.
_ROOM = 1 << 16
MOST_SIGNS = _ROOM - 1
_PAUSE, _LOOKS_A_CHECK = 50e-6, 32
# With fewer looks at it, a loop's time is mostly chance.
FEWEST_SAMPLES = 10
_SIGNS = (
    f"extern volatile unsigned char __loopfeat_signs[]; {INLINE} int __loopfeat_raise(int n) "
    f"{{ __loopfeat_signs[n] = 1; return n; }} {INLINE} void __loopfeat_lower(int *n) "
    "{ __loopfeat_signs[*n] = 0; }"
)
_CLOCKS = (
    f"{IS_ON} {INLINE} int __loopfeat_start(int n) "
    f"{{ if ({ALWAYS}) __loopfeat_clock(n, -1); return n; }} "
    f"{INLINE} void __loopfeat_stop(int *n) {{ if ({ALWAYS}) __loopfeat_clock(*n, 1); }}"
)
_CLOCK = struct.Struct("q8x")


def sign_for(number: int) -> str:
    """A declaration. The sign is up until its block is left."""
    cleanup = "__attribute__((__cleanup__(__loopfeat_lower)))"
    return f"int __loopfeat_sign_{number} {cleanup} = __loopfeat_raise({number});"


def clock_for(number: int) -> str:
    cleanup = "__attribute__((__cleanup__(__loopfeat_stop)))"
    return f"int __loopfeat_clock_{number} {cleanup} = __loopfeat_start({number});"


@dataclass(frozen=True, slots=True)
class Samples:
    # For each set of loops that was seen running together, the seconds and the number of looks.
    seen: dict[frozenset[int], tuple[float, int]]

    @property
    def seconds(self) -> float:
        return sum(seconds for seconds, _ in self.seen.values())

    def of(self, loop: int, without: Collection[int] = ()) -> tuple[float, int]:
        own = [
            pair for loops, pair in self.seen.items() if loop in loops and loops.isdisjoint(without)
        ]
        return sum(seconds for seconds, _ in own), sum(looks for _, looks in own)


class Sampler(SharedBuffer):
    sink = "signs.c"

    def __init__(self, scratch: Path, loops: int) -> None:
        loops = min(loops, MOST_SIGNS)
        self._signs_at = _ROOM * (1 + (COMMON + (loops + 1) * _CLOCK.size) // _ROOM)
        super().__init__(scratch, loops, self._signs_at + _ROOM, 0)

    def declarations(self) -> str:
        return f"{super().declarations()} {_SIGNS} {_CLOCKS}"

    def clocked(self) -> list[float]:
        """The seconds of each loop that had a clock in the last run."""
        return [nanoseconds / 1e9 for (nanoseconds,) in self.records(COMMON, _CLOCK, self.length)]

    def run(self, run: Callable[[Watch], object]) -> Samples:
        """`run` runs the program under the watch that it is given."""
        seconds: dict[bytes, float] = defaultdict(float)
        looks: dict[bytes, int] = defaultdict(int)
        self.clear(self._signs_at)

        def watch(is_running: Callable[[], bool]) -> bool:
            before, then = b"\0", time.perf_counter()
            while is_running():
                for _ in range(_LOOKS_A_CHECK):
                    time.sleep(_PAUSE)
                    now, up = time.perf_counter(), signs[: self.length + 1]
                    # Either look may stand for the time between two.
                    seconds[before] += (now - then) / 2
                    seconds[up] += (now - then) / 2
                    looks[up] += 1
                    before, then = up, now
            return False

        with (
            self.path.open("rb") as file,
            mmap.mmap(file.fileno(), _ROOM, prot=mmap.PROT_READ, offset=self._signs_at) as signs,
        ):
            run(watch)
        if self.outcome()[1]:
            raise ProgramError("the probes could not share their signs with loopfeat")
        # The last sign is up from the program's start to its end.
        return Samples(
            {
                frozenset(n for n, is_up in enumerate(up[:-1]) if is_up): (seconds[up], looks[up])
                for up in seconds
                if up[-1]
            }
        )
