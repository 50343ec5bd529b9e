"""What to try against the factor that costs most."""

from loopfeat.features.loop import LoopFeatures
from loopfeat.render.terminal import seconds_text
from loopfeat.runtime.scale.accounts import Account, Factors
from loopfeat.runtime.scale.model import Model
from loopfeat.runtime.scale.trip_counts import Schedule, is_triangular

_WORTH_NAMING = 0.9
_FEW_ITERATIONS_A_THREAD = 4
_BRIEF_SECONDS = 200e-6


def limiting_factor(factors: Factors) -> str | None:
    value, name = min(zip(factors, factors._fields, strict=True))
    return name if value < _WORTH_NAMING else None


def advice_for(
    factor: str, model: Model, loop: LoopFeatures | None, account: Account, threads: int
) -> str:
    """With no loop, it is about what teams do outside their loops."""
    if factor == "load_balance":
        return _against_imbalance(model, loop, threads)
    if factor == "synchronisation":
        return _against_waiting(model)
    if factor == "serialisation":
        return "one thread runs `single` or `master`, or a team is one thread; share that work out"
    return (
        f"the threads together take {account.work / (model.base.work or account.work):.1f} times "
        "one thread's "
        "processor time; look for work that each repeats, false sharing (`loopfeat cache`) or a "
        "lack of memory bandwidth"
    )


def against_serial_part(seconds: float, one_thread: Account) -> str:
    return (
        f"{min(1, seconds / one_thread.elapsed):.0%} of one thread's run is outside every parallel "
        "region; `loopfeat measure` lists its loops by time, with their verdicts"
    )


def _against_imbalance(model: Model, loop: LoopFeatures | None, threads: int) -> str:
    if loop is None:
        return "the threads' work differs between barriers; make the sections or tasks smaller"
    if model.iterations and model.iterations < _FEW_ITERATIONS_A_THREAD * threads:
        return (
            f"{model.iterations:,} iterations do not divide evenly among {threads:,} threads; "
            "`collapse` it with the loop inside, or share that one out"
        )
    schedule = Schedule.of(loop.node)
    if not schedule.is_static or schedule.has_chunk:
        return (
            "some chunks take far longer than others; try `schedule(dynamic, 1)`, or divide the "
            "longest iterations"
        )
    if is_triangular(loop.analysis.frame):
        return (
            "the nest is triangular, so equal blocks of it are unequal work; try "
            "`schedule(static, 1)`"
        )
    return "its iterations differ in work; try `schedule(dynamic)` or `schedule(guided)`"


def _against_waiting(model: Model) -> str:
    one = model.by_threads[1]
    if model.is_contended:
        share = min(1, one.guarded_seconds / (one.account.work or 1))
        held = f", with {share:.0%} of the work inside critical sections" * (share >= 0.01)
        return (
            f"threads queue for a lock or an atomic {one.locks:,} times{held}; try a `reduction`, "
            "or see `loopfeat locks`"
        )
    each = one.account.work / max(1, one.executions)
    if each < _BRIEF_SECONDS:
        return (
            f"it runs {one.executions:,} times for {seconds_text(each)} each, too little to pay "
            "for "
            "a barrier; share out a loop further out, or join it with its neighbours"
        )
    return (
        "its threads slept, or had to wait for a core; check for I/O, and for other load on the "
        "machine"
    )
