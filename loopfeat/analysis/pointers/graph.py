"""Sets of objects that flow along edges until nothing changes. points_to.py draws the edges."""

from __future__ import annotations

import enum
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import field

from loopfeat.declaring import entity, frozen_entity

_MOST_TARGETS = 64


class Kind(enum.Enum):
    VARIABLE = enum.auto()
    HEAP = enum.auto()
    OUTSIDE = enum.auto()
    FUNCTION = enum.auto()
    # Stands for whatever a parameter was given, so that a call can put its own argument there.
    ARGUMENT = enum.auto()
    ANYTHING = enum.auto()


@frozen_entity
class Target:
    kind: Kind
    origin: Hashable
    level: int = 0

    @property
    def is_behind_pointer(self) -> bool:
        """Whether it is from outside, and a pointer in memory leads to it."""
        return self.kind is Kind.OUTSIDE and (self.level > 0 or isinstance(self.origin, str))


ANYTHING = Target(Kind.ANYTHING, None)
# Stands for every object from outside that a pointer in memory leads to.
BEHIND_POINTERS = Target(Kind.OUTSIDE, None)
Targets = frozenset[Target]


@entity
class Node:
    targets: dict[Target, None] = field(default_factory=dict)
    successors: dict[Node, None] = field(default_factory=dict)
    watchers: list[Callable[[Target], None]] = field(default_factory=list)
    # It has overflowed into ANYTHING, and takes no more.
    is_full: bool = False
    is_bounded: bool = True


class PointerGraph:
    def __init__(self) -> None:
        self._targets: dict[tuple[Kind, Hashable, int], Target] = {}
        self._nodes: dict[Hashable, Node] = defaultdict(Node)
        self._fields: dict[Target, dict[str | None, Node]] = defaultdict(dict)
        self._heirs: dict[Target, dict[Target, None]] = defaultdict(dict)
        self._pending: list[tuple[Node, Target]] = []
        # The objects that a pointer is copied into memory for.
        self._copied = Node(is_bounded=False)
        # Those whose address is turned into an integer or bytes, or is dropped from a full set.
        self._disguised = Node(is_bounded=False)

    def _target(self, kind: Kind, origin: Hashable, level: int = 0) -> Target:
        key = (kind, origin, level)
        return self._targets.get(key) or self._targets.setdefault(key, Target(*key))

    def _settled(self, node: Node) -> Targets:
        self._solve()
        return frozenset(node.targets)

    def _holding(self, target: Target) -> Node:
        node = self._nodes["only", target]
        self._add(node, target)
        return node

    def _add(self, node: Node, target: Target) -> None:
        if target in node.targets:
            return
        if len(node.targets) >= _MOST_TARGETS and node.is_bounded:
            self._add(self._disguised, target)
            node.is_full, target = True, ANYTHING
        if target not in node.targets:
            node.targets[target] = None
            self._pending.append((node, target))

    def _flow(self, source: Node, destination: Node) -> None:
        destination = self._disguised if destination.is_full else destination
        if destination not in source.successors:
            source.successors[destination] = None
            if not source.targets.keys() <= destination.targets.keys():
                for target in list(source.targets):
                    self._add(destination, target)

    def _watch(self, node: Node, action: Callable[[Target], None]) -> None:
        node.watchers.append(action)
        for target in list(node.targets):
            action(target)

    def _solve(self) -> None:
        while self._pending:
            node, target = self._pending.pop()
            for successor in node.successors:
                if target not in successor.targets:
                    self._add(self._disguised if successor.is_full else successor, target)
            for action in tuple(node.watchers):
                action(target)

    def _resolved(self, node: Node) -> Node:
        is_new = ("resolved", node) not in self._nodes
        result = self._nodes["resolved", node]
        result.is_bounded = node.is_bounded

        def take(target: Target) -> None:
            if target.kind is Kind.ARGUMENT:
                self._flow(self._nodes["in", target.origin], result)
            else:
                self._add(result, target)

        if is_new:
            self._watch(node, take)
        return result

    def _behind(self, node: Node) -> Node:
        """All that is stored in the objects, and in those that this leads to."""
        is_new = ("behind", node) not in self._nodes
        result = self._nodes["behind", node]
        for holders in (node, result) if is_new else ():
            self._watch(holders, lambda holder: self._flow(self._nodes["all", holder], result))
        return result

    def _cell(self, holder: Target, name: str | None) -> Node:
        """What is stored in one field of an object; None is any part that has no field name."""
        cells = self._fields[holder]
        if name not in cells:
            cells[name] = Node()
            self._flow(cells[name], self._nodes["all", holder])
            for heir in list(self._heirs[holder]):
                self._flow(cells[name], self._cell(heir, name))
        return cells[name]
