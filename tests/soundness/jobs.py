"""What a worker can be asked to do."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from . import branches
from .judging.judge import Effort, judge
from .judging.tally import Failure, Tally
from .orders import trial as orders
from .program import Part, Program
from .reduction import reduce
from .routes import trial as routes

TRIALS = {"orders": orders, "routes": routes}


@dataclass(frozen=True)
class Judging:
    generate: Callable
    number: int
    effort: Effort
    seconds: float
    coverage_folder: str | None = None
    # Those on which an earlier try stalled.
    left_out: tuple[Part, ...] = ()

    def program(self):
        whole = self.generate(self.number)
        return whole.of(*[part for part in whole.parts if part not in self.left_out])

    def run(self, workshop):
        program = self.program()
        with branches.tracing(self.coverage_folder) if self.coverage_folder else nullcontext():
            return judge(workshop, program, self.effort)


@dataclass(frozen=True)
class Trying:
    """A judge that shares nothing with `verify`."""

    feed: str
    seed: int
    number: int
    seconds: float

    def run(self, _):
        trial = TRIALS[self.feed]
        first, tally = self.number * trial.LOOPS_PER_FILE, Tally()
        tally.counts["programs"] += 1
        for result in trial.run_batch(self.seed, range(first, first + trial.LOOPS_PER_FILE)):
            tally.verdicts["parallel" if result.is_claimed_free else "not true"] += 1
            tally.claims["data_dependence_free"] += result.is_claimed_free
            if result.is_wrong:
                program = Program(
                    f"{self.feed}-{self.seed}-{result.number}", (Part(result.source),)
                )
                message = "the last outermost loop is true, but its order matters"
                tally.failures.append(Failure("order matters", message, program))
        return tally


@dataclass(frozen=True)
class Reducing:
    failure: Failure
    file_name: str
    seconds: float = 900

    def run(self, workshop):
        return reduce(workshop, self.failure)
