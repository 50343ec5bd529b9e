"""Where a loop can take probes. OpenMP forbids some places, and shares some loops out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma

_ANY_DEPTH = 1_000


@dataclass(frozen=True, slots=True)
class Placement:
    # Whether code may stand around the loop, and at the start of its body.
    can_wrap: bool = True
    can_count_iterations: bool = True
    # Every thread of a team enters it.
    is_shared_out: bool = False
    # How many threads enter it for one execution is up to the compiler.
    has_vague_executions: bool = False
    # `target` must stay right before `teams`.
    wraps_all_pragmas: bool = False
    # `scan` must stay in the body's outermost block.
    has_scan: bool = False


def placements_of(function: ir.Function, cflags: Sequence[str]) -> dict[ir.Loop, Placement]:
    placements: dict[ir.Loop, Placement] = {}
    for loop in function.loops:
        if loop in placements:
            continue
        pragmas = [pragma for pragma in loop.pragmas if is_obeyed(pragma, cflags)]
        has_teams = _starts(pragmas, "teams")
        nest = list(_perfect_nest(loop))[: max(map(_depth, pragmas), default=1)]
        for member in nest:
            placements[member] = Placement(
                can_wrap=member is loop and (not has_teams or _starts(pragmas, "target")),
                can_count_iterations=member is nest[-1],
                is_shared_out=_starts(pragmas, "for") and not has_teams,
                has_vague_executions=not has_teams and _starts(pragmas, "loop", "distribute"),
                wraps_all_pragmas=has_teams,
                has_scan=any("(inscan," in "".join(pragma.clauses) for pragma in pragmas),
            )
    return placements


def _starts(pragmas: Sequence[Pragma], *constructs: str) -> bool:
    return any(pragma.starts("omp", *constructs) for pragma in pragmas)


def is_obeyed(pragma: Pragma, cflags: Sequence[str]) -> bool:
    if pragma.family != "omp":
        return pragma.family == "acc" and "-fopenacc" in cflags
    is_on = any(flag.partition("=")[0] == "-fopenmp" for flag in cflags)
    return is_on or ("-fopenmp-simd" in cflags and pragma.has("simd", "loop"))


def _depth(pragma: Pragma) -> int:
    """How many loops it makes into one."""
    words = pragma.words
    depths = [
        pragma.number(name) or _ANY_DEPTH for name in ("collapse", "ordered") if words.get(name)
    ]
    depths += [sizes.count(",") + 1 for name in ("sizes", "tile") for sizes in words.get(name, [])]
    return max(depths, default=1)


def _perfect_nest(loop: ir.Loop) -> Iterator[ir.Loop]:
    inside: Sequence[ir.Statement] = [loop]
    while len(inside) == 1:
        (only,) = inside
        if isinstance(only, ir.Loop):
            yield only
            inside = [only.body]
        elif isinstance(only, ir.Block):
            nested = [s for s in only.statements if isinstance(s, ir.Loop)]
            inside = nested or [s for s in only.statements if s.span.first < s.span.last]
        else:
            return
