"""The whole of `phases`: the runs, the regions, and their rows."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from loopfeat.analysis.library import SideEffect
from loopfeat.errors import ProgramError
from loopfeat.features.columns import Row
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.runs.phases import BY_LOOP, BY_REGION
from loopfeat.files import refuse_to_overwrite, refuse_unwritable
from loopfeat.render.terminal import seconds_text
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.phases.curves import signal_of, spectrum_of
from loopfeat.runtime.phases.recording import Recorder
from loopfeat.runtime.phases.regions import Region, RegionFinder
from loopfeat.runtime.phases.sampling import Sampling, best_sampling
from loopfeat.runtime.phases.timeline import Timeline
from loopfeat.runtime.phases.trace import write_trace
from loopfeat.runtime.process import Finished
from loopfeat.runtime.tables import Findings, keys_of

_SHORTEST_RUN = 0.005
Numbered = tuple[int, int | None, int, Region]


def study(
    harness: Harness, by: str, trace: Path | None, on_run: Callable[[Finished], None] | None = None
) -> Findings:
    loops = harness.program.loops
    if trace:
        refuse_to_overwrite(
            trace, [each.path for each in harness.builder.recipe.inputs if each.path]
        )
        refuse_unwritable(trace)
    plain = harness.run_plain()
    if on_run:
        on_run(plain)
    timeline, seconds = Recorder(harness).record()
    if timeline.seconds < _SHORTEST_RUN:
        raise ProgramError(
            f"the run took {seconds_text(timeline.seconds)}, which is too short to have phases; "
            "give it a larger input or more steps, so that it takes a tenth of a second or more"
        )
    regions = regions_of(timeline, loops)
    track = timeline.lead
    sampling = best_sampling(
        track, track.busiest(0, timeline.seconds, 0, len(loops)), timeline.seconds
    )
    numbered = _numbered(regions)
    found = Findings(
        BY_LOOP if by == "loop" else BY_REGION, warnings=harness.warnings_of_other_output()
    )
    rows = _loop_rows if by == "loop" else _region_rows
    for row in rows(timeline, numbered, sampling, loops):
        found.add(row | {"sampling_interval_seconds": sampling.seconds})
    if timeline.is_cut_short:
        found.warnings.append(
            f"loopfeat: the timeline was full after {seconds_text(timeline.seconds)}, as this run "
            "did far more than the one that was counted; the rest of it is left out"
        )
    if trace:
        write_trace(trace, timeline, [(n, r) for n, _, depth, r in numbered if not depth], loops)
    found.summary += [*_summary(timeline, regions, sampling)]
    found.summary.append(
        f"the program took {plain.seconds:.3f} s, and {seconds:.3f} s with the timeline"
    )
    return found


def regions_of(timeline: Timeline, loops: Sequence[LoopFeatures]) -> list[Region]:
    printing = {number for number, loop in enumerate(loops) if _only_reads_or_prints(loop)}
    return RegionFinder(timeline, printing).regions()


def _only_reads_or_prints(loop: LoopFeatures) -> bool:
    """Whether its innermost loops all do I/O, and it calls nothing that may do other work."""
    frames = loop.analysis.frame.nest()
    effects = [{site.side_effect for site in frame.effect_sites} for frame in frames]
    return (
        SideEffect.UNKNOWN_CALL not in effects[0]
        and not any(frame.skips_callee for frame in frames)
        and all(SideEffect.INPUT_OUTPUT in own for own in effects)
    )


def _numbered(regions: Sequence[Region]) -> list[Numbered]:
    """Each region's number, its parent's, and its depth, with the nested ones after it."""
    numbered: list[Numbered] = []

    def add(region: Region, parent: int | None, depth: int) -> None:
        number = len(numbered) + 1
        numbered.append((number, parent, depth, region))
        for inner in region.nested:
            add(inner, number, depth + 1)

    for region in regions:
        add(region, None, 0)
    return numbered


def _region_rows(
    timeline: Timeline,
    numbered: Sequence[Numbered],
    sampling: Sampling,
    loops: Sequence[LoopFeatures],
) -> Iterator[Row]:
    for number, parent, depth, region in numbered:
        row: Row = {
            "region": number,
            "parent_region": parent,
            "depth": depth,
            "kind": region.kind.value,
            "start_seconds": region.start,
            "end_seconds": region.end,
            "periodic": region.rhythm is not None,
            "sampling_error": max(sampling.errors.values(), default=None),
            "signal": None if depth else signal_of(timeline.lead, region, timeline.seconds),
            "spectrum": spectrum_of(timeline.lead, region),
        }
        if (rhythm := region.rhythm) and (stretch := region.representative):
            row |= {
                "period_seconds": rhythm.seconds,
                "periods": rhythm.periods,
                "confidence": round(rhythm.confidence, 3),
                "representative_start_seconds": stretch.start,
                "representative_seconds": stretch.end - stretch.start,
                "representative_error": stretch.error,
            }
            if region.loop is not None:
                row |= keys_of(loops[region.loop]) | {"iterations_per_period": rhythm.iterations}
        yield row


def _loop_rows(
    timeline: Timeline,
    numbered: Sequence[Numbered],
    sampling: Sampling,
    loops: Sequence[LoopFeatures],
) -> Iterator[Row]:
    seen, track = sorted(sampling.errors), timeline.lead
    regions = [region for _, _, depth, region in numbered if not depth]
    whole = track.shares(seen, np.array([0, timeline.seconds]))[0]
    estimated = sum(
        track.shares(seen, np.array((r.representative or (r.start, r.end))[:2]))[0]
        * (r.end - r.start)
        for r in regions
    )
    for number, share, seconds in zip(seen, whole, np.atleast_1d(estimated), strict=False):
        yield keys_of(loops[number]) | {
            "share_of_run": min(1.0, float(share)),
            "share_from_representatives": min(1.0, float(seconds) / timeline.seconds),
            "sampling_error": sampling.errors[number],
        }


def _summary(timeline: Timeline, regions: Sequence[Region], sampling: Sampling) -> Iterator[str]:
    stretches = [(r.end - r.start, r.representative) for r in regions if r.representative]
    if stretches:
        periodic = sum(seconds for seconds, _ in stretches)
        standing = sum(stretch.end - stretch.start for _, stretch in stretches)
        yield (
            f"{periodic / timeline.seconds:.0%} of the run is periodic, and "
            f"{seconds_text(standing)} ({standing / periodic:.1%} of that) stands for it"
        )
    else:
        yield "no period was found, so no part of this run stands for the rest"
    if sampling.errors:
        yield (
            f"a sample every {seconds_text(sampling.seconds)} gives each loop's share of the run "
            f"with an error of {100 * max(sampling.errors.values()):.1f} points or less"
        )
