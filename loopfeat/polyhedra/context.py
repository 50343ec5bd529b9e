"""One isl context a thread, with a budget of operations that is the same on every machine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from math import prod

import islpy as isl

from loopfeat import limits

_threads = threading.local()
_DIVISION = isl.dim_type.div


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
    """The caller must hand it only simple sets, or a union of them.

    Strided sets that are simple alone may not be so where they meet. barvinok would split them and
    add up the parts with no budget, so that is done here.
    """
    is_strided = any(basic.dim(_DIVISION) for basic in points.get_basic_sets())
    if not is_strided or not points.dim(isl.dim_type.param):
        return _without_budget(points)
    points.get_ctx().reset_operations()
    if points.n_basic_set() == 1:
        # So it is with a narrow index that wraps in strides, which splits one set into many.
        parts = points.compute_divs().get_basic_sets()
        periods = [sum(map(_joint_period, parts)), *map(_longest_period, parts)]
        if parts[1:] and max(periods) > limits.PERIOD_OF_SPLIT_SET:
            raise OverBudgetError
        return _without_budget(points)
    parts = points.compute_divs().make_disjoint().get_basic_sets()
    if sum(map(_joint_period, parts)) > limits.PERIODS_PER_UNION:
        raise OverBudgetError
    if len(parts) < 2:
        return _without_budget(points)
    counts = [_without_budget(isl.Set.from_basic_set(part)) for part in parts]
    counted = reduce(isl.PwQPolynomial.add, counts)
    points.get_ctx().reset_operations()
    return counted


def _longest_period(part: isl.BasicSet) -> int:
    divisions = map(part.get_div, range(part.dim(_DIVISION)))
    return max((int(each.get_denominator_val().to_python()) for each in divisions), default=1)


def _joint_period(part: isl.BasicSet) -> int:
    """barvinok's work grows with the product of the strides that meet along one dimension.

    One alone costs little, and one that an equation fixes costs nothing.
    """
    equations = [constraint for constraint in part.get_constraints() if constraint.is_equality()]
    divisions = [
        part.get_div(position)
        for position in range(part.dim(_DIVISION))
        if all(each.get_coefficient_val(_DIVISION, position).is_zero() for each in equations)
    ]
    joint = 1
    for dimension in range(part.dim(isl.dim_type.set)):
        along = [each for each in divisions if each.involves_dims(isl.dim_type.in_, dimension, 1)]
        if len(along) > 1:
            joint *= prod(each.get_denominator_val().get_num_si() for each in along)
    return joint


def _without_budget(points: isl.Set) -> isl.PwQPolynomial:
    """barvinok crashes if isl stops under it."""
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
