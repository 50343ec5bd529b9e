"""The OpenMP directive that runs a dependence-free loop in parallel."""

from collections import defaultdict
from dataclasses import dataclass, field

from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.sizes.iterations import tidied
from loopfeat.analysis.sizes.naming import has_name
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import as_written, loaded_variable, walk, written_places
from loopfeat.polyhedra.terms import Poly, Symbol

_CLAUSE_ORDER = ("private", "firstprivate", "lastprivate", "linear", "reduction")
# A private copy of an array lies on its thread's stack.
_LARGEST_COPY = 1 << 20


@dataclass(slots=True)
class Directive:
    """`pragma` is enough only once the `changes` are made, and with the `protected` statements."""

    pragma: str = ""
    protected: list[tuple[Span, str]] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def directive_for(loop: LoopAnalysis) -> Directive:
    return _Builder(loop).build()


class _Builder:
    def __init__(self, loop: LoopAnalysis) -> None:
        self.loop = loop
        self.directive = Directive()
        self.clauses: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
        self.index = _canonical_index(loop)

    def build(self) -> Directive:
        if self.index is None:
            self.directive.changes.append("write the loop as `for (i = start; i < end; i += step)`")
        for sharing in self.loop.verdict.sharings:
            if sharing.role == "reduction":
                self._reduction(sharing)
            elif sharing.role == "induction":
                self._induction(sharing)
            else:
                self._private(sharing)
        ordered = sorted(self.clauses.items(), key=lambda item: _CLAUSE_ORDER.index(item[0][0]))
        clauses = [
            f"{name}({before}{', '.join(names)}{after})" for (name, before, after), names in ordered
        ]
        self.directive.pragma = " ".join(["#pragma omp parallel for", *clauses])
        self.directive.changes = list(dict.fromkeys(self.directive.changes))
        self.directive.protected = list(dict.fromkeys(self.directive.protected))
        return self.directive

    def _add(self, clause: str, name: str, before: str = "", after: str = "") -> None:
        self.clauses[clause, before, after][name] = None

    def _can_be_listed(self, sharing: Sharing) -> bool:
        """A clause changes what a name means inside the loop, and nothing else."""
        base = sharing.accesses[0].address.base
        if (
            sharing.variable is None
            or base.origin is not Origin.VARIABLE
            or sharing.variable.is_thread_local
        ):
            return False
        family = [access for access in self.loop.scope.accesses if access.address.base is base]
        alike = [
            s
            for s in self.loop.verdict.sharings
            if (s.name, s.role, s.operator) == (sharing.name, sharing.role, sharing.operator)
        ]
        shared_alike = {access for other in alike for access in other.accesses}
        is_named = all(
            sharing.name in [token.value for token in access.site.tokens] for access in family
        )
        is_small = (types.size_of(sharing.variable.type) or 0) <= _LARGEST_COPY
        is_seen_by_callee = sharing.variable.is_shared and any(access.calls for access in family)
        return is_named and is_small and not is_seen_by_callee and shared_alike.issuperset(family)

    def _private(self, sharing: Sharing) -> None:
        if sharing.variable is not None and sharing.variable.is_hidden:
            return
        if not self._can_be_listed(sharing):
            self.directive.changes.append(f"give each iteration its own copy of `{sharing.name}`")
        elif not sharing.keeps_last_value:
            self._add("private", sharing.name)
        else:
            self._add("lastprivate", sharing.name)
            if sharing.keeps_first_value:
                self._add("firstprivate", sharing.name)

    def _induction(self, sharing: Sharing) -> None:
        variable, frame = sharing.variable, self.loop.frame
        if variable is not None and (
            variable is self.index or (self.index is None and variable in frame.tested)
        ):
            if not self._can_be_listed(sharing):
                self.directive.changes.append(f"make `{sharing.name}` a local that is used by name")
            if sharing.keeps_last_value and not _declares(frame.node.initialiser, variable):
                self._add("lastprivate", sharing.name)
            return
        step = variable and frame.inductions[variable]
        text = step and _as_c(tidied(step, frame, self.loop.program.executions), self.loop)
        if text == "0" and self._can_be_listed(sharing):
            self._add("firstprivate", sharing.name)
        elif text and self._can_be_listed(sharing):
            self._add("linear", sharing.name, after=f":{text}")
        else:
            self.directive.changes.append(
                f"compute `{sharing.name}` from the index in each iteration"
            )

    def _reduction(self, sharing: Sharing) -> None:
        whole = sharing.variable.type if sharing.variable else None
        while isinstance(whole, types.ArrayType) and isinstance(whole.length, int):
            whole = whole.element
        is_number = isinstance(
            whole, types.IntType | types.FloatType | types.ComplexType | types.UnknownType
        )
        is_one_cell = all(
            a.address.offset.depth < self.loop.frame.depth and a.is_memory for a in sharing.accesses
        )
        if is_number and not is_one_cell and self._can_be_listed(sharing):
            self._add("reduction", sharing.name, before=f"{sharing.operator}:")
            return
        # A clause cannot cover part of an object whose other parts the loop uses too.
        reductions = list(dict.fromkeys(a.reduction for a in sharing.accesses if a.reduction))
        is_atomic = all(
            len(r.places) == 1 and isinstance(r.type, types.IntType | types.FloatType)
            for r in reductions
        )
        for reduction in reductions:
            self.directive.protected.append(
                (reduction.span, "#pragma omp " + ("atomic" if is_atomic else "critical"))
            )


