"""The columns of a labels file, and the measurement that fills them."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from loopfeat.features.columns import FILE, STANDARD, Cell, Column, Row
from loopfeat.features.headings import BESIDE, INSTRUCTIONS, MEASURED, SETUP, Heading
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import SIZES_DEFAULTED, row_of
from loopfeat.inputs.sources import contained
from loopfeat.runtime.counting import Counted, count_loops
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.instructions import (
    HARDWARE,
    VALGRIND,
    Instructions,
    count_instructions,
)
from loopfeat.runtime.measure.profile import valgrind
from loopfeat.runtime.measure.short_loops import with_sampled_loops
from loopfeat.runtime.measure.timing import Timed, time_briefly, time_loops
from loopfeat.runtime.tables import description_of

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

    def columns(self, features: Sequence[Column]) -> tuple[Column, ...]:
        """Those that the first version did not write come last, so the others keep their places."""
        setup = json.dumps(self.setup)
        picks = _PICKS | {SETUP.name: lambda _: setup}
        headings = [
            *MEASURED,
            *(INSTRUCTIONS if self.instruction_sources else ()),
            *(BESIDE if len(self.instruction_sources) > 1 else ()),
            SETUP,
        ]
        return (
            *[column for column in features if column is not SIZES_DEFAULTED],
            *[self._column(heading, picks[heading.name]) for heading in headings],
            *([] if FILE in features else [FILE]),
            *([SIZES_DEFAULTED] if SIZES_DEFAULTED in features else []),
        )

    def rows(
        self, loops: Iterable[LoopFeatures], features: tuple[Column, ...], default_size: int | None
    ) -> list[Row]:
        labels, rows = tuple(c for c in self.columns(features) if c not in features), []
        for loop in loops:
            with contained(loop.application):
                rows.append(row_of(loop.at({}, default_size), features) | row_of(loop, labels))
        return rows

    def _column(self, heading: Heading, pick: Callable[[Label], Cell]) -> Column:
        return Column(compute=lambda loop: pick(self.labels[loop]), **heading._asdict())


def possible_columns(
    features: Sequence[Column], with_instructions: bool
) -> list[tuple[Column, ...]]:
    """Only a run tells how many sources of instruction counts work."""
    sources = [(VALGRIND,), (HARDWARE, VALGRIND)] if with_instructions else [()]
    return [Measurement({}, each, {}, 0).columns(features) for each in sources]


def measure_loops(
    experiment: Experiment, repeat: int, with_instructions: bool, is_thorough: bool = False
) -> Measurement:
    """The plain program must have run."""
    counted = count_loops(experiment.harness)
    sources = count_instructions(experiment, counted, repeat) if with_instructions else {}
    is_thorough |= repeat > 1
    times = (
        time_loops(experiment, counted, repeat)
        if is_thorough
        else time_briefly(experiment, counted)
    )
    if is_thorough or not experiment.harness.prints_much:
        times = with_sampled_loops(experiment, counted, times, repeat)
    labels = {
        loop: Label(
            counted[number],
            times.loops[number],
            {name: found for name, loops in sources.items() if (found := loops[number])},
        )
        for number, loop in enumerate(experiment.program.loops)
    }
    setup = description_of(experiment.harness, repeat) | {"thorough": is_thorough}
    if VALGRIND in sources:
        setup[VALGRIND] = valgrind.version()
    return Measurement(labels, tuple(sources), setup, times.seconds)


def _rounded(value: float | None, decimals: int) -> float | None:
    return None if value is None else round(value, decimals)


def _instructions(field: str, source: str | None = None) -> Callable[[Label], Cell]:
    def pick(label: Label) -> Cell:
        found = label.instructions.get(source or next(iter(label.instructions), ""))
        return _rounded(getattr(found, field), _VARIATION_DECIMALS) if found else None

    return pick


_PICKS: dict[str, Callable[[Label], Cell]] = {
    "measured_executions": lambda label: label.counted.executions,
    "measured_iterations": lambda label: label.counted.iterations,
    "inclusive_seconds": lambda label: _rounded(label.timed.inclusive, _SECOND_DECIMALS),
    "exclusive_seconds": lambda label: _rounded(label.timed.exclusive, _SECOND_DECIMALS),
    "share_of_run": lambda label: _rounded(label.timed.share, _SHARE_DECIMALS),
    "timing": lambda label: label.timed.timing.value,
    "seconds_cv": lambda label: _rounded(label.timed.variation, _SHARE_DECIMALS),
    "inclusive_instructions": _instructions("inclusive"),
    "exclusive_instructions": _instructions("exclusive"),
    "instruction_source": lambda label: next(iter(label.instructions), None),
    "instructions_cv": _instructions("variation"),
    "valgrind_inclusive_instructions": _instructions("inclusive", VALGRIND),
    "valgrind_exclusive_instructions": _instructions("exclusive", VALGRIND),
}
