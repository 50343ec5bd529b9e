"""The column registry. The header, the schema, the dtypes and the manual's table follow from it."""

from __future__ import annotations

import enum
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from loopfeat.declaring import frozen_value
from loopfeat.ir.types import ValueClass

if TYPE_CHECKING:
    from loopfeat.analysis.program import LoopAnalysis
    from loopfeat.analysis.sizes.means import Idle
    from loopfeat.analysis.sizes.size import Size
    from loopfeat.features.loop import LoopFeatures

Cell = str | int | float | bool | None
Row = dict[str, Cell]
CERTAINTIES = ("exact", "upper_bound", "unknown")
_RATIO_DECIMALS = 4


class Kind(enum.Enum):
    TEXT = enum.auto()
    COUNT = enum.auto()
    SIZE = enum.auto()  # a formula, or a number that is whole unless it is a quotient
    RATIO = enum.auto()
    NUMBER = enum.auto()  # not negative, and not always whole
    TRUTH = enum.auto()


@frozen_value
class Column:
    name: str
    kind: Kind
    meaning: str
    compute: Callable[[LoopFeatures], Cell]
    may_be_empty: bool = False
    choices: tuple[str, ...] = ()
    # What takes the place of `compute` under `--numeric`, and of it all under `--counts executed`.
    numeric: Callable[[LoopFeatures], Cell] | None = None
    executed: Column | None = None


def size_column(
    name: str,
    meaning: str,
    pick: Callable[[LoopFeatures], Size | None],
    may_be_empty: bool = False,
    idle: Idle | None = None,
) -> Column:
    """In a mean, an execution with no iterations counts as 0, or not at all if it may be empty."""

    def compute(loop: LoopFeatures) -> Cell:
        if (size := pick(loop)) is None:
            return None
        from loopfeat.features.quantities import as_cell

        return as_cell(size.value)

    def numeric(loop: LoopFeatures) -> Cell:
        from loopfeat.features.quantities import as_number, mean_of

        mean = mean_of(loop, pick, idle or ("none" if may_be_empty else "zero"))
        return as_number(mean.value) if mean else None

    return Column(name, Kind.SIZE, meaning, compute, may_be_empty, numeric=numeric)


def quotient_column(
    name: str,
    meaning: str,
    work: Callable[[LoopAnalysis], Size | None],
    per: Callable[[LoopAnalysis], Size | None],
) -> Column:
    """Executed work over another size. Its mean is the quotient of their means."""

    def compute(loop: LoopFeatures) -> Cell:
        from loopfeat.features.quantities import quotient_of

        return quotient_of(loop, work, per)

    def numeric(loop: LoopFeatures) -> Cell:
        from loopfeat.features.quantities import quotient_of_means

        return quotient_of_means(loop, work, per)

    return Column(name, Kind.SIZE, meaning, compute, may_be_empty=True, numeric=numeric)


def certainty_column(
    name: str, pick: Callable[[LoopFeatures], Size | None], may_be_empty: bool = False
) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        return size.certainty.value if (size := pick(loop)) else None

    def numeric(loop: LoopFeatures) -> Cell:
        from loopfeat.features.quantities import mean_of

        mean = mean_of(loop, pick)
        return "unknown" if mean and not mean.is_certain else compute(loop)

    meaning = f"Whether `{name}` is `exact`, an `upper_bound`, or `unknown`."
    title = f"{name}_certainty"
    return Column(title, Kind.TEXT, meaning, compute, may_be_empty, CERTAINTIES, numeric)


def count_column(name: str, meaning: str, count: str) -> Column:
    """`count` is a key of `Counts.by_name`."""
    executed = size_column(
        name, meaning, lambda loop: loop.executed(count), may_be_empty=True, idle="same formula"
    )
    return Column(
        name, Kind.COUNT, meaning, lambda loop: loop.written[count], True, executed=executed
    )


def _bits_per_iteration() -> Column:
    written = count_column(
        "no_bits_per_iteration", "The summed widths of the loads and stores.", "bits"
    )
    executed = quotient_column(
        written.name,
        written.meaning,
        lambda loop: loop.executed.by_name["bits"],
        lambda loop: loop.executed.iterations if loop.frame.may_leave_early else loop.iterations,
    )
    return replace(written, executed=executed)


def _operations(value_class: ValueClass) -> Column:
    name = value_class.name.lower()
    meaning = f"Operations of the {name.replace('_', ' ')} class."
    return count_column(f"no_{name}_operations", meaning, f"{name}_operations")


def _ratio(name: str, meaning: str, pick: Callable[[LoopFeatures], float]) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        return None if loop.counts.has_unreadable else round(pick(loop), _RATIO_DECIMALS)

    return Column(name, Kind.RATIO, meaning, compute, may_be_empty=True)


def _reduction_share(loop: LoopFeatures) -> float:
    statements = loop.counts.statements
    return min(1.0, loop.verdict.reduction_statements / statements) if statements else 0.0


def _parent_id(loop: LoopFeatures) -> Cell:
    parent = loop.analysis.frame.parent
    return parent.node.id if parent else None


