"""Where a run shows the values that the names in formulas stand for."""

from collections import defaultdict

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.addresses import Value
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.symbolic.inductions import Recurrences
from loopfeat.analysis.symbolic.loops import Executor
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import loaded_variable, repeated
from loopfeat.polyhedra.terms import Cond, Poly, Role, Symbol
from loopfeat.runtime.verify.sites import InductionSite, Meaning, Name, Names


class NameFinder(Executor):
    """Executes a function as the analysis does, and notes the expressions that are one symbol."""

    def __init__(self, facts: ProgramFacts, function: ir.Function) -> None:
        super().__init__(facts, function, Purpose.FUNCTION)
        self.on_entry: dict[ir.Variable, Name] = {}
        # The variables that a loop changes, so that no load in it shows how they started.
        self.at_loops: dict[ir.Loop, dict[ir.Variable, Symbol]] = {}
        self._recurrences: dict[ir.Loop, Recurrences] = {}
        self._seen: dict[ir.Expr, set[tuple[Symbol | None, int]]] = defaultdict(set)
        self.run()
        self.inductions = {node: _inductions(found) for node, found in self._recurrences.items()}
        self.frames = {frame.node: frame for frame in self.info.frames if not frame.calls}
        # A callee's expression serves only if it means the same in every call.
        self.probes = {
            node: Meaning(function, symbol, calls)
            for node, ((symbol, calls), *others) in self._seen.items()
            if symbol and symbol.name and not others and symbol not in self.on_entry.values()
        }

    def statement(self, node: ir.Statement) -> None:
        if node is self.info.function.body:
            for parameter, value in self.state.values.items():
                if symbol := _as_symbol(value):
                    self.on_entry[parameter] = symbol
                elif _has_position(parameter):
                    self.on_entry[parameter] = parameter.name
        super().statement(node)

    def value(self, node: ir.Expr) -> Value:
        result = super().value(node)
        is_watched = self.is_recording and (self.frame or not self.calls)
        # The second `a` of `a ?: b` has no text of its own to put a probe around.
        is_written = not getattr(loaded_variable(node), "is_hidden", False)
        if is_watched and is_written and isinstance(node, ir.Load | ir.Call):
            self._seen[node].add((_as_symbol(result), len(self.calls)))
        return result

    def _open(self, node: ir.Loop) -> Recurrences:
        found = super()._open(node)
        if self.is_recording and not self.calls:
            self.at_loops[node] = {
                variable: symbol
                for variable in named_in(node)
                if variable in found.changed
                and (symbol := _as_symbol(found.entry.values.get(variable)))
            }
            self._recurrences[node] = found
        return found

    def indices(self, loop: ir.Loop) -> list[ir.Variable]:
        """The variables that the formulas of the loops inside this one may name."""
        frame = self.frames[loop]
        if not any(not child.calls for child in frame.children):
            return []
        return [
            variable
            for variable in named_in(loop)
            if variable.name in _index_names(frame)
            and variable not in self.facts.effects.of_loop(loop).declared
            and (isinstance(variable.type, types.IntType) or _has_position(variable))
        ]

    def names_in(self, loop: ir.Loop) -> tuple[Names, Names]:
        """The sizes, and those with the enclosing indices. Of namesakes, only the loop's own."""
        frame = self.frames[loop]
        terms: list[Poly | Cond | None] = [c for inner in frame.nest() for c in inner.body_guard]
        terms += [outer.index.start for outer in frame.chain if outer.index]
        terms += [inner.trips.count for inner in frame.nest()]
        for access in frame.accesses:
            terms += [*access.guard, access.address.offset, access.width]
        used = frozenset().union(*[term.symbols for term in terms if term])
        known = [*self.on_entry.values(), *[meaning.name for meaning in self.probes.values()]]
        names: Names = {}
        for group in (known, [symbol for symbol in used if _as_symbol(symbol.poly)]):
            found: dict[str, list[Name]] = defaultdict(list)
            for name in dict.fromkeys(group):
                # A pointer's position has no range.
                if not isinstance(name, Symbol) or name.high is not None:
                    found[name.name or "" if isinstance(name, Symbol) else name].append(name)
            names |= found
        sizes = {symbol.name for symbol in used if _as_symbol(symbol.poly)}
        indices = {name for outer in frame.chain[:-1] for name in _index_names(outer)}
        # An index may share its name with a size, and a formula then does not say which it means.
        return names, names | {
            name: [index_key(name), *(names.get(name, ()) if name in sizes else ())]
            for name in indices
        }


def index_key(name: str) -> str:
    return f"index {name}"


def _inductions(found: Recurrences) -> list[InductionSite]:
    counter, sites = found.frame.counter, []
    for variable in named_in(found.frame.node):
        if induction := found.inductions.get(variable):
            powers = induction.travelled.powers_of(counter)
            sites += [InductionSite(variable, degree=len(powers) - 1)] if powers else []
        elif geometric := found.geometrics.get(variable):
            sites.append(InductionSite(variable, ratio=geometric.ratio))
    return [s for s in sites if isinstance(s.variable.type, types.IntType | types.PointerType)]


def named_in(loop: ir.Loop) -> list[ir.Variable]:
    """A `static` that only the body names may be declared there, out of the test's reach."""
    named = [node for node in repeated(loop) if isinstance(node, ir.Named)]
    body = loop.body.span
    may_declare = any(token.value in ("static", "extern") for token in body.tokens)
    reached = [
        node.variable
        for node in named
        if not (may_declare and node.variable.outlives_call and body.holds(node.span))
    ]
    return [variable for variable in dict.fromkeys(reached) if not variable.is_hidden]


def _index_names(frame: LoopFrame) -> list[str]:
    names = [index.symbol.name or "" for index in frame.geometrics]
    return [*names, frame.index.name] if frame.index else names


def _as_symbol(value: Value) -> Symbol | None:
    atom = value.as_atom if isinstance(value, Poly) else None
    return atom if isinstance(atom, Symbol) and atom.role is Role.VALUE and not atom.depth else None


def _has_position(variable: ir.Variable) -> bool:
    type_ = variable.type
    return isinstance(type_, types.PointerType) and bool(types.size_of(type_.target))
