"""The machine that we run on, as Linux describes it."""

import os
from pathlib import Path

from loopfeat.errors import UsageError
from loopfeat.runtime.cachesim.hardware.machine import MOST_CORES, Level, Machine, bytes_in

_PROCESSOR = Path("/sys/devices/system/cpu/cpu0")


def own_cores() -> int:
    return min(len(os.sched_getaffinity(0)), MOST_CORES)


def own_machine(cores: int, processor: Path = _PROCESSOR) -> Machine:
    try:
        folders = sorted(processor.glob("cache/index*"), key=lambda f: _read(f / "level"))
        folders = [folder for folder in folders if _read(folder / "type") != "Instruction"]
        levels = [_level(folder, processor) for folder in folders]
        return Machine("this machine", cores, tuple(levels))
    except (OSError, ValueError, UsageError):
        raise UsageError(
            "Linux does not describe this machine's caches in full; give them, as in "
            "--level 32K,8,64 --level 8M,16,64,shared"
        ) from None


def _level(folder: Path, processor: Path) -> Level:
    size, line = bytes_in(_read(folder / "size")), bytes_in(_read(folder / "coherency_line_size"))
    ways = int(_read(folder / "ways_of_associativity")) or size // line
    # The hardware threads of one core share even L1, and each is simulated as a core of its own.
    siblings = _read(processor / "topology/thread_siblings_list")
    is_shared = _read(folder / "shared_cpu_list") != siblings or int(_read(folder / "level")) > 2
    return Level(size, ways, line, is_shared and _read(folder / "level") != "1")


def _read(path: Path) -> str:
    return path.read_text().strip()
