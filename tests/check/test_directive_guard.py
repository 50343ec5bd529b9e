"""`check` guards a loop's OpenMP directive and its strides, and lets harmless edits pass.

Each case is the body of a function. A line that starts with `@` is an OpenMP pragma, and `|` ends
a line. All the cases of a table share one file, which is read once.
"""

import json

import pytest
from support import CASES

import loopfeat
from loopfeat import UsageError
from loopfeat.check.baseline import Baseline, read_baseline, write_baseline
from loopfeat.check.findings import findings_for
from loopfeat.check.rules import read_severities
from loopfeat.check.survey import survey
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

TOP = """#include <omp.h>
#include <string.h>
#define PRAGMA(x) _Pragma(#x)
#define SHARED_OUT PRAGMA(omp parallel for)
#ifdef _OPENMP
#define OMP(x) _Pragma(#x)
#define THREAD omp_get_thread_num()
#else
#define OMP(x)
#define THREAD 0
#endif
double grid[100][100], other[100][100], line[100];
void split(int n, int *from, int *to), take_lock(void), drop_lock(void);
int next_size(void);
static void put(double *a, int i) { a[i] = i; }
"""
HEAD = "(int n, double *restrict a, double *restrict b, double **rows, double k)"
LOCALS = "double s = 0, t = 0; int i = 0, j, c = 0;"
I, J = "for (i = 0; i < n; i++)", "for (j = 0; j < n; j++)"  # noqa: E741
SCALE = f"{I} a[i] *= k;"
SUM = f"{I} s += a[i] * k;"
MAX = f"{I} if (a[i] > s) s = a[i];"
NEST = f"{I}|{J} grid[i][j] = k;"
SHARED = f"@parallel for|{SCALE}"
SUMMED = f"@parallel for reduction(+:s)|{SUM}"
SHARED_NEST = f"@parallel for private(j)|{NEST}"
NUMBERED = "int me = omp_get_thread_num(), all = omp_get_num_threads();"
BY_HAND = f"{{ {NUMBERED}|for (int i = me; i < n; i += all) a[i] *= k; }}"
COPY = "for (i = 1; i < n; i++) b[i] = a[i - 1];"
STEPS = "@parallel private(i)|for (int u = 0; u < 9; u++) {{|{}|" + SCALE + "|{}|" + COPY + "}}"
LOST, RACE, CLAUSE = "lost-parallelism", "openmp-race", "openmp-clause"


def if_openmp(text):
    return f"#ifdef _OPENMP|{text}|#endif"


def function(name, body, prefix=""):
    return f"{prefix}double {name}{HEAD} {{ {LOCALS}|{body}|return s; }}|"


def surveyed(folder, text):
    text = text.replace("||", "\0").replace("|", "\n").replace("\0", "||")
    (folder / "k.c").write_text(TOP + text.replace("@", "#pragma omp "))
    return survey([Input("k.c", folder / "k.c")], Settings(), folder)


def findings(folder, after, before="", **severities):
    old = [loop.record for loop in surveyed(folder, before)] if before else []
    chosen = read_severities({name.replace("_", "-"): to for name, to in severities.items()})
    return findings_for(surveyed(folder, after), Baseline(old), folder, chosen)


def rules_by_case(folder, cases, before=()):
    texts = ["".join(map(function, cases, bodies)) for bodies in (cases.values(), before)]
    found = {name: [] for name in cases}
    for finding in findings(folder, *texts):
        if finding.severity == "error" or finding.rule.name == "stride-grew":
            found[finding.loop_id.partition("#")[0]].append(finding.rule.name)
    return found


def each(cases, *rules):
    return {name: list(rules) for name in cases}


def rules_by_edit(folder, edits):
    after = {name: new for name, (_, new) in edits.items()}
    return rules_by_case(folder, after, [old for old, _ in edits.values()])


