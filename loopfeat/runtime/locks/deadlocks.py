"""Threads that wait for one another, and orders of locking that could make them."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import networkx

from loopfeat.runtime.locks.reader import LockReader, Order, Record, Thread
from loopfeat.runtime.locks.sites import Site

_POLL_SECONDS, _LOOK_SECONDS = 0.005, 0.25
_LONGEST_CYCLE, _MOST_CYCLES = 4, 1000


class Note(NamedTuple):
    sites: tuple[int, ...]
    text: str


class DeadlockWatch:
    """It stops the program once the same threads have waited in a circle for two looks."""

    def __init__(self, reader: LockReader, may_give_up: set[int]) -> None:
        self.reader, self.may_give_up = reader, may_give_up
        self.has_stopped = False

    def __call__(self, is_running: Callable[[], bool]) -> bool:
        before: list[Thread] = []
        looked = time.monotonic()
        while is_running() and not self.has_stopped:
            time.sleep(_POLL_SECONDS)
            if time.monotonic() - looked > _LOOK_SECONDS:
                threads, looked = self.reader.threads(), time.monotonic()
                self.has_stopped = self._has_circle([t for t in threads if t in before])
                before = threads
        return self.has_stopped

    def _has_circle(self, threads: Sequence[Thread]) -> bool:
        waiting = [
            t
            for t in threads
            if t.awaited and not t.is_on_condition and t.awaited_site not in self.may_give_up
        ]
        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_edges_from(
            (waiter.number, holder.number)
            for waiter in waiting
            for holder in waiting
            if any(lock == waiter.awaited for lock, _ in holder.held)
        )
        return not networkx.is_directed_acyclic_graph(graph)


def who_held_and_awaited(record: Record, sites: Sequence[Site]) -> Iterator[Note]:
    holders = {lock: thread.number for thread in record.threads for lock, _ in thread.held}
    for thread in sorted(record.threads):
        parts = [f"holds `{sites[site].name}` from {sites[site]}" for _, site in thread.held]
        numbers = [site for _, site in thread.held]
        if thread.awaited:
            site = sites[thread.awaited_site]
            numbers.append(site.number)
            if thread.is_on_condition:
                parts.append(f"waits on a condition under `{site.name}` from {site}")
            elif thread.awaited in holders:
                parts.append(
                    f"awaits `{site.name}` at {site}, which thread {holders[thread.awaited]} holds"
                )
            elif thread.awaited == record.abandoned[0]:
                parts.append(
                    f"awaits `{site.name}` at {site}, which a thread took at "
                    f"{sites[record.abandoned[1]]} and still held when it ended"
                )
            else:
                parts.append(f"awaits `{site.name}` at {site}")
        if parts:
            yield Note(tuple(numbers), f"thread {thread.number} {' and '.join(parts)}")


def opposite_orders(record: Record, sites: Sequence[Site]) -> Iterator[Note]:
    graph: networkx.DiGraph[int] = networkx.DiGraph()
    orders = {(order.first, order.second): order for order in record.orders}
    graph.add_edges_from(orders)
    seen: set[frozenset[tuple[int, int]]] = set()
    for length in (2, _LONGEST_CYCLE):
        for _, locks in zip(
            range(_MOST_CYCLES), networkx.simple_cycles(graph, length), strict=False
        ):
            cycle = [orders[pair] for pair in zip(locks, [*locks[1:], locks[0]], strict=True)]
            places = frozenset((order.first_site, order.second_site) for order in cycle)
            if not any(earlier <= places for earlier in seen) and _can_deadlock(cycle, sites):
                seen.add(places)
                steps = [
                    f"`{sites[a].name}` then `{sites[b].name}` at {sites[b]}"
                    for a, b in sorted(places)
                ]
                how = "in both orders" if len(cycle) == 2 else "in a circle"
                text = f"locks are taken {how}, which can deadlock: {'; '.join(steps)}"
                yield Note(tuple(sorted({second for _, second in places})), text)


def _can_deadlock(cycle: Sequence[Order], sites: Sequence[Site]) -> bool:
    """Not if one outer lock keeps the threads apart, or if all only read."""
    gates = {order.gate for order in cycle}
    kinds = {sites[site].kind for order in cycle for site in (order.first_site, order.second_site)}
    return (len(gates) > 1 or 0 in gates) and kinds != {"read"}
