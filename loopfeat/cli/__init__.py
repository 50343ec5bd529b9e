"""The `loopfeat` command. Each command imports the analysis only when it runs."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

from loopfeat import limits
from loopfeat.cli import check, explain, extract, measure, verify
from loopfeat.cli.launching import ProgramCommand
from loopfeat.cli.report import report_command
from loopfeat.cli.shared import EXIT_FAILED, report
from loopfeat.errors import LoopfeatError, as_bug
from loopfeat.version import __version__

# A shell reports this plus the signal's number for a program that a signal ended.
_EXIT_SIGNAL = 128

app = typer.Typer(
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


def _end_cleanly(number: int, _: object) -> None:
    """Unwind as for Ctrl-C, so that drafts are removed and workers are stopped."""
    sys.exit(_EXIT_SIGNAL + number)


def main() -> None:
    gc.set_threshold(limits.OBJECTS_PER_COLLECTION)
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup it stays ignored.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _end_cleanly)
    try:
        app(prog_name="loopfeat")
    except LoopfeatError as error:
        report(str(error))
        sys.exit(EXIT_FAILED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_EXIT_SIGNAL + signal.SIGPIPE)
    except OSError as error:
        report(f"{error.filename or 'loopfeat'}: {error.strerror}")
        sys.exit(EXIT_FAILED)
    except Exception as error:
        report(f"loopfeat failed, {as_bug(error)}")
        sys.exit(EXIT_FAILED)
    finally:
        # Python would otherwise search every module for garbage on its way out.
        gc.freeze()
