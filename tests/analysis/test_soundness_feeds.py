"""A seeded slice of benchmarks/soundness.py, and proof that its judge can say no."""

import pytest
from soundness import csmith, mutations
from soundness.conditions import programs as conditions
from soundness.conditions import subscripts
from soundness.grammar import programs as grammar
from soundness.judging import pragmas
from soundness.judging.judge import VERDICTS, Effort, judge
from soundness.judging.native import Workshop
from soundness.program import Part, Program
from soundness.reduction import reduce
from support import ROOT

from loopfeat.analysis.conditions import derive
from loopfeat.analysis.conditions.c_text import Speller
from loopfeat.analysis.dependence import set_verdicts
from loopfeat.analysis.transform.parallelise import Suggestion
from loopfeat.runtime.verify.claims import ALL_GROUPS

SAMPLES = ROOT / "samples"
CHAIN = """int printf(const char *, ...);
int a[64], unrelated;
int main(void) {
  unrelated = 7;
  for (int i = 0; i < 60; i++) a[i + 1] = a[i] + 1;
  printf("%d %d\\n", a[60], unrelated);
}
"""


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("workshop"))


def judged(workshop, program, effort):
    tally = judge(workshop, program, effort)
    assert [(failure.kind, failure.message) for failure in tally.failures] == []
    return tally


def program_of(text):
    return Program("planted", (Part(text),))


@pytest.mark.parametrize("number", range(2))
def test_programs_from_the_grammar(workshop, number):
    effort = Effort(ALL_GROUPS, has_survey=True) if number == 0 else Effort()
    tally = judged(workshop, grammar.generate(0, number, parts=10 if number else 4), effort)
    assert tally.judged >= 20
    assert tally.claimed_free >= tally.judged / 10
    assert tally.pragmas["agree under gcc"]


def test_programs_with_conditions(workshop):
    program = conditions.generate(0, 0, parts=16)
    tally = judged(workshop, program, Effort(VERDICTS, compilers=("gcc",)))
    assert tally.conditions["both"] >= 8
    assert tally.pragmas["with if()"]
    assert tally.pragmas["agree under gcc"] == tally.pragmas["offered"]


def planted_failures(workshop, family):
    program = conditions.generate(0, 0, parts=4, families={family: 1})
    return {f.kind for f in judge(workshop, program, Effort(VERDICTS, compilers=())).failures}


def test_the_feed_finds_a_bound_that_is_off_by_one(workshop, monkeypatch):
    spell = Speller.condition
    monkeypatch.setattr(Speller, "condition", lambda *a: spell(*a).replace(" >= ", " + 1 >= "))
    assert planted_failures(workshop, subscripts.leading_dimension) == {"wrong parallel_if"}


def test_the_feed_finds_a_dropped_premise(workshop, monkeypatch):
    shortest = derive._shortest
    monkeypatch.setattr(derive, "_shortest", lambda *a: shortest(*a)[:1])
    assert planted_failures(workshop, subscripts.two_strides) == {"wrong parallel_if"}


@pytest.mark.parametrize("name", ["histogram.c"])
def test_mutated_samples(workshop, name):
    originals = mutations.Originals((SAMPLES / name,), arguments=("8",))
    mutants = [mutations.generate(originals, 0, number) for number in range(2)]
    assert originals.unchanged(0).text not in [mutant.text for mutant in mutants]
    assert sum(judged(workshop, mutant, Effort()).judged for mutant in mutants)


@pytest.mark.skipif(not csmith.header_folder(), reason="needs Csmith")
def test_programs_from_csmith(workshop):
    # These are small. One that is undefined is skipped.
    assert any(judged(workshop, csmith.generate(0, n), Effort()).judged for n in (3, 6, 7))


def test_a_planted_wrong_verdict_is_found_and_cut_down(workshop, monkeypatch):
    monkeypatch.setattr(set_verdicts, "carried_conflicts", lambda *_: [])
    (failure,) = judge(workshop, program_of(CHAIN), Effort(VERDICTS, compilers=())).failures
    assert failure.kind == "wrong data_dependence_free"
    smaller = reduce(workshop, failure).program.text
    assert "a[i + 1] = a[i] + 1" in smaller
    assert "unrelated = 7" not in smaller


@pytest.mark.parametrize(
    ("pragma", "kind"),
    [
        ("#pragma omp parallel for private(total)", "pragma changes the result"),
        ("#pragma omp parallel for linear(missing)", "pragma does not build"),
    ],
)
def test_a_planted_wrong_pragma_is_found(workshop, monkeypatch, pragma, kind):
    monkeypatch.setattr(pragmas, "suggestion_for", lambda _: Suggestion(pragma))
    summing = CHAIN.replace("a[i + 1] = a[i] + 1", "total += i").replace("unrelated", "total")
    assert [f.kind for f in judge(workshop, program_of(summing), Effort()).failures] == [kind]


def test_a_program_with_undefined_behaviour_is_not_judged(workshop):
    tally = judge(workshop, program_of(CHAIN.replace("< 60", "< 64")), Effort())
    assert (tally.judged, tally.discarded.total()) == (0, 1)
