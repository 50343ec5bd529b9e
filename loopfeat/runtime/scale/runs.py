"""Running the probed program at each number of threads."""

from collections.abc import Callable

from loopfeat.errors import ProgramError, UsageError
from loopfeat.render.terminal import seconds_text
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Finished
from loopfeat.runtime.scale.directives import Rewriting
from loopfeat.runtime.scale.reader import OUTSIDE, REST, Run, TeamReader
from loopfeat.runtime.scale.request import Request
from loopfeat.runtime.setup import held_still
from loopfeat.wording import counted

_SHORTEST_RUN = 0.005


def require_openmp(harness: Harness) -> None:
    pragmas = [p for translation in harness.program.translations for p in translation.unit.pragmas]
    if not any(pragma.starts("omp", "parallel") for pragma in pragmas):
        raise UsageError(
            "the program has no `#pragma omp parallel`, and `scale` varies the number of OpenMP's "
            "threads; `loopfeat explain` shows which loops can take one"
        )
    if not any(flag.partition("=")[0] == "-fopenmp" for flag in harness.builder.all_cflags):
        raise UsageError("the program is built without threads; add -fopenmp to --cflags")


def run_at_each_count(
    harness: Harness,
    request: Request,
    rewriting: Rewriting,
    on_run: Callable[[Finished], None] | None,
) -> list[dict[int, Run]]:
    """The counts take turns, as a machine's speed drifts. It ends set up for one thread."""
    reader = TeamReader(harness.scratch, len(harness.program.loops))
    binary = harness.build("teams", rewriting, reader)

    def set_up(threads: int) -> None:
        must_sleep = threads > request.cores or rewriting.keeps_barriers
        forced = {"OMP_NUM_THREADS": str(threads), "OMP_DYNAMIC": "false"}
        forced |= (
            {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "0", "KMP_BLOCKTIME": "0"}
            if must_sleep
            else {}
        )
        harness.setup = held_still(forced, waits_asleep=False)

    def run(threads: int) -> Run:
        set_up(threads)
        reader.clear(threads == 1)
        finished = harness.run(binary, "probed" if threads == 1 else f"{threads}-thread")
        if on_run and threads == 1 and not turns:
            on_run(finished)
        return _checked(reader.read(), threads, harness)

    turns: list[dict[int, Run]] = []
    for _ in range(request.repeat):
        turns.append({threads: run(threads) for threads in request.threads})
    set_up(1)
    return turns


def _checked(run: Run, threads: int, harness: Harness) -> Run:
    most = run.parts[REST].most_threads
    if not most:
        raise ProgramError("the run reached no parallel region; give it an input that does")
    if most > threads or (most == 1 < threads):
        raise ProgramError(
            f"the program's teams had {counted(most, 'thread')} where OMP_NUM_THREADS was "
            f"{threads}; take out `num_threads` and `omp_set_num_threads`, and check any `if` "
            "clause"
        )
    if threads == 1 and run.seconds < _SHORTEST_RUN:
        raise ProgramError(
            f"the run took {seconds_text(run.seconds)}, which is mostly starting threads; give it "
            "a larger input, so that one thread takes a tenth of a second or more"
        )
    return run


def least_disturbed(turns: list[dict[int, Run]], cores: int) -> dict[int, Run]:
    """Other load on the machine only ever adds time."""

    def cost(threads: int, run: Run) -> float:
        work = sum(
            part.account.longest * (1 if number == OUTSIDE else threads)
            for number, part in run.parts.items()
        )
        return run.seconds if threads <= cores else work

    return {n: min((turn[n] for turn in turns), key=lambda run: cost(n, run)) for n in turns[0]}