def test_a_broken_directive_is_one_loss(tmp_path):
    edits = {
        "deleted": (SHARED, SCALE),
        "commented": (SHARED, f"// {SHARED}"),
        "under_if_0": (SHARED, f"#if 0|@parallel for|#endif|{SCALE}"),
        "under_misspelt_if": (SHARED, f"#ifdef OPENMP|@parallel for|#endif|{SCALE}"),
        "opm": (SHARED, f"#pragma opm parallel for|{SCALE}"),
        "no_omp": (SHARED, f"#pragma parallel for|{SCALE}"),
        "paralel": (SHARED, f"@paralel for|{SCALE}"),
        "capitals": (SHARED, f"@PARALLEL FOR|{SCALE}"),
        "one_thread": (SHARED, f"@parallel for num_threads(1)|{SCALE}"),
        "never": (SHARED, f"@parallel for if(parallel: 0)|{SCALE}"),
        "only_simd": (SHARED, f"@simd|{SCALE}"),
        "simd_deleted": (f"@simd|{SCALE}", SCALE),
        "single": (SHARED, f"@parallel|@single|{SCALE}"),
        "unprovable": (f"@parallel for|{I} a[(int)b[i]] = 0;", f"{I} a[(int)b[i]] = 0;"),
        "no_for": (SHARED, f"@parallel|{SCALE}"),
        "no_for_on_nest": (SHARED_NEST, f"@parallel private(i, j)|{NEST}"),
        "no_for_on_sum": (SUMMED, f"@parallel private(i) reduction(+:s)|{SUM}"),
        "one_of_two": (STEPS.format("@for", "@for"), STEPS.format("@for", " ")),
        "both_in_steps": (
            f"@parallel private(i)|for (int u = 0; u < 9; u++) {{|@for|{SCALE} }}",
            f"@parallel private(i)|for (int u = 0; u < 9; u++) {{|{SCALE} }}",
        ),
        "nowait": (STEPS.format("@for", "@for"), STEPS.format("@for nowait", "@for")),
        "last_nowait": (STEPS.format("@for", "@for"), STEPS.format("@for", "@for nowait")),
        "own_bound": (
            f"@parallel private(i)|{{ int n = next_size();|@for|{SCALE} }}",
            f"@parallel private(i)|{{ int n = next_size();|{SCALE} }}",
        ),
        "own_count": (
            f"@parallel for linear(c)|{I} a[c++] = 0;",
            f"@parallel for firstprivate(c)|{I} a[c++] = 0;",
        ),
        "collapsed": (f"@parallel for collapse(2)|{NEST}", NEST),
        "first_of_twins": (f"{SHARED}|{SHARED}", f"{SCALE}|{SHARED}"),
        "dormant": (f"{if_openmp('@parallel for')}|{SCALE}", SCALE),
        "dormant_for": (
            f"{if_openmp('@parallel for')}|{SCALE}",
            f"{if_openmp('@parallel')}|{SCALE}",
        ),
        "macro": (f"SHARED_OUT|{SCALE}", SCALE),
        "empty_macro": (f"OMP(omp parallel for)|{SCALE}", SCALE),
        "by_hand": (f"@parallel|{BY_HAND}", f"@parallel num_threads(1)|{BY_HAND}"),
        "beside_timer": (
            f"{if_openmp('t = omp_get_wtime();')}|c++;|{SHARED}",
            f"{if_openmp('t = omp_get_wtime();')}|c++;|{SCALE}",
        ),
        "no_reduction": (SUMMED, f"@parallel for|{SUM}"),
        "product": (SUMMED, f"@parallel for reduction(*:s)|{SUM}"),
        "private_sum": (SUMMED, f"@parallel for private(s)|{SUM}"),
        "private_input": (SHARED, f"@parallel for private(k)|{SCALE}"),
        "last_value": (
            f"@parallel for lastprivate(s)|{I} s = a[i];",
            f"@parallel for private(s)|{I} s = a[i];",
        ),
        "dependence": (SHARED, f"@parallel for|{I} a[i] *= a[i + 1];"),
    }
    assert rules_by_edit(tmp_path, edits) == each(edits, LOST)


