"""Ending a worker that is stuck in one call of barvinok, and knowing for which function."""

import multiprocessing
import signal
from dataclasses import dataclass

from loopfeat.features.loop import LoopFeatures

EXIT_CODE = -signal.SIGVTALRM
_BEAT_SECONDS = 0.02


@dataclass(frozen=True)
class Stall:
    """`function` held the last loop that was seen under analysis, if any was."""

    function: str


class Watch:
    """Made by the parent, and started in the worker."""

    def __init__(self, seconds):
        self.seconds = seconds
        self._function = multiprocessing.RawArray("c", 256)

    def start(self):
        """Only Python code can answer a beat, and each answer puts off a fatal timer."""
        signal.signal(signal.SIGPROF, self._beat)
        signal.setitimer(signal.ITIMER_PROF, _BEAT_SECONDS, _BEAT_SECONDS)

    def _beat(self, _, frame):
        signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds)
        while frame:
            if "loop" in frame.f_code.co_varnames[: frame.f_code.co_argcount]:
                loop = frame.f_locals.get("loop")
                if isinstance(loop, LoopFeatures):
                    self._function.value = loop.function.name.encode()[:255]
                    return
            frame = frame.f_back

    @property
    def stall(self):
        return Stall(self._function.value.decode(errors="replace"))
