"""The column registry. The header, the schema, the dtypes and the manual's table follow from it."""

from __future__ import annotations

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopfeat.ir.types import ValueClass

if TYPE_CHECKING:
    from loopfeat.analysis.operations import Counts
    from loopfeat.analysis.sizes.size import Size
    from loopfeat.features.loop import LoopFeatures

Cell = str | int | float | bool | None
Row = dict[str, Cell]
_RATIO_DECIMALS = 4


class Kind(enum.Enum):
    TEXT = enum.auto()
    COUNT = enum.auto()
    SIZE = enum.auto()  # a whole number, or a formula
    RATIO = enum.auto()
    NUMBER = enum.auto()  # not negative, and not always whole
    TRUTH = enum.auto()


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    compute: Callable[[LoopFeatures], Cell]
    may_be_empty: bool = False
    choices: tuple[str, ...] = ()


def size_column(
    name: str,
    meaning: str,
    pick: Callable[[LoopFeatures], Size | None],
    may_be_empty: bool = False,
) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        if (size := pick(loop)) is None:
            return None
        value = size.value
        if (number := value.as_int) is not None:
            return number
        from loopfeat.features.formulas import to_text

        return to_text(value)

    return Column(name, Kind.SIZE, meaning, compute, may_be_empty)


def certainty_column(name: str, pick: Callable[[LoopFeatures], Size]) -> Column:
    return Column(
        f"{name}_certainty",
        Kind.TEXT,
        f"Whether `{name}` is `exact`, an `upper_bound`, or `unknown`.",
        lambda loop: pick(loop).certainty.value,
        choices=("exact", "upper_bound", "unknown"),
    )


def count_column(name: str, meaning: str, pick: Callable[[Counts], int | None]) -> Column:
    """A count is left empty rather than given too low."""

    def compute(loop: LoopFeatures) -> Cell:
        return None if loop.counts.has_unreadable else pick(loop.counts)

    return Column(name, Kind.COUNT, meaning, compute, may_be_empty=True)


def typed_count_column(name: str, meaning: str, pick: Callable[[Counts], int]) -> Column:
    return count_column(
        name, meaning, lambda counts: None if counts.has_unknown_class else pick(counts)
    )


def _operations(value_class: ValueClass) -> Column:
    name = value_class.name.lower()
    meaning = f"Operations of the {name.replace('_', ' ')} class."
    return typed_count_column(
        f"no_{name}_operations", meaning, lambda counts: counts.by_class[value_class]
    )


def _ratio(name: str, meaning: str, pick: Callable[[LoopFeatures], float]) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        return None if loop.counts.has_unreadable else round(pick(loop), _RATIO_DECIMALS)

    return Column(name, Kind.RATIO, meaning, compute, may_be_empty=True)


def _reduction_share(loop: LoopFeatures) -> float:
    statements = loop.counts.statements
    return min(1.0, loop.analysis.verdict.reduction_statements / statements) if statements else 0.0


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
    count_column("no_loads", "Reads through `[]`, `*` or `->`.", lambda counts: counts.loads),
    count_column("no_stores", "Writes through `[]`, `*` or `->`.", lambda counts: counts.stores),
    typed_count_column(
        "no_instructions",
        "Loads, stores, operations, type changes, calls and branches.",
        lambda counts: counts.instructions,
    ),
    count_column(
        "no_statements", "Statements in the body, at any depth.", lambda counts: counts.statements
    ),
    Column(
        "loopness_level",
        Kind.COUNT,
        "1 for an outermost loop; each enclosing loop adds 1.",
        lambda loop: loop.analysis.frame.depth,
    ),
    count_column(
        "no_bits_per_iteration",
        "The summed widths of the loads and stores.",
        lambda counts: None if counts.has_unknown_width else counts.bits,
    ),
    typed_count_column(
        "no_times_data_type_changed",
        "Conversions of a value that is not constant from one class to another.",
        lambda counts: counts.conversions,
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
    count_column("no_multiplications", "`*` and `*=`.", lambda counts: counts.by_operator["*"]),
    count_column(
        "no_substractions", "Binary `-`, `-=` and `--`.", lambda counts: counts.by_operator["-"]
    ),
    count_column("no_sums", "Binary `+`, `+=` and `++`.", lambda counts: counts.by_operator["+"]),
    count_column(
        "no_side_effect_free_function_calls",
        "Calls of functions that write nothing outside their own frame and do no I/O.",
        lambda counts: counts.pure_calls,
    ),
    Column(
        "data_dependence_free",
        Kind.TRUTH,
        "Whether it is proven that the iterations can run in any order.",
        lambda loop: loop.analysis.verdict.is_free,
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
        lambda loop: loop.analysis.verdict.crossing_share,
    ),
)

DESCRIPTIVE: tuple[Column, ...] = (
    Column("file", Kind.TEXT, "The file that holds the loop.", lambda loop: loop.position.file),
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
        lambda loop: loop.analysis.verdict.parallelism.value,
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
        "What a `true` rests on.",
        lambda loop: "; ".join(loop.analysis.verdict.assumptions) or None,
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
        lambda loop: "; ".join(loop.node.pragmas) or None,
        may_be_empty=True,
    ),
)
