"""The whole of `scale`: the runs, a model of each part, and their rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from loopfeat.features.columns import Row
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.runs.scale import SCALE, BalanceFrom, Basis
from loopfeat.runtime.counting import Counted, count_loops
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Finished
from loopfeat.runtime.scale.accounts import Account, Factors, idleness
from loopfeat.runtime.scale.advice import advice_for, against_serial_part, limiting_factor
from loopfeat.runtime.scale.directives import Rewriting
from loopfeat.runtime.scale.model import Model
from loopfeat.runtime.scale.reader import OUTSIDE, REST, Part, Run
from loopfeat.runtime.scale.request import Request
from loopfeat.runtime.scale.runs import least_disturbed, require_openmp, run_at_each_count
from loopfeat.runtime.scale.trip_counts import Schedule, static_balance
from loopfeat.runtime.tables import Findings, keys_of
from loopfeat.wording import counted

_IDLE = 1.25
_TINY = 1e-9


def study(
    harness: Harness, request: Request, on_run: Callable[[Finished], None] | None = None
) -> Findings:
    require_openmp(harness)
    rewriting = Rewriting.of(harness.program)
    turns = run_at_each_count(harness, request, rewriting, on_run)
    harness.run_plain()
    # More threads may well add up in another order.
    harness.outputs = {kind: harness.outputs[kind] for kind in ("plain", "probed")}
    found = Findings(SCALE, warnings=harness.warnings_of_other_output())
    shared = rewriting.has_tasks or rewriting.has_sections
    scaling = Scaling(harness.program.loops, count_loops(harness), request, shared)
    for row in scaling.rows(turns):
        found.add(row)
    one = min((turn[1] for turn in turns), key=lambda run: run.seconds)
    if (idle := idleness(sum((part.account for part in one.parts.values()), Account()))) > _IDLE:
        found.warnings.append(
            f"loopfeat: a lone thread slept or waited for a core for {1 - 1 / idle:.0%} of its "
            "run; "
            "the factors are about the rest"
        )
    if max(request.threads) > request.cores:
        found.summary.append(
            f"counts above this machine's {counted(request.cores, 'core')} are "
            "projected from processor times, which cannot show a lack of memory bandwidth"
        )
    return found


@dataclass(frozen=True, slots=True)
class Scaling:
    loops: Sequence[LoopFeatures]
    counted: Sequence[Counted]
    request: Request
    has_tasks_or_sections: bool

    def rows(self, turns: list[dict[int, Run]]) -> Iterator[Row]:
        """The program's first, and then each loop's."""
        models = self._models(least_disturbed(turns, self.request.cores))
        each_turn = [self._models(turn) for turn in turns]
        counts = sorted([*self.request.threads, *self.request.predicted])
        for number in [None, *[n for n in models if n >= 0 and models[n].base.work]]:
            parts = list(models) if number is None else [number]
            for threads in counts:
                row = self._row({n: models[n] for n in parts}, threads, number is None)
                if len(turns) > 1 or threads in self.request.predicted:
                    speedups = [
                        speedup
                        for turn in (models, *each_turn)
                        for speedup in self._speedups(
                            [turn[n] for n in parts if n in turn], threads
                        )
                    ]
                    row |= {"speedup_low": min(speedups), "speedup_high": max(speedups)}
                yield row | keys_of(None if number is None else self.loops[number])

    def _models(self, runs: Mapping[int, Run]) -> dict[int, Model]:
        models = {}
        for number in sorted({number for run in runs.values() for number in run.parts}):
            by_threads = {n: run.parts.get(number, Part(Account())) for n, run in runs.items()}
            model = Model(
                by_threads, self.request.cores, number == REST and self.has_tasks_or_sections
            )
            if number >= 0:
                loop, counts = self.loops[number], self.counted[number]
                model.is_dynamic = not Schedule.of(loop.node).is_static
                if (
                    counts.iterations
                    and counts.executions
                    and not counts.iterations % counts.executions
                ):
                    model.iterations = counts.iterations // counts.executions
                    model.static_balance = partial(
                        static_balance, loop.analysis.frame, model.iterations
                    )
            models[number] = model
        return models

    def _account(self, model: Model, threads: int) -> Account:
        return (
            model.at(threads)
            if threads in self.request.threads
            else model.predicted(threads).likely
        )

    def _speedups(self, models: Sequence[Model], threads: int) -> list[float]:
        if threads in self.request.threads:
            times = [sum(model.at(threads).elapsed for model in models)]
        else:
            predictions = [model.predicted(threads) for model in models]
            times = [
                sum(p.best.elapsed for p in predictions),
                sum(p.worst.elapsed for p in predictions),
            ]
        return [sum(model.base.elapsed for model in models) / time for time in times if time]

    def _row(self, models: Mapping[int, Model], threads: int, is_program: bool) -> Row:
        accounts = {number: self._account(model, threads) for number, model in models.items()}
        base = sum((model.base for model in models.values()), Account())
        account = sum(accounts.values(), Account())
        # Loops with `nowait` overlap, so their longest threads add up to more than the whole.
        account = replace(account, longest=min(account.longest, account.elapsed))
        factors = Factors.of(account, threads, base) if threads > 1 else Factors(1.0, 1.0, 1.0, 1.0)
        basis, source = Basis.MEASURED, BalanceFrom.RUN
        main = max(models, key=lambda n: accounts[n].longest - accounts[n].balanced(threads))
        if threads in self.request.predicted:
            basis, source = Basis.PREDICTED, models[main].predicted(threads).balance_from
        elif threads > self.request.cores:
            basis, source = Basis.PROJECTED, BalanceFrom.FIT if models[main].is_dynamic else source
        factor = limiting_factor(factors)
        return {
            "threads": threads,
            "basis": basis.value,
            "seconds": account.elapsed,
            "speedup": base.elapsed / max(account.elapsed, _TINY),
            **factors._asdict(),
            "limiting_factor": factor,
            "advice": factor and self._advice(factor, models, accounts, threads, is_program),
            "load_balance_from": source.value,
        }

    def _advice(
        self,
        factor: str,
        models: Mapping[int, Model],
        accounts: Mapping[int, Account],
        threads: int,
        is_program: bool,
    ) -> str:
        """That for the part which loses the most time to this factor."""

        def lost(number: int) -> float:
            account, base = accounts[number], models[number].base
            return {
                "load_balance": account.longest - account.balanced(threads),
                "serialisation": account.alone,
                "synchronisation": account.elapsed - account.longest,
                "computation": (account.work - base.work) * (number != OUTSIDE),
            }[factor]

        number = max(models, key=lost)
        if number == OUTSIDE:
            base = sum((model.base for model in models.values()), Account())
            return against_serial_part(models[number].base.elapsed, base)
        loop = self.loops[number] if number >= 0 else None
        place = f"in {loop.node.id}, " if loop and is_program else ""
        return place + advice_for(factor, models[number], loop, accounts[number], threads)
