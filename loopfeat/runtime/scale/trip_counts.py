"""The load balance that a static schedule and the trip counts of a nest settle."""

from collections.abc import Mapping
from dataclasses import dataclass

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma, constant_in
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Poly, Symbol

_MOST_CHUNKS = 100_000
# Sizes that the run does not tell must not matter, so several values are tried.
_OTHER_SIZES, _SAME = (10, 1_000, 1_000_000), 1e-9


@dataclass(frozen=True, slots=True)
class Schedule:
    is_static: bool
    # None for one block a thread, or a size that is no constant.
    chunk: int | None = None
    has_chunk: bool = False

    @staticmethod
    def of(loop: ir.Loop) -> "Schedule":
        clauses = [argument for p in _sharing(loop) for argument in p.words.get("schedule", ())]
        kind, comma, chunk = (clauses[0] if clauses else "static").partition(",")
        return Schedule(kind.endswith("static"), constant_in(chunk), bool(comma))


def _sharing(loop: ir.Loop) -> list[Pragma]:
    return [pragma for pragma in loop.pragmas if pragma.family == "omp"]


def is_triangular(frame: LoopFrame) -> bool:
    counts = [inner.trips.count for inner in frame.nest()[1:]]
    return any(count and frame.counter in count.symbols for count in counts)


def static_balance(frame: LoopFrame, iterations: int, threads: int) -> float | None:
    """None unless the work of each of so many iterations is known, in the innermost body's runs."""
    schedule, count = Schedule.of(frame.node), frame.trips.count
    is_known = schedule.is_static and schedule.has_chunk == bool(schedule.chunk)
    if not is_known or count is None or count.depth or not _is_countable(frame):
        return None
    work = _work(frame) if is_triangular(frame) else Poly.of(1)
    before = work and fn.sum_below(work, frame.counter, frame.counter.poly)
    if before is None:
        return None
    sizes = _solved(count, iterations)
    balances = []
    for other in _OTHER_SIZES:
        values = {s: sizes.get(s, Poly.of(other)) for s in before.symbols - {frame.counter}}
        powers = fn.substitute(before, values).powers_of(frame.counter)
        if not powers or not all(power.is_constant for power in powers):
            return None
        shares = _shares([float(p.offset) for p in powers], iterations, threads, schedule.chunk)
        if not shares or min(shares) < 0 or not max(shares):
            return None
        balances.append(sum(shares) / threads / max(shares))
    return balances[0] if max(balances) - min(balances) <= _SAME else None


def _is_countable(frame: LoopFrame) -> bool:
    return not frame.has_unseen_accesses and all(
        each.trips.is_complete
        and not (each.may_leave_early or each.skips_callee)
        and all(work.is_library and work.amount is not None for work in each.hidden_work)
        and all(child.outer_guard == each.body_guard for child in each.children)
        for each in frame.nest()
    )


def _work(frame: LoopFrame) -> Poly | None:
    """Of one iteration. Two loops side by side have bodies of unknown relative cost."""
    if not frame.children:
        return Poly.of(1)
    inner = frame.children[0]
    if len(frame.children) > 1 or inner.trips.count is None or (each := _work(inner)) is None:
        return None
    return fn.sum_below(each, inner.counter, inner.trips.count)


def _solved(count: Poly, iterations: int) -> Mapping[Symbol, Poly]:
    """The size that gives this trip count, where only one takes part."""
    if len(count.symbols) == 1:
        (size,) = count.symbols
        powers = count.powers_of(size) or []
        if len(powers) == 2:
            return {size: (Poly.of(iterations) - powers[0]) / powers[1].offset}
    return {}


def _shares(before: list[float], iterations: int, threads: int, chunk: int | None) -> list[float]:
    """Each thread's work. `before` is the polynomial that gives the work before an iteration."""
    if chunk is None:
        size, larger = divmod(iterations, threads)
        ends = [size * thread + min(thread, larger) for thread in range(threads + 1)]
    elif iterations // chunk <= _MOST_CHUNKS:
        ends = [*range(0, iterations, chunk), iterations]
    else:
        return []
    done = [sum(factor * end**power for power, factor in enumerate(before)) for end in ends]
    shares = [0.0] * threads
    for number in range(len(ends) - 1):
        shares[number % threads] += done[number + 1] - done[number]
    return shares