def _declares(initialiser: ir.Statement | None, variable: ir.Variable) -> bool:
    return any(
        isinstance(n, ir.Declare) and n.place.variable is variable for n in walk(initialiser)
    )


def _canonical_index(loop: LoopAnalysis) -> ir.Variable | None:
    """The index, if the loop has the form that OpenMP requires."""
    node, frame = loop.node, loop.frame
    set_up = [place for part in walk(node.initialiser) for place in written_places(part)]
    stepped = [place for part in walk(node.step) for place in written_places(part)]
    if len(set_up) != 1 or len(stepped) != 1 or not isinstance(set_up[0], ir.Named):
        return None
    index, test = set_up[0].variable, node.test
    step = frame.inductions.get(index)
    if (
        step is None
        or getattr(stepped[0], "variable", None) is not index
        or not isinstance(test, ir.Binary)
    ):
        return None
    if test.operator not in ("<", "<=", ">", ">=") and not (
        test.operator == "!=" and step.as_int in (1, -1)
    ):
        return None
    sides = [loaded_variable(as_written(side)) for side in (test.left, test.right)]
    changes = [a for a in loop.scope.accesses if a.is_write and a.scalar is index]
    is_simple = (
        index in sides and len(changes) == 1 and isinstance(node.step, ir.Update | ir.Assign)
    )
    has_effects = any(written_places(part) for part in walk(test))
    return (
        index
        if is_simple and not has_effects and frame.tested & set(frame.inductions) == {index}
        else None
    )


def _as_c(value: Poly, loop: LoopAnalysis) -> str | None:
    """None unless it is a polynomial in variables that still hold the values that it means."""
    steady = {
        p.name
        for p in loop.trace.function.parameters
        if p not in loop.program.facts.effects.own(loop.trace.function).assigned
    }
    names = {
        a: a.name for a in value.atoms if isinstance(a, Symbol) and has_name(a) and a.name in steady
    }
    if len(names) < len(value.atoms) or value.denominator != 1:
        return None
    terms = [
        "*".join(
            [
                *([str(c)] if c != 1 or not monomial else []),
                *[str(names[a]) for a in monomial if isinstance(a, Symbol)],
            ]
        )
        for monomial, c in sorted(value.terms.items(), reverse=True)
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"
