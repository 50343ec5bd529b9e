"""The file that `--errors` names."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from loopfeat.cli import shared
from loopfeat.config import find_config
from loopfeat.driver.options import SILENT, Listener
from loopfeat.errors import UsageError
from loopfeat.features.headings import FAILURES
from loopfeat.files import as_output_errors, refuse_to_overwrite
from loopfeat.inputs.discovery import Input
from loopfeat.tables.csv_file import cell_text, header_line


@contextmanager
def failure_list(
    path: Path | None, inputs: Sequence[Input], options: dict[str, Any]
) -> Iterator[Listener]:
    """Gives the listener that adds each file and its cause. `options` are the command's."""
    if path is None:
        yield SILENT
        return
    _refuse_clashes(path, inputs, options)
    ending = None
    with shared.opened(path) as stream:

        def record(*cells: str) -> None:
            quoted = ['"' + cell_text(cell).replace('"', '""') + '"' for cell in cells]
            with as_output_errors(path):
                stream.write((",".join(quoted) + "\n").encode(errors="backslashreplace"))

        stream.write(header_line(FAILURES))
        try:
            yield Listener(fail=lambda failure: record(failure.file, failure.cause))
        except typer.Exit as every_file_failed:
            ending = every_file_failed
    if ending:
        raise ending


def _refuse_clashes(path: Path, inputs: Sequence[Input], options: dict[str, Any]) -> None:
    output = options["output"]
    listed, rows = ["/dev/stdout" if shared.is_standard(file) else file for file in (path, output)]
    if os.path.realpath(listed) == os.path.realpath(rows) != os.devnull:
        raise UsageError(f"--errors {path}: the rows are written there")
    build_dir = options["build_dir"]
    read = [options["files_from"], options["config_file"] or find_config(), build_dir]
    read += [build_dir and Path(build_dir, "compile_commands.json")]
    refuse_to_overwrite(path, filter(None, [*read, *[entry.path for entry in inputs]]))