def test_harmless_edits_raise_no_alarm(tmp_path):
    inner = f"{I}|@parallel for|{J} grid[i][j] = k;"
    chunks = "int from, to; split(n, &from, &to);|for (int i = from; i < to; i++) a[i] *= k;"
    picked = f"{NUMBERED}|for (int i = 0; i < n; i++) {{ if (i % all != me) continue; a[i] *= k; }}"
    edits = {
        "schedule": (SHARED, f"@parallel for schedule(dynamic, 4) if(n > 99)|{SCALE}"),
        "outwards": (inner, SHARED_NEST),
        "inwards": (SHARED_NEST, inner),
        "merged": (inner, f"@parallel for collapse(2)|{NEST}"),
        "unmerged": (f"@parallel for collapse(2)|{NEST}", SHARED_NEST),
        "simd_merged": (
            f"@parallel for private(j)|{I}|@simd|{J} grid[i][j] = k;",
            f"@parallel for simd collapse(2)|{NEST}",
        ),
        "nested_dropped": (f"@parallel for private(j)|{inner}", SHARED_NEST),
        "parted": (SHARED, f"@parallel|{{|@for|{SCALE} }}"),
        "joined": (f"@parallel|@for|{SCALE}", SHARED),
        "orphaned": (SHARED, f"@for|{SCALE}"),
        "operator": (SHARED, f'_Pragma("omp parallel for") {SCALE}'),
        "macro": (SHARED, f"SHARED_OUT {SCALE}"),
        "empty_macro": (SHARED, f"OMP(omp parallel for)|{SCALE}"),
        "empty_macro_in_line": (SHARED, f"OMP(omp parallel for) {SCALE}"),
        "macro_clause": (SUMMED, f"@parallel for MY_CLAUSES|{SUM}"),
        "dormant": (SHARED, f"{if_openmp('@parallel for')}|{SCALE}"),
        "dormant_sum": (
            SUMMED,
            f"#if defined(_OPENMP) && _OPENMP > 2000|@parallel for \\| reduction(+:s)|#endif|{SUM}",
        ),
        "dormant_else": (SHARED, f"#ifndef _OPENMP|#else|@parallel for|#endif|{SCALE}"),
        "dormant_for": (SHARED, f"@parallel|{{|{if_openmp('@for')}|{SCALE} }}"),
        "two_versions": (SHARED, f"#ifdef _OPENMP|{SHARED}|#else|{SCALE}|#endif"),
        "by_hand": (SHARED, f"@parallel|{BY_HAND}"),
        "by_chunks": (SHARED, f"@parallel|{{ {chunks} }}"),
        "by_test": (SHARED, f"@parallel|{{ {picked} }}"),
        "tasks": (SHARED, f"@parallel|@single|{I} {{|@task firstprivate(i)|a[i] *= k; }}"),
        "taskloop": (SHARED, f"@parallel|@single|@taskloop|{SCALE}"),
        "offloaded": (SHARED, f"@target teams distribute parallel for|{SCALE}"),
        "generic": (SHARED, f"@parallel loop|{SCALE}"),
        "openacc": (SHARED, f"#pragma acc parallel loop|{SCALE}"),
        "serial_twin": (SHARED, f"if (n < 99) {{ {SCALE} }} else {{|{SHARED} }}"),
        "tiled": (
            SHARED,
            "@parallel for private(i)|for (j = 0; j < n; j += 8)|"
            "for (i = j; i < j + 8; i++) a[i] *= k;",
        ),
        "macro_list": (SUMMED, f"@parallel for reduction(+:MY_SUMS)|{SUM}"),
        "progress": (SHARED, f"@parallel for firstprivate(c)|{I} {{ a[i] *= k; c++; }}"),
        "race_mended": (f"@parallel for|{SUM}", SUM),
    }
    assert rules_by_edit(tmp_path, edits) == each(edits)


def test_clauses_that_contradict_the_body(tmp_path):
    cases = {
        "input": f"@parallel for private(k)|{SCALE}",
        "pointer": f"@parallel for private(a)|{SCALE}",
        "array": f"@parallel for private(line)|{I} a[i] = line[i];",
        "in_branch": f"@parallel for private(k)|{I} if (a[i] > 0) a[i] = k;",
        "on_region": f"@parallel private(k)|{{|@for|{SCALE} }}",
        "last_input": f"@parallel for lastprivate(k)|{SCALE}",
        "sum": f"@parallel for private(s)|{SUM}",
        "spelt_sum": f"@parallel for private(s)|{I} s = s + a[i];",
        "first_sum": f"@parallel for firstprivate(s)|{SUM}",
        "last_sum": f"@parallel for firstprivate(s) lastprivate(s)|{SUM}",
        "maximum": f"@parallel for private(s)|{MAX}",
        "product": f"@parallel for reduction(*:s)|{SUM}",
        "plus_on_max": f"@parallel for reduction(+:s)|{MAX}",
        "min_on_max": f"@parallel for reduction(min : s)|{MAX}",
        "max_on_sum": f"@parallel reduction(max:s)|@for|{SUM}",
        "and_on_or": f"@parallel for reduction(&&:c)|{I} c = c || a[i] > 0;",
        "section": f"@parallel for reduction(*:b[0:1])|{I} b[0] += a[i];",
        "in_lanes": f"@simd reduction(*:s)|{SUM}",
        "overwritten": f"@parallel for reduction(+:s)|{I} s = a[i];",
        "reduced_input": f"@parallel for reduction(+:k)|{SCALE}",
        "step": f"@parallel for linear(c:2)|{I} a[c++] = 0;",
    }
    assert rules_by_case(tmp_path, cases) == each(cases, CLAUSE)


