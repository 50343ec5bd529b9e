"""The count of a union of boxes equals the number of its points, listed one by one."""

import random
from itertools import product

import pytest

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.boxes import count_boxes, facts_of, shape_of
from loopfeat.polyhedra.terms import Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region

N, M = Symbol(Role.VALUE, 0, "n"), Symbol(Role.VALUE, 0, "m")
DIMENSIONS = (Symbol(Role.COUNTER, 1), Symbol(Role.COUNTER, 1))
COUNTERS = (Symbol(Role.COUNTER, 1), Symbol(Role.COUNTER, 2))


def region_of(axes):
    """Each axis is the points `origin + stride*k`, for k below `length`."""
    conditions = []
    for (origin, stride, length), dimension, k in zip(axes, DIMENSIONS, COUNTERS, strict=True):
        conditions += [fn.equal(dimension.poly, origin + k.poly * stride)]
        conditions += [fn.within(k.poly, 0, length)]
    return Region(tuple(conditions), frozenset(COUNTERS))


def counted(boxes, assumed):
    shapes = [shape_of(region_of(axes), DIMENSIONS) for axes in boxes]
    return count_boxes(shapes, facts_of(assumed))


def at(value, n, m):
    return fn.substitute(value, {N: Poly.of(n), M: Poly.of(m)}).as_int


def listed(boxes, n, m):
    def along(origin, stride, length):
        return [at(origin, n, m) + stride * k for k in range(at(length, n, m))]

    return len({point for axes in boxes for point in product(*[along(*axis) for axis in axes])})


def random_axis(chance, size, unit):
    origin = Poly.of(chance.randint(-1, 2)) + size * chance.choice([0, 0, 0, 1])
    length = chance.choice([size, size, size - 1, size - 2, Poly.of(1), Poly.of(3)])
    return origin * unit + (chance.random() < 0.03), unit * chance.choice([1, 1, 1, -1, 0]), length


@pytest.mark.parametrize("seed", range(4))
def test_a_count_is_right_at_every_size_that_is_assumed(seed):
    chance, answered = random.Random(seed), 0
    for _ in range(100):
        least, unit = chance.randint(1, 5), chance.choice([1, 1, 8])
        boxes = [
            [random_axis(chance, N.poly, unit), random_axis(chance, M.poly, 1)]
            for _ in range(chance.randint(1, 5))
        ]
        assumed = [Region((fn.at_least(size.poly, least),)) for size in (N, M)]
        if formula := counted(boxes, assumed):
            answered += 1
            for n, m in product((least, least + 1, least + 6), repeat=2):
                assert at(formula, n, m) == listed(boxes, n, m), (boxes, n, m)
    assert answered > 25


def test_a_stencil_is_a_square_without_its_corners():
    steps = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
    boxes = [[(Poly.of(step), 1, N.poly - 2) for step in pair] for pair in steps]
    runs = Region((fn.within(COUNTERS[0].poly, 0, N.poly - 2),), frozenset(COUNTERS))
    assert counted(boxes, [runs]) == N.poly * N.poly - 4


def test_what_contradicts_an_earlier_assumption_is_passed_over():
    assumed = [Region((fn.at_least(N.poly, 3),)), Region((fn.less(N.poly, 2),))]
    assert facts_of(assumed) == (fn.at_least(N.poly, 3),)


def test_a_triangle_is_no_box():
    i, j = DIMENSIONS
    triangle = Region((fn.within(i.poly, 0, N.poly), fn.within(j.poly, 0, i.poly)))
    assert shape_of(triangle, DIMENSIONS) is None
