"""Correcting the line table by the jumps that a run took.

A compiler gives the instructions that it invents, as when vectorising, the line of whatever came
before. Yet all that runs in a cycle belongs to the loops that hold the cycle's branches.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise, takewhile

import networkx as nx

from loopfeat.runtime.measure.profile.callgrind import Frame
from loopfeat.runtime.measure.profile.line_table import Nest


def with_whole_cycles(nests: Mapping[int, Nest], frames: Iterable[Frame]) -> dict[int, Nest]:
    flow, jumps = _flow(frames)
    corrected = dict(nests)
    regions = [flow.copy()]
    while regions:
        region = regions.pop()
        for cycle in nx.strongly_connected_components(region):
            if len(cycle) == 1:
                continue
            heads = {at for at in cycle if not cycle.issuperset(flow.pred[at])} or {min(cycle)}
            closing = [(at, head) for head in heads for at in region.pred[head] if at in cycle]
            leaving = [at for at in cycle if not cycle.issuperset(flow.succ[at])]
            branches = leaving + [at for at, head in closing if (at, head) in jumps]
            around = _shared([corrected[at] for at in branches])
            corrected |= {at: around for at in cycle if corrected[at][: len(around)] != around}
            inner = region.subgraph(cycle).copy()
            inner.remove_edges_from(closing)
            regions.append(inner)
    return corrected


def _flow(frames: Iterable[Frame]) -> tuple["nx.DiGraph[int]", set[tuple[int, int]]]:
    executed: Counter[int] = Counter()
    jumps: Counter[tuple[int, int]] = Counter()
    for frame in frames:
        executed.update({at: count for at, count in frame.executed.items() if at is not None})
        jumps.update(frame.jumps)
    jumps = Counter({jump: times for jump, times in jumps.items() if jump[1] in executed})
    for (_, target), times in jumps.items():
        executed[target] -= times
    # An instruction that ran more often than it was jumped to also follows the one before it.
    steps = [(at, following) for at, following in pairwise(sorted(executed)) if executed[following]]
    return nx.DiGraph([*steps, *jumps]), set(jumps)


def _shared(nests: list[Nest]) -> Nest:
    levels = takewhile(lambda loops: len(set(loops)) == 1, zip(*nests, strict=False))
    return tuple(loops[0] for loops in levels)
