"""The loops that can be varied, and the groups of them that one build can vary together."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from loopfeat.features.loop import LoopFeatures
from loopfeat.inputs.sources import contained
from loopfeat.runtime.counting import Counted
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.placement import is_obeyed
from loopfeat.runtime.nesting import Nesting
from loopfeat.runtime.patches import Stretch, UnwritableError
from loopfeat.runtime.tune.request import Request
from loopfeat.runtime.tune.variants.directives import parallel, simd, unrollings
from loopfeat.runtime.tune.variants.headers import words_of
from loopfeat.runtime.tune.variants.reordering import interchanges, tilings
from loopfeat.runtime.tune.variants.sinking import sinkings
from loopfeat.runtime.tune.variants.variant import Target, Variant

_MAKERS: dict[str, Sequence[Callable[[LoopFeatures], Iterator[Variant]]]] = {
    "interchange": (interchanges, sinkings),
    "tile": (tilings,),
    "unroll": (unrollings,),
    "simd": (simd,),
    "parallel": (parallel,),
}
# In seconds. To start a team for less takes longer than the work.
_WORTH_A_TEAM = 20e-6
_ENDS = {"for": (";", "}"), "while": (";", "}"), "do": (";",)}


def usable_kinds(harness: Harness, request: Request, warn: Callable[[str], None]) -> list[str]:
    """The flag that a kind needs must not wake the program's own directives."""
    dormant = [
        pragma
        for translation in harness.program.translations
        for pragma in translation.unit.pragmas
        if pragma.family == "omp"
        and not is_obeyed(pragma, harness.builder.cflags_of(translation.entry))
    ]
    waking = {"parallel": bool(dormant), "simd": any(p.has("simd", "loop") for p in dormant)}
    for kind in filter(waking.get, request.kinds):
        warn(
            f"loopfeat: `{kind}` is left out, as the program's own OpenMP is off; add -fopenmp to "
            "--cflags"
        )
    return [kind for kind in request.kinds if not waking.get(kind)]


def targets_in(
    harness: Harness,
    counted: Sequence[Counted],
    nesting: Nesting,
    kinds: Sequence[str],
    request: Request,
) -> list[Target]:
    flags = [Variant(f"flags({shlex.join(words)})", flags=words) for words in request.flags]
    targets, seconds = [], min(harness.plain_seconds)
    for number in sorted(nesting.can_have_sign(counted)):
        loop, variants = harness.program.loops[number], list[Variant]()
        if (stretch := _written_plainly(loop)) is None:
            continue
        executions = counted[number].entries or 0
        is_pointless = {
            "parallel": seconds < _WORTH_A_TEAM * executions,
            "unroll": bool(nesting.inside(number)),
        }
        with contained(loop.application):
            for make in [m for kind in kinds if not is_pointless.get(kind) for m in _MAKERS[kind]]:
                with suppress(UnwritableError):
                    variants += make(loop)
        if variants or flags:
            targets.append(Target(number, loop, stretch, [*variants, *flags], executions))
    return targets


def _written_plainly(loop: LoopFeatures) -> Stretch | None:
    """None for a loop from a macro or a header, and for one that has a directive of its own."""
    node = loop.node
    if any(pragma.binds_to_loop or pragma.family in ("omp", "acc") for pragma in node.pragmas):
        return None
    try:
        stretch = Stretch.of(node.span)
    except UnwritableError:
        return None
    words = [word.text for word in words_of(stretch)]
    opening = sum(
        word in ("if", "ifdef", "ifndef") and before == "#" for before, word in pairwise(words)
    )
    is_whole = opening == sum(pair == ("#", "endif") for pair in pairwise(words))
    return stretch if is_whole and words[0] == node.kind and words[-1] in _ENDS[node.kind] else None


def layers_of(targets: Sequence[Target], nesting: Nesting) -> list[list[Target]]:
    """No loop of a layer runs inside another of it, so each one's time is its own variant's."""
    layers: list[list[Target]] = []
    for target in sorted(targets, key=lambda each: len(nesting.inside(each.number))):
        for layer in layers:
            if not any(are_nested(target, other, nesting) for other in layer):
                layer.append(target)
                break
        else:
            layers.append([target])
    return layers


def are_nested(one: Target, other: Target, nesting: Nesting) -> bool:
    return one.number in nesting.inside(other.number) or other.number in nesting.inside(one.number)
