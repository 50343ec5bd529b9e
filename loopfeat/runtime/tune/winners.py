"""The variants that go into the patch, once a run of the whole has confirmed them."""

from collections.abc import Sequence
from typing import NamedTuple

from loopfeat.errors import ProgramError
from loopfeat.features.runs.tune import Status
from loopfeat.runtime.nesting import Nesting
from loopfeat.runtime.tune.bench import Bench, Combination
from loopfeat.runtime.tune.journal import Journal
from loopfeat.runtime.tune.targets import are_nested
from loopfeat.runtime.tune.variants.variant import ORIGINAL, Target, Variant

_CLEAR_GAIN = 1.05
# Of the largest saving. A change that saves less is not worth reading.
_LEAST_SAVING = 0.03
# So many wins in so many pairs of runs. Luck gives either about three times in a hundred.
_ENOUGH, _WIN = {5: 5, 11: 9}, 0.99


class Confirmed(NamedTuple):
    combination: Combination
    verdict: str


def best_of(target: Target, journal: Journal) -> tuple[float, Variant] | None:
    """The seconds that it saves, and the variant."""
    good = [
        (speedup, variant)
        for variant in target.variants
        if (result := journal.get(target, variant.name))
        and result.status is Status.OK
        and result.applied
        and result.matches
        and (speedup := journal.speedup(target, variant.name) or 0) >= _CLEAR_GAIN
    ]
    if not good or not (original := journal.seconds(target, ORIGINAL)):
        return None
    speedup, variant = max(good, key=lambda pair: pair[0])
    return original * (1 - 1 / speedup), variant


def chosen_among(targets: Sequence[Target], journal: Journal, nesting: Nesting) -> Combination:
    """From the inside out, a loop's variant displaces those within it if it saves more."""
    best = {target: found for target in targets if (found := best_of(target, journal))}
    least = _LEAST_SAVING * max((saving for saving, _ in best.values()), default=0)
    best = {target: found for target, found in best.items() if found[0] >= least}
    chosen: list[Target] = []
    for target in sorted(best, key=lambda each: len(nesting.inside(each.number))):
        rivals = [other for other in chosen if are_nested(target, other, nesting)]
        if best[target][0] > sum(best[rival][0] for rival in rivals):
            chosen = [*[other for other in chosen if other not in rivals], target]
    return {target: best[target][1] for target in sorted(chosen, key=lambda t: -best[t][0])}


def confirm(bench: Bench, combination: Combination) -> Confirmed:
    """If all together fail, the one that saves most is tried alone."""
    if bench.output_varies:
        return Confirmed(
            {}, "the program's output varies by itself, so nothing can be shown to keep it"
        )
    verdict = "no variant is clearly faster"
    for count in dict.fromkeys([len(combination), 1] if combination else []):
        some = dict(list(combination.items())[:count])
        try:
            speedup, verdict = _race(bench, some)
        except ProgramError as error:
            speedup, verdict = None, f"with the best variants, {str(error).splitlines()[-1]}"
        if speedup:
            return Confirmed(some, verdict)
    return Confirmed({}, verdict)


def _race(bench: Bench, combination: Combination) -> tuple[float | None, str]:
    harness, binary = bench.harness, bench.build_patched(combination)
    pairs: list[tuple[float, float]] = []
    most = max(_ENOUGH)
    while len(pairs) < most:
        plain, patched = harness.run_plain().seconds, harness.run(binary, "patched")
        if not bench.matches(patched):
            return None, "with the best variants, the program prints something else"
        pairs.append((plain, patched.seconds))
        wins = sum(after < _WIN * before for before, after in pairs)
        if wins >= _ENOUGH.get(len(pairs), most + 1):
            before, after = map(min, zip(*pairs, strict=True))
            return (
                before / after,
                f"the whole program takes {after:.3f} s, down from {before:.3f} s",
            )
        if len(pairs) - wins > most - _ENOUGH[most]:
            break
    return None, "with the best variants, the whole program is not faster beyond the noise"
