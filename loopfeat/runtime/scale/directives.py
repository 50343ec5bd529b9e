"""Rewriting OpenMP's directives, so that probes can stand between a thread's work and its wait.

`parallel for` becomes `parallel` around `for`, and each implicit barrier becomes `nowait` and an
explicit one. Where that is not allowed, or where threads do tasks while they wait, the barriers
stay. Threads must then sleep at them, so that waiting takes no processor time.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Span
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import library_name
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.program import ProgramUnderTest, Translation

_OF_PARALLEL = frozenset(["if", "num_threads", "default", "shared", "copyin", "proc_bind"])
_BARRIER = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+omp[ \t]+barrier[ \t]*$", re.MULTILINE)
_LOCK = re.compile(r"pthread_(mutex_|spin_|rwlock_wr)lock|mtx_lock|omp_set(_nest)?_lock")
_TEAM, _BEGAN = "__loopfeat_team", "__loopfeat_began"
_ARRIVE, _RESUME = "__loopfeat_arrive();", "__loopfeat_resume();"


@dataclass(frozen=True, slots=True)
class Rewriting:
    program: ProgramUnderTest
    has_tasks: bool
    has_sections: bool
    keeps_barriers: bool

    @staticmethod
    def of(program: ProgramUnderTest) -> "Rewriting":
        pragmas = [p for t in program.translations for p in t.unit.pragmas if p.family == "omp"]
        has_tasks = any(p.has("task", "taskloop") for p in pragmas)
        keeps = has_tasks or any(p.has("cancel", "copyprivate") for p in pragmas)
        return Rewriting(program, has_tasks, any(p.has("sections") for p in pragmas), keeps)

    def __call__(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        for function in translation.unit.functions:
            yield function, [_TeamProbes(self, function, edits, self.program.positions)]

    @property
    def barrier(self) -> str:
        barrier = "\n#pragma omp barrier\n"
        return barrier + _ARRIVE + _RESUME if self.keeps_barriers else _ARRIVE + barrier + _RESUME


class _TeamProbes(Probes):
    def __init__(
        self, how: Rewriting, function: ir.Function, edits: Edits, positions: Mapping[ir.Loop, int]
    ) -> None:
        self.how, self.edits, self.positions = how, edits, positions
        source, first, last = function.body.span
        for found in _BARRIER.finditer(edits.text, source.offset(first), source.offset(last)):
            edits.replace_between(found.start(), found.end(), how.barrier)

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Call) and _LOCK.fullmatch(library_name(node, ()) or ""):
            self.edits.wrap(balanced(node.span), "(__loopfeat_lock(),", ")")
        elif isinstance(node, ir.Loop | ir.Directed):
            loop = self.positions.get(node) if isinstance(node, ir.Loop) else None
            for pragma in node.pragmas:
                if pragma.starts("omp", "parallel"):
                    self._rewrite(pragma, node.span, *self._team(pragma, loop))
                elif pragma.family == "omp" and (found := self._inside(pragma, loop)):
                    self._rewrite(pragma, node.span, *found)

    def _rewrite(self, pragma: Pragma, span: Span, head: str, tail: str) -> None:
        self.edits.replace_pragma(pragma, f"{head}\n# {span.line - 1}")
        self.edits.wrap(span, "", f"{tail}\n# {span.source.tokens[span.last].line}\n")

    def _team(self, pragma: Pragma, loop: int | None) -> tuple[str, str]:
        outer, inner = _split(pragma)
        head, tail = ("", "")
        if inner:
            head, tail = self._inside(inner, loop, is_last=True) or (_line(inner), "")
        if self.how.has_tasks:
            tail += "\n#pragma omp barrier\n"
        whole = loop if inner and inner.has("for") and loop is not None else -1
        return (
            f"{{ unsigned long long {_TEAM} = __loopfeat_open_team();"
            f"{_line(outer)} shared({_TEAM})\n{{ __loopfeat_join({_TEAM}); {head}",
            f"{tail} __loopfeat_part({_TEAM}); }} __loopfeat_close_team({_TEAM}, {whole}); }}",
        )

    def _inside(
        self, pragma: Pragma, loop: int | None, is_last: bool = False
    ) -> tuple[str, str] | None:
        """What takes the place of a directive within a team, and what follows its statement."""
        line = _line(pragma)
        if pragma.starts("omp", "critical") or pragma.terms[1:] in (
            ["ordered"],
            ["ordered", "threads"],
        ):
            return line + "\n{ __loopfeat_guard();", "__loopfeat_unguard(); }"
        if pragma.starts("omp", "atomic"):
            return "{ __loopfeat_lock();" + line, "}"
        alone = ("\n{ __loopfeat_begin_alone();", "__loopfeat_end_alone(); }")
        if self.how.has_tasks or not pragma.starts("omp", "single", "master", "masked"):
            alone = ("", "")
        if not pragma.starts("omp", "for", "single", "sections"):
            return (line + alone[0], alone[1]) if alone[0] else None
        wait = ""
        if not pragma.has("nowait"):
            if self.how.keeps_barriers:
                wait = _ARRIVE + _RESUME
            else:
                line, wait = line + " nowait", "" if is_last else self.how.barrier
        if loop is None or not pragma.starts("omp", "for"):
            return "{" + line + alone[0], f"{alone[1]} {wait} }}"
        left = "" if is_last else f"__loopfeat_left_loop({loop}, {_BEGAN});"
        return (
            f"{{ unsigned long long {_BEGAN} = __loopfeat_begin_loop();{line}",
            f"__loopfeat_end_loop({loop}); {wait} {left} }}",
        )


def _line(pragma: Pragma) -> str:
    return f"\n#pragma {pragma.text}"


def _split(pragma: Pragma) -> tuple[Pragma, Pragma | None]:
    """A combined directive as `parallel`, and the rest."""
    if len(pragma.constructs) == 1:
        return pragma, None
    outer, inner = (
        ["omp", "parallel"],
        ["omp", *[{"loop": "for"}.get(c, c) for c in pragma.constructs[1:]]],
    )
    takes_no_data = pragma.constructs[1:] in (["master"], ["masked"])
    for clause in pragma.clauses:
        if clause.startswith("if(") and clause[3:].partition(":")[0] in ("simd", "taskloop"):
            inner.append(clause)
        elif clause.partition("(")[0] in _OF_PARALLEL or (
            takes_no_data and not clause.startswith("filter")
        ):
            # The copies that the inner directive makes must be of shared variables.
            outer += [clause] * (clause != "default(none)")
        elif not clause.startswith("bind("):
            inner.append(clause)
    copied = pragma.listed("firstprivate", "lastprivate", "reduction", "linear")
    if (
        copied
        and not takes_no_data
        and {"private", "firstprivate"} & {*pragma.words.get("default", ())}
    ):
        outer.append(f"shared({', '.join(sorted(copied))})")
    return Pragma(" ".join(outer)), Pragma(" ".join(inner))
