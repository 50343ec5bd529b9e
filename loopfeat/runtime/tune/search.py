"""Trying each variant of each loop, many loops to a build."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from loopfeat.errors import ProgramError, ProgramTimeoutError
from loopfeat.features.runs.tune import Status
from loopfeat.runtime.sampling import FEWEST_SAMPLES
from loopfeat.runtime.tune.bench import Bench, Combination
from loopfeat.runtime.tune.journal import Journal, Result
from loopfeat.runtime.tune.request import Request
from loopfeat.runtime.tune.variants.variant import ORIGINAL, Target, Variant

# So much slower needs no second look.
_HOPELESS = 2.5
_LONGEST_MESSAGE = 300
_AS_WRITTEN = Variant(ORIGINAL)


class OutOfBudgetError(Exception):
    pass


class Search:
    def __init__(
        self,
        bench: Bench,
        journal: Journal,
        request: Request,
        started: float,
        on_progress: Callable[[], None],
    ) -> None:
        self.bench, self.journal, self.request, self.on_progress = (
            bench,
            journal,
            request,
            on_progress,
        )
        self.deadline = started + request.budget if request.budget else None
        self._originals: dict[tuple[Target, ...], Path] = {}
        self.builds = 0

    def time_originals(self, layer: Sequence[Target]) -> None:
        if not all(self.journal.get(target, ORIGINAL) for target in layer):
            self._require_budget()
            self._run_original(layer)

    def weight(self, layer: Sequence[Target]) -> float:
        results = [self.journal.get(target, ORIGINAL) for target in layer]
        return sum(min(result.times) for result in results if result and result.times)

    def is_timed(self, target: Target) -> bool:
        result = self.journal.get(target, ORIGINAL)
        return result is not None and result.status is Status.OK

    def next_round(self, layer: Sequence[Target]) -> Combination:
        """An untried variant for as many loops as can share a build. Empty when all are done."""
        left = {
            target: [v for v in target.variants if not self.journal.get(target, v.name)]
            for target in filter(self.is_timed, layer)
        }
        wanted = next((variant for own in left.values() for variant in own), None)
        if wanted is None:
            return {}
        group = _group_of(wanted)
        fitting = {
            target: [v for v in own if _group_of(v) == group] for target, own in left.items()
        }
        return {target: own[0] for target, own in fitting.items() if own}

    def try_round(self, layer: Sequence[Target], combination: Combination) -> None:
        """The loops as written run in turn with it, as a machine's speed drifts."""
        self._require_budget()
        self._run_original(layer)
        for target, result in self._trial(layer, combination, self.request.repeat).items():
            self.journal.add(target, combination[target].name, result)
        self.on_progress()

    def _require_budget(self) -> None:
        if self.deadline and time.monotonic() > self.deadline:
            raise OutOfBudgetError

    def _run_original(self, layer: Sequence[Target]) -> None:
        if (key := tuple(layer)) not in self._originals:
            self._originals[key] = self.bench.build_timed(dict.fromkeys(layer, _AS_WRITTEN)).binary
        samples, _ = self.bench.sample(self._originals[key])
        for target in layer:
            seconds, looks = samples.of(target.number)
            earlier = self.journal.get(target, ORIGINAL)
            if earlier is None and looks < FEWEST_SAMPLES:
                self.journal.add(target, ORIGINAL, Result(Status.TOO_SHORT))
            elif looks and (earlier is None or earlier.status is Status.OK):
                times = [*(earlier.times if earlier else ()), seconds]
                self.journal.add(target, ORIGINAL, Result(Status.OK, times, True, True))

    def _trial(
        self, layer: Sequence[Target], combination: Combination, runs: int
    ) -> dict[Target, Result]:
        """A failure is traced to its variants by halving."""
        results = self._attempt(layer, combination, runs)
        status = next(iter(results.values())).status
        if status is Status.OK or len(combination) == 1:
            return results
        # Other output leaves the times good, so the halves need only one run each.
        pairs, again = list(combination.items()), 1 if status is Status.DIFFERS else runs
        found: dict[Target, Result] = {}
        for half in (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]):
            self._require_budget()
            found |= self._trial(layer, dict(half), again)
        for target, result in found.items():
            result.times += results[target].times if result.times else []
        return found

    def _attempt(
        self, layer: Sequence[Target], combination: Combination, runs: int
    ) -> dict[Target, Result]:
        self.builds += 1
        status = Status.BUILD_FAILED
        try:
            built = self.bench.build_timed(dict.fromkeys(layer, _AS_WRITTEN) | dict(combination))
            status = Status.CRASHED
            results = {t: Result(Status.OK, [], built.applied[t], True) for t in combination}
            for _ in range(runs):
                samples, finished = self.bench.sample(built.binary)
                matches = self.bench.matches(finished)
                for target, result in results.items():
                    result.times.append(samples.of(target.number)[0])
                    if not matches:
                        result.matches, result.status = (
                            matches,
                            Status.OK if matches is None else Status.DIFFERS,
                        )
                if all(min(r.times) > _HOPELESS * self.weight([t]) for t, r in results.items()):
                    break
        except ProgramError as error:
            status = Status.TIMED_OUT if isinstance(error, ProgramTimeoutError) else status
            return {target: Result(status, message=_cause(error)) for target in combination}
        with suppress(OSError):
            built.binary.unlink()
        return results


def _group_of(variant: Variant) -> object:
    """Flags change every loop. What may round otherwise goes apart, to spare the rest a search."""
    may_differ = any(each.startswith("reordered") for each in variant.assumptions)
    return variant.flags if variant.kind == "flags" else may_differ


def _cause(error: ProgramError) -> str:
    lines = str(error).splitlines()
    return next((line for line in lines if "error" in line), lines[-1])[:_LONGEST_MESSAGE]
