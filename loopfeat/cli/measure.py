"""`loopfeat measure`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.destination import Destination, described
from loopfeat.cli.extract import Append, DefaultSize, Extended, FormatOption, Numeric, WithFeatures
from loopfeat.cli.launching import (
    Files,
    ShowOutput,
    harness_for,
    show_output_of,
    with_launch_options,
)
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.features.headings import Timing
from loopfeat.features.rows import RowSpec
from loopfeat.runtime.launch import Launch
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.runtime.measure.labels import Measurement


@with_common_options
@with_launch_options
def measure(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    repeat: Annotated[
        int, typer.Option(min=1, metavar="N", help="Give the median of N runs, and their spread.")
    ] = 1,
    thorough: Annotated[
        bool,
        typer.Option("--thorough", help="Spend more runs on closer times; --repeat implies it."),
    ] = False,
    instructions: Annotated[
        bool, typer.Option("--instructions", help="Count each loop's instructions too.")
    ] = False,
    show_output: ShowOutput = False,
    append: Append = False,
    with_features: WithFeatures = False,
    extended: Extended = False,
    numeric: Numeric = False,
    default_size: DefaultSize = None,
) -> None:
    """Build and RUN your program, and write what each loop cost.

    This runs your code, several times and with your rights. With neither --cflags nor -p it is
    built with -O2.
    """
    from loopfeat.runtime.measure.experiment import Experiment
    from loopfeat.runtime.measure.labels import KEYS, measure_loops, possible_columns
    from loopfeat.runtime.measure.shifted_ids import shifted_ids
    from loopfeat.runtime.measure.table import FEATURES, hottest, print_labels

    destination = Destination.of(output, format_, append)
    spec = RowSpec.for_run(with_features, extended, numeric, default_size)
    features = FEATURES if destination.is_table else spec.columns if spec else KEYS
    destination.require_room_for(*possible_columns(features, instructions))
    launch = launch.or_with(common.build_dir, "-O2")
    with harness_for(launch, files, common, output) as harness:
        for warning in shifted_ids(harness.program, harness.builder.recipe, common.settings):
            shared.warn(warning)
        experiment = Experiment(harness)
        plain = harness.run_plain()
        if show_output:
            show_output_of(plain)
        measurement = measure_loops(experiment, repeat, instructions, thorough)
        for warning in harness.warnings_of_other_output():
            shared.warn(warning)
    loops = hottest(measurement.labels) if destination.is_table else measurement.labels
    rows = measurement.rows(loops, features, default_size)
    if destination.is_table:
        files_with_loops = {loop.application for loop in measurement.labels}
        print_labels(rows, len(measurement.labels), len(files_with_loops) > 1)
    else:
        settings = described(spec or RowSpec(), common) | {"setup": measurement.setup}
        destination.write_table(rows, measurement.columns(features), settings)
    _summarise(measurement, experiment.usual_seconds, destination)


def _summarise(measurement: "Measurement", plain_seconds: float, destination: Destination) -> None:
    timings = Counter(label.timed.timing for label in measurement.labels.values())
    summary = counted(len(measurement.labels), "loop")
    if timings:
        summary += ": " + ", ".join(f"{count:,} {name}" for name, count in timings.most_common())
    if destination.path:
        summary += f"; written to {destination.path}"
    shared.report(summary + ("; add -o FILE for every column" if destination.is_table else ""))
    if not measurement.setup["thorough"] and (
        timings[Timing.DISTURBED] or timings[Timing.NOT_TRIED]
    ):
        shared.report("--thorough spends more runs to time more loops, and more closely")
    if timings[Timing.UNCHECKED]:
        shared.report("one run cannot show whether a time repeats; --repeat 5 checks that")
    shared.report(
        f"the program took {plain_seconds:.3f} s, and {measurement.timed_seconds:.3f} s when timed"
    )
