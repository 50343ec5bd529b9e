"""Each loop here is given a wrong verdict, as a faulty analysis might, and the run must tell."""

from dataclasses import replace

import pytest
from verify_support import harness_on

from loopfeat.analysis.dependence.reasons import Dependence, Obstacle, Sharing
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.runtime.verify import run
from loopfeat.runtime.verify.claims import Group
from loopfeat.runtime.verify.judges.freedom import follows_rule
from loopfeat.runtime.verify.recording import names
from loopfeat.runtime.verify.sites import InductionSite

PROGRAM = """\
#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EACH for (int i = 0; i < 4; i++)
int a[9], b[9], c[4] = {1, 0, 2, 0}, sink;
volatile int port;
char *text[] = {"1", "99999999999999999999", "3", "4"};
jmp_buf back;
struct pair { int at[2]; };
struct pair pair_of(int i) { return (struct pair){{i, i}}; }
void breaks(void) { EACH if (c[i] == 2) break; }
void returns(void) { EACH if (c[i] == 2) return; }
void header(void) { EACH for (int j = ({ if (c[i] == 2) goto out; 0; }); j < 2; j++); out:; }
void stays(void) { EACH if (c[i] == 9) break; }
void leap(int i) { if (i == 2) longjmp(back, 1); }
void leaps(void) { if (!setjmp(back)) EACH leap(i); }
void retries(void) { EACH { int k = 0; again: if (++k < 3) goto again; a[i] = k; } }
void prints(void) { EACH putchar('.'); }
void polls(void) { EACH a[i] = port; }
void parses(void) { errno = 0; EACH { strtol(text[i], 0, 10); a[i] = errno; } }
void clears(void) { EACH { errno = 0; strtol(text[i], 0, 10); a[i] = errno; } }
void copies(void) { EACH mempcpy(a + i + 1, a + i, sizeof *a); }
void dropped(void) { int t; EACH { t = c[i]; a[i] = t; } sink = t; }
void kept(void) { int t; EACH { t = c[i]; a[i] = t; } sink = t; }
void early(void) { int t; EACH if (c[i]) t = c[i]; sink = t; }
void literal(void) { int *t = (int[]){0}; EACH if (c[i]) t[0] = i; sink = *t; }
void refilled(void) { char t[2]; EACH t[0] = i; sprintf(t, "%d", 1); sink = t[0]; }
void renewed(void) { for (int k = 0; k < 2; k++) { int t = 0, u = t; sink += u; EACH t = i; } }
void fresh(void) { EACH { int *p = (int[]){i, 1}; p[0]++; a[i] = p[0] + pair_of(i).at[1]; } }
void guards(void) { int t = 1; EACH t = t && i / c[i]; sink = t; }
void leaks(void) { int t = 0; EACH a[i] = t += c[i]; }
void greatest(void) { int t = 0; EACH if (c[i] > t) t = c[i]; sink = t; }
void near(int n) { for (int i = 0; i < n; i++) a[i + 3] = a[i]; }
void short_of(int n) { for (int i = 0; i < n; i++) a[i + 3] = a[i]; }
void apart(int n) { for (int i = 0; i < n; i++) { a[i + 3] = a[i]; sink = b[i]; } }
void killed(void) { EACH { a[i] = 0; b[i] = a[i]; a[i + 1] = 1; } }
int folded(int n) { EACH if ((1 & 3) != (0 < 1 ? 0 : 1)) a[i] = n ?: 2; return 0; }
void squares(void) { int k = 0; EACH { a[i] = k; k += i; } }
void counted(void) { EACH a[i] = 0; }
int main(void) {
  folded(3), squares(), counted();
  breaks(), returns(), header(), stays(), leaps(), retries(), prints(), polls(), parses();
  clears(), copies(), dropped(), kept(), early(), literal(), refilled(), renewed(), fresh();
  guards(), leaks(), greatest(), near(5), short_of(3), apart(5), killed();
}
"""


def free(role="", keeps_last=False, name="t"):
    """Dependence-free, with this role for the references that start with `name`."""

    def falsify(analysis):
        verdict = analysis.verdict
        verdict.obstacles.clear()
        verdict.assumed_apart.clear()
        own = tuple(a for a in analysis.frame.accesses if a.span.tokens[0].value == name)
        if role:
            verdict.sharings[:] = [Sharing(name, role, None, own, keeps_last_value=keeps_last)]

    return falsify


