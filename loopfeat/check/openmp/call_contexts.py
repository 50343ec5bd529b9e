"""What the callers of a function say about the threads that run it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from loopfeat.analysis.library import library_function
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.check.openmp.directives import TEAM_MAKERS, around, is_fully_seen
from loopfeat.check.openmp.skipped_text import skipped_in
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk

_WORD_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LOCKING = re.compile(r"(spin|rw|rd|wr|try|timed|mutex|un)*lock|mutex|mtx|sem")


def may_lock(name: str) -> bool:
    """By a whole word of the name, as `clock` and `next_block` lock nothing."""
    return any(_LOCKING.fullmatch(word.lower()) for word in _WORD_OF_NAME.findall(name))


def call_sites(function: ir.Function, facts: ProgramFacts) -> Iterator[tuple[ir.Call, ir.Function]]:
    for caller in facts.callers.get(function, []):
        calls = facts.effects.own(caller).calls
        yield from [(call, caller) for call, callee in calls if callee is function]


def reached_from(node: ir.Node) -> list[ir.Function]:
    """The visible functions that some code calls by name, and those that they call."""
    found: dict[ir.Function, None] = {}
    pending = [node]
    while pending:
        for part in walk(pending.pop()):
            callee = part.function if isinstance(part, ir.Call) else None
            if callee and callee.definition and callee.definition not in found:
                found[callee.definition] = None
                pending.append(callee.definition.body)
    return list(found)


def calls_under(node: ir.Node) -> list[ir.Call]:
    """Those of its callees too."""
    bodies = [function.body for function in reached_from(node)]
    return [part for part in walk(node, *bodies) if isinstance(part, ir.Call)]


def is_foreign(call: ir.Call) -> bool:
    """Whether it may run code of the program that is not visible."""
    callee = call.function
    return callee is None or not (callee.definition or callee.is_system or library_function(callee))


def may_be_called_in_region(function: ir.Function, facts: ProgramFacts) -> bool:
    chain = [function]
    for callee in chain:
        if _may_have_unseen_callers(callee, facts):
            return True
        for call, caller in call_sites(callee, facts):
            if may_be_in_own_region(call, caller):
                return True
            chain += [] if caller in chain else [caller]
    return False


def may_be_in_own_region(node: ir.Node, function: ir.Function) -> bool:
    """A region of the function itself, be it one that the preprocessor left out."""
    has_region = any(d.has(*TEAM_MAKERS) for d in around(node.span, function))
    is_in_doubt = any(line <= node.span.line for line in skipped_in(function).doubtful_lines)
    return has_region or is_in_doubt or not is_fully_seen(ir.Statement(node.span), function)


def _may_have_unseen_callers(function: ir.Function, facts: ProgramFacts) -> bool:
    if facts.starts_program(function):
        return False
    # Each file that includes a header calls its functions in its own way.
    if function.callable.address_taken or not function.span.file.is_main:
        return True
    is_sealed = function.callable.is_static or facts.is_whole or _is_closed(facts)
    return not is_sealed or not facts.callers.get(function)


@lru_cache(maxsize=1)
def _is_closed(facts: ProgramFacts) -> bool:
    """A file with `main` that calls no other file leaves no other file a turn to call it."""
    nodes = walk(*[function.body for function in facts.functions])
    return any(map(facts.starts_program, facts.functions)) and not any(
        isinstance(node, ir.Unreadable) or (isinstance(node, ir.Call) and is_foreign(node))
        for node in nodes
    )
