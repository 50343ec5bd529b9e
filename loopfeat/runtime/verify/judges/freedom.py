"""What else makes a dependence-free verdict wrong: exits, effects, lost values and inductions."""

from functools import partial
from itertools import pairwise

from loopfeat.ir import types
from loopfeat.runtime.instrument.sites import Sites
from loopfeat.runtime.verify.claims import VERDICT
from loopfeat.runtime.verify.replay.executions import Execution, Loss
from loopfeat.runtime.verify.replay.shadow import Shadow
from loopfeat.runtime.verify.results import Mismatch, Result
from loopfeat.runtime.verify.sharings import Sharings
from loopfeat.runtime.verify.sites import Aspect, InductionSite

_MOST_VALUES_SHOWN = 8


def disorder_of(execution: Execution) -> str | None:
    """What ties its iterations to their order, other than a dependence."""
    if execution.is_left_early:
        return f"a jump out of the loop, in pass {len(execution.marks) - 1}"
    return execution.ordered_by or execution.freed_early


class Freedom:
    """For a loop that is called dependence-free."""

    def __init__(self, result: Result, sharings: Sharings, sites: Sites) -> None:
        self.result, self.sharings, self.sites = result, sharings, sites

    def judge(self, execution: Execution, shadow: Shadow) -> None:
        if seen := disorder_of(execution) or self._false_induction(execution):
            self._refute(seen)
        if self.sharings.private_writes and Aspect.DEPENDENCES not in execution.gaps:
            self._mark_losses(execution, shadow)

    def _refute(self, seen: str) -> None:
        self.result.mismatches.setdefault(VERDICT, Mismatch("true", seen))

    def _false_induction(self, execution: Execution) -> str | None:
        for site, tops in execution.tops.items():
            values = tops[: execution.iterations]
            if not follows_rule(site, values):
                name, sharings = site.variable.name, self.sharings.analysis.verdict.sharings
                if any(s.role == "induction" and s.name == name for s in sharings):
                    shown = ", ".join(map(str, values[:_MOST_VALUES_SHOWN]))
                    more = ", ..." * (len(values) > _MOST_VALUES_SHOWN)
                    return f"`{name}`, called an induction variable, to be {shown}{more}"
        return None

    def _mark_losses(self, execution: Execution, shadow: Shadow) -> None:
        """Mark the bytes that would not hold what they do now, had the copies been made."""
        private, depth = self.sharings.private_writes, execution.course.depth
        for site, address, width in execution.accesses:
            reference = self.sites[site]
            if not reference.is_write or (is_kept := private.get(reference.spelling)) is None:
                continue
            loss = Loss(partial(self._read_after, site, is_kept), shadow.epoch)
            for cell in shadow.cells(address, width):
                when, writer = cell.write
                when = when.carrier()
                is_own = writer == site and when.loop.depth == depth
                if is_own and not (is_kept and when.number >= execution.iterations - 1):
                    cell.losses += (loss,)

    def _read_after(self, write: int, is_kept: bool, read: int) -> None:
        copy = "a private copy before the last iteration" if is_kept else "a private copy"
        self._refute(
            f"{self.sites[read]} reading, after the loop, what {self.sites[write]} wrote in {copy}"
        )


def follows_rule(site: InductionSite, values: list[int]) -> bool:
    type_ = site.variable.type
    modulus = 1 << (type_.bits if isinstance(type_, types.IntType) else 64)
    if site.ratio:
        if isinstance(type_, types.IntType):
            values = [type_.wrap(value) for value in values]
        steps, ratio = list(pairwise(values)), site.ratio
        return (
            all((old * ratio - new) % modulus == 0 for old, new in steps)
            or all(new == old // ratio for old, new in steps)
            or all(old <= 0 and new == -(-old // ratio) for old, new in steps)
        )
    # A polynomial of degree d is what d + 1 differences take to zero.
    for _ in range(site.degree + 1):
        values = [new - old for old, new in pairwise(values)]
    return not any(value % modulus for value in values)
