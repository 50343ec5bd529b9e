"""The representative stretches, in the Trace Event format."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from loopfeat.features.loop import LoopFeatures
from loopfeat.files import replacing
from loopfeat.runtime.phases.regions import Region
from loopfeat.runtime.phases.timeline import Timeline

Event = dict[str, object]


def write_trace(
    path: Path,
    timeline: Timeline,
    regions: Sequence[tuple[int, Region]],
    loops: Sequence[LoopFeatures],
) -> None:
    """Each region is a process, under its number in the table."""
    events = [e for number, region in regions for e in _events(timeline, number, region, loops)]
    with replacing(path) as stream:
        stream.write(json.dumps({"traceEvents": events, "displayTimeUnit": "ns"}).encode())


def _events(
    timeline: Timeline, number: int, region: Region, loops: Sequence[LoopFeatures]
) -> Iterator[Event]:
    if not (stretch := region.representative):
        return
    title = f"region {number}, {region.start:.4g} s to {region.end:.4g} s"
    yield {"ph": "M", "pid": number, "name": "process_name", "args": {"name": title}}
    for thread, track in timeline.tracks.items():
        for level in track.levels:
            for n in np.flatnonzero((level.ends > stretch.start) & (level.starts < stretch.end)):
                loop = loops[level.loops[n]]
                # Whole nanoseconds, so that rounding cannot lift an end above its parent's.
                start = round(max(level.starts[n], stretch.start) * 1e9)
                end = round(min(level.ends[n], stretch.end) * 1e9)
                yield {
                    "ph": "X",
                    "pid": number,
                    "tid": thread + 1,
                    "name": loop.node.id,
                    "cat": "loop",
                    "ts": start / 1e3,
                    "dur": (end - start) / 1e3,
                    "args": {"file": loop.position.file, "line": loop.position.line},
                }
