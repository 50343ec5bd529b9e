"""The sections whose statements are known: those that one block both enters and leaves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from loopfeat.analysis.library import SideEffect, library_function, never_returns
from loopfeat.features.runs.locks import LockKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import same_code, walk, without_conversions
from loopfeat.runtime.locks.operations import OPERATIONS, Action
from loopfeat.runtime.locks.sharing.cells import Aliasing, Cell, cell_behind
from loopfeat.runtime.locks.sharing.concurrency import Concurrency
from loopfeat.runtime.locks.sharing.effects import Effects, Scanner, Use
from loopfeat.runtime.locks.sharing.privacy import Privacy
from loopfeat.runtime.locks.sites import Site, Sites, Step, is_only_step


@dataclass(eq=False)
class Section:
    site: Site
    statements: Sequence[ir.Statement]
    effects: Effects
    # For `critical` these are None, and `block` is its braces if it has any.
    block: ir.Block | None
    entry: ir.Statement | None = None
    exit: ir.Statement | None = None


@dataclass(eq=False)
class Lock:
    """All that may be one lock. `others` are its waits, and releases that end no known section."""

    survey: "Survey"
    sites: list[Site]
    others: list[Step]

    @cached_property
    def sections(self) -> list[Section] | None:
        """None unless every use of it is a known section."""
        found = [self.survey.sections.get(site) for site in self.sites]
        is_known = not self.others and None not in found and not self.survey.has_hidden_steps
        return list(filter(None, found)) if is_known else None

    @cached_property
    def roots(self) -> list[ir.Node]:
        roots = self.survey.concurrency.beside([site.node for site in self.sites])
        # A lock that is held while threads start may be what orders their set-up.
        may_be_gate = self.sections is None or any(s.effects.is_opaque for s in self.sections)
        return roots if may_be_gate else [r for r in roots if r not in self.survey.set_up]

    @cached_property
    def concurrent(self) -> set[ir.Node]:
        return set(self.survey.code.reached(self.roots))

    @cached_property
    def concurrent_uses(self) -> list[Use]:
        return self.survey.scanner.of_all(self.concurrent).uses

    @cached_property
    def unguarded_uses(self) -> list[Use]:
        """The concurrent ones outside its sections."""
        inside = [statement for section in self.sections or () for statement in section.statements]
        return self.survey.scanner.of_all(self.survey.code.reached(self.roots, inside)).uses

    @cached_property
    def guards_its_data(self) -> bool:
        """Whether its sections order nothing but their own data, which nothing else touches."""
        return self.sections is not None and not any(
            section.effects.is_opaque
            or self.survey.conflict(section.effects.uses, self.unguarded_uses)
            for section in self.sections
        )


class Survey:
    def __init__(self, sites: Sites, were_all_joined: bool) -> None:
        self.sites, self.code = sites, sites.code
        self.aliasing = Aliasing(self.code, sites)
        self.privacy = Privacy(self.code, self.aliasing)
        self.scanner = Scanner(self.code, self.privacy)
        self.concurrency = Concurrency(self.code, were_all_joined)
        self._locks: dict[object, Lock] = {}
        outer = sites.outside_wrappers
        self.sections = {site: found for site in outer if (found := self._section(site))}

    @cached_property
    def has_hidden_steps(self) -> bool:
        """Whether a lock may be taken where no site shows it."""
        wrappers = [step.wrapper for step in self.sites.steps.values()]
        return any(f in wrappers for f in self.code.callbacks) or any(
            function.name in OPERATIONS for function in self.code.pointed_at
        )

    @cached_property
    def set_up(self) -> set[ir.Node]:
        """The first statements of `main` beside threads, while it waits for nothing.

        In a program with no race, a thread can touch their data only after them.
        """

        def only_starts_threads(statement: ir.Node) -> bool:
            rest = [node for node in self.code.reached([statement]) if not starts_or_ends(node)]
            return not self.scanner.of_all(rest).is_opaque and not any(map(_awaits_input, rest))

        def starts_or_ends(node: ir.Node) -> bool:
            if operation := self.code.operation(node):
                return operation.action in (Action.START_THREAD, Action.CREATE)
            return isinstance(node, ir.Call) and never_returns(node.function)

        return set(takewhile(only_starts_threads, self.concurrency.main_beside_threads or ()))

    def conflict(self, some: Iterable[Use], others: Iterable[Use]) -> bool:
        mine, theirs = ({(use.cell, use.is_write) for use in uses} for uses in (some, others))
        return any(
            (writes or they_write) and self.aliasing.may_overlap(cell, other)
            for cell, writes in mine
            for other, they_write in theirs
        )

    def lock_of(self, site: Site) -> Lock:
        key = _lock_cell(site.step) if site.step else site.name
        if key not in self._locks:
            outer = self.sites.outside_wrappers
            if site.step is None:
                self._locks[key] = Lock(
                    self, [s for s in outer if not s.step and s.name == key], []
                )
            else:
                steps = [s for s in self.sites.steps.values() if self._may_be_one(site.step, s)]
                exits = {node for each in self.sections.values() for node in walk(each.exit)}
                others = [
                    step
                    for step in steps
                    if step.call not in exits
                    and step.call not in self.sites.by_node
                    and not self.sites.is_in_wrapper(step.call)
                ]
                self._locks[key] = Lock(self, [s for s in outer if s.step in steps], others)
        return self._locks[key]

    def _may_be_one(self, first: Step, second: Step) -> bool:
        one, other = _lock_cell(first), _lock_cell(second)
        if one.variable and other.variable and one.variable != other.variable:
            return False
        if (
            bool(one.variable) != bool(other.variable)
            and (one.variable or other.variable) not in self.aliasing.addressed
        ):
            return False
        return not (one.member and other.member) or one.member == other.member

    def _section(self, site: Site) -> Section | None:
        found = (
            self._critical(site) if site.kind is LockKind.CRITICAL else self._between_calls(site)
        )
        if found and not any(map(_has_jump, found.statements)):
            found.effects = self.scanner.of(*found.statements)
            named = {
                node.variable
                for node in walk(site.step.call if site.step else None)
                if isinstance(node, ir.Named)
            }
            return found if named.isdisjoint(found.effects.private_writes) else None
        return None

    def _critical(self, site: Site) -> Section | None:
        node = site.node
        if not isinstance(node, ir.Directed | ir.Loop) or not node.pragmas[-1].starts(
            "omp", "critical"
        ):
            return None
        if isinstance(node, ir.Loop) or site is not self.sites.by_node[node][-1]:
            return None
        if isinstance(node.body, ir.Block) and node.body.span.tokens[0].value == "{":
            return Section(site, node.body.statements, Effects(), node.body)
        return Section(site, [node.body], Effects(), None)

    def _between_calls(self, site: Site) -> Section | None:
        step = site.step
        if not step or not step.is_plain or step.operation.action is not Action.ACQUIRE:
            return None
        entries = [
            n
            for n in self.code.around(step.call)
            if isinstance(n, ir.Statement) and is_only_step(n, step.call)
        ]
        block = self.code.parents.get(entries[-1]) if entries else None
        if (
            not isinstance(block, ir.Block)
            or block.span.source.tokens[block.span.first].value != "{"
        ):
            return None
        first = block.statements.index(entries[-1])
        for last, statement in enumerate(block.statements[first + 1 :], first + 1):
            for node in walk(statement):
                other = self.sites.steps.get(node) if isinstance(node, ir.Call) else None
                if other and self._may_be_one(step, other):
                    if not self._ends(step, other) or not is_only_step(statement, other.call):
                        return None
                    return Section(
                        site,
                        block.statements[first + 1 : last],
                        Effects(),
                        block,
                        entries[-1],
                        statement,
                    )
        return None

    def _ends(self, step: Step, other: Step) -> bool:
        # A fix may drop these, or evaluate them less often.
        arguments = self.scanner.of(*step.call.arguments, *other.call.arguments)
        pairs = zip(step.call.arguments[:1], other.call.arguments[:1], strict=False)
        return (
            other.is_plain
            and other.operation.action is Action.RELEASE
            and _lock_cell(step) == _lock_cell(other)
            and all(same_code(without_conversions(a), without_conversions(b)) for a, b in pairs)
            and not (arguments.private_writes or arguments.writes or arguments.is_opaque)
        )


def _lock_cell(step: Step) -> Cell:
    """A lock is a union or a struct, so its cell has no member. The innermost one is added."""
    pointer = without_conversions(step.lock)
    place = pointer.place if isinstance(pointer, ir.AddressOf) else None
    while isinstance(place, ir.Element):
        place = place.array
    member = (place.field.name, place.field.offset) if isinstance(place, ir.Member) else None
    return Cell(cell_behind(pointer).variable, member)


def _awaits_input(node: ir.Node) -> bool:
    function = node.function if isinstance(node, ir.Call) else None
    entry = library_function(function)
    if not function or not entry or entry.side_effect is not SideEffect.INPUT_OUTPUT:
        return False
    return function.name not in ("printf", "fprintf", "puts", "fputs", "perror", "fflush")


def _has_jump(statement: ir.Statement) -> bool:
    """Whether anything but its start and its end leads into it or out of it."""
    nodes = list(walk(statement))
    loops = [n.body.span for n in nodes if isinstance(n, ir.Loop | ir.Once)]
    switches = [n.body.span for n in nodes if isinstance(n, ir.Switch)]
    bounds = {
        ir.Break: [*loops, *switches],
        ir.Continue: loops,
        ir.Case: switches,
        ir.Label: [],
        ir.Goto: [],
        ir.Return: [],
    }
    return any(
        type(node) in bounds and not any(span.holds(node.span) for span in bounds[type(node)])
        for node in nodes
    )
