"""The options by which `extract` and `check` ask the compiler what it vectorised."""

from dataclasses import replace
from typing import Annotated

import typer

from loopfeat.cli.options import Common, Strings
from loopfeat.errors import UsageError
from loopfeat.settings import words_in

Remarks = Annotated[
    bool, typer.Option("--remarks", help="Compile each file, and ask which loops were vectorised.")
]
RemarkCflags = Annotated[
    Strings, typer.Option("--cflags", metavar="FLAGS", help="For --remarks; -O3 by default.")
]


def asking_compiler(common: Common, remarks: bool, cflags: Strings) -> Common:
    if cflags and not remarks:
        raise UsageError("--cflags goes with --remarks; otherwise use -I, -D, --std or -p")
    if not remarks:
        return common
    from loopfeat.inputs.compile_database import with_remarks

    words = words_in("--cflags", *cflags or ())
    return replace(common, settings=with_remarks(common.settings, words, common.build_dir))