def blaming(source, sink):
    """The proven dependence, between other references."""

    def falsify(analysis):
        accesses = {access.span.text: access for access in analysis.frame.accesses}
        found = next(o.dependence for o in analysis.verdict.obstacles if o.kind == "flow")
        false = replace(found, source=accesses[source], sink=accesses[sink])
        analysis.verdict.obstacles[:] = [Obstacle("flow", "", True, (), dependence=false)]

    return falsify


def blame_index(analysis):
    write, read = [
        next(a for a in analysis.frame.accesses if a.span.text == "i" and a.is_write is is_write)
        for is_write in (True, False)
    ]
    analysis.verdict.obstacles[:] = [Obstacle("flow", "", True, (), "", Dependence(write, read))]


WRONG = {
    "squares#0": (free(), "`k`, called an induction variable, to be 0, 0, 1, 3"),
    "counted#0": (blame_index, "no dependence but on its index"),
    "breaks#0": (free(), "a jump out of the loop, in pass 3"),
    "returns#0": (free(), "a jump out of the loop, in pass 3"),
    "header#0": (free(), "a jump out of the loop, in pass 3"),
    "leaps#0": (free(), "a jump out of the loop, in pass 3"),
    "prints#0": (free(), "a call of putchar (line 21), which does I/O"),
    "polls#0": (free(), "the volatile access `port` (line 22)"),
    "parses#0": (free(), "from a library call's write of `errno` to `errno` (line 23)"),
    "copies#0": (free(), "a flow dependence from `mempcpy("),
    "dropped#0": (free("private"), "after the loop, what `t` (line 26) wrote in a private copy"),
    "early#0": (free("private", True), "in a private copy before the last iteration"),
    "literal#0": (free("private"), "`*t` (line 29) reading, after the loop, what `t[0]`"),
    "guards#0": (free("reduction"), "its value decides whether `i / c[i]` runs"),
    "leaks#0": (free("reduction"), "its running value is used"),
    "apart#0": (blaming("a[i + 3]", "b[i]"), "no flow dependence from `a[i + 3]` (line 38)"),
}
RIGHT = {
    "stays#0": free(),
    "retries#0": free(),
    "clears#0": free("private", True, "errno"),
    "kept#0": free("private", True),
    "refilled#0": free("private"),
    "renewed#0#0": free("private"),
    "fresh#0": free(),
    "greatest#0": free("reduction"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    (folder / "p.c").write_text(PROGRAM)
    harness = harness_on(folder, folder / "p.c")
    changes = RIGHT | {name: falsify for name, (falsify, _) in WRONG.items()}
    for loop in harness.program.loops:
        if falsify := changes.get(loop.node.id):
            falsify(loop.analysis)
    with pytest.MonkeyPatch.context() as patch:
        # Every induction variable is called linear.
        patch.setattr(names, "InductionSite", lambda variable, degree: InductionSite(variable, 1))
        found = run.verify(harness, 100_000, groups=[Group.VERDICT])
    return {result.loop.node.id: result for result in found.results}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_verdict_is_caught(results, name):
    (found,) = results[name].mismatches.values()
    assert WRONG[name][1] in found.observed


def test_no_other_loop_is_accused(results):
    assert {name for name, result in results.items() if result.mismatches} == set(WRONG)
    assert all(results[name].executions for name in RIGHT)


def test_serial_is_compared_only_where_the_run_reaches_the_dependence(results):
    assert results["near#0"].compared == results["killed#0"].compared == {"parallelism"}
    assert "did not reach" in results["short_of#0"].not_checked["parallelism"]


def test_only_the_chosen_groups_are_compared(results):
    compared = {column for result in results.values() for column in result.compared}
    assert compared == {"data_dependence_free", "parallelism"}


@pytest.mark.parametrize(
    ("rule", "values", "holds"),
    [
        ({"degree": 1}, [240, 250, 4, 14], True),
        ({"degree": 1}, [0, 1, 2, 0], False),
        ({"degree": 1}, [0, 1, 3, 6], False),
        ({"degree": 2}, [0, 1, 3, 6], True),
        ({"ratio": 3}, [27, 81, 243, 217], True),
        ({"ratio": 2}, [9, 4, 2, 1], True),
        ({"ratio": 2}, [9, 4, 8, 4], False),
    ],
)
def test_the_values_of_an_induction_variable_follow_its_rule(rule, values, holds):
    byte = ir.Variable("c", types.integer_type("unsigned char", 1), ir.Storage.AUTOMATIC)
    assert follows_rule(InductionSite(byte, **rule), values) == holds
