"""Which old loop a new one is taken for, where more than one reading is near."""

import pytest

from loopfeat.check.comparison.matching import match
from loopfeat.check.records import Record

ROWS, COLUMNS = "for ( i = 0 ; i < n ; i ++ )", "for ( j = 0 ; j < m ; j ++ )"
STEPS = "for ( t = 0 ; t < 10 ; t ++ )"
CLEAR = (ROWS, "a [ i ] = 0 ;")
FORTH = (ROWS, "b [ i ] = a [ i - 1 ] + a [ i + 1 ] ;")
BACK = (ROWS, "a [ i ] = b [ i - 1 ] + b [ i + 1 ] ;")
ROW_SUM = (COLUMNS, "s += x [ j ] ;")


def records(nests, function="f"):
    """A nest is its header, its body and the nests inside it. Loops are numbered in order."""
    found = []

    def add(parent, header, body, *inner):
        name = f"{function}#{len(found)}"
        found.append(Record("k.c", name, "parallel", "O(n)", False, parent, header, body))
        for nest in inner:
            add(name, *nest)

    for nest in nests:
        add(None, *nest)
    return found


def chained(nest):
    return (nest[0], f"c = c * c + 1 ; {nest[1]}", *nest[2:])


CASES = {
    "an unrelated loop in the place of a removed one": (
        [CLEAR],
        [(ROWS, "p [ i ] = p [ i - 1 ] + q [ i ] ;")],
        [None],
    ),
    "a rewritten statement": ([CLEAR], [(ROWS, "a [ i ] = a [ i - 1 ] * 2 ;")], [0]),
    "renamed and broken at once": (
        [FORTH],
        [chained(("for ( k = 0 ; k < w ; k ++ )", "v [ k ] = u [ k - 1 ] + u [ k + 1 ] ;"))],
        [0],
    ),
    "a wrapper is not the loop that was removed": (
        [CLEAR, BACK],
        [(STEPS, "@", BACK)],
        [None, 1],
    ),
    "nor is it the removed twin of what it wraps": (
        [FORTH, BACK],
        [(STEPS, "@", ("for ( k = 0 ; k < w ; k ++ )", "v [ k ] = u [ k - 1 ] + u [ k + 1 ] ;"))],
        [None, 0],
    ),
    "a look-alike is not the loop that was removed": (
        [FORTH, BACK],
        [chained(BACK), BACK],
        [None, 1],
    ),
    "a neighbour's copy does not stand in for a broken loop": (
        [FORTH, BACK],
        [chained(FORTH), BACK, BACK],
        [0, 1, None],
    ),
    "an inner loop stays with its own nest": (
        [(ROWS, "@ y [ i ] = s ;", ROW_SUM)],
        [(STEPS, "@", ROW_SUM), (ROWS, "@ y [ i ] = s ;", chained(ROW_SUM))],
        [None, None, 0, 1],
    ),
    "a nest that gained loops, beside a broken copy": (
        [(STEPS, "@", FORTH)],
        [(STEPS, "@", chained(FORTH)), (STEPS, "@ @ @", FORTH, ROW_SUM, CLEAR)],
        [None, None, 0, 1, None, None],
    ),
    "an empty loop is like nothing": ([FORTH], [(ROWS, "")], [None]),
    "a wrapper taken away": ([(STEPS, "@", FORTH)], [chained(FORTH)], [1]),
    "interchange": (
        [(ROWS, "@", (COLUMNS, "a [ i ] [ j ] += a [ i ] [ j - 1 ] ;"))],
        [(COLUMNS, "@", (ROWS, "a [ i ] [ j ] += a [ i ] [ j - 1 ] ;"))],
        [1, 0],
    ),
}


@pytest.mark.parametrize("function", ["f", "renamed"])
@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_each_new_loop_is_its_old_self_or_new(before, after, expected, function):
    old, new = records(before), records(after, function)
    matched = match(old, new)
    assert [old.index(matched[loop]) if loop in matched else None for loop in new] == expected
