"""The OpenMP directives of a function, and the code that each one governs."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from loopfeat.check.openmp.skipped_text import is_written_in, skipped_in
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk

_WAITS = ("barrier", "taskwait")
PRIVATISING = ("private", "firstprivate", "lastprivate", "linear")
REDUCING = ("reduction", "in_reduction")
ON_ONE_THREAD = ("master", "masked", "single")
# The constructs that share a loop's iterations out among threads.
SHARING = ("for", "taskloop", "distribute", "loop")
LOOP_CONSTRUCTS = (*SHARING, "simd")
TEAM_MAKERS = ("parallel", "teams")
_COMBINING = frozenset([*LOOP_CONSTRUCTS, *TEAM_MAKERS, "target", "master", "masked", "sections"])


@dataclass(frozen=True, kw_only=True)
class Directive(Pragma):
    statement: ir.Statement
    # Whether it stands under `#ifdef _OPENMP`, and the file was read without that macro.
    is_dormant: bool = False

    def governs(self, span: Span) -> bool:
        return self.statement.span.holds(span)

    @cached_property
    def copied(self) -> set[str]:
        """The names of which it gives each thread a copy."""
        return self.listed(*PRIVATISING, *REDUCING)

    @property
    def is_private_by_default(self) -> bool:
        return any("private" in kind for kind in self.words.get("default", []))

    @property
    def has_one_team(self) -> bool:
        return self.number("num_teams") == 1

    @property
    def is_on_one_thread(self) -> bool:
        return self.number("if") == 0 or 1 in (self.number("num_threads"), self.number("num_tasks"))

    @property
    def is_unclear(self) -> bool:
        """Whether it holds a macro, which only a build with OpenMP expands, or a choice."""
        macros = [w for w in self.words if w != w.lower() and w.lower() not in _COMBINING]
        if capitals := {name for name in self.copied if name.isupper()}:
            macros += capitals - {token.value for token in self.statement.span.tokens}
        return bool(macros) or self.has("metadirective")

    def named(self, name: str, *clauses: str) -> str | None:
        """Which of these clauses lists a name."""
        return next((clause for clause in clauses if name in self.listed(clause)), None)


@lru_cache(maxsize=8)
def directives_of(function: ir.Function) -> list[Directive]:
    """Outer ones first."""
    dormant, found = skipped_in(function).pragmas, []
    for node in walk(function.body):
        if not isinstance(node, ir.Statement):
            continue
        pragmas = node.pragmas if isinstance(node, ir.Loop | ir.Directed) else ()
        own = [Directive(p.text, statement=node) for p in pragmas if p.family == "omp"]
        for text in dormant.get(node, ()):
            directive = Directive(text, statement=node, is_dormant=True)
            # The branches of one `#if` may hold two forms of one directive.
            if not any(other.has(*_COMBINING.intersection(directive.words)) for other in own):
                own.insert(0 if directive.has(*TEAM_MAKERS) else len(own), directive)
        found += own
    return found


def around(span: Span, function: ir.Function) -> list[Directive]:
    """The directives that govern some code, outer ones first."""
    return [directive for directive in directives_of(function) if directive.governs(span)]


def inside(statement: ir.Statement, function: ir.Function) -> list[Directive]:
    """The directives on a statement and within it, outer ones first."""
    return [d for d in directives_of(function) if statement.span.holds(d.statement.span)]


def from_team_down(directives: list[Directive]) -> list[Directive]:
    """Of nested directives, the last that makes threads and those below it. Empty if none does."""
    makers = [position for position, d in enumerate(directives) if d.has(*TEAM_MAKERS)]
    return directives[makers[-1] :] if makers else []


def loop_directive(loop: ir.Loop, function: ir.Function) -> Directive | None:
    own = [d for d in directives_of(function) if d.statement is loop and d.has(*LOOP_CONSTRUCTS)]
    return own[-1] if own else None


def is_fully_seen(statement: ir.Statement, function: ir.Function) -> bool:
    """Whether nothing in or before a statement may be a directive that cannot be read."""
    skipped, span = skipped_in(function), statement.span
    unread = [*skipped.hints, *[d.statement for d in directives_of(function) if d.is_unclear]]
    last_line = span.source.tokens[span.last].line
    return not any(span.holds(other.span) or other.span.holds(span) for other in unread) and all(
        not span.line <= line <= last_line for line in skipped.doubtful_lines
    )


def may_end_in_wait(block: ir.Statement, unit: ir.Unit) -> bool:
    """A `barrier` or `taskwait` before a closing brace stands on no statement, and has no place."""
    return _has_loose_wait(unit) or any(is_written_in(block.span, word) for word in _WAITS)


@lru_cache(maxsize=1)
def _has_loose_wait(unit: ir.Unit) -> bool:
    nodes = walk(*[function.body for function in unit.functions])
    placed = {p for n in nodes if isinstance(n, ir.Loop | ir.Directed) for p in n.pragmas}
    return any(word in p.text for p in unit.pragmas if p not in placed for word in _WAITS)
