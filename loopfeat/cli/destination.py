"""Where a command puts its rows, and in which format."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from loopfeat.cli import shared
from loopfeat.cli.options import Common
from loopfeat.declaring import frozen_value
from loopfeat.errors import OutputError, UsageError
from loopfeat.features.columns import Column, Row
from loopfeat.features.fitted_rows import brief, other_forms
from loopfeat.features.rows import RowSpec
from loopfeat.tables.formats import Format, format_by_suffix, write_rows
from loopfeat.tables.parquet_file import require_pyarrow


@frozen_value
class Destination:
    # None for standard output.
    path: Path | None
    format: Format
    is_table: bool
    appends: bool

    @staticmethod
    def of(output: Path | None, asked: Format | None, appends: bool) -> "Destination":
        """Whatever cannot be written is refused here, before any work is done."""
        path = None if output == shared.STANDARD_STREAM else output
        format_ = asked or format_by_suffix(path)
        if appends and path is None:
            raise UsageError("--append needs a file to append to: add -o FILE")
        if format_ is Format.PARQUET:
            if appends:
                raise UsageError(
                    "--append: a Parquet file cannot grow; append to CSV or JSON Lines instead"
                )
            require_pyarrow()
        is_table = asked is None and shared.is_terminal(output)
        return Destination(path, format_, is_table, appends)

    def fitted(self, spec: RowSpec) -> RowSpec:
        """The rows that this destination takes."""
        if self.is_table:
            return brief(replace(spec, extended=True, with_source=False))
        if not (self.appends and self.path):
            return spec
        from loopfeat.tables.appending import obstacle_to_appending

        if not (obstacle := obstacle_to_appending(self.path, self.format, spec.columns)):
            return spec
        for other in other_forms(spec):
            if obstacle_to_appending(self.path, self.format, other.columns):
                continue
            names = {column.name for column in other.columns}
            if lost := [column.name for column in spec.columns if column.name not in names]:
                shared.warn(
                    f"{self.path}: it has the {len(names)} columns of an earlier version or run, "
                    f"so only those are added, without {lost[0]}; write it afresh for all "
                    f"{len(spec.columns)}"
                )
            return other
        raise OutputError(obstacle)

    def write(self, rows: Iterator[Row], spec: RowSpec, common: Common) -> None:
        if self.is_table:
            from loopfeat.render.table import print_table

            print_table(spec.columns, rows)
        elif self.appends and self.path:
            from loopfeat.tables.appending import append_rows

            append_rows(self.path, self.format, spec.columns, rows)
        else:
            may_fail_late = bool(common.settings.params)
            self.write_afresh(rows, spec.columns, described(spec, common), may_fail_late)

    def require_room_for(self, *forms: Sequence[Column]) -> None:
        """Before a costly run: the file to append to must have one of these sets of columns."""
        if self.appends and self.path:
            from loopfeat.tables.appending import obstacle_to_appending

            obstacles = [obstacle_to_appending(self.path, self.format, form) for form in forms]
            if all(obstacles):
                raise OutputError(obstacles[0])

    def write_table(
        self, rows: Sequence[Row], columns: Sequence[Column], settings: Mapping[str, object]
    ) -> None:
        if self.appends and self.path:
            from loopfeat.tables.appending import append_rows

            append_rows(self.path, self.format, columns, rows)
        else:
            self.write_afresh(iter(rows), columns, settings)

    def write_afresh(
        self,
        rows: Iterator[Row],
        columns: Sequence[Column],
        settings: Mapping[str, object],
        may_fail_late: bool = False,
    ) -> None:
        is_parquet = self.format is Format.PARQUET
        with shared.opened(self.path) as stream:
            if is_parquet and stream.isatty():
                raise UsageError("Parquet is binary, and is not written to a terminal: add -o FILE")
            # No header is written for a job that fails at once.
            rows = chain(list(islice(rows, 1)), rows)
            if self.path or not (may_fail_late or is_parquet):
                write_rows(stream, self.format, columns, rows, settings)
                return
            # A pipe cannot take rows back, but a wrong --param shows only after the last file,
            # and a Parquet file that is cut short still gets a valid footer.
            with tempfile.TemporaryFile() as draft:
                write_rows(draft, self.format, columns, rows, settings)
                draft.seek(0)
                shutil.copyfileobj(draft, stream)


def described(spec: RowSpec, common: Common) -> dict[str, object]:
    """The settings that shape the rows, under the names of the library's keywords."""
    settings, flags = common.settings, common.settings.compile_flags
    return {
        "alias": "strict" if settings.strict_aliasing else "assume",
        "build_dir": common.build_dir and str(common.build_dir),
        "counts": "executed" if spec.executed else "written",
        "default_size": spec.default_size,
        "exclude": common.exclude,
        "extended": spec.extended,
        "functions": settings.functions,
        "include_headers": settings.include_headers,
        "loops": "for" if settings.only_for_loops else "all",
        "numeric": spec.numeric,
        "params": {**settings.params, **dict(spec.sweep)},
        "std": flags.dialect.name,
        "strict": settings.refuse_guesses,
        "whole_program": settings.whole_program,
        "with_source": spec.with_source,
    } | {
        name: [value for flag, value in flags.flags if flag == wanted]
        for name, wanted in (("include_dirs", "-I"), ("defines", "-D"), ("undefines", "-U"))
    }
