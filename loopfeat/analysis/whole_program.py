"""Sizes in one run of `main`, from following every call down from it."""

import copy
from collections import defaultdict
from collections.abc import Callable

from loopfeat.analysis.program import LoopAnalysis, Program
from loopfeat.analysis.sizes.size import Size
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO


@frozen_value
class LoopSizes:
    data_size: Size
    iterations: Size
    total_iterations: Size

    @staticmethod
    def in_one_call(loop: LoopAnalysis) -> "LoopSizes":
        return LoopSizes(loop.data_size, loop.iterations, loop.total_iterations)


class WholeRun:
    def __init__(self, program: Program, main: ir.Function, has_every_file: bool) -> None:
        self.program = program
        self.info = program.info(main, Purpose.WHOLE_PROGRAM)
        self.reached: dict[ir.Loop, list[LoopAnalysis]] = defaultdict(list)
        for frame in self.info.frames:
            self.reached[frame.node].append(program.analysis_of(self.info, frame))
        # Functions that may run more often than is recorded, and all that they call.
        unseen = [
            f for f in program.facts.functions if f in self.info.skipped or _is_called_unseen(f)
        ]
        if not has_every_file:
            unseen += [
                f for f in program.facts.functions if not f.callable.is_static and f is not main
            ]
        for function in unseen:
            calls = program.facts.effects.own(function).calls
            unseen += dict.fromkeys(callee for _, callee in calls if callee not in unseen)
        self.unseen = set(unseen)
        self._siblings = {program: self}

    def at(self, program: Program) -> "WholeRun":
        """The same run, in a program that `Program.at` gave."""
        if program not in self._siblings:
            sibling = self._siblings[program] = copy.copy(self)
            sibling.program, sibling.reached = program, defaultdict(list)
            for frame in self.info.frames:
                sibling.reached[frame.node].append(program.analysis_of(self.info, frame))
        return self._siblings[program]

    def contexts(self, loop: LoopAnalysis) -> list[LoopAnalysis]:
        """The loop as each chain of calls reaches it; none if some are not known."""
        return [] if loop.info.function in self.unseen else self.reached[loop.node]

    def in_every_call(
        self,
        loop: LoopAnalysis,
        pick: Callable[[LoopAnalysis], Size | None],
        with_idle: bool = False,
    ) -> Size | None:
        """A size of one execution that serves for all calls, if the run fixes one.

        The calls in which the loop has no iterations take part only `with_idle`.
        """
        contexts = self.contexts(loop)
        running = [
            context
            for context in contexts
            if context.total_iterations.value != ZERO or (with_idle and context.means.may_execute)
        ]
        sizes = [pick(context) for context in running or contexts]
        known = [size for size in sizes if size is not None]
        return _agreed(known, loop) if known and len(known) == len(sizes) else None

    def sizes(self, loop: LoopAnalysis) -> LoopSizes:
        function = loop.info.function
        if function in self.unseen:
            total = Size(self.program.names.unknown(loop.node.id + "_total"))
            return LoopSizes(loop.data_size, loop.iterations, total)
        total = sum((context.total_iterations for context in self.contexts(loop)), Size(ZERO))
        data_size = self.in_every_call(loop, lambda context: context.data_size) or loop.data_size
        iterations = self.in_every_call(loop, lambda context: context.iterations) or loop.iterations
        return LoopSizes(data_size, iterations, total)


def _is_called_unseen(function: ir.Function) -> bool:
    callable = function.callable
    return callable.address_taken or not callable.attributes.isdisjoint(
        ("constructor", "destructor")
    )


def _agreed(sizes: list[Size], loop: LoopAnalysis) -> Size | None:
    """One size for all calls: the greatest, if they are numbers that differ.

    None where it would name an index of a caller, which means nothing beside this loop.
    """
    own_indices = {frame.index.name for frame in loop.frame.chain[:-1] if frame.index}
    symbols = [symbol for size in sizes for symbol in size.value.symbols]
    if any(symbol.depth > 0 and symbol.name not in own_indices for symbol in symbols):
        return None
    is_partial = any(size.is_partial for size in sizes)
    if all(size.value == sizes[0].value for size in sizes):
        return Size(sizes[0].value, all(size.is_exact for size in sizes), is_partial)
    if symbols:
        return None
    greatest = ZERO
    for size in sizes:
        greatest = fn.maximum(greatest, size.value)
    return Size(greatest, False, is_partial)
