"""The OpenMP directive that runs a dependence-free loop in parallel."""

from collections import defaultdict
from dataclasses import dataclass, field

from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.reductions import Reduction
from loopfeat.analysis.sizes.iterations import tidied
from loopfeat.analysis.trace import Access
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import as_written, loaded_variable, outermost, same_code, walk, written_places
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly, Symbol

_CLAUSE_ORDER = ("private", "firstprivate", "lastprivate", "linear", "reduction")
# A private copy of an array lies on its thread's stack.
_LARGEST_COPY = 1 << 20
_BEFORE_STATEMENT = (";", "{", "}", ")", ":", "else", "do")
_NUMBERS = (types.IntType, types.FloatType, types.ComplexType, types.UnknownType)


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
            self._ask("write the loop as `for (i = start; i < end; i += step)`")
        for sharing in self.loop.verdict.sharings:
            if sharing.role == "reduction":
                self._reduction(sharing)
            elif sharing.role == "induction":
                self._induction(sharing)
            else:
                self._private(sharing)
        for access in self.loop.scope.accesses:
            if (variable := access.address.base.variable) and variable.is_thread_local:
                self._ask(f"replace `{variable.name}`, of which each thread has its own")
        ordered = sorted(self.clauses.items(), key=lambda item: _CLAUSE_ORDER.index(item[0][0]))
        clauses = [
            f"{name}({before}{', '.join(names)}{after})" for (name, before, after), names in ordered
        ]
        self.directive.pragma = " ".join(["#pragma omp parallel for", *clauses])
        self.directive.protected = list(dict.fromkeys(self.directive.protected))
        return self.directive

    def _ask(self, change: str) -> None:
        if change not in self.directive.changes:
            self.directive.changes.append(change)

    def _add(self, clause: str, name: str, before: str = "", after: str = "") -> None:
        self.clauses[clause, before, after][name] = None

    def _can_be_listed(self, sharing: Sharing) -> bool:
        """A clause changes what a name means inside the loop and its header, and nothing else."""
        variable, base, node = sharing.variable, sharing.accesses[0].address.base, self.loop.node
        if variable is None or base.origin is not Origin.VARIABLE or variable.is_thread_local:
            return False
        family = [access for access in self.loop.scope.accesses if access.address.base is base]
        treated_alike = {
            access
            for other in self.loop.verdict.sharings
            if (other.variable, other.role, other.operator)
            == (variable, sharing.role, sharing.operator)
            for access in other.accesses
        }
        may_be_inner = variable.storage is ir.Storage.STATIC and any(
            t.value == "static" for t in node.span.tokens
        )
        starts_index = any(
            getattr(part, "variable", None) is variable for part in walk(node.initialiser)
        )
        return (
            treated_alike.issuperset(family)
            and all(self._goes_by_name(access, variable) for access in family)
            and (types.size_of(variable.type) or 0) <= _LARGEST_COPY
            and not may_be_inner
            and (variable is self.index or not starts_index or self.index is None)
        )

    def _goes_by_name(self, access: Access, variable: ir.Variable) -> bool:
        """By its name in the loop, or through an address that the loop itself takes."""
        if not access.calls and access.span.tokens[0].value == variable.name:
            return True
        span = self.loop.node.span
        return not variable.is_shared and all(
            span.first <= node.span.first <= span.last
            for node in walk(self.loop.trace.function.body)
            if isinstance(node, ir.AddressOf)
            and getattr(outermost(node.place), "variable", None) is variable
        )

    def _surely_runs(self) -> bool:
        frame = self.loop.frame
        runs = fn.all_of([*frame.trips.entry, fn.at_least(frame.trips.count or Poly.of(0), 1)])
        return solver.proves(self.loop.scope.outer_facts, runs)

    def _private(self, sharing: Sharing) -> None:
        if sharing.variable is not None and sharing.variable.is_hidden:
            return
        if not self._can_be_listed(sharing):
            self._ask(f"give each iteration its own copy of `{sharing.name}`")
        elif not sharing.keeps_last_value:
            self._add("private", sharing.name)
        else:
            self._add("lastprivate", sharing.name)
            # With no iterations, `lastprivate` alone would leave garbage behind.
            if sharing.keeps_first_value or not self._surely_runs():
                self._add("firstprivate", sharing.name)

    def _induction(self, sharing: Sharing) -> None:
        variable, frame = sharing.variable, self.loop.frame
        if variable is not None and (
            variable is self.index or (self.index is None and variable in frame.tested)
        ):
            if not self._can_be_listed(sharing):
                self._ask(f"make `{sharing.name}` a local that is used by name")
            if sharing.keeps_last_value and not _declares(frame.node.initialiser, variable):
                self._add("lastprivate", sharing.name)
                if not self._surely_runs():
                    self._ask(
                        f"make sure that the loop runs, as `{sharing.name}` may be read after it"
                    )
            return
        step = frame.inductions[variable] if variable else None
        text = _as_c(tidied(step, frame, self.loop.program.executions), self.loop) if step else None
        if text == "0" and self._can_be_listed(sharing):
            self._add("firstprivate", sharing.name)
        elif text and self._can_be_listed(sharing):
            self._add("linear", sharing.name, after=f":{text}")
        else:
            self._ask(f"compute `{sharing.name}` from the index in each iteration")

    def _reduction(self, sharing: Sharing) -> None:
        whole = sharing.variable.type if sharing.variable else None
        while isinstance(whole, types.ArrayType) and isinstance(whole.length, int):
            whole = whole.element
        depth = self.loop.frame.depth
        is_one_cell = all(
            a.is_memory and not a.scalar and a.address.offset.depth < depth
            for a in sharing.accesses
        )
        # Combining with && or || turns any true value into 1, even where no statement ran.
        changes_value = sharing.operator in ("&&", "||") and whole != types.BOOL
        is_listable = isinstance(whole, _NUMBERS) and not is_one_cell and not changes_value
        if is_listable and self._can_be_listed(sharing):
            self._add("reduction", sharing.name, before=f"{sharing.operator}:")
            return
        # A clause cannot cover part of an object whose other parts the loop uses too.
        reductions = list(dict.fromkeys(a.reduction for a in sharing.accesses if a.reduction))
        is_atomic = all(map(_can_be_atomic, reductions))
        for reduction in reductions:
            if _is_own_statement(reduction.span) and (
                is_atomic or not self._calls_reduction(reduction.span)
            ):
                self.directive.protected.append(
                    (reduction.span, "#pragma omp " + ("atomic" if is_atomic else "critical"))
                )
            else:
                self._ask(
                    f"make the update of `{sharing.name}` on line {reduction.span.line} atomic"
                )

    def _calls_reduction(self, span: Span) -> bool:
        """One critical section inside another would wait for itself."""
        calls = [
            call for access in self.loop.scope.accesses if access.reduction for call in access.calls
        ]
        return any(
            call.span.source is span.source and span.first <= call.span.first <= span.last
            for call in calls
        )


