"""Times for the loops that a clock would distort, from one more run that is sampled."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from loopfeat.features.headings import Timing
from loopfeat.ir import nodes as ir
from loopfeat.runtime.counting import Counted
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.loops import Chosen
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.timing import Timed, Times, variation
from loopfeat.runtime.nesting import Nesting
from loopfeat.runtime.program import Translation
from loopfeat.runtime.sampling import FEWEST_SAMPLES, Sampler, Samples, sign_for

# A shorter run has too few samples for any loop.
_SHORTEST_RUN = 0.005
_DISTURBED, _START_UP_SECONDS = 1.25, 0.002


@dataclass
class _Signs(Probes):
    edits: Edits
    chosen: Chosen
    rewrites_expressions = False

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Loop) and node in self.chosen:
            number, placement = self.chosen[node]
            if placement.wraps_all_pragmas:
                self.edits.wrap_statement(node.span, "{ " + sign_for(number), "}")
            else:
                self.edits.wrap_loop(node, "{ " + sign_for(number), "}")


def with_sampled_loops(
    experiment: Experiment, counted: Sequence[Counted], times: Times, repeat: int
) -> Times:
    harness = experiment.harness
    short = {
        n
        for n, timed in enumerate(times.loops)
        if timed.timing in (Timing.TOO_SHORT, Timing.NOT_TRIED)
    }
    if not short or times.seconds < _SHORTEST_RUN:
        return times
    nesting = Nesting(harness)
    signed = nesting.can_have_sign(counted)
    if not (short := short & signed):
        return times
    sampler, chosen = Sampler(harness.scratch, len(counted)), harness.loops(signed)

    def plan(translation: Translation, edits: Edits) -> Iterator[Probed]:
        return ((function, [_Signs(edits, chosen)]) for function in translation.unit.functions)

    binary = harness.build("sampled", plan, sampler)
    runs = [sampler.run(lambda watch: harness.run(binary, "sampled", watch)) for _ in range(repeat)]
    slowest_other = max(times.seconds, experiment.usual_seconds)
    is_disturbed = min(run.seconds for run in runs) > _DISTURBED * slowest_other + _START_UP_SECONDS
    sampled = {n for n in short if min(run.of(n)[1] for run in runs) >= FEWEST_SAMPLES}
    with_time = sampled | {n for n, timed in enumerate(times.loops) if timed.inclusive}
    longest = max(times.loops, key=lambda timed: timed.share or 0)
    whole = (
        longest.inclusive / longest.share if longest.inclusive and longest.share else times.seconds
    )
    clocked_shares = {n: share for n in signed if (share := times.loops[n].share)}
    loops = list(times.loops)
    for number in signed:
        inner, timed = nesting.inside(number) & with_time, loops[number]
        if number in sampled:
            share, own_share = _shares(runs, number, inner, clocked_shares)
            spread = variation([run.of(number)[0] for run in runs])
            timing = Timing.DISTURBED if is_disturbed else Timing.SAMPLED
            loops[number] = Timed(timing, share * whole, own_share * whole, share, spread)
        elif timed.inclusive and timed.exclusive and inner & sampled:
            # What the clock left to this loop is shared with the sampled ones inside it.
            own, clocked = (
                sum(run.of(number, others)[0] for run in runs)
                for others in (inner, inner - sampled)
            )
            loops[number] = replace(
                timed, exclusive=timed.exclusive * (own / clocked if clocked else 1)
            )
    return Times(loops, times.seconds)


def _shares(
    runs: Sequence[Samples], number: int, inner: frozenset[int], clocked: Mapping[int, float]
) -> tuple[float, float]:
    """Of the run, with and without the inner loops.

    They are parts of the nearest loop around it that had a clock, and so never exceed that.
    """
    around = [n for n in clocked if not any(run.of(number, [n])[0] for run in runs)]
    outer = min(around, key=clocked.__getitem__, default=None)

    def share(run: Samples, others: Collection[int]) -> float:
        seconds = run.of(number, others)[0]
        return (
            seconds / run.seconds if outer is None else clocked[outer] * seconds / run.of(outer)[0]
        )

    return median(share(run, ()) for run in runs), median(share(run, inner) for run in runs)
