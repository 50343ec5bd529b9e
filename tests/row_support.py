from loopfeat.api import _run
from loopfeat.features.columns import DESCRIPTIVE, STANDARD
from loopfeat.features.rows import RowSpec
from loopfeat.features.work_columns import WORK

_WANTED = {column.name for column in (*STANDARD, *DESCRIPTIVE, *WORK)}


def cells_of(source, *, params=None, whole_program=False, **choices):
    """Each loop's cells by its id, as they are computed: no table has touched their types."""
    spec = RowSpec(extended=True, **choices)
    columns = [column for column in spec.columns if column.name in _WANTED]

    def describe(loop):
        sized = loop.at({}, spec.default_size)
        return {column.name: column.compute(sized) for column in columns}

    options = {"params": params or {}, "whole_program": whole_program}
    return {row["loop_id"]: row for _, row in _run((), source, options, describe)}
