"""The names that formulas give to values that the source does not fix.

    for (i = 0; i < m->rows; i++)   // the count is `m_rows`

A formula is read beside one function, so a callee's `n` must not pass for that function's own. Two
values get two names, and no verdict depends on a name.
"""

import re
from math import inf

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk
from loopfeat.polyhedra.terms import Role, Symbol

_LONGEST_NAME = 40
# f2c copies each bound into a variable such as `i__1`, which it uses again for the next.
_TRANSLATED_TEMPORARY = re.compile(r"[a-z]__\d+")


def readable_name(text: str) -> str:
    """`m->rows` is `m_rows`, and `dims[0]` is `dims_0`."""
    return "_".join(re.findall(r"\w+", text))[:_LONGEST_NAME]


class SizeNames:
    def __init__(self, function: ir.Function) -> None:
        self.function = function
        # The calls being followed, outermost first.
        self.callees: list[tuple[ir.Call, ir.Function]] = []
        # A name that serves only until a variable takes the value, and how many calls down it is.
        self._provisional: dict[Symbol, float] = {}
        self._pointees: set[Symbol] = set()

    @cached_property
    def _own(self) -> set[ir.Variable]:
        named = [node.variable for node in walk(self.function.body) if isinstance(node, ir.Named)]
        return {*self.function.parameters, *named}

    @cached_property
    def _own_names(self) -> set[str]:
        return {variable.name for variable in self._own}

    def _apart(self, name: str, callee: ir.Function) -> str:
        return f"{callee.name}_{name}" if name in self._own_names else name

    def may_rename(self, symbol: Symbol) -> bool:
        return symbol.name is None or self._provisional.get(symbol, 0) > len(self.callees)

    def give(self, symbol: Symbol, variable: ir.Variable) -> None:
        if variable.is_hidden:
            return
        name = variable.name
        if self.callees and variable not in self._own:
            name = self._apart(name, self.callees[-1][1])
        if symbol in self._pointees:
            # The copy of `*n` goes by both names.
            self._pointees.discard(symbol)
            symbol.alias = symbol.name
            if _TRANSLATED_TEMPORARY.fullmatch(name) and symbol.name:
                symbol.alias, name = name, symbol.name
        symbol.name = name
        self._provisional[symbol] = 0 if variable.outlives_call else len(self.callees)

    def spell(self, symbol: Symbol, span: Span) -> None:
        self._provisional[symbol] = inf
        if symbol.depth == 0 and (name := readable_name(self._in_caller(span))).isidentifier():
            symbol.name = name
            if not self.callees and [token.value for token in span.tokens] == ["*", name]:
                self._pointees.add(symbol)

    def _in_caller(self, span: Span) -> str:
        """The text, with the caller's arguments in place of a callee's parameters."""
        words = [token.value for token in span.tokens]
        for call, callee in reversed(self.callees):
            meanings = {
                node.place.variable.name: [self._apart(node.place.variable.name, callee)]
                for node in walk(callee.body)
                if isinstance(node, ir.Declare)
            }
            for parameter, argument in zip(callee.parameters, call.arguments, strict=False):
                meanings[parameter.name] = [token.value for token in argument.span.tokens]
            words = [
                part
                for before, word in zip(["", *words], words, strict=False)
                for part in ([word] if before in (".", "->") else meanings.get(word, [word]))
            ][:_LONGEST_NAME]
        return " ".join(words)


def tell_sizes_apart(outermost: LoopFrame) -> None:
    """Two values of one variable get two names, or `--param` would take them for one."""
    counts = [frame.trips.count for frame in outermost.nest()]
    symbols = frozenset().union(*[count.symbols for count in counts if count])
    sizes = sorted(s for s in symbols if s.name and not s.depth and s.role is Role.VALUE)
    taken, seen = {size.name for size in sizes}, set()
    for size in sizes:
        if size.name in seen:
            numbered = (f"{size.name}_{number}" for number in range(2, len(sizes) + 2))
            size.name = next(name for name in numbered if name not in taken)
            taken.add(size.name)
        seen.add(size.name)
    for size in sizes:
        if size.alias in taken or sum(other.alias == size.alias for other in sizes) > 1:
            size.alias = None
