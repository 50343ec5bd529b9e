"""A copy of a translation unit that tells what it does."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate

from loopfeat.analysis.shape.operations import count_operations
from loopfeat.analysis.shape.regions import CodeRegion, count_regions
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Span
from loopfeat.ir.walk import children, repeated, walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.events import PRELUDE
from loopfeat.runtime.program import Translation
from loopfeat.runtime.verify.claims import Group
from loopfeat.runtime.verify.recording.gaps import gaps_in, uses_of_plain_index
from loopfeat.runtime.verify.recording.names import NameFinder, index_key, named_in
from loopfeat.runtime.verify.recording.references import (
    NESTING,
    ReferenceProbes,
    balanced,
    holding,
    token_at,
)
from loopfeat.runtime.verify.sites import (
    Aspect,
    FunctionSite,
    Gaps,
    LoopSite,
    Meaning,
    Name,
    OriginSite,
    RegionSite,
    Site,
    ValueSite,
)
from loopfeat.runtime.verify.syntax import (
    declared_in,
    index_of,
    is_entered_from_outside,
    whole_body,
)

_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(.*)$", re.MULTILINE)
_REGISTER = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b(register)\b(?![^;]*asm)""")
_IMPLICIT_INT = re.compile(r"\s+\w+\s*(,\s*\w+\s*)*[;=]")


def own_functions(unit: ir.Unit) -> list[ir.Function]:
    return [function for function in unit.functions if not function.span.file.is_system]


def instrument(
    translation: Translation, defined: Collection[str], sites: list[Site], groups: Collection[Group]
) -> str:
    """The new sites are added to `sites`, where an event's site is a position."""
    unit, edits = translation.unit, Edits(_serial(translation.text))
    facts = ProgramFacts([unit], strict_aliasing=False, is_whole=False)
    finders = {f: NameFinder(facts, f) for f in own_functions(unit) if f.loops}
    meanings: dict[ir.Node, list[Meaning]] = defaultdict(list)
    for finder in finders.values():
        for node, meaning in finder.probes.items():
            meanings[node].append(meaning)
    for function in own_functions(unit):
        site = FunctionSite(function, unit, gaps=gaps_in(walk(function.body), defined))
        probes = _FunctionProbes(site, facts, defined, groups, edits, sites)
        probes.insert(finders.get(function), meanings)
    return edits.applied(PRELUDE)


def _serial(text: str) -> str:
    """Without the pragmas that reorder loops, and with an address for every variable."""

    def pragma(found: re.Match[str]) -> str:
        reorders = found[1].startswith(("omp", "acc")) or Pragma(found[1]).binds_to_loop
        return " " * len(found[0]) if reorders else found[0]

    def register(found: re.Match[str]) -> str:
        lacks_type = found[1] and _IMPLICIT_INT.match(found.string, found.end())
        return ("int" if lacks_type else "").ljust(len(found[0])) if found[1] else found[0]

    return _REGISTER.sub(register, _PRAGMA.sub(pragma, text))


