"""The library functions that work on locks and threads."""

import enum
from collections.abc import Collection
from typing import NamedTuple

from loopfeat.features.runs.locks import LockKind
from loopfeat.ir import nodes as ir
from loopfeat.runtime.instrument.calls import library_name


class Action(enum.Enum):
    ACQUIRE = enum.auto()
    ACQUIRE_UNTIL = enum.auto()
    TRY = enum.auto()
    RELEASE = enum.auto()
    WAIT = enum.auto()
    CREATE = enum.auto()
    DESTROY = enum.auto()
    START_THREAD = enum.auto()
    JOIN_THREAD = enum.auto()


ACQUIRING = (Action.ACQUIRE, Action.ACQUIRE_UNTIL, Action.TRY)


class Operation(NamedTuple):
    action: Action
    kind: LockKind = LockKind.MUTEX
    # The function that does the same without waiting.
    attempt: str = ""

    def lock_of(self, call: ir.Call) -> ir.Expr | None:
        if self.action in (Action.START_THREAD, Action.JOIN_THREAD):
            return None
        return next(iter(call.arguments[self.action is Action.WAIT :]), None)


def _family(kind: LockKind, acquire: str, attempt: str, timed: str = "") -> dict[str, Operation]:
    return {
        acquire: Operation(Action.ACQUIRE, kind, attempt),
        attempt: Operation(Action.TRY, kind),
        **{name: Operation(Action.ACQUIRE_UNTIL, kind, attempt) for name in timed.split()},
    }


def _posix(kind: LockKind, stem: str, word: str) -> dict[str, Operation]:
    timed = f"{stem}timed{word} {stem}clock{word}"
    return _family(kind, stem + word, f"{stem}try{word}", timed)


_POSIX = ("pthread_mutex", "pthread_rwlock", "pthread_spin")
_OTHERS = {
    Action.RELEASE: [f"{stem}_unlock" for stem in (*_POSIX, "mtx")]
    + ["omp_unset_lock", "omp_unset_nest_lock"],
    Action.WAIT: [f"pthread_cond_{how}wait" for how in ("", "timed", "clock")]
    + ["cnd_wait", "cnd_timedwait"],
    Action.CREATE: [f"{stem}_init" for stem in (*_POSIX, "mtx")]
    + ["omp_init_lock", "omp_init_nest_lock"],
    Action.DESTROY: [f"{stem}_destroy" for stem in (*_POSIX, "mtx")]
    + ["omp_destroy_lock", "omp_destroy_nest_lock"],
    Action.START_THREAD: ["pthread_create", "thrd_create"],
    Action.JOIN_THREAD: ["pthread_join", "thrd_join"],
}
OPERATIONS = {
    **_posix(LockKind.MUTEX, "pthread_mutex_", "lock"),
    **_posix(LockKind.READ, "pthread_rwlock_", "rdlock"),
    **_posix(LockKind.WRITE, "pthread_rwlock_", "wrlock"),
    **_family(LockKind.SPIN, "pthread_spin_lock", "pthread_spin_trylock"),
    **_family(LockKind.MUTEX, "mtx_lock", "mtx_trylock", "mtx_timedlock"),
    **_family(LockKind.OMP_LOCK, "omp_set_lock", "omp_test_lock"),
    **_family(LockKind.OMP_LOCK, "omp_set_nest_lock", "omp_test_nest_lock"),
    **{name: Operation(action) for action, names in _OTHERS.items() for name in names},
}


def operation_of(call: ir.Call, defined: Collection[str]) -> Operation | None:
    operation = OPERATIONS.get(library_name(call, defined) or "")
    return operation if call.arguments else None
