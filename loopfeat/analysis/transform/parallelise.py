"""The OpenMP directive that runs a dependence-free loop in parallel."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.addresses import Origin, Real
from loopfeat.analysis.conditions.premises import Condition
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.analysis.summaries.reductions import FLAG
from loopfeat.analysis.transform.canonical_loop import canonical_index, first_test, has_room
from loopfeat.analysis.transform.copies import (
    Accumulator,
    Buffer,
    accumulator_for,
    buffer_for,
    pointer_to,
)
from loopfeat.analysis.transform.linear_step import step_in_c
from loopfeat.analysis.transform.openmp_limits import (
    can_be_atomic,
    can_be_atomic_write,
    can_be_linear,
    copies_by_assignment,
    has_clause,
    is_own_statement,
)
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
# These may not stand directly inside a worksharing loop.
_BINDS_TO_TEAM = ("for", "sections", "single", "master", "masked", "barrier", "ordered")


@dataclass(slots=True)
class Suggestion:
    """`pragma` is enough only once the `changes` are made, and with the `protected` statements."""

    pragma: str = ""
    protected: list[tuple[Span, str]] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    # What `features/rewritten.py` needs to make all of the changes, if `is_rewritable`.
    is_rewritable: bool = False
    accumulators: list[Accumulator] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    only_if: str = ""
    runs_if: str = ""
    is_in_branch: bool = False
    # The facts that its user must be sure of.
    doubts: list[str] = field(default_factory=list)
    # What the innermost loop would update under a lock.
    contended: str = ""


def directive_for(
    loop: LoopAnalysis, condition: Condition | None = None, may_overlap: bool = False
) -> Suggestion:
    """With `may_overlap`, the condition is all that keeps two pointers apart."""
    return _Builder(loop).build(condition, may_overlap)


class _Builder:
    def __init__(self, loop: LoopAnalysis) -> None:
        self.loop = loop
        self._rewrites: set[str] = set()
        # Whether the threads would race even after the changes, so that no pragma is given.
        self._is_racy = False
        self.directive = Suggestion()
        self.clauses: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
        self.index = canonical_index(loop)

    def build(self, condition: Condition | None, may_overlap: bool) -> Suggestion:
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
        directive = self.directive
        if _is_triangular(self.loop.frame):
            clauses.append("schedule(static, 1)")
        if condition:
            clauses += self._test(condition, may_overlap)
        directive.protected = list(dict.fromkeys(directive.protected))
        directive.is_rewritable = bool(self._rewrites) and self._rewrites >= {*directive.changes}
        directive.pragma = "" if self._is_racy else " ".join(["#pragma omp parallel for", *clauses])
        return directive

    def _test(self, condition: Condition, may_overlap: bool) -> list[str]:
        directive, node = self.directive, self.loop.node
        directive.doubts = condition.facts
        for fact in condition.facts:
            self._ask(f"make sure that {fact}")
        if not condition.expression:
            return []
        # Even on one thread, OpenMP reads the header once and works on the clauses' copies.
        header = list(walk(node.initialiser, node.test, node.step))
        variables = [part.variable for part in header if isinstance(part, ir.Named)]
        variables += [s.variable for s in self.loop.verdict.sharings if s.variable]
        is_exposed_to_it = any(map(is_exposed, variables)) or any(
            isinstance(part, (ir.Pointee, ir.Call)) for part in header
        )
        has_linear = any(name == "linear" for name, _, _ in self.clauses)
        has_copies = directive.accumulators or directive.buffers
        if has_copies or (may_overlap and (is_exposed_to_it or has_linear)):
            directive.only_if = condition.expression
            self._rewrite(f"keep the serial loop for when `{condition.expression}` fails")
            return []
        return [f"if({condition.expression})"]

    def _rewrite(self, change: str) -> None:
        self._rewrites.add(change)
        self._ask(change)

    def _check_other_pragmas(self) -> None:
        """A directive that the loop already has is replaced by this one."""
        node = self.loop.node
        for pragma in node.pragmas:
            if pragma.text.startswith(
                ("GCC ivdep", "GCC unroll", "GCC novector", "clang loop", "unroll")
            ):
                self._ask(f"remove `#pragma {pragma.text}`, which must be next to the loop too")
        for inner in repeated(node):
            for pragma in inner.pragmas if isinstance(inner, (ir.Loop, ir.Directed)) else ():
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
            and copies_by_assignment(variable.type)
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
            self._scratch(sharing)
        elif not sharing.keeps_last_value:
            self._add("private", sharing.name)
        else:
            self._add("lastprivate", sharing.name)
            # With no iterations, `lastprivate` alone would leave garbage behind.
            if sharing.keeps_first_value or not self._surely_runs():
                self._add("firstprivate", sharing.name)

    def _scratch(self, sharing: Sharing) -> None:
        """Memory that each iteration fills for itself, and that no clause can name."""
        reads = pointer_to(sharing, self.loop)
        name = reads[0].span.text if reads else sharing.name
        buffer = buffer_for(sharing, self.loop)
        if buffer is None or self.index is None:
            self._is_racy = True
            kept = ", with its present contents, and keep the last" * sharing.keeps_last_value
            self._ask(f"give each iteration its own copy of `{name}`{kept}")
        elif buffer not in self.directive.buffers:
            self.directive.buffers.append(buffer)
            self._rewrite(
                f"let each thread allocate its own `{name}`, if nothing reads it after the loop"
            )

    def _flag(self, sharing: Sharing) -> None:
        variable, stored = sharing.variable, sharing.accesses[0].value
        first = self.loop.frame.first_values.get(variable) if variable else None
        if isinstance(first, Poly) and isinstance(stored, Poly) and self._can_be_listed(sharing):
            for operator, gap in (("max", stored - first), ("min", first - stored)):
                if fn.interval(gap)[0] >= 0:
                    self._add("reduction", sharing.name, before=f"{operator}:")
                    return
        places = {access.place for access in sharing.accesses}
        stores = [n for n in walk(self.loop.node) if isinstance(n, ir.Assign) and n.place in places]
        is_plain = all(a.is_certain and not a.calls for a in sharing.accesses)
        if is_plain and len(stores) == len(places) and all(map(can_be_atomic_write, stores)):
            self.directive.protected += [(s.span, "#pragma omp atomic write") for s in stores]
        else:
            self._ask(f"make the stores to `{sharing.name}` atomic")

    def _in_local(self, sharing: Sharing) -> bool:
        """A local and a clause are far quicker than an atomic update of one cell."""
        directive, first = self.directive, sharing.accesses[0].reduction
        taken = {accumulator.name for accumulator in directive.accumulators}
        local = accumulator_for(sharing, self.loop, taken)
        if not (local and first and self.index and has_clause(sharing.operator, first.type)):
            return False
        header = walk(self.loop.node.initialiser, self.loop.node.test)
        if any(part.span.would_expand_again for part in header):
            return False
        directive.accumulators.append(local)
        self._add("reduction", local.name, before=f"{sharing.operator}:")
        cell = sharing.accesses[0].span.text
        self._rewrite(
            f"work on a local `{local.name}` in place of `{cell}`, and store it afterwards"
        )
        if sharing.operator in ("min", "max") and first.reorders_floats:
            self._rewrite(f"make sure that `{cell}` starts as a finite number")
        if local.identity is None and not self._surely_runs():
            # The cell need not exist where the loop does not run.
            directive.runs_if = first_test(self.loop.node, self.index)
            span = self.loop.node.span
            directive.is_in_branch = span.source.tokens[span.first - 1].value not in ";{}"
        return True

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
            if step and variable and can_be_linear(variable)
            else None
        )
        if text == "0" and self._can_be_listed(sharing):
            self._add("firstprivate", sharing.name)
        elif text and self._can_be_listed(sharing):
            self._add("linear", sharing.name, after=f":{text}")
        else:
            self._ask(f"compute `{sharing.name}` from the index in each iteration")

    def _reduction(self, sharing: Sharing) -> None:
        reduction = sharing.accesses[0].reduction
        if sharing.operator == FLAG:
            self._flag(sharing)
        elif reduction and reduction.partners:
            names = ", ".join(dict.fromkeys(f"`{p.variable.name}`" for p in reduction.partners))
            self._is_racy = True
            self._ask(
                f"give each thread its own {names}, and merge them in the order of the iterations, "
                "so that a tie goes as it did"
            )
        else:
            self._accumulation(sharing)

    def _accumulation(self, sharing: Sharing) -> None:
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
            and has_clause(sharing.operator, first.type)
            and not is_one_cell
        )
        if first and is_listable and self._can_be_listed(sharing):
            self._add("reduction", sharing.name, before=f"{sharing.operator}:")
            is_extreme = sharing.operator in ("min", "max") and first.reorders_floats
            start = self.loop.frame.first_values.get(sharing.variable) if sharing.variable else None
            if is_extreme and not isinstance(start, Real):
                self._ask(f"make sure that `{sharing.name}` starts as a finite number")
            return
        if self._in_local(sharing):
            return
        if any(
            not access.loop.children and not access.loop.hidden_work for access in sharing.accesses
        ):
            self.directive.contended = sharing.name
        # A clause cannot cover part of an object whose other parts the loop uses too.
        reductions = list(dict.fromkeys(a.reduction for a in sharing.accesses if a.reduction))
        is_atomic = all(map(can_be_atomic, reductions))
        for reduction in reductions:
            is_simple = not any(token.value == "{" for token in reduction.span.tokens) or (
                reduction.statements > 1
            )
            if (
                is_simple
                and reduction.temporary is None
                and is_own_statement(reduction.span)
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


def _is_triangular(frame: LoopFrame) -> bool:
    """Whether later iterations have more work, or less, so that equal blocks would be unequal."""
    for inner in frame.nest()[1:]:
        powers = inner.trips.count.powers_of(frame.counter) if inner.trips.count else None
        if powers and len(powers) > 1:
            return True
    return False


def _declares(initialiser: ir.Statement | None, variable: ir.Variable) -> bool:
    return any(
        isinstance(n, ir.Declare) and n.place.variable is variable for n in walk(initialiser)
    )
