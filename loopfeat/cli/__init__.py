"""The `loopfeat` command. Each command imports the analysis only when it runs."""

import gc
import sys
from typing import Annotated

import typer

from loopfeat import limits
from loopfeat.cli import check, explain, extract, measure, verify
from loopfeat.cli.launching import ProgramCommand
from loopfeat.cli.process.ending import status_of
from loopfeat.cli.process.streams import drop_unwritable, fill_closed_streams
from loopfeat.cli.report import report_command
from loopfeat.cli.runs import cache, locks, phases, scale, tune
from loopfeat.cli.runs.grouping import GroupedCommands
from loopfeat.version import __version__

app = typer.Typer(
    cls=GroupedCommands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(extract.extract)
app.command()(explain.explain)
app.command("report")(report_command)
app.command()(check.check)
app.command(cls=ProgramCommand)(measure.measure)
app.command(cls=ProgramCommand)(verify.verify)
app.command(cls=ProgramCommand)(cache.cache)
app.command(cls=ProgramCommand)(phases.phases)
app.command(cls=ProgramCommand)(scale.scale)
app.command(cls=ProgramCommand)(locks.locks)
app.command(cls=ProgramCommand)(tune.tune)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"loopfeat {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Static loop features and parallelism verdicts for C."""


def main() -> None:
    gc.set_threshold(limits.OBJECTS_PER_COLLECTION)
    gc.enable()
    fill_closed_streams()
    try:
        sys.exit(status_of(lambda: app(prog_name="loopfeat")))
    finally:
        drop_unwritable()
        # Python would otherwise search every module for garbage on its way out.
        gc.freeze()
