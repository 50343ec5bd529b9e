"""The probes around the program's own calls. The library's functions still do all the locking."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from loopfeat.features.runs.locks import LockKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.instrument.tokens import balanced, token_at
from loopfeat.runtime.locks.operations import Action, Operation
from loopfeat.runtime.locks.sites import Site, Sites
from loopfeat.runtime.program import Translation


@dataclass(frozen=True, slots=True)
class LockPlan:
    sites: Sites
    # The statements that could leave their sections, which are timed.
    laps: Collection[ir.Statement]

    def __call__(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        for function in translation.unit.functions:
            if function.body in self.sites.code.function_of:
                yield function, [_LockProbes(self, edits)]


class _LockProbes(Probes):
    def __init__(self, plan: LockPlan, edits: Edits) -> None:
        self.sites, self.laps, self.edits = plan.sites, plan.laps, edits

    def insert(self, node: ir.Node) -> None:
        sites = self.sites.by_node.get(node, [])
        site = next(iter(sites), None)
        if node in self.laps:
            self.edits.wrap(node.span, "__loopfeat_lap(0);", "__loopfeat_lap(1);")
        if isinstance(node, ir.Call):
            if operation := self.sites.code.operation(node):
                self._call(node, operation, site)
            elif site and not site.is_in_wrapper:
                self.edits.wrap(
                    balanced(node.span), f"(__loopfeat_called_from({site.number}),", ")"
                )
        elif site and isinstance(node, ir.Directed | ir.Loop):
            for each, pragma in zip(sites, self.sites.criticals_on(node), strict=True):
                self._critical(node, each, pragma)

    def _critical(self, node: ir.Directed | ir.Loop, site: Site, pragma: Pragma) -> None:
        name = next(other.number for other in self.sites.all if other.name == site.name)
        self.edits.replace_pragma(
            pragma,
            f"{{ __loopfeat_before_critical({site.number}, {name});\n#pragma {pragma.text}\n"
            f"{{ __loopfeat_in_critical({site.number}, {name});\n# {node.span.line}",
        )
        self.edits.wrap(node.span, "", f"__loopfeat_after_critical({name}); }} }}")

    def _call(self, call: ir.Call, operation: Operation, site: Site | None) -> None:
        assert call.function
        own, action = f"(void *){call.function.name}", operation.action
        is_openmp = operation.kind is LockKind.OMP_LOCK
        if action in (Action.START_THREAD, Action.JOIN_THREAD):
            probe = f"(__loopfeat_thread({int(action is Action.JOIN_THREAD)}),"
            self.edits.wrap(balanced(call.span), probe, ")")
        elif action in (Action.RELEASE, Action.DESTROY):
            self.edits.wrap(
                balanced(call.arguments[0].span), f"__loopfeat_{action.name.lower()}(", ")"
            )
        elif action is Action.WAIT:
            self._redirect(call, "wait", own, ", 0L, 0L")
        elif site:
            number = ~site.number if site.is_in_wrapper else site.number
            both = f"{number}, (void *){operation.attempt}, {own}"
            if action is Action.TRY:
                flags = f"{int(is_openmp)}, {int(self.sites.is_repeated(call))}"
                self._redirect(call, "try", f"{number}, {flags}, {own}")
            elif action is Action.ACQUIRE_UNTIL:
                self._redirect(call, "lock_until", both, ", 0L")
            else:
                self._redirect(call, "set_lock" if is_openmp else "lock", both)

    def _redirect(self, call: ir.Call, probe: str, first: str, last: str = "") -> None:
        callee = balanced(call.callee.span)
        opening = callee.last + 1
        while callee.source.tokens[opening].value != "(":
            opening += 1
        self.edits.replace(callee, f"__loopfeat_{probe}")
        self.edits.wrap(token_at(callee, opening), "", f"{first},")
        self.edits.wrap(token_at(callee, call.span.last), last, "")
