"""No loop that is called free of dependences gives other results in another order."""

import pytest
from soundness.orders.case import Case, Context
from soundness.orders.oracle import are_order_free
from soundness.orders.trial import batches, run_batch
from soundness.routes import trial as routes

LIVE_SCALAR = Context(before="unsigned t = 7;", after="live = t;")
INDUCTION = Context(before="unsigned char k = 0;", inductions=("k",))
COUNTER = Context("unsigned next@(void) { static unsigned count; return count++; }")

SERIAL = [
    ("a@[i + 1] = a@[i];", Context()),
    ("a@[i] = a@[i + 1];", Context()),
    ("a@[i / 2] = input@[i];", Context()),
    # These two join only the first iteration and the last.
    ("a@[i + n - 1] = a@[i];", Context()),
    ("a@[i] = a@[i + n - 1];", Context()),
    ("a@[i * m] += a@[i * m] + i;", Context()),
    ("a@[i] = t; t = input@[i];", LIVE_SCALAR),
    ("if (input@[i] & 1) t = i;", LIVE_SCALAR),
    ("t = input@[i] - t;", LIVE_SCALAR),
    ("a@[k += 64] = input@[i];", INDUCTION),
    ("a@[i] = next@();", COUNTER),
]

FREE = [
    ("a@[i] += b@[i + 1];", Context()),
    ("a@[i + n] = a@[i];", Context()),
    ("b@[0] = input@[i]; a@[i] = b@[0];", Context()),
    ("a@[input@[i] % 4] += i;", Context()),
    ("t = input@[i]; a@[i] = t;", LIVE_SCALAR),
    ("if (i & 1) continue; t += input@[i];", LIVE_SCALAR),
    ("a@[k += 2] = input@[i];", INDUCTION),
]


@pytest.mark.parametrize(("loops", "expected"), [(SERIAL, False), (FREE, True)])
def test_oracle_tells_serial_loops_from_free_ones(loops, expected):
    cases = [Case(number, body, context=context) for number, (body, context) in enumerate(loops)]
    answers = dict(zip([case.body for case in cases], are_order_free(cases), strict=True))
    assert answers == dict.fromkeys(answers, expected)


def test_no_generated_loop_is_wrongly_called_free():
    results = [result for numbers in batches(120) for result in run_batch(0, numbers)]
    wrong = [result.source for result in results if result.is_wrong]
    assert not wrong, "\n".join(wrong)
    # The run says little unless both kinds of loop are common.
    assert sum(result.is_claimed_free for result in results) > len(results) / 4
    assert sum(not result.is_order_free for result in results) > len(results) / 4


def test_no_route_hides_that_two_pointers_are_equal():
    results = routes.run_batch(0, range(120))
    wrong = [result.source for result in results if result.is_wrong]
    assert not wrong, "\n".join(wrong)
    assert sum(not result.is_order_free for result in results) > len(results) / 2
    # Routes from other data show that the loop itself is understood.
    assert any(result.is_claimed_free for result in results)