class _FunctionProbes:
    def __init__(
        self,
        site: FunctionSite,
        facts: ProgramFacts,
        defined: Collection[str],
        groups: Collection[Group],
        edits: Edits,
        sites: list[Site],
    ) -> None:
        self.site, self.function, self.edits, self.sites = site, site.function, edits, sites
        self.is_pure = facts.effects.is_pure
        self.defined, self.groups = defined, groups
        self.references = ReferenceProbes(self.function, defined, edits, self._add)
        self.anchors: dict[ir.Node, list[int]] = defaultdict(list)
        self.gaps: Gaps = {}
        self.in_headers = {
            node
            for loop in self.function.loops
            if isinstance(loop.initialiser, ir.Block)
            for node in loop.initialiser.statements
        }

    def insert(self, finder: NameFinder | None, meanings: dict[ir.Node, list[Meaning]]) -> None:
        body = self.function.body
        self._on_entry(finder)
        if Group.COUNTS in self.groups and self.function.loops:
            for region in count_regions(body, self.is_pure).with_all_parts():
                self._place_region(region)
        for node in _probed(body):
            if node.span.first < body.span.first:
                continue
            if isinstance(node, ir.Loop) and finder and not is_entered_from_outside(node):
                self._loop(node, finder, gaps_in(repeated(node), self.defined))
            if isinstance(node, ir.Declare):
                self._declaration(node)
            if isinstance(node, ir.Expr) and node in meanings:
                site = self._add(ValueSite(meanings[node], getattr(node.type, "signed", True)))
                self.edits.wrap(
                    balanced(node.span), *holding(site, f"__loopfeat_value({site}, {{}})")
                )
            for site in self.anchors.pop(node, ()):
                tell = f"__loopfeat_region({site}),"
                around = (f"(*({tell} &", "))") if isinstance(node, ir.Named) else (f"({tell}", ")")
                self.edits.wrap(balanced(node.span), *around)
            self.references.probe(node)
        self.site.gaps |= self.gaps
        for loop in self.site.loops:
            loop.gaps |= self.gaps

    def _add(self, site: Site) -> int:
        self.sites.append(site)
        return len(self.sites) - 1

    def _tell_value(self, variable: ir.Variable, name: Name) -> str:
        """A pointer's value is its position, in elements."""
        type_, value = variable.type, f"(long){variable.name}"
        if isinstance(type_, types.PointerType):
            value += f" / {types.size_of(type_.target)}"
        site = ValueSite([Meaning(self.function, name)], getattr(type_, "signed", True))
        return f"__loopfeat_value({self._add(site)}, {value})"

    def _tell_origin(self, variable: ir.Variable, address: str) -> str:
        return f"__loopfeat_origin({self._add(OriginSite(variable))}, {address})"

    def _on_entry(self, finder: NameFinder | None) -> None:
        function = self.function
        guard = "__attribute__((cleanup(__loopfeat_return))) int __loopfeat_frame"
        steps = [f"{guard} = __loopfeat_call({self._add(self.site)}, &__loopfeat_frame)"]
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
        if not counts or not any(_encloses(loop, span.first) for loop in self.function.loops):
            return
        own = list(_probed(region.node, {part.node for part in region.parts}))
        names = [n for n in own if isinstance(n, ir.Named) and not n.variable.is_hidden]
        calls = [node for node in own if isinstance(node, ir.Call)]
        constants = [node for node in own if isinstance(node, ir.Constant)]
        anchors: list[ir.Node] = [*names, *calls, *constants]
        if anchors:
            self.anchors[anchors[0]].append(self._add(RegionSite(counts)))
        else:
            self.gaps[Aspect.COUNTS] = f"line {span.line} has no place for a probe"

    def _declaration(self, node: ir.Declare) -> None:
        if (probe := self.references.lifetime_start(node.place)) is None:
            return
        # One more declarator fits in a `for` too, and comes before those that may use this one.
        comma = _next_outer(node.span, ",", after=node.place.span.first)
        if comma or node in self.in_headers:
            end = comma or _next_outer(node.span, ";") or node.span.last + 1
            extra = f", *__loopfeat_alive{len(self.sites)} = ({probe}, (void *)0)"
            self.edits.wrap(node.span._replace(last=end - 1), "", extra)
        else:
            self.edits.wrap(node.span, "", f"{probe};")

    def _loop(self, node: ir.Loop, finder: NameFinder, gaps: Gaps) -> None:
        nested = frozenset(frame.node for frame in finder.frames[node].nest())
        written = count_operations(node, self.is_pure).by_name()
        index, names = index_of(node), finder.names_in(node)
        self.site.loops.append(
            LoopSite(node, written, *names, nested, gaps, index, whole_body(node))
        )
        site = self._add(self.site.loops[-1])
        scope = f"__loopfeat_loop{site}"
        guard = f"__attribute__((cleanup(__loopfeat_exit))) struct __loopfeat_scope {scope}"
        self.edits.wrap(node.span, f"{{ {guard} = {{{site}, 0, 0}};", "}")
        values = [self._tell_value(v, index_key(v.name)) for v in finder.indices(node)]
        starts = [self._tell_value(v, symbol) for v, symbol in finder.at_loops[node].items()]
        if Group.LOCALITY in self.groups:
            starts += [self._tell_origin(v, f"&{v.name}") for v in _lasting_objects(node)]
        starts = [f"{scope}.is_open ? (void)0 : {start}" for start in starts]
        values += [
            f"__loopfeat_top({self._add(induction)}, (long){induction.variable.name})"
            for induction in finder.inductions.get(node, ())
            if Group.VERDICT in self.groups
            and not (induction.variable is index and uses_of_plain_index(node))
        ]
        position = f"(long){index.name}" if index else "0"
        at_top = ", ".join([*starts, f"__loopfeat_pass(&{scope}, {position})", *values])
        in_body, test = f"__loopfeat_iteration({site});", _test_of(node)
        if node.kind == "do":
            in_body = f"{at_top}; {in_body}"
        else:
            always = "" if test.tokens else " 1"
            self.edits.wrap(token_at(test, test.first - 1), "", f"{at_top},{always}")
        if test.tokens:
            self.edits.wrap(test, f"__loopfeat_test(&{scope}, !!(", "))")
        self.edits.wrap(node.body.span, f"{{ {in_body}", "}")


def _encloses(loop: ir.Loop, position: int) -> bool:
    return loop.span.first <= position <= loop.span.last


def _lasting_objects(loop: ir.Loop) -> list[ir.Variable]:
    declared = declared_in(loop)
    return [v for v in named_in(loop) if types.is_aggregate(v.type) and v not in declared]


def _test_of(loop: ir.Loop) -> Span:
    """By its tokens, which may be none, as the IR's test may be folded."""
    span, body = loop.span, loop.body.span
    if loop.kind == "do":
        tail = span._replace(first=body.last + 2)
        return span._replace(first=tail.first + 1, last=(_next_outer(tail, ")") or 0) - 1)
    closing = _next_outer(span._replace(first=span.first + 1, last=body.first), ")") or 0
    header = span._replace(first=span.first + 2, last=closing - 1)
    if loop.kind == "while":
        return header
    start = _next_outer(header, ";") or 0
    return span._replace(first=start + 1, last=(_next_outer(header, ";", after=start) or 0) - 1)


def _next_outer(span: Span, value: str, after: int = -1) -> int | None:
    """The position of the first such token that leaves no bracket of the span open."""
    tokens = span.tokens
    depths = accumulate(NESTING.get(token.value, 0) for token in tokens)
    outer = (token for token, depth in zip(tokens, depths, strict=True) if not depth)
    return next((t.index for t in outer if t.value == value and t.index > after), None)


def _probed(root: ir.Node, without: Collection[ir.Node] = ()) -> Iterator[ir.Node]:
    """Parents first, and nothing that must stay as it is written."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node in without or isinstance(node, ir.Assembly):
            continue
        yield node
        if isinstance(node, ir.Declare):
            stack += [node.value] if node.value else []
        elif not (isinstance(node, ir.Call) and node.callee.span.text.endswith("_va_start")):
            stack += children(node)[::-1]
