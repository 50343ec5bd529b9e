"""Sharing a profile's instructions among loops.

A profile tells frames apart by their callers, but not by where in a caller the call stands. Where a
figure would depend on that, it is None.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

import networkx as nx

from loopfeat.runtime.measure.profile.callgrind import Call, Frame
from loopfeat.runtime.measure.profile.line_table import Nest

_OUTSIDE = -1
_TEAM_STARTERS = ("GOMP_parallel", "__kmpc_fork_call")


class Attribution:
    def __init__(self, frames: Mapping[str, Frame], nests: Mapping[int, Nest]) -> None:
        self._frames = frames
        self._nests: dict[int | None, Nest] = {None: ()}
        self._nests.update(nests.items())
        self._graph: nx.DiGraph[str] = nx.empty_graph(frames, nx.DiGraph)
        self._entries: Counter[str] = Counter()
        # For each loop and frame: what ran in the loop there, callees included.
        self._within: dict[int, Counter[str]] = defaultdict(Counter)
        self._called_from: dict[int, set[str]] = defaultdict(set)
        for name, frame in frames.items():
            for address, instructions in frame.executed.items():
                for loop in set(self._nests[address]):
                    self._within[loop][name] += instructions
            for call in frame.calls:
                self._graph.add_edge(name, call.callee)
                self._entries[call.callee] += call.times
                for loop in set(self._nests[call.address]):
                    self._within[loop][name] += call.instructions
                    self._called_from[loop].add(call.callee)
        self._roots = {name for name in frames if not self._entries[name]}
        with_loops = {name for within in self._within.values() for name in within}
        self._leads_to_loop = _reached(self._graph.reverse(copy=False), with_loops)
        self._per_call: dict[str, int] = {}
        for name in nx.dfs_postorder_nodes(self._graph):
            if (each := self._same_in_each_call(name)) is not None:
                self._per_call[name] = each
        self._exclusive, self._unsure = self._share_out()

    def inclusive(self, loop: int) -> int | None:
        """Only the outermost execution counts, as it covers those that it starts."""
        within = self._within.get(loop)
        if not within:
            return None
        called = _reached(self._graph, self._called_from[loop])
        # Nothing leads from an OpenMP worker back to a loop around the call of its region.
        teams = [name for name in called if self._frames[name].name.startswith(_TEAM_STARTERS)]
        if any(_reached(self._graph, {team}).isdisjoint(within) for team in teams):
            return None
        nested = called & within.keys()
        if nested and nested & self._reached_outside(loop):
            return None
        return sum(instructions for name, instructions in within.items() if name not in nested)

    def exclusive(self, loop: int) -> int | None:
        return None if loop in self._unsure or loop not in self._within else self._exclusive[loop]

    def _reached_outside(self, loop: int) -> set[str]:
        graph: nx.DiGraph[str] = nx.empty_graph(self._frames, nx.DiGraph)
        for name in self._leads_to_loop:
            calls = self._frames[name].calls
            graph.add_edges_from(
                (name, c.callee) for c in calls if loop not in self._nests[c.address]
            )
        return _reached(graph, self._roots)

    def _outside_loops(self, call: Call) -> int | None:
        """What these calls ran outside of any loop that they started, if the profile says."""
        if call.callee not in self._leads_to_loop:
            return call.instructions
        return call.times * self._per_call[call.callee] if call.callee in self._per_call else None

    def _same_in_each_call(self, name: str) -> int | None:
        """A frame's instructions outside loops, if every call ran each of them once."""
        frame, entries = self._frames[name], self._entries[name]
        counts = [count for at, count in frame.executed.items() if not self._nests[at]]
        calls = [call for call in frame.calls if not self._nests[call.address]]
        if None in frame.executed or not entries or any(count != entries for count in counts):
            return None
        if any(call.times != entries or call.callee not in self._per_call for call in calls):
            return None
        return len(counts) + sum(self._per_call[call.callee] for call in calls)

    def _share_out(self) -> tuple[Counter[int], set[int]]:
        """An instruction is the innermost running loop's, which may be a caller's."""
        exclusive: Counter[int] = Counter()
        loose: Counter[str] = Counter()
        entered_from: dict[int, set[str]] = defaultdict(set, {_OUTSIDE: self._roots})
        passes_on: nx.DiGraph[str] = nx.empty_graph(self._frames, nx.DiGraph)
        for name in self._leads_to_loop:
            frame = self._frames[name]
            costs = list(frame.executed.items())
            for call in frame.calls:
                if (instructions := self._outside_loops(call)) is not None:
                    costs.append((call.address, instructions))
                elif nest := self._nests[call.address]:
                    entered_from[nest[-1]].add(call.callee)
                else:
                    passes_on.add_edge(name, call.callee)
            for address, instructions in costs:
                if nest := self._nests[address]:
                    exclusive[nest[-1]] += instructions
                else:
                    loose[name] += instructions
        owned = {loop: _reached(passes_on, names) for loop, names in entered_from.items()}
        owners = Counter(name for names in owned.values() for name in names)
        for loop, names in owned.items():
            exclusive[loop] += sum(loose[name] for name in names)
        return exclusive, {
            loop
            for loop, names in owned.items()
            if any(owners[name] > 1 and loose[name] for name in names)
        }


def _reached(graph: "nx.DiGraph[str]", starts: set[str]) -> set[str]:
    return {name for layer in nx.bfs_layers(graph, list(starts)) for name in layer}
