"""Trying each variant of each loop, many loops to a build.

A machine can be slow for seconds on end. So the repeats of a variant are not made one after
another: each pass runs every build once, and the loops as written between them.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from loopfeat.errors import ProgramError, ProgramTimeoutError
from loopfeat.features.runs.tune import Status
from loopfeat.runtime.tune.bench import Bench, Built, Combination
from loopfeat.runtime.tune.journal import Journal, Result
from loopfeat.runtime.tune.request import Request
from loopfeat.runtime.tune.variants.variant import ORIGINAL, Target, Variant

_ROUNDS_AN_ORIGINAL = 4
_LONGEST_MESSAGE = 300
Layer = Sequence[Target]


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
        self._built: dict[tuple[tuple[Target, Variant], ...], Built] = {}
        self._rounds: Counter[Target] = Counter()

    def run_pass(self, layers: Sequence[Layer], runs: int) -> None:
        """Until each variant that works has been run so many times."""
        for layer in layers:
            if any(self._lacks_runs(target, ORIGINAL, runs) for target in layer):
                self._run_original(layer)
        layers = sorted(layers, key=self.weight, reverse=True)
        while rounds := [
            (layer, own) for layer in layers if (own := self._next_round(layer, runs))
        ]:
            for layer, combination in rounds:
                self._rounds[layer[0]] += 1
                if self._rounds[layer[0]] % _ROUNDS_AN_ORIGINAL == 0:
                    self._run_original(layer)
                self._try(layer, combination, self._attempt(layer, combination))
                self.on_progress()

    def weight(self, layer: Layer) -> float:
        return sum(self.journal.seconds(target, ORIGINAL) or 0 for target in layer)

    def runs_done(self, targets: Sequence[Target]) -> tuple[int, int]:
        """Of all variants, and how many there are to do."""
        repeat, done = self.request.repeat, []
        for target in filter(self._is_timed, targets):
            results = [self.journal.get(target, variant.name) for variant in target.variants]
            done += [
                min(repeat, len(result.times) or repeat) if result else 0 for result in results
            ]
        return sum(done), repeat * len(done)

    def _is_timed(self, target: Target) -> bool:
        result = self.journal.get(target, ORIGINAL)
        return result is not None and result.status is Status.OK

    def _lacks_runs(self, target: Target, variant: str, runs: int) -> bool:
        result = self.journal.get(target, variant)
        return result is None or 0 < len(result.times) < runs

    def _next_round(self, layer: Layer, runs: int) -> Combination:
        """A variant for as many loops as can share a build."""
        left = {
            target: [v for v in target.variants if self._lacks_runs(target, v.name, runs)]
            for target in filter(self._is_timed, layer)
        }
        groups = [_group_of(variant) for own in left.values() for variant in own]
        fitting = {t: [v for v in own if _group_of(v) == groups[0]] for t, own in left.items()}
        return {target: own[0] for target, own in fitting.items() if own}

    def _build(self, layer: Layer, combination: Combination) -> Built:
        if self.deadline and time.monotonic() > self.deadline:
            raise OutOfBudgetError
        whole = dict.fromkeys(layer, Variant(ORIGINAL)) | dict(combination)
        if (key := tuple(whole.items())) not in self._built:
            self._built[key] = self.bench.build_timed(whole)
        return self._built[key]

    def _run_original(self, layer: Layer) -> None:
        built = self._build(layer, {})
        readings, _ = self.bench.time(built.binary, layer)
        for target, (seconds, is_long_enough) in readings.items():
            earlier = self.journal.get(target, ORIGINAL)
            if earlier is None and not is_long_enough:
                self.journal.add(target, ORIGINAL, Result(Status.TOO_SHORT))
            elif seconds and (earlier is None or earlier.status is Status.OK):
                times = [*(earlier.times if earlier else ()), seconds]
                result = Result(Status.OK, times, True, True, vectorised=built.vectorised[target])
                self.journal.add(target, ORIGINAL, result)

    def _try(self, layer: Layer, combination: Combination, results: dict[Target, Result]) -> None:
        """A failure is traced to its variants by halving."""
        status = next(iter(results.values())).status
        earlier = {t: self.journal.get(t, variant.name) for t, variant in combination.items()}
        was_traced = all(earlier.values()) and any(
            r and r.status is Status.DIFFERS for r in earlier.values()
        )
        if (
            status is Status.OK
            or len(combination) == 1
            or (status is Status.DIFFERS and was_traced)
        ):
            for target, result in results.items():
                if (old := earlier[target]) and result.times:
                    keeps = old.status is Status.DIFFERS or len(combination) > 1
                    result = replace(old if keeps else result, times=[*old.times, *result.times])
                self.journal.add(target, combination[target].name, result)
            return
        pairs = list(combination.items())
        for half in map(dict, (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :])):
            self._try(layer, half, self._attempt(layer, half))

    def _attempt(self, layer: Layer, combination: Combination) -> dict[Target, Result]:
        status = Status.BUILD_FAILED
        try:
            built = self._build(layer, combination)
            status = Status.CRASHED
            readings, finished = self.bench.time(built.binary, layer)
        except ProgramError as error:
            status = Status.TIMED_OUT if isinstance(error, ProgramTimeoutError) else status
            return {target: Result(status, message=_cause(error)) for target in combination}
        matches = self.bench.matches(finished)
        status = Status.DIFFERS if matches is False else Status.OK
        return {
            t: Result(
                status,
                [readings[t].seconds],
                built.applied[t],
                matches,
                vectorised=built.vectorised[t],
            )
            for t in combination
        }


def _group_of(variant: Variant) -> object:
    """Flags change every loop. What may round otherwise goes apart, to spare the rest a search."""
    may_differ = any(each.startswith("reordered") for each in variant.assumptions)
    return variant.flags if variant.kind == "flags" else may_differ


def _cause(error: ProgramError) -> str:
    lines = str(error).splitlines()
    return next((line for line in lines if "error" in line), lines[-1])[:_LONGEST_MESSAGE]
