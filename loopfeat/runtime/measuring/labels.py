"""The columns of a labels file, and the measurement that fills them."""

import json
import os
import platform
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from loopfeat.features.columns import STANDARD, Cell, Column, Kind
from loopfeat.features.loop import LoopFeatures
from loopfeat.runtime.measuring import valgrind
from loopfeat.runtime.measuring.experiment import Counted, Experiment
from loopfeat.runtime.measuring.instructions import VALGRIND, Instructions, count_instructions
from loopfeat.runtime.measuring.timing import Timed, time_loops
from loopfeat.version import __version__

KEYS = STANDARD[:2]
_SECOND_DECIMALS, _SHARE_DECIMALS, _VARIATION_DECIMALS = 9, 6, 8


@dataclass(frozen=True, slots=True)
class Label:
    counted: Counted
    timed: Timed
    # By source, the preferred one first.
    instructions: dict[str, Instructions]


@dataclass(frozen=True, slots=True)
class Measurement:
    labels: dict[LoopFeatures, Label]
    instruction_sources: tuple[str, ...]
    setup: dict[str, object]
    timed_seconds: float

    @property
    def columns(self) -> list[Column]:
        """All but the keys."""
        setup = json.dumps(self.setup)
        picks = [
            *_MEASURED,
            *(_INSTRUCTIONS if self.instruction_sources else ()),
            *(_BESIDE if len(self.instruction_sources) > 1 else ()),
            ("setup", Kind.TEXT, lambda _: setup),
        ]
        return [self._column(*pick) for pick in picks]

    def _column(self, name: str, kind: Kind, pick: Callable[[Label], Cell]) -> Column:
        return Column(name, kind, "", lambda loop: pick(self.labels[loop]), may_be_empty=True)


def measure_loops(experiment: Experiment, repeat: int, with_instructions: bool) -> Measurement:
    """The plain program must have run."""
    counted = experiment.count()
    sources = count_instructions(experiment, counted, repeat) if with_instructions else {}
    times = time_loops(experiment, counted, repeat)
    labels = {
        loop: Label(
            counted[number],
            times.loops[number],
            {name: found for name, loops in sources.items() if (found := loops[number])},
        )
        for number, loop in enumerate(experiment.subject.loops)
    }
    setup = _setup(experiment, repeat)
    if VALGRIND in sources:
        setup[VALGRIND] = valgrind.version()
    return Measurement(labels, tuple(sources), setup, times.seconds)


def _setup(experiment: Experiment, repeat: int) -> dict[str, object]:
    builder = experiment.builder
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "loopfeat": __version__,
        "compiler": builder.compiler_version(),
        "cflags": builder.all_cflags,
        "preprocessor": [flag + value for flag, value in builder.recipe.flags.flags],
        "std": builder.recipe.flags.dialect.name,
        "ldflags": builder.recipe.ldflags,
        "arguments": experiment.runner.arguments,
        "repeat": repeat,
        "cpu": processor[1] if processor else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        **{name: value for name, value in os.environ.items() if name.startswith("OMP_")},
        **experiment.setup.description,
    }


def _rounded(value: float | None, decimals: int) -> float | None:
    return None if value is None else round(value, decimals)


def _instructions(field: str, source: str | None = None) -> Callable[[Label], Cell]:
    def pick(label: Label) -> Cell:
        found = label.instructions.get(source or next(iter(label.instructions), ""))
        return _rounded(getattr(found, field), _VARIATION_DECIMALS) if found else None

    return pick


_Picks = Sequence[tuple[str, Kind, Callable[[Label], Cell]]]
_MEASURED: _Picks = (
    ("measured_executions", Kind.COUNT, lambda label: label.counted.executions),
    ("measured_iterations", Kind.COUNT, lambda label: label.counted.iterations),
    ("inclusive_seconds", Kind.NUMBER, lambda x: _rounded(x.timed.inclusive, _SECOND_DECIMALS)),
    ("exclusive_seconds", Kind.NUMBER, lambda x: _rounded(x.timed.exclusive, _SECOND_DECIMALS)),
    ("share_of_run", Kind.RATIO, lambda label: _rounded(label.timed.share, _SHARE_DECIMALS)),
    ("timing", Kind.TEXT, lambda label: label.timed.timing.value),
    ("seconds_cv", Kind.NUMBER, lambda label: _rounded(label.timed.variation, _SHARE_DECIMALS)),
)
_INSTRUCTIONS: _Picks = (
    ("inclusive_instructions", Kind.COUNT, _instructions("inclusive")),
    ("exclusive_instructions", Kind.COUNT, _instructions("exclusive")),
    ("instruction_source", Kind.TEXT, lambda label: next(iter(label.instructions), None)),
    ("instructions_cv", Kind.NUMBER, _instructions("variation")),
)
_BESIDE: _Picks = (
    ("valgrind_inclusive_instructions", Kind.COUNT, _instructions("inclusive", VALGRIND)),
    ("valgrind_exclusive_instructions", Kind.COUNT, _instructions("exclusive", VALGRIND)),
)
