"""The columns of `loopfeat phases`."""

import enum

from loopfeat.features.columns import Kind
from loopfeat.features.headings import Heading
from loopfeat.features.runs.keys import APPLICATION, LOOP_FILE, LOOP_ID


class RegionKind(enum.StrEnum):
    PERIODIC = "periodic"
    IRREGULAR = "irregular"
    START_UP = "start_up"
    ENDING = "ending"
    INPUT_OUTPUT = "input_output"
    DISTURBED = "disturbed"


_INTERVAL = Heading(
    "sampling_interval_seconds",
    Kind.NUMBER,
    "The longest interval that suits this run's spectrum.",
    False,
)
BY_REGION = (
    APPLICATION,
    LOOP_ID._replace(meaning="The loop whose iterations make the period."),
    Heading("region", Kind.COUNT, "Its number, from 1.", False),
    Heading("parent_region", Kind.COUNT, "The region in whose period this one is nested."),
    Heading("depth", Kind.COUNT, "How many regions are around it.", False),
    Heading(
        "kind", Kind.TEXT, "What the run does there.", False, tuple(k.value for k in RegionKind)
    ),
    Heading("start_seconds", Kind.NUMBER, "When it starts, from the start of the run.", False),
    Heading("end_seconds", Kind.NUMBER, "When it ends.", False),
    Heading("periodic", Kind.TRUTH, "Whether it repeats itself.", False),
    Heading("period_seconds", Kind.NUMBER, "The median length of a period."),
    Heading("periods", Kind.COUNT, "How many whole periods it has."),
    Heading("iterations_per_period", Kind.COUNT, "The loop's iterations in one period."),
    Heading("confidence", Kind.RATIO, "How well each period's length fits the next."),
    Heading("representative_start_seconds", Kind.NUMBER, "The start of what stands for it."),
    Heading("representative_seconds", Kind.NUMBER, "The length of that stretch."),
    Heading("representative_error", Kind.RATIO, "The largest error in a loop's share of it."),
    _INTERVAL,
    Heading("sampling_error", Kind.RATIO, "The largest error in a share from such samples."),
    LOOP_FILE,
    Heading("signal", Kind.TEXT, "Loop events a second, from its start to its end, as JSON."),
    Heading("spectrum", Kind.TEXT, "The power at each length of period, as JSON."),
)
BY_LOOP = (
    APPLICATION,
    LOOP_ID,
    Heading(
        "share_of_run", Kind.RATIO, "The part of the run that it takes, with all it calls.", False
    ),
    Heading(
        "share_from_representatives", Kind.RATIO, "That, judged by the representatives.", False
    ),
    _INTERVAL,
    Heading("sampling_error", Kind.RATIO, "The error in its share from such samples.", False),
    LOOP_FILE,
)
