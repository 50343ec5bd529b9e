"""The worked example's scoring."""

import importlib.util
import math

import pandas as pd
import pytest
from support import SAMPLES

pytest.importorskip("sklearn")


@pytest.fixture(scope="module")
def example():
    spec = importlib.util.spec_from_file_location("example", SAMPLES / "autotune/choose_variant.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def table(*loops):
    """Each loop is its file, its hash, and the speed-up of `simd`."""
    rows = [
        {
            "file": file,
            "loop_id": f"f#{number}",
            "loop_hash": hash_,
            "variant": variant,
            "speedup": speedup,
        }
        for number, (file, hash_, simd) in enumerate(loops)
        for variant, speedup in (("original", 1), ("simd", simd))
    ]
    return pd.DataFrame(rows).assign(status="ok", is_innermost=True, variant_vectorised=False)


def test_a_variant_that_failed_is_no_choice(example):
    rows = table(("a.c", "x", 2), ("a.c", "y", 3))
    rows.loc[3, "status"] = "differs"
    assert example.usable(rows).loop_id.tolist() == ["f#0"] * 2


def test_the_cost_is_a_geometric_mean_over_the_best(example):
    costs = example.costs(table(("a.c", "x", 4), ("b.c", "y", 0.5)))
    # Each program teaches the wrong lesson for the other.
    wanted = {"always simd": math.sqrt(2), "always original": 2, "the model": math.sqrt(8)}
    assert costs.to_dict() == pytest.approx(wanted)


def test_neither_a_program_nor_a_copy_of_its_loop_is_trained_on(example):
    rows = table(("a.c", "same", 2), *[("b.c", "same", 2)] * 5, ("c.c", "other", 0.5))
    predicted = example.held_out_predictions(rows)[rows.variant == "simd"]
    assert predicted.tolist() == pytest.approx([math.log(0.5)] * 6 + [math.log(2)])


def test_a_table_to_train_on_is_not_scored(example):
    more = table(*[("generated.c", "y", 2)] * 3, ("a.c", "z", 0.001))
    costs = example.costs(table(("a.c", "x", 4)), more)
    assert costs.to_dict() == pytest.approx(
        {"the model": 1, "always simd": 1, "always original": 4}
    )


def test_a_second_labelling_chooses_by_its_own_times(example):
    rows, again = (table(("a.c", "x", first), ("b.c", "y", 3)) for first in (4, 0.5))
    assert example.costs(rows, again=again)["a second labelling"] == pytest.approx(2)
