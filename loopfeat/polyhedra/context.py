"""One isl context a thread, with a budget of operations that is the same on every machine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import islpy as isl

from loopfeat import limits

_threads = threading.local()


class OverBudgetError(Exception):
    """A question needed more work than its budget allows."""


@contextmanager
def budgeted() -> Iterator[isl.Context]:
    if not hasattr(_threads, "context"):
        _threads.context = isl.Context()
    context: isl.Context = _threads.context
    context.set_max_operations(limits.OPERATIONS_PER_QUERY)
    context.reset_operations()
    try:
        yield context
    except isl.Error as error:
        raise OverBudgetError from error
    finally:
        context.reset_operations()


def cardinality(points: isl.Set) -> isl.PwQPolynomial:
    """barvinok crashes if isl stops under it, so the caller must hand it only a simple set."""
    context = points.get_ctx()
    context.set_max_operations(0)
    counted = points.card()
    context.reset_operations()
    context.set_max_operations(limits.OPERATIONS_PER_QUERY)
    return counted


def number_of_points(points: isl.Set) -> int:
    """For a set with no parameters."""
    counted = cardinality(points)
    return int(counted.eval(isl.Point.zero(counted.get_domain_space())).to_python())