def test_races_beyond_one_shared_out_loop(tmp_path):
    critical = "{{|@critical({})|c++;|@critical({})|c--; }}"
    cases = {
        "no_for": f"@parallel private(i)|{SCALE}",
        "shared_index": f"@parallel|{I} {{ double own = a[i]; }}",
        "nest": f"@parallel private(i, j)|{NEST}",
        "in_callee": f"@parallel private(i)|{I} put(a, i);",
        "in_library": f"@parallel private(i)|{I} memset(grid[i], 0, 8);",
        "by_alias": f"@parallel private(i)|{I} {{ double *p = a + i; *p = 0; }}",
        "taskloop": f"@parallel|@single|@taskloop|{SUM}",
        "tasks": f"@parallel|@single|{I} {{|@task shared(c)|c++; }}",
        "teams": f"@teams distribute|{I} a[i] = a[i + 1];",
        "sections": f"@parallel for|{I} {critical.format('up', 'down')}",
        "half_atomic": f"@parallel for|{I} {{|@atomic|s += a[i];|s += b[i]; }}",
        "next_loop": f"@parallel|{{|@for nowait|{SCALE}|@for|{COPY} }}",
        "next_row": f"@parallel private(j)|{{|@for nowait|{I} {J} a[i * n + j] = k;|"
        f"@for|{I} {J} b[i * n + j] = a[(i + 1) * n + j]; }}",
        "dynamic": f"@parallel|{{|@for nowait schedule(dynamic)|{SCALE}|@for|{I} b[i] = a[i]; }}",
        "one_cell": f"@parallel|{{|@for nowait|{SCALE}|@single|s = a[9]; }}",
        "total": f"@parallel|{{|@for nowait reduction(+:s)|{SUM}|@master|t = s; }}",
        "late_start": f"@parallel|{{|@master|k = 2;|@for|{SCALE} }}",
    }
    assert rules_by_case(tmp_path, cases) == each(cases, RACE)


def test_correct_openmp_has_no_fault(tmp_path):
    own = "for (int i = 0; i < n; i++)"
    cases = {
        "temporary": f"@parallel for private(t)|{I} {{ t = a[i]; a[i] = t * t; }}",
        "set_in_branch": f"@parallel for private(t)|{I} {{ if (k) t = b[i]; if (k) a[i] = t; }}",
        "set_by_callee": f"@parallel for private(c, j)|{I} {{ split(i, &c, &j); a[i] = c; }}",
        "set_in_region": f"@parallel private(t)|{{ t = 2;|@for|{I} a[i] = t; }}",
        "unused": f"@parallel for private(t)|{I} {{ (void)t; a[i] = 0; }}",
        "shadowed": f"@parallel for private(t)|{I} {{ double t = k; a[i] = t; }}",
        "own_sum": f"@parallel firstprivate(t)|{{|@for|{I} t += a[i];|@atomic|s += t; }}",
        "difference": f"@parallel for reduction(-:s)|{I} s -= a[i];",
        "flag": f"@parallel for reduction(+:c)|{I} if (a[i] > 0) c = 1;",
        "maximum": f"@parallel for reduction(max:s)|{MAX}",
        "declared": f"@parallel for reduction(merge:s)|{SUM}",
        "own_array": f"@parallel|{{ double mine[9]; {own} mine[i % 9] = 0; }}",
        "own_pointer": f"@parallel|{{ double mine[9], *p = mine; {own} p[i % 9] = 0; }}",
        "own_row": f"@parallel|{{ {NUMBERED} {own} grid[me][i] = 0; }}",
        "own_by_macro": f"@parallel|{{ int me = THREAD; {own} grid[me][i] = 0; }}",
        "own_if_openmp": f"@parallel|{{ int me = 0;|{if_openmp('me = omp_get_thread_num();')}|"
        f"{own} grid[me][i] = 0; }}",
        "own_ticket": f"@parallel|{{ int me;|@atomic capture|me = c++;|{own} grid[me][i] = 0; }}",
        "first_thread": f"@parallel|{{ {NUMBERED} if (me == 0) {own} a[i] = 0; }}",
        "critical": f"@parallel|{{|@critical|{own} a[i] += k; }}",
        "atomic": f"@parallel|{own} {{|@atomic|a[i] += k; }}",
        "empty_macro": f"@parallel for|{I} {{|OMP(omp atomic)|s += a[i]; }}",
        "locked": f"@parallel|{{ take_lock(); {own} a[i] += k; drop_lock(); }}",
        "sections": f"@parallel sections|{{|{own} a[i] = 0;|@section|{own} b[i] = 0; }}",
        "steps": STEPS.format("@for", "@for"),
        "last_barrier": STEPS.format("@for", "@for nowait")[:-1] + "|@barrier|}",
        "same_iteration": f"@parallel|{{|@for nowait|{SCALE}|@for|{I} b[i] = a[i]; }}",
        "barrier": f"@parallel|{{|@for nowait|{SCALE}|@barrier|@for|{COPY} }}",
        "other_cell": f"@parallel|{{|@for nowait|{COPY}|@single|b[0] = 0; }}",
        "single_waits": f"@parallel|{{|@single|k = 2;|@for|{SCALE} }}",
        "awaited": f"@parallel|@single|{I} {{|@task shared(c) depend(inout: c)|c++; }}",
        "own_task_data": f"@parallel|@single|{I} {{|@task firstprivate(i)|a[i] = 0; }}",
        "pipeline": f"@parallel for|{I} {{ while (!b[i]) {{|@flush|}} b[i + 1] = 1; }}",
    }
    assert rules_by_case(tmp_path, cases) == each(cases)