STANDARD: tuple[Column, ...] = (
    Column(
        "application_name",
        Kind.TEXT,
        "The file's base name, or its path below the directory that it was found in.",
        lambda loop: loop.application,
    ),
    Column("loop_id", Kind.TEXT, "The loop's id, unique in its file.", lambda loop: loop.node.id),
    size_column(
        "data_size",
        "Distinct bytes that one execution loads or stores, with nested loops and visible callees.",
        lambda loop: loop.sizes.data_size,
    ),
    size_column(
        "no_iterations", "Iterations in one execution.", lambda loop: loop.sizes.iterations
    ),
    size_column(
        "total_iterations",
        "Iterations in one call of the function; with `--whole-program`, in one run of `main`.",
        lambda loop: loop.sizes.total_iterations,
    ),
    count_column("no_loads", "Reads through `[]`, `*` or `->`.", "loads"),
    count_column("no_stores", "Writes through `[]`, `*` or `->`.", "stores"),
    count_column(
        "no_instructions",
        "Loads, stores, operations, type changes, calls and branches.",
        "instructions",
    ),
    Column(
        "no_statements",
        Kind.COUNT,
        "Statements in the body, at any depth.",
        lambda loop: None if loop.counts.has_unreadable else loop.counts.statements,
        may_be_empty=True,
    ),
    Column(
        "loopness_level",
        Kind.COUNT,
        "1 for an outermost loop; each enclosing loop adds 1.",
        lambda loop: loop.analysis.frame.depth,
    ),
    _bits_per_iteration(),
    count_column(
        "no_times_data_type_changed",
        "Conversions of a value that is not constant from one class to another.",
        "conversions",
    ),
    _operations(ValueClass.INTEGER),
    _operations(ValueClass.FLOAT),
    _operations(ValueClass.DOUBLE),
    _operations(ValueClass.LONG_DOUBLE),
    _operations(ValueClass.LONG),
    _operations(ValueClass.SHORT),
    Column(
        "bigo_notation",
        Kind.TEXT,
        "Growth of the work of one execution, in its worst case.",
        lambda loop: loop.analysis.big_o,
    ),
    count_column("no_multiplications", "`*` and `*=`.", "multiplications"),
    count_column("no_substractions", "Binary `-`, `-=` and `--`.", "subtractions"),
    count_column("no_sums", "Binary `+`, `+=` and `++`.", "sums"),
    count_column(
        "no_side_effect_free_function_calls",
        "Calls of functions that write nothing outside their own frame and do no I/O.",
        "pure_calls",
    ),
    Column(
        "data_dependence_free",
        Kind.TRUTH,
        "Whether it is proven that the iterations can run in any order.",
        lambda loop: loop.verdict.is_free,
    ),
    _ratio(
        "ratio_reduction_statements",
        "The share of the statements that make up a reduction carried by this loop.",
        _reduction_share,
    ),
    _ratio(
        "ratio_remaining_flow_dependences",
        "The share of (write, read) pairs whose value may cross iterations, other than by a "
        "reduction or an induction variable.",
        lambda loop: loop.verdict.crossing_share,
    ),
)

FILE = Column("file", Kind.TEXT, "The file that holds the loop.", lambda loop: loop.position.file)

DESCRIPTIVE: tuple[Column, ...] = (
    FILE,
    Column("function", Kind.TEXT, "The function that holds it.", lambda loop: loop.function.name),
    Column("line", Kind.COUNT, "The line of its keyword.", lambda loop: loop.position.line),
    Column(
        "column",
        Kind.COUNT,
        "The column of its keyword, in characters from 1; for a macro's loop, that of the macro.",
        lambda loop: loop.position.column,
    ),
    Column(
        "loop_kind",
        Kind.TEXT,
        "`for`, `while` or `do`.",
        lambda loop: loop.node.kind,
        choices=("for", "while", "do"),
    ),
    Column("parent_id", Kind.TEXT, "The id of the nearest enclosing loop.", _parent_id, True),
    Column(
        "parallelism",
        Kind.TEXT,
        "`parallel`, `reduction`, `serial` (an obstacle is proven) or `unknown`.",
        lambda loop: loop.verdict.parallelism.value,
        choices=("parallel", "reduction", "serial", "unknown"),
    ),
    Column(
        "reason",
        Kind.TEXT,
        "The first obstacle of a loop that is not dependence-free.",
        lambda loop: loop.reason or None,
        may_be_empty=True,
    ),
    Column(
        "assumptions",
        Kind.TEXT,
        "What a `true`, or the condition in `parallel_if`, rests on.",
        lambda loop: "; ".join(loop.assumptions) or None,
        may_be_empty=True,
    ),
    certainty_column("data_size", lambda loop: loop.sizes.data_size),
    certainty_column("no_iterations", lambda loop: loop.sizes.iterations),
    certainty_column("total_iterations", lambda loop: loop.sizes.total_iterations),
    Column(
        "guesses",
        Kind.TEXT,
        "The undeclared names and unparsed text that the row rests on.",
        lambda loop: "; ".join(loop.guesses) or None,
        may_be_empty=True,
    ),
    Column(
        "pragmas",
        Kind.TEXT,
        "The pragmas on the loop, such as OpenMP's or OpenACC's. They are never evidence.",
        lambda loop: "; ".join(pragma.text for pragma in loop.node.pragmas) or None,
        may_be_empty=True,
    ),
)
