"""The OpenMP directive that runs a dependence-free loop in parallel."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.reductions import Reduction
from loopfeat.analysis.transform.canonical_loop import canonical_index, has_room
from loopfeat.analysis.transform.linear_step import step_in_c
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import outermost, repeated, walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly

_CLAUSE_ORDER = ("private", "firstprivate", "lastprivate", "linear", "reduction")
# A private copy of an array lies on its thread's stack.
_LARGEST_COPY = 1 << 20
_BEFORE_STATEMENT = (";", "{", "}", ")", ":", "else", "do")
# These may not stand directly inside a worksharing loop.
_BINDS_TO_TEAM = ("for", "sections", "single", "master", "masked", "barrier", "ordered")


@dataclass(slots=True)
class Suggestion:
    """`pragma` is enough only once the `changes` are made, and with the `protected` statements."""

    pragma: str = ""
    protected: list[tuple[Span, str]] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def directive_for(loop: LoopAnalysis) -> Suggestion:
    return _Builder(loop).build()


class _Builder:
    def __init__(self, loop: LoopAnalysis) -> None:
        self.loop = loop
        self.directive = Suggestion()
        self.clauses: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
        self.index = canonical_index(loop)

    def build(self) -> Suggestion:
        if self.index is None:
            self._ask("write the loop as `for (i = start; i < end; i += step)`")
        elif not has_room(self.loop, self.index):
            self._ask(f"give `{self.index.name}` a type that holds the distance between its bounds")
        self._check_other_pragmas()
        for sharing in _by_variable(self.loop.verdict.sharings):
            if sharing.role == "reduction":
                self._reduction(sharing)
            elif sharing.role == "induction":
                self._induction(sharing)
            else:
                self._private(sharing)
        for access in self.loop.scope.accesses:
            for variable in _thread_locals(access):
                self._ask(f"replace `{variable.name}`, of which each thread has its own")
        ordered = sorted(self.clauses.items(), key=lambda item: _CLAUSE_ORDER.index(item[0][0]))
        clauses = [
            f"{name}({before}{', '.join(names)}{after})" for (name, before, after), names in ordered
        ]
        self.directive.pragma = " ".join(["#pragma omp parallel for", *clauses])
        self.directive.protected = list(dict.fromkeys(self.directive.protected))
        return self.directive

    def _check_other_pragmas(self) -> None:
        """A directive that the loop already has is replaced by this one."""
        node = self.loop.node
        for pragma in node.pragmas:
            if pragma.text.startswith(
                ("GCC ivdep", "GCC unroll", "GCC novector", "clang loop", "unroll")
            ):
                self._ask(f"remove `#pragma {pragma.text}`, which must be next to the loop too")
        for inner in repeated(node):
            for pragma in inner.pragmas if isinstance(inner, ir.Loop | ir.Directed) else ():
                if pragma.starts("omp", *_BINDS_TO_TEAM):
                    name = next(iter(pragma.words))
                    self._ask(f"remove `#pragma omp {name}` from line {inner.span.line}")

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
        accesses_to_it = [
            access for access in self.loop.scope.accesses if access.address.base is base
        ]
        treated_alike = {
            access
            for other in self.loop.verdict.sharings
            if (other.variable, other.role, other.operator)
            == (variable, sharing.role, sharing.operator)
            for access in other.accesses
        }
        declares = any(token.value in ("static", "extern") for token in node.span.tokens)
        starts_index = any(
            getattr(part, "variable", None) is variable for part in walk(node.initialiser)
        )
        return (
            treated_alike.issuperset(accesses_to_it)
            and self._keeps_address_inside(variable, accesses_to_it)
            and (types.size_of(variable.type) or 0) <= _LARGEST_COPY
            and _copies_by_assignment(variable.type)
            and not (variable.outlives_call and declares)
            and not variable.is_hidden
            and (variable is self.index or not starts_index or self.index is None)
        )

    def _keeps_address_inside(self, variable: ir.Variable, accesses: list[Access]) -> bool:
        """A copy has another address, so it must go by name or by one that the iteration takes."""
        loop, points_to = self.loop, self.loop.program.facts.points_to
        taken = [
            node
            for node in walk(loop.info.function.body)
            if isinstance(node, ir.AddressOf) and _named_in(node.place) is variable
        ]
        inside = [node for node in taken if loop.node.body.span.holds(node.span)]
        is_by_name = all(
            not a.calls and a.place and _named_in(a.place) is variable for a in accesses
        )
        if is_by_name and not inside:
            return True
        target = points_to.variable(variable)
        hands_on = any(
            sharing.keeps_last_value and sharing.variable is not None
            for sharing in loop.verdict.sharings
            for write in sharing.accesses
            if write.place and target in points_to.resolve(points_to.of_contents(write.place))
        )
        is_own = inside == taken and not variable.is_shared
        return is_own and not hands_on and not points_to.is_stored(target)

    def _surely_runs(self) -> bool:
        frame = self.loop.frame
        runs = fn.all_of([*frame.trips.entry, fn.at_least(frame.trips.count or Poly.of(0), 1)])
        return solver.proves(self.loop.scope.outer_facts, runs)

    def _private(self, sharing: Sharing) -> None:
        variable = sharing.variable
        if variable is not None and variable.is_hidden and not variable.address_taken:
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
        text = (
            step_in_c(step, variable, self.loop)
            if step and variable and _can_be_linear(variable)
            else None
        )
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
        first = sharing.accesses[0].reduction
        is_listable = (
            first is not None
            and whole is not None
            and first.type == types.unqualified(whole)
            and _has_clause(sharing.operator, first.type)
            and not is_one_cell
        )
        if first and is_listable and self._can_be_listed(sharing):
            self._add("reduction", sharing.name, before=f"{sharing.operator}:")
            is_extreme = sharing.operator in ("min", "max") and first.reorders_floats
            if is_extreme and sharing.variable not in self.loop.frame.known_reals:
                self._ask(f"make sure that `{sharing.name}` starts as a finite number")
            return
        # A clause cannot cover part of an object whose other parts the loop uses too.
        reductions = list(dict.fromkeys(a.reduction for a in sharing.accesses if a.reduction))
        is_atomic = all(map(_can_be_atomic, reductions))
        for reduction in reductions:
            is_simple = not any(token.value == "{" for token in reduction.span.tokens) or (
                reduction.statements > 1
            )
            if (
                is_simple
                and _is_own_statement(reduction.span)
                and (is_atomic or not self._calls_reduction(reduction.span))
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


def _by_variable(sharings: list[Sharing]) -> list[Sharing]:
    """The parts of one array get one clause, which keeps the values that any of them needs."""
    needing = {s.variable for s in sharings if s.role == "private" and s.keeps_first_value}
    return [
        replace(sharing, keeps_first_value=True, keeps_last_value=True)
        if sharing.role == "private" and sharing.variable in needing
        else sharing
        for sharing in sharings
    ]


def _named_in(place: ir.Place) -> ir.Variable | None:
    whole = outermost(place)
    return whole.variable if isinstance(whole, ir.Named) else None


def _thread_locals(access: Access) -> list[ir.Variable]:
    origins = [target.origin for target in access.address.base.targets]
    variables = [o for o in origins if isinstance(o, ir.Variable) and o.is_thread_local]
    return sorted(variables, key=lambda variable: variable.name)


def _can_be_linear(variable: ir.Variable) -> bool:
    type_ = variable.type
    if isinstance(type_, types.PointerType):
        return not isinstance(type_.target, types.VoidType) and bool(types.size_of(type_.target))
    return isinstance(type_, types.IntType) and type_.bits in (32, 64)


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


def _copies_by_assignment(type_: types.Type) -> bool:
    """Whether a private copy can be made, and written back."""
    if "const" in type_.qualifiers:
        return False
    if isinstance(type_, types.ArrayType):
        return type_.length is not None and _copies_by_assignment(type_.element)
    if isinstance(type_, types.RecordType):
        fields = type_.record.fields
        return fields is not None and all(_copies_by_assignment(field.type) for field in fields)
    return True


def _has_clause(operator: str, type_: types.Type) -> bool:
    if operator in ("&&", "||"):
        # Combining turns any true value into 1, even where no statement ran.
        return type_ == types.BOOL
    if isinstance(type_, types.ComplexType):
        return isinstance(type_.element, types.FloatType)
    return isinstance(type_, types.IntType | types.FloatType)
