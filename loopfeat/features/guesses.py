"""The guesses of the front end that one loop's row rests on."""

from functools import lru_cache
from typing import NamedTuple

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.effects import EffectAnalysis
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import walk


class _Names(NamedTuple):
    """Names, each with the position of its first use in a function."""

    dropped: dict[str, int]
    undeclared: dict[str, int]
    words: dict[str, int]


def guesses_behind(loop: LoopAnalysis, unit: ir.Unit) -> list[str]:
    """Those in its function up to its own end, and those in whatever that code calls."""
    own, end = loop.info.function, loop.frame.chain[0].node.span.last
    reaches = {own: end} | _callees(own, end, loop.program.facts.effects)

    dropped, undeclared, words = set[str](), set[str](), set[str]()
    for function, last in reaches.items():
        for names, first_uses in zip(
            (dropped, undeclared, words), _names_in(function), strict=True
        ):
            names.update(name for name, position in first_uses.items() if position <= last)
    sources = {function.span.source for function in reaches}
    found = [
        f"flags: {guess.message}"
        for other in dict.fromkeys([unit, *loop.program.units])
        for guess in other.guesses
        if guess.is_everywhere and any(f.span.source in sources for f in other.functions[:1])
    ]
    found += [
        f"line {guess.position.line}: {guess.message}"
        for guess in unit.guesses
        if guess.span
        and (
            any(function.span.holds(guess.span) for function in reaches)
            or not undeclared.isdisjoint(token.value for token in guess.span.tokens)
        )
    ]
    lists = {
        "taken from the standard headers": words & {n for g in unit.guesses for n in g.names},
        "not declared": undeclared - {"?"},
        "meaning guessed": dropped | words & {guess.word or "" for guess in unit.guesses},
    }
    return found + [f"{what}: {', '.join(sorted(names))}" for what, names in lists.items() if names]


@lru_cache(maxsize=1_000)
def lacks_declaration(function: ir.Function) -> bool:
    """Of a variable, a type or a macro. Old C may call a function that it has not declared."""
    return any(
        name.isupper() or not isinstance(node, ir.FunctionAddress)
        for node in walk(function.body)
        if (name := _undeclared_name(node))
    )


def _callees(function: ir.Function, end: int, effects: EffectAnalysis) -> dict[ir.Function, int]:
    called = [callee for call, callee in effects.own(function).calls if call.span.first <= end]
    found = list(dict.fromkeys(called))
    for callee in found:
        found += dict.fromkeys(f for _, f in effects.own(callee).calls if f not in found)
    return {callee: callee.span.last for callee in found}


@lru_cache(maxsize=1_000)
def _names_in(function: ir.Function) -> _Names:
    found = _Names({}, {}, {token.value: token.index for token in function.span.tokens[::-1]})

    def note(names: dict[str, int], name: str, position: int) -> None:
        names[name] = min(position, names.get(name, position))

    for word in types.dropped_words(function.callable.type.returns):
        note(found.dropped, word[1:], 0)
    for node in walk(function.body):
        if isinstance(node, ir.Place | ir.Convert):
            for word in types.dropped_words(node.type):
                note(found.dropped, word[1:], node.span.first)
        if name := _undeclared_name(node):
            note(found.undeclared, name, node.span.first)
    return found


def _undeclared_name(node: ir.Node) -> str | None:
    if isinstance(node, ir.Named) and node.variable.is_undeclared:
        return node.variable.name
    if isinstance(node, ir.FunctionAddress) and node.function.is_undeclared:
        return node.function.name
    if isinstance(node, ir.Member):
        return None if node.field.size is None else types.unknown_part(node.type)
    return types.unknown_part(node.type) if isinstance(node, ir.Place | ir.Convert) else None
