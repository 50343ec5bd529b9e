"""Dataclasses behave the same when their methods are compiled late."""

import subprocess
import sys

_TRIAL = """
import dataclasses, inspect, pickle, sys
from loopfeat.late_methods import compile_methods_late

if sys.argv[1] == "late":
    compile_methods_late()
from loopfeat.driver.outcomes import Failure, Outcome
from loopfeat.ir.source import Position

class Child(Position):
    def __init__(self):
        super().__init__("c", 1, 1)

print(Child(), repr(Position("a", 1, 2)), Position("a", 1, 2) < Position("a", 2, 1))
print(len({Position("a", 1, 2), Position("a", 1, 2)}), Outcome() == Outcome(), Outcome.__hash__)
print(pickle.loads(pickle.dumps(Outcome(failures=[Failure("f", "m")]))))
print(inspect.signature(Failure), dataclasses.replace(Failure("f", "m"), file="g"))
for wrong in ("Failure('f', 'm').file = 1", "del Failure('f', 'm').file", "Failure()"):
    try:
        exec(wrong)
    except Exception as error:
        print(repr(error))
"""


def test_they_compare_print_pickle_and_refuse_as_usual():
    late, usual = (
        subprocess.check_output([sys.executable, "-c", _TRIAL, mode], text=True)
        for mode in ("late", "usual")
    )
    assert late == usual and late.count("FrozenInstanceError") == 2