def _can_be_atomic(reduction: Reduction) -> bool:
    is_plain = len(reduction.places) == 1 and reduction.places[
        0
    ].span.first - reduction.span.first in (0, 1)
    is_bracketed = reduction.span.tokens[0].value == "(" and reduction.span.tokens[-1].value == ")"
    return (
        is_plain
        and not is_bracketed
        and isinstance(reduction.type, types.IntType | types.FloatType)
    )


def _is_own_statement(span: Span) -> bool:
    """Whether a pragma can go before it: it is a whole statement, and comes from no macro."""
    source, tokens = span.source, span.source.tokens
    ends = tokens[span.first].value == "if" or tokens[span.last + 1].value == ";"
    is_written = source.columns(span.first) != source.columns(span.first + 1)
    return ends and is_written and tokens[span.first - 1].value in _BEFORE_STATEMENT


def _declares(initialiser: ir.Statement | None, variable: ir.Variable) -> bool:
    return any(
        isinstance(n, ir.Declare) and n.place.variable is variable for n in walk(initialiser)
    )


def _canonical_index(loop: LoopAnalysis) -> ir.Variable | None:
    """The index, if the loop has the form that OpenMP requires."""
    node, frame, test = loop.node, loop.frame, loop.node.test
    header = list(walk(node.initialiser, node.test, node.step))
    writes = [part for part in header if written_places(part)]
    is_pure = loop.program.facts.effects.is_pure
    if any(
        isinstance(part, ir.Comma) or (isinstance(part, ir.Call) and not is_pure(part))
        for part in header
    ):
        return None
    if len(writes) != 2 or isinstance(writes[0], ir.Update) or writes[1] is not node.step:
        return None
    first, stepped = (written_places(part)[0] for part in writes)
    if not isinstance(first, ir.Named) or not same_code(first, stepped):
        return None
    index = first.variable
    step = frame.inductions.get(index)
    if step is None or not isinstance(test, ir.Binary) or _is_bracketed(test.span):
        return None
    if test.operator not in ("<", "<=", ">", ">=") and not (
        test.operator == "!=" and step.as_int in (1, -1)
    ):
        return None
    own, bound = sorted(
        (test.left, test.right), key=lambda side: loaded_variable(as_written(side)) is not index
    )
    # OpenMP converts the bound to the index's type, where C may convert the index.
    type_ = as_written(own).type
    may_differ = (
        own.type != type_
        and isinstance(type_, types.IntType)
        and not (type_.signed and type_.bits >= 32)
    )
    is_steady = not any(getattr(part, "variable", None) in frame.inductions for part in walk(bound))
    changes = [
        access for access in loop.scope.accesses if access.is_write and access.scalar is index
    ]
    is_simple = loaded_variable(as_written(own)) is index and len(changes) == 1
    return (
        index
        if is_simple and is_steady and not (may_differ and not isinstance(bound, ir.Constant))
        else None
    )


def _is_bracketed(test: Span) -> bool:
    depth = 0
    for token in test.tokens[:-1]:
        depth += (token.value == "(") - (token.value == ")")
        if depth == 0:
            return False
    return True


def _as_c(value: Poly, loop: LoopAnalysis) -> str | None:
    """None unless it is a polynomial in parameters that still hold the values that it means."""
    function = loop.trace.function
    own = loop.program.facts.effects.own(function)
    steady = {p.name for p in function.parameters if p not in own.assigned and not p.address_taken}
    steady -= {variable.name for variable in own.declared}
    names = {
        atom: str(atom.name)
        for atom in value.atoms
        if isinstance(atom, Symbol) and atom.name in steady
    }
    if len(names) < len(value.atoms) or value.denominator != 1:
        return None
    terms = [
        "*".join(
            [str(c)] * (c != 1 or not monomial)
            + [names[a] for a in monomial if isinstance(a, Symbol)]
        )
        for monomial, c in sorted(value.terms.items(), reverse=True)
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"
