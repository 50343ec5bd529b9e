"""A copy of a translation unit that tells what it does."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from loopfeat.analysis.shape.operations import count_operations
from loopfeat.analysis.shape.regions import CodeRegion, count_regions
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import LITERAL
from loopfeat.ir.walk import repeated, walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import CallProbes, library_name
from loopfeat.runtime.instrument.probes import Probed, Probes, rewritable
from loopfeat.runtime.instrument.references import ReferenceProbes, holding
from loopfeat.runtime.instrument.sites import Reference, Sites
from loopfeat.runtime.instrument.tokens import balanced, condition_of, next_outer, token_at
from loopfeat.runtime.program import ProgramUnderTest, Translation
from loopfeat.runtime.verify.claims import Group
from loopfeat.runtime.verify.events import ERRNO_SITE
from loopfeat.runtime.verify.recording import libc
from loopfeat.runtime.verify.recording.gaps import gaps_in, quiet_variables, uses_of_plain_index
from loopfeat.runtime.verify.recording.names import NameFinder, index_key, named_in
from loopfeat.runtime.verify.recording.uses import other_uses
from loopfeat.runtime.verify.sites import (
    Aspect,
    FunctionSite,
    Gaps,
    LoopSite,
    Meaning,
    Name,
    ValueSite,
)
from loopfeat.runtime.verify.syntax import (
    declared_in,
    index_of,
    is_entered_from_outside,
    whole_body,
)

# A directive or a literal is matched so as to be passed over.
_REGISTER = re.compile(rf"\n[ \t]*#.*|{LITERAL}|\b(register)\b(?![^;]*\b_*asm)")
_IMPLICIT_INT = re.compile(r"\s+\w+\s*(,\s*\w+\s*)*[;=]")


def own_functions(unit: ir.Unit) -> list[ir.Function]:
    return [function for function in unit.functions if not function.span.file.is_system]


class Recording:
    """The plan of a program's probes. An event's site is a position in `sites`."""

    def __init__(self, program: ProgramUnderTest, groups: Collection[Group]) -> None:
        self.groups, self.sites = groups, Sites()
        self.sites.insert(ERRNO_SITE, Reference(None, is_write=True))
        self.defined = {f.name for t in program.translations for f in own_functions(t.unit)}
        self.meanings: dict[ir.Node, list[Meaning]] = defaultdict(list)

    def plan(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        unit = translation.unit
        serialise(unit, edits)
        facts = ProgramFacts([unit], strict_aliasing=False, is_whole=False)
        finders = {f: NameFinder(facts, f) for f in own_functions(unit) if f.loops}
        for finder in finders.values():
            for node, meaning in finder.probes.items():
                self.meanings[node].append(meaning)
        for function in own_functions(unit):
            uses = other_uses(function) if function.loops else {}
            site = FunctionSite(function, unit, gaps_in(walk(function.body), self.defined), uses)
            own = FunctionProbes(
                self, site, edits, finders.get(function), quiet_variables(function)
            )
            calls = CallProbes(edits, self.sites, libc.STAND_INS, self.defined)
            yield function, [own, own.references, calls]


def serialise(unit: ir.Unit, edits: Edits) -> None:
    """Without the pragmas that reorder loops, and with an address for every variable."""
    for pragma in unit.pragmas:
        if pragma.text.startswith(("omp", "acc")) or pragma.binds_to_loop:
            edits.replace_pragma(pragma, "")
    for found in _REGISTER.finditer(edits.text):
        if found[1]:
            lacks_type = _IMPLICIT_INT.match(edits.text, found.end())
            edits.replace_between(*found.span(), ("int" if lacks_type else "").ljust(len(found[0])))


class FunctionProbes(Probes):
    """Those that only `verify` has. OpenMP would reject the one in a loop's test."""

    def __init__(
        self,
        recording: Recording,
        site: FunctionSite,
        edits: Edits,
        finder: NameFinder | None,
        quiet: Collection[ir.Variable],
    ) -> None:
        self.site, self.function, self.edits, self.finder = site, site.function, edits, finder
        self.sites, self.meanings = recording.sites, recording.meanings
        self.defined, self.groups = recording.defined, recording.groups
        self.references = ReferenceProbes(self.function, edits, self.sites, quiet)
        self.anchors: dict[ir.Node, list[int]] = defaultdict(list)
        self.gaps: Gaps = {}
        self.in_headers = {
            node
            for loop in self.function.loops
            if isinstance(loop.initialiser, ir.Block)
            for node in loop.initialiser.statements
        }
        self._on_entry(finder)
        if Group.COUNTS in self.groups and finder:
            regions = count_regions(self.function.body, finder.facts.effects.is_pure)
            for region in regions.with_all_parts():
                self._place_region(region)
        site.gaps |= self.gaps

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Loop) and self.finder and not is_entered_from_outside(node):
            self._loop(node, self.finder, gaps_in(repeated(node), self.defined) | self.gaps)
        if isinstance(node, ir.Declare):
            self._declaration(node)
        if isinstance(node, ir.Expr) and node in self.meanings:
            is_signed = getattr(node.type, "signed", True)
            site = self.sites.add(ValueSite(self.meanings[node], is_signed))
            self.edits.wrap(balanced(node.span), *holding(site, f"__loopfeat_value({site}, {{}})"))
        for site in self.anchors.pop(node, ()):
            tell = f"__loopfeat_region({site}),"
            around = (f"(*({tell} &", "))") if isinstance(node, ir.Named) else (f"({tell}", ")")
            self.edits.wrap(balanced(node.span), *around)
        if isinstance(node, ir.Call) and (name := library_name(node, self.defined)):
            self._library_call(node, name)

    def _library_call(self, call: ir.Call, name: str) -> None:
        if name.endswith("setjmp"):
            site = self.sites.add(call.span)
            resume = f"__loopfeat_resume({site}, &__loopfeat_frame)"
            self.edits.wrap(balanced(call.span), *holding(site, resume))
        elif name not in libc.STAND_INS and (effect := libc.effect_of(call, name)):
            site = self.sites.add(effect)
            self.edits.wrap(balanced(call.span), f"(__loopfeat_effect({site}),", ")")

    def _tell_value(self, variable: ir.Variable, name: Name) -> str:
        """A pointer's value is its position, in elements."""
        type_, value = variable.type, f"(long){variable.name}"
        if isinstance(type_, types.PointerType):
            value += f" / {types.size_of(type_.target)}"
        site = ValueSite([Meaning(self.function, name)], getattr(type_, "signed", True))
        return f"__loopfeat_value({self.sites.add(site)}, {value})"

    def _tell_origin(self, variable: ir.Variable, address: str) -> str:
        return f"__loopfeat_origin({self.sites.add(variable)}, {address})"

    def _on_entry(self, finder: NameFinder | None) -> None:
        function = self.function
        guard = "__attribute__((cleanup(__loopfeat_return))) int __loopfeat_frame"
        steps = [f"{guard} = __loopfeat_call({self.sites.add(self.site)}, &__loopfeat_frame)"]
        steps += self.references.declare_homes()
        for parameter in function.parameters:
            place = ir.Named(parameter.type, function.span, parameter)
            if parameter.name and (probe := self.references.lifetime_start(place)):
                steps.append(probe)
            if parameter.name and finder and parameter in finder.on_entry:
                steps.append(self._tell_value(parameter, finder.on_entry[parameter]))
        if Group.LOCALITY in self.groups and function.loops:
            steps += [self._tell_origin(p, p.name) for p in self.references.pointers]
        self.edits.wrap(function.body.span, "{ " + "; ".join(steps) + ";", "}")

    def _place_region(self, region: CodeRegion) -> None:
        """A region is told at a name, call or constant in it, as each runs as often as it does."""
        counts = {name: amount for name, amount in region.named_counts.items() if amount}
        span = region.node.span
        if not counts or not any(loop.span.holds(span) for loop in self.function.loops):
            return
        own = list(rewritable(region.node, {part.node for part in region.parts}))
        names = [n for n in own if isinstance(n, ir.Named) and not n.variable.is_hidden]
        calls = [node for node in own if isinstance(node, ir.Call)]
        constants = [node for node in own if isinstance(node, ir.Constant)]
        anchors: list[ir.Node] = [*names, *calls, *constants]
        if anchors:
            self.anchors[anchors[0]].append(self.sites.add(counts))
        else:
            self.gaps[Aspect.COUNTS] = f"line {span.line} has no place for a probe"

    def _declaration(self, node: ir.Declare) -> None:
        if (probe := self.references.lifetime_start(node.place)) is None:
            return
        # One more declarator fits in a `for` too, and comes before those that may use this one.
        comma = next_outer(node.span, ",", after=node.place.span.first)
        if comma or node in self.in_headers:
            end = comma or next_outer(node.span, ";") or node.span.last + 1
            extra = f", *__loopfeat_alive{len(self.sites)} = ({probe}, (void *)0)"
            self.edits.wrap(node.span._replace(last=end - 1), "", extra)
        else:
            self.edits.wrap(node.span, "", f"{probe};")

    def _loop(self, node: ir.Loop, finder: NameFinder, gaps: Gaps) -> None:
        nested = frozenset(frame.node for frame in finder.frames[node].nest())
        written = count_operations(node, finder.facts.effects.is_pure).by_name()
        index, names = index_of(node), finder.names_in(node)
        self.site.loops.append(
            LoopSite(node, written, *names, nested, gaps, index, whole_body(node))
        )
        site = self.sites.add(self.site.loops[-1])
        scope = f"__loopfeat_loop{site}"
        guard = f"__attribute__((cleanup(__loopfeat_exit))) struct __loopfeat_scope {scope}"
        self.edits.wrap(node.span, f"{{ {guard} = {{{site}, 0, 0}};", "}")
        values = [self._tell_value(v, index_key(v.name)) for v in finder.indices(node)]
        starts = [self._tell_value(v, symbol) for v, symbol in finder.at_loops[node].items()]
        if Group.LOCALITY in self.groups:
            starts += [self._tell_origin(v, f"&{v.name}") for v in _lasting_objects(node)]
        starts = [f"{scope}.is_open ? (void)0 : {start}" for start in starts]
        values += [
            f"__loopfeat_top({self.sites.add(induction)}, (long){induction.variable.name})"
            for induction in finder.inductions.get(node, ())
            if Group.VERDICT in self.groups
            and not (induction.variable is index and uses_of_plain_index(node))
        ]
        position = f"(long){index.name}" if index else "0"
        at_top = ", ".join([*starts, f"__loopfeat_pass(&{scope}, {position})", *values])
        in_body, test = f"__loopfeat_iteration({site});", condition_of(node)
        if node.kind == "do":
            in_body = f"{at_top}; {in_body}"
        else:
            always = "" if test.tokens else " 1"
            self.edits.wrap(token_at(test, test.first - 1), "", f"{at_top},{always}")
        if test.tokens:
            self.edits.wrap(test, f"__loopfeat_test(&{scope}, !!(", "))")
        self.edits.wrap(node.body.span, f"{{ {in_body}", "}")


def _lasting_objects(loop: ir.Loop) -> list[ir.Variable]:
    declared = declared_in(loop)
    return [v for v in named_in(loop) if types.is_aggregate(v.type) and v not in declared]