CALL = "work(9, line, 0, 0, 2);"
ORPHAN = f"@for|{SCALE}"


@pytest.mark.parametrize(
    ("prefix", "callers", "is_alone"),
    [
        ("static ", f"void run(void) {{|@parallel|{CALL} }}", False),
        ("static ", f"void run(void) {{ {CALL} }}", False),
        ("static ", f"int main(void) {{ take_lock(); {CALL} }}", True),
        ("static ", f"static void run(void) {{ {CALL} }} int main(void) {{ run(); }}", True),
        ("static ", f"int main(void) {{|{if_openmp('@parallel')}|{CALL} }}", False),
        ("static ", f"int main(void) {{|OMP(omp parallel)|{{ {CALL} }} }}", False),
        ("static ", f"void *kept = work; int main(void) {{ {CALL} }}", False),
        ("", f"int main(void) {{ {CALL} }}", True),
        ("", f"int main(void) {{ take_lock(); {CALL} }}", False),
    ],
)
def test_a_for_that_no_region_can_enclose(tmp_path, prefix, callers, is_alone):
    found = findings(tmp_path, function("work", ORPHAN, prefix) + callers)
    assert [finding.rule.name for finding in found] == ["openmp-no-region"] * is_alone


def test_a_directive_and_its_callers(tmp_path):
    def program(body, around_call):
        return function("work", body, "static ") + f"int main(void) {{|{around_call}|{CALL} }}"

    def rules(after, before):
        return [finding.rule.name for finding in findings(tmp_path, after, before)]

    rows = "@parallel for|for (int r = 0; r < 9; r++)"
    assert rules(program(ORPHAN, " "), program(ORPHAN, "@parallel")) == [LOST]
    assert rules(program(SCALE, "@parallel"), program(ORPHAN, "@parallel")) == [LOST]
    assert rules(program(ORPHAN, "@parallel"), program(SHARED, " ")) == []
    moved = program(SCALE, rows).replace("line, 0", "grid[r], 0")
    assert rules(moved, program(SHARED, " ")) == []


def test_one_fault_goes_under_the_sterner_of_its_rules(tmp_path):
    after, before = function("f", f"@parallel for|{SUM}"), function("f", SUMMED)
    (loss,) = findings(tmp_path, after, before)
    assert loss.rule.name == LOST
    assert loss.message.endswith(f"needs a `reduction` clause ({RACE})")
    (race,) = findings(tmp_path, after, before, lost_parallelism="warning")
    assert (race.rule.name, race.severity) == (RACE, "error")
    (standing,) = findings(tmp_path, after, after)
    assert standing.rule.name == RACE


