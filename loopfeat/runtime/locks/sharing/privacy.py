"""Which variables only one thread can touch."""

from functools import cached_property

from loopfeat.analysis.library import SideEffect, library_function
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.pragmas import threadprivate_names
from loopfeat.ir.walk import outermost, walk, written_places
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.sharing.cells import Aliasing, key_of

_OWN_COPIES = ("private", "firstprivate", "lastprivate", "reduction", "linear")
_DEEPEST = 4
_KEEPING = (SideEffect.UNKNOWN_CALL, SideEffect.VOLATILE)


class Privacy:
    def __init__(self, code: Code, aliasing: Aliasing) -> None:
        self.code, self.aliasing = code, aliasing
        pragmas = [pragma for each in code.translations for pragma in each.unit.pragmas]
        is_openmp = any(map(code.directives, code.function_of))
        self._threadprivate = threadprivate_names(pragmas) if is_openmp else set()

    def is_private(self, variable: ir.Variable, at: ir.Node) -> bool:
        if key_of(variable) in self._published or variable.is_captured:
            return False
        if variable in self._given_to_tasks:
            return False
        if variable.outlives_call:
            return variable.is_thread_local or (
                variable.scope is None and variable.name in self._threadprivate
            )
        for outer in self.code.around(at):
            pragmas = self.code.directives(outer)
            if any(variable.name in pragma.listed(*_OWN_COPIES) for pragma in pragmas):
                # A task inside may share that copy with others, but then it was met first.
                return True
            if (
                isinstance(outer, ir.Loop)
                and any(p.binds_to_loop for p in pragmas)
                and variable in _indices(outer)
            ):
                return True
            if self.code.starts_threads(outer):
                return variable.scope is not None and outer.span.holds(variable.scope)
        return True

    @cached_property
    def _given_to_tasks(self) -> set[ir.Variable]:
        """A task may still use a local while the code that declared it goes on."""
        found = set()
        for task in self.code.function_of:
            for pragma in self.code.directives(task):
                if not pragma.has("task", "taskloop", "target"):
                    continue
                shares_all = pragma.has("default", "target")
                found |= {
                    node.variable
                    for node in walk(task)
                    if isinstance(node, ir.Named)
                    and (shares_all or node.variable.name in pragma.listed("shared"))
                    and not (node.variable.scope and task.span.holds(node.variable.scope))
                }
        return found

    @cached_property
    def _published(self) -> set[object]:
        """Those whose address may reach another thread."""
        wholes = [(outermost(address.place), address) for address in self.aliasing.addresses]
        return {
            key_of(whole.variable)
            for whole, address in wholes
            if isinstance(whole, ir.Named) and not self.is_only_lent(address)
        }

    def is_only_lent(self, pointer: ir.Node, depth: int = 0) -> bool:
        """Whether the pointer is followed at once, or goes to a call that does not keep it."""
        user = self.code.parents.get(pointer)
        if isinstance(user, ir.Convert) and isinstance(user.type, types.PointerType):
            return self.is_only_lent(user, depth)
        if isinstance(user, ir.Pointee):
            outer = next((n for n in self.code.around(user) if not isinstance(n, ir.Place)), None)
            return not isinstance(outer, ir.AddressOf) or self.is_only_lent(outer, depth)
        if not isinstance(user, ir.Call) or pointer not in user.arguments or depth > _DEEPEST:
            return False
        if callee := self.code.definition(user.function):
            parameter = dict(zip(user.arguments, callee.parameters, strict=False)).get(pointer)
            uses = [
                n for n in walk(callee.body) if isinstance(n, ir.Named) and n.variable is parameter
            ]
            return (
                parameter is not None
                and not any(map(self.code.starts_threads, walk(callee.body)))
                and all(
                    isinstance(load := self.code.parents[use], ir.Load)
                    and self.is_only_lent(load, depth + 1)
                    for use in uses
                )
            )
        entry = library_function(user.function)
        if entry is None or entry.returns_kept or entry.pointer_flow or self.code.operation(user):
            return False
        is_unused = isinstance(self.code.parents.get(user), ir.Evaluate)
        return entry.side_effect not in _KEEPING and (entry.returns_into is None or is_unused)


def _indices(loop: ir.Loop) -> set[ir.Variable]:
    places = [place for node in walk(loop.step) for place in written_places(node)]
    return {place.variable for place in places if isinstance(place, ir.Named)}
