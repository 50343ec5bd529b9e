"""Where a loop can take probes. OpenMP forbids some places, and shares some loops out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loopfeat.ir import nodes as ir

_NEST = re.compile(r"\b(?:collapse|ordered) ?\(([^,]*?)\)|\b(?:sizes|tile) ?\((.*?)\)")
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


def sites_of(function: ir.Function, cflags: Sequence[str]) -> dict[ir.Loop, Placement]:
    sites: dict[ir.Loop, Placement] = {}
    for loop in function.loops:
        if loop in sites:
            continue
        pragmas = [pragma for pragma in loop.pragmas if _is_obeyed(pragma, cflags)]
        starts = [" ".join(re.findall(r"\w+", pragma)[:2]) for pragma in pragmas]
        has_teams = "omp teams" in starts
        nest = list(_perfect_nest(loop))[: max(map(_depth, pragmas), default=1)]
        for member in nest:
            sites[member] = Placement(
                can_wrap=member is loop and (not has_teams or "omp target" in starts),
                can_count_iterations=member is nest[-1],
                is_shared_out="omp for" in starts and not has_teams,
                has_vague_executions=not has_teams
                and not {"omp loop", "omp distribute"}.isdisjoint(starts),
                wraps_all_pragmas=has_teams,
                has_scan=any(re.search(r"\( ?inscan\b", pragma) for pragma in pragmas),
            )
    return sites


def _is_obeyed(pragma: str, cflags: Sequence[str]) -> bool:
    if pragma.startswith("acc "):
        return "-fopenacc" in cflags
    if not pragma.startswith("omp "):
        return False
    is_on = any(flag.partition("=")[0] == "-fopenmp" for flag in cflags)
    return is_on or ("-fopenmp-simd" in cflags and bool(re.search(r"\b(simd|loop)\b", pragma)))


def _depth(pragma: str) -> int:
    """How many loops it makes into one."""
    depths = [1]
    for number, sizes in _NEST.findall(pragma):
        digits = number.strip("( ")
        depths.append(
            sizes.count(",") + 1 if sizes else int(digits) if digits.isdecimal() else _ANY_DEPTH
        )
    return max(depths)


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