def test_a_stride_that_grew_to_a_row(tmp_path):
    def swapped(body):
        return f"{I} {J} {body}", f"{J} {I} {body}"

    short = "for (j = 0; j < 3; j++)"
    grown = {
        "array": swapped("grid[i][j] *= k;"),
        "flat": swapped("a[i * n + j] = b[i * n + j];"),
        "table": swapped("rows[i][j] *= k;"),
        "subscript": (f"{I} {J} grid[i][j] = other[i][j];", f"{I} {J} grid[i][j] = other[j][i];"),
    }
    kept = {
        "mended": swapped("grid[j][i] *= k;"),
        "transposed": swapped("grid[i][j] = other[j][i];"),
        "every_other": (f"{I} {J} a[i + j] = k;", f"{I} {J} a[i + 2 * j] = k;"),
        "few_trips": (f"{I} {short} grid[i][j] = k;", f"{I} {short} grid[j][i] = k;"),
        "no_nest": (f"{J} grid[0][j] = k;", f"{J} grid[j][0] = k;"),
        "added": (f"{I} {J} grid[i][j] = k;", f"{I} {J} grid[i][j] = other[j][i];"),
    }
    expected = each(grown, "stride-grew") | each(kept)
    assert rules_by_edit(tmp_path, grown | kept) == expected


def test_an_interchange_grows_the_stride_and_not_the_work(tmp_path):
    before, after = (function("f", f"{a} {b} grid[i][j] *= k;") for a, b in ((I, J), (J, I)))
    (found,) = findings(tmp_path, after, before)
    assert (found.rule.name, found.cause.text) == ("stride-grew", "grid[i][j]")


BEFORE = function("f", SUMMED) + function("g", f"{I} {J} grid[i][j] = k;")
AFTER = function("f", SUM) + function("g", f"{I} {J} grid[j][i] = k;")


def rules_against(path, text):
    found = findings_for(surveyed(path.parent, text), read_baseline(path), path.parent, {})
    return [(finding.rule.name, finding.severity) for finding in found]


def test_a_baseline_remembers_directives_and_strides(tmp_path):
    path = tmp_path / "loops.json"
    write_baseline(path, Baseline([loop.record for loop in surveyed(tmp_path, BEFORE)]))
    assert rules_against(path, BEFORE) == []
    assert rules_against(path, AFTER) == [(LOST, "error"), ("stride-grew", "warning")]

    document = json.loads(path.read_text())
    first_release = json.loads((CASES / "baseline-v1.json").read_text())
    assert document["version"] == first_release["version"]
    (known, *_), *_ = first_release["files"].values()
    document["files"]["k.c"] = [{key: e[key] for key in known} for e in document["files"]["k.c"]]
    path.write_text(json.dumps(document))
    assert rules_against(path, AFTER) == []
    assert rules_against(path, BEFORE.replace("+:s", "*:s")) == [(CLAUSE, "error")]
    assert rules_against(path, AFTER.replace("s +=", "a[i + 1] =")) == [(LOST, "error")]


@pytest.mark.parametrize("wrong", [{"runs": "fast"}, {"directive": 1}, {"row_strides": "a"}])
def test_a_damaged_directive_in_a_baseline_is_refused(tmp_path, wrong):
    document = json.loads((CASES / "baseline-v1.json").read_text())
    next(iter(document["files"].values()))[0].update(wrong)
    (tmp_path / "loops.json").write_text(json.dumps(document))
    with pytest.raises(UsageError, match=f"missing or wrong '{next(iter(wrong))}'"):
        read_baseline(tmp_path / "loops.json")


@pytest.mark.parametrize(("extended", "expected"), [(True, [(LOST, "error")]), (False, [])])
def test_a_feature_file_guards_the_pragmas_that_it_holds(tmp_path, extended, expected):
    surveyed(tmp_path, BEFORE)
    path = tmp_path / "features.csv"
    loopfeat.extract(tmp_path / "k.c", extended=extended).to_csv(path, index=False)
    assert rules_against(path, BEFORE) == []
    assert rules_against(path, AFTER) == expected


def test_a_finding_names_the_file_behind_a_link(tmp_path):
    surveyed(tmp_path, function("f", f"@parallel for|{SUM}"))
    (tmp_path / "link.c").symlink_to("k.c")
    loops = survey([Input("link.c", tmp_path / "link.c")], Settings(), tmp_path)
    (race,) = findings_for(loops, Baseline([]), tmp_path, {})
    assert (race.cause.file, race.loop.file) == ("k.c", "k.c")
