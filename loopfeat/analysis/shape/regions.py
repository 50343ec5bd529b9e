"""Code as straight-line regions, each with its own counts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from loopfeat.analysis.shape.operations import Counts, OperationCounter
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk


@dataclass(eq=False)
class CodeRegion:
    """What runs each time that control reaches `node`, and the parts that need not run as often.

    The parts are the statements inside it, a loop's test and step, the arms of `?:`, and the
    right operands of `&&` and `||`. A test holds its loop's branch, and an arm its own conversion.
    """

    node: ir.Node
    counts: Counts = field(default_factory=Counts)
    parts: list["CodeRegion"] = field(default_factory=list)
    # Whether a jump out of a statement expression may skip some of it.
    may_stop_short: bool = False

    @cached_property
    def named_counts(self) -> dict[str, int | None]:
        return self.counts.by_name()

    def with_all_parts(self) -> list["CodeRegion"]:
        regions = [self]
        for region in regions:
            regions += region.parts
        return regions


def count_regions(node: ir.Statement | ir.Expr, is_pure: Callable[[ir.Call], bool]) -> CodeRegion:
    """The regions' counts add up to those as written, `statements` aside."""
    splitter = _Splitter(node, is_pure)
    if isinstance(node, ir.Expr):
        splitter.value(node)
    else:
        splitter.own_work(node)
    return splitter.region


class _Splitter(OperationCounter):
    def __init__(self, node: ir.Node, is_pure: Callable[[ir.Call], bool]) -> None:
        super().__init__(is_pure)
        self.region = CodeRegion(node, self.counts)

    @contextmanager
    def apart(self, node: ir.Node) -> Iterator[None]:
        outer = self.region
        # An arm is entered again for its conversion, once the other arm's class is known.
        part = next((part for part in outer.parts[-2:] if part.node is node), None)
        if part is None:
            outer.parts.append(part := CodeRegion(node))
        self.region, self.counts = part, part.counts
        yield
        self.region, self.counts = outer, outer.counts

    def statement(self, node: ir.Statement) -> None:
        with self.apart(node):
            self.own_work(node)

    def parts(self, node: ir.Node) -> None:
        if isinstance(node, ir.StatementExpr):
            self.region.may_stop_short |= any(isinstance(inner, ir.Jump) for inner in walk(node))
        super().parts(node)
