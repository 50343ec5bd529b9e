"""`loopfeat report`, and its page in a real browser."""

import base64
import json
import os
import re
import subprocess
import zlib
from dataclasses import replace

import pytest
from report_support import choose, chosen, listed, run_in, settled, texts, write_report
from support import run_loopfeat

from loopfeat.render.report.entries import Entry
from loopfeat.render.report.page import Report, render_page
from loopfeat.render.report.title import title_of

KERNELS = """\
#include "bump.h"
void scale(int n, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] = 2 * b[i];
}
void shift(int n, double *a) {
  for (int i = 1; i < n; i++)
    /* 😀 */ a[i] = a[i - 1];
}
double total(double a[20][19]) {
  double sum = 0;
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 19; j++) sum += a[i][j];
  return sum;
}
void scatter(int *a, int *to) {
  for (int i = 0; i < 100; i++) a[to[i]] = i;
}
void calls(int n, int *a) {
  for (int i = 0; i < n; i++) bump(a, i);
}
"""
HEADER = "static void bump(int *a, int i) { a[i + 1] = a[i]; }\n"
IN_SOURCE_ORDER = ["scale#0", "shift#0", "total#0", "total#0#0", "scatter#0", "calls#0"]
LONG_NAME = "smooth_the_whole_field_with_a_very_long_name"
SOLVER = f"""\
#include <xmmintrin.h>
#define MAX(x, y) ((x) > (y) ? (x) : (y))
void few(double *a) {{
  for (int i = 0; i < 500; i++) a[i] = 0;
}}
void shared(int n, double a[n][n][n]) {{
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) a[i][j][k] = 0;
}}
void {LONG_NAME}(int n, double a[n][n]) {{
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = MAX(a[i][j], a[i][j-1]);
}}
void count(int n, int *restrict h, int *to) {{ for (int i = 0; i < n; i++) if (to[i]) *h = 1; }}
void slide(int n, float *s) {{
  for (int i = 0; i < n; i++)
    _mm_store_ps(s + i + 1, _mm_add_ps(_mm_load_ps(s + i), _mm_set1_ps(1)));
}}
"""
MARKUP = "</script><!--<script><img src=x onerror=alert(1)>&amp;$data${script}"
MARKUP_NAME = "<img src=x onerror=alert(1)><!--&lt;.c"
MARKUP_SOURCE = f"""\
// {MARKUP}
int puts(const char *);
void __proto__(char *$style) {{
#pragma note {MARKUP}
  for (int constructor = 0; constructor < 4; constructor++)
    $style[0] = $style[sizeof "<b>"] + puts("{MARKUP}");
}}
"""


def data_blocks(path):
    blocks = re.findall(r'id="data-([\w-]+)">(.*?)</script>', path.read_text(encoding="utf-8"))
    return {name: json.loads(zlib.decompress(base64.b64decode(text))) for name, text in blocks}


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "kernels.c").write_text(KERNELS, encoding="utf-8")
    (folder / "bump.h").write_text(HEADER)
    (folder / "binary.c").write_bytes(b"\0\1")
    return write_report(folder, folder / "kernels.c", folder / "binary.c", code=1)


@pytest.fixture(scope="module")
def solver(tmp_path_factory):
    """Made from outside its project."""
    folder = tmp_path_factory.mktemp("elsewhere")
    (folder / "heat/.git").mkdir(parents=True)
    (folder / "heat/src").mkdir()
    (folder / "heat/src/solver.c").write_text(SOLVER)
    return write_report(folder, "heat/src")


def focused(page):
    """The id of what has the focus, or of the loop whose row has it."""
    return settled(page).evaluate(
        "document.activeElement.id || document.activeElement.cells[0].title"
    )


def copied(page, button=0):
    page.locator("#openmp .edit > button").nth(button).click()
    page.locator("#openmp button:text-is('Copied')").first.wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def entries_of(path):
    """The entries that a report was made of, by loop id, for a test to alter."""
    blocks = data_blocks(path)
    names, entries = [column["name"] for column in blocks["index"]["columns"]], {}
    for number, cells in enumerate(blocks["index"]["rows"]):
        row = dict(zip(names, cells, strict=True))
        file = blocks[f"file-{blocks['index']['files'].index(row['file'])}"]
        explanation = file["explanations"][str(number)]
        entries[row["loop_id"]] = Entry(row, explanation, {row["file"]: file["text"]})
    return entries


def write_page(folder, entries):
    path = folder / "altered.html"
    path.write_text(render_page(Report("altered", 1, list(entries))), encoding="utf-8")
    return path


def test_paths_are_relative_and_failures_are_listed(kernels):
    assert str(kernels.parent) not in str(data_blocks(kernels))
    index = data_blocks(kernels)["index"]
    assert sorted(index["files"]) == ["bump.h", "kernels.c"]
    assert [failure.split(":")[0] for failure in index["failures"]] == ["binary.c"]


@pytest.mark.parametrize("arguments", [["absent.c"], ["a.c", "--baseline", "absent.json"]])
def test_a_job_that_fails_leaves_the_old_report(tmp_path, arguments):
    (tmp_path / "a.c").write_text(HEADER)
    (tmp_path / "report.html").write_text("old")
    result = run_loopfeat("report", *arguments, "-o", "report.html", cwd=tmp_path)
    assert (result.returncode, result.stderr.split(":")[0]) == (2, arguments[-1])
    assert (tmp_path / "report.html").read_text() == "old"


def test_line_directives_do_not_bring_other_files_in(tmp_path, visit):
    (tmp_path / "notes.txt").write_text("private words\n")
    (tmp_path / "bump.h").write_text('#line 1 "notes.txt"\n' + HEADER)
    source = '#include "bump.h"\nvoid f(int *a) { for (int i = 0; i < 9; i++) bump(a, i); }\n'
    path = write_report(tmp_path, "-", input=source)
    assert "private words" not in str(data_blocks(path))
    page = visit(path)
    assert texts(page, ".line code") == source.splitlines()
    page.click("#proven .link:text-is('notes.txt:1')")
    assert texts(page, "#lines") == ["This source is not in the report."]


def test_a_report_of_no_loops(tmp_path, visit):
    path = tmp_path / "report.html"
    path.write_text(render_page(Report("empty", 1, [])), encoding="utf-8")
    assert texts(visit(path), "#summary, #range") == ["0 loops in 1 file", "No loops"]


def test_summary_and_filters(kernels, visit):
    page = visit(kernels)
    assert texts(page, "#verdicts b") == ["1", "2", "2", "1"]
    assert texts(page, "#failures summary") == ["1 file failed"]
    page.click("th.place button")
    assert listed(page) == IN_SOURCE_ORDER
    page.click("#verdicts .serial")
    assert listed(page) == ["shift#0", "calls#0"]
    page.fill("#search", "KERNELS shift")
    assert listed(page) == ["shift#0"]
    page.fill("#search", "total")
    assert texts(page, "#range") == ["No loop matches"]
    page.click("#verdicts .serial")
    assert listed(page) == ["total#0", "total#0#0"]


def test_sorting(kernels, visit):
    page = visit(kernels)
    page.click("th.iterations button")
    assert listed(page)[:3] == ["total#0#0", "total#0", "scatter#0"]
    page.click("th.iterations button")
    assert listed(page)[-3:] == ["scatter#0", "total#0", "total#0#0"]
    assert page.get_attribute("th.iterations", "aria-sort") == "descending"
    page.click("th.growth button")
    assert listed(page)[-1] == "total#0"


def test_a_proven_dependence_is_marked_and_drawn(kernels, visit):
    page = visit(kernels)
    choose(page, "shift#0")
    assert "flow dependence" in page.inner_text("#proven")
    assert texts(page, "#doubted, #openmp") == []
    assert texts(page, "#lines mark.proven") == ["a[i]", "a[i - 1]"]
    assert texts(page, ".line.chosen.serial .number") == ["6", "7"]
    assert page.locator("svg .reference").count() == 2
    assert texts(page, "svg .blocking.proven text") == ["1 flow"]
    assert texts(page, ".edges li") == ["flow a[i] → a[i - 1]: carried by this loop, distance 1"]
    assert texts(page, "dt:text-is('no_iterations') + dd") == ["n - 1"]
    page.reload()
    assert texts(page, "#details h2 code") == ["shift#0"]


def test_doubts_assumptions_pragmas_and_other_files(kernels, visit):
    page = visit(kernels)
    choose(page, "scatter#0")
    assert texts(page, "#proven") == []
    assert page.is_visible("#doubted")
    assert texts(page, "svg .blocking.doubted")
    page.click(".tag[title='total#0']")
    assert "reduction(+:sum)" in settled(page).inner_text("#openmp pre")
    assert "sum" in page.inner_text("#assumptions")
    assert texts(page, "tr[aria-current] td:first-child") == ["total#0"]
    choose(page, "calls#0")
    page.click("#proven .link:text-is('bump.h:1')")
    assert texts(page, "#source-name, #lines mark") == ["bump.h", "a[i + 1]", "a[i]"]


def test_a_large_graph_opens_on_what_stands_in_the_way(tmp_path, visit):
    terms = " + ".join(f"b[{number}]" for number in range(45))
    source = f"int a[9], b[45]; void f() {{ for (int i = 1; i < 9; i++) a[i] = {terms} + a[i-1]; }}"
    page = visit(write_report(tmp_path, "-", input=source))
    assert page.locator("svg .reference").count() == 2
    page.uncheck("#graph input")
    assert page.locator("svg .reference").count() == 40
    assert texts(page, "svg .blocking text") == ["1 flow"]
    assert "Not drawn: 7 references" in page.inner_text("#graph")


def test_the_keyboard_alone(kernels, visit):
    page = visit(kernels)
    page.keyboard.press("/")
    page.keyboard.type("serial")
    first, second = listed(page)
    for key, loop_id, focus in (
        ("Enter", first, first),
        ("ArrowDown", second, second),
        ("Home", first, first),
        ("Enter", first, "source-box"),
        ("Tab", first, "details"),
        ("Escape", first, first),
        ("d", first, "details"),
    ):
        page.keyboard.press(key)
        assert (key, chosen(page), focused(page)) == (key, [loop_id], focus)


def test_the_keyboard_walks_the_source_and_returns_to_that_loops_row(kernels, visit):
    page = visit(kernels, "#file=kernels.c&loop=scale%230")
    for key in ("Enter", "n", "n", "p"):
        page.keyboard.press(key)
        assert focused(page) == "source-box"
    assert texts(page, ".line.chosen .number") == ["6", "7"]
    page.keyboard.press("Escape")
    assert focused(page) == "shift#0"


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file name")
def test_markup_stays_text(tmp_path, visit):
    (tmp_path / MARKUP_NAME).write_text(MARKUP_SOURCE)
    page = visit(write_report(tmp_path, "."))
    assert texts(page, ".line code") == MARKUP_SOURCE.splitlines()
    assert texts(page, "#source-name") == [MARKUP_NAME]
    assert listed(page) == ["__proto__#0"]
    assert MARKUP in page.inner_text("#proven")
    assert '$style[sizeof "<b>"]' in page.text_content("svg")
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_what_changed_since_the_configured_baseline(tmp_path, visit):
    def write(**bodies):
        loop = "void {}(int n, int *a) {{ for (int i = 1; i < n; i++) {}; }}\n"
        (tmp_path / "a.c").write_text("".join(loop.format(*pair) for pair in bodies.items()))

    (tmp_path / "loopfeat.toml").write_text('baseline = "loops.json"')
    write(kept="a[i] = 0", mended="a[i] -= a[i - 1]", broken="a[i] *= 2", gone="a[0] ^= i % 7")
    run_in(tmp_path, "check", "a.c", "--update")
    write(kept="a[i] = 0", mended="a[i] -= 1", broken="a[i] *= a[i - 1]")
    page = visit(write_report(tmp_path, "a.c"))
    page.click("th.place button")
    assert texts(page, "#rows .change") == ["", "gained: was serial", "lost: was parallel"]
    assert texts(page, "#details h2 code") == ["broken#0"]
    page.click("#changes .gained")
    assert listed(page) == ["mended#0"]
    page.click("#removed summary")
    assert page.inner_text("#removed li") == "a.c: gone#0, which was reduction"


def test_many_loops_are_drawn_a_part_at_a_time(kernels, tmp_path, visit):
    first = replace(entries_of(kernels)["shift#0"], sources={"kernels.c": "for (;;);\n" * 1000})
    entries = [
        replace(
            first,
            row=first.row | {"loop_id": f"f#{line}", "line": line},
            explanation=first.explanation | {"location": {"line": line, "end_line": line}},
        )
        for line in range(1, 1001)
    ]
    page = visit(write_page(tmp_path, entries))
    assert (len(listed(page)), page.locator(".line").count()) == (100, 201)
    page.click("text=Later lines")
    assert texts(page, ".line .number")[-1] == "401"
    page.click("#next")
    assert texts(page, "#range") == ["101\u2013200 of 1,000"]
    page.press("#rows tr", "End")
    assert listed(page)[-1] == "f#1000"
    assert texts(page, ".line.chosen .number") == ["1000"]


@pytest.mark.parametrize(
    ("heading", "feature", "ascending"),
    [
        ("iterations", "no_iterations", [9, 10, "n/step", "hi - lo + 7", "2*n", "10*n", "n**2"]),
        ("bytes", "data_size", [80, "8*n", 10**6, "4*n**2", "m*n*k", 10**18, "2**n"]),
        (
            "growth",
            "bigo_notation",
            ["O(1)", "O(log(n)^2)", "O(sqrt(n))", "O(z)", "O(n*log(n))", "O(a*b)", "O(2^n)"],
        ),
    ],
)
def test_sizes_sort_by_magnitude(kernels, tmp_path, visit, heading, feature, ascending):
    first = entries_of(kernels)["shift#0"]
    entries = [
        replace(first, row=first.row | {"loop_id": f"f#{rank}", feature: ascending[rank]})
        for rank in (3, 6, 0, 5, 1, 4, 2)
    ]
    page = visit(write_page(tmp_path, entries))
    page.click(f"th.{heading} button")
    assert listed(page) == [f"f#{rank}" for rank in range(7)]


def test_back_and_forward_go_between_loops(kernels, visit):
    page = visit(kernels)
    (opening,) = chosen(page)
    for loop_id in ("shift#0", "shift#0", "calls#0"):
        choose(page, loop_id)
    for move, loop_id in (
        (page.go_back, "shift#0"),
        (page.go_back, opening),
        (page.go_forward, "shift#0"),
    ):
        move()
        page.locator(f"#details h2 code:text-is('{loop_id}')").wait_for(timeout=5000)
        assert texts(page, "tr[aria-current] td:first-child") == [loop_id]


def test_a_link_says_what_became_of_its_loop(tmp_path, visit):
    def report_of(*bodies):
        loops = "".join(f"for (int i = 0; i < 9; i++) {body};\n" for body in bodies)
        return write_report(tmp_path, "-", input=f"void f(int *a) {{\n{loops}}}")

    page, links = visit(report_of("a[i] = 0", "a[i] = 1", "a[i] = 2")), []
    for number in range(3):
        choose(page, f"f#{number}")
        links.append("#" + page.url.partition("#")[2])
    path = report_of("a[i] =  1")
    assert "edited, or is gone" in visit(path, links[0]).inner_text("#caution")
    assert "Its id has changed" in visit(path, links[1]).inner_text("#caution")
    assert chosen(page) == ["f#0"]
    assert texts(visit(path, links[2]), "#details h2") == ["This loop is gone"]
    assert texts(page, "tr[aria-current], .line") == []
    page.click("#gone .link")
    assert (chosen(page), texts(page, "#caution")) == (["f#0"], [])


def test_it_opens_on_the_most_work_that_lacks_a_pragma(solver, visit):
    page = visit(solver)
    assert chosen(page) == [f"{LONG_NAME}#0"]
    states = dict(zip(listed(page), texts(page, ".pragma-cell"), strict=True))
    assert (states["shared#0"], states["shared#0#0"]) == ("has one", "in nest")
    page.click("#worthwhile")
    assert listed(page) == [f"{LONG_NAME}#0", "count#0", "few#0"]
    assert texts(page, "#worthwhile b") == ["3"]


def test_the_title_comes_from_the_inputs(solver, tmp_path, visit):
    assert visit(solver).title() == "heat/src/solver.c: loopfeat report"
    assert title_of([tmp_path / "blas/a.c", tmp_path / "blas/level3/b.c"]).endswith("blas")
    assert title_of([]) == "standard input"


def test_the_chosen_row_is_never_cut(solver, visit):
    page = visit(solver)
    cut = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
    row = page.locator(f"tr:has(td[title='{LONG_NAME}#0#0'])").locator("td, td *")
    assert row.evaluate_all(cut) > 0
    choose(page, f"{LONG_NAME}#0#0")
    assert row.evaluate_all(cut) == 0


def test_a_long_formula_is_its_leading_term_until_asked(kernels, tmp_path, visit):
    whole = " + ".join(f"{power}*n**{power}" for power in range(12, 1, -1))
    first = entries_of(kernels)["scale#0"]
    page = visit(write_page(tmp_path, [replace(first, row=first.row | {"data_size": whole})]))
    assert texts(page, ".bytes-cell") == ["~ 12*n**12"]
    assert whole not in page.inner_text("#features")
    page.click("dt:text-is('data_size') + dd button")
    assert whole in page.inner_text("#features")


def test_references_in_macros_are_underlined_where_they_are_written(solver, visit):
    page = visit(solver)
    choose(page, f"{LONG_NAME}#0#0")
    line = page.locator(".line.target code")
    assert line.locator("mark").all_text_contents() == ["a[i][j]", "a[i][j-1]"]
    choose(page, "slide#0")
    assert "_mm_load_ps(s + i)" in texts(page, "#lines mark")


def test_a_pragma_is_copied(solver, visit):
    page = visit(solver)
    choose(page, "few#0")
    assert texts(page, "#openmp .edit span") == ["Above line 4"]
    assert copied(page) == "#pragma omp parallel for\n"


def test_advice_for_a_loop_on_one_line_can_be_pasted(solver, visit):
    page = visit(solver)
    choose(page, "count#0")
    assert texts(page, "#openmp .edit span") == ["In place of line 16"]
    pasted = copied(page)
    assert [line.strip() for line in pasted.splitlines()] == [
        "void count(int n, int *restrict h, int *to) {",
        "#pragma omp parallel for",
        "for (int i = 0; i < n; i++) if (to[i])",
        "#pragma omp atomic write",
        "*h = 1; }",
    ]
    compiler = [os.environ.get("CC", "cc"), "-fopenmp", "-fsyntax-only", "-x", "c", "-"]
    assert subprocess.run(compiler, input=pasted, text=True).returncode == 0


def test_a_condition_is_shown_and_can_be_searched_for(kernels, visit):
    page = visit(kernels)
    page.fill("#search", "distinct")
    assert listed(page) == ["scatter#0"]
    choose(page, "scatter#0")
    assert texts(page, "#condition p") == ["Parallel provided to[i] are distinct"]
    assert texts(page, "#rows .verdict") == ["?unknown", " ✓ if"]


def test_conditions_rewritten_loops_and_levels_that_do_not_pay(solver, tmp_path, visit):
    entries = entries_of(solver)
    code = "#pragma omp parallel for if(n < 2)\nfor (int i = 0; i < n; i++) h[i] += 1;"
    entries["count#0"].row["parallel_if"] = "n < 2"
    entries["count#0"].explanation["openmp"]["code"] = code
    entries["slide#0"].row["parallel_if"] = "provided s[] is <b>sorted</b>"
    entries[f"{LONG_NAME}#0"].explanation["openmp"]["not_worth"] = "it has only 3 iterations"
    page = visit(write_page(tmp_path, entries.values()))
    assert (chosen(page), texts(page, "#condition p")) == (["count#0"], ["Parallel if n < 2"])
    assert copied(page) == f"void count(int n, int *restrict h, int *to) {{\n{code}\n}}\n"
    choose(page, f"{LONG_NAME}#0")
    assert "it has only 3 iterations" in page.inner_text("#openmp")
    assert not page.is_visible("#openmp pre")
    page.click("#conditional")
    assert (texts(page, "#conditional b"), listed(page)) == (["2"], ["count#0", "slide#0"])
    choose(page, "slide#0")
    assert texts(page, "#condition p") == ["Parallel provided s[] is <b>sorted</b>"]


def test_labels_order_the_loops_and_stand_beside_them(tmp_path, visit):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/solver.c").write_text(SOLVER)
    (tmp_path / "times.csv").write_text(
        "loop_id,inclusive_seconds,file\nfew#0,2.5,solver.c\ncount#0,9e-3,solver.c\n"
        f"shared#0,30,solver.c\n{LONG_NAME}#0,,solver.c\nfew#0,1,other.c\n"
    )
    misses = [("few#0", 1, 7), ("few#0", 2, float("nan")), ("slide#0", 1, 100)]
    rows = [
        {"file": "src/solver.c", "loop_id": loop_id, MARKUP: threads, "misses": count}
        for loop_id, threads, count in misses
    ]
    (tmp_path / "cache.jsonl").write_text("\n".join(map(json.dumps, rows)))
    labels = ["--labels", "times.csv", "--labels", "cache.jsonl"]
    path = write_report(tmp_path, "src", *labels)
    page = visit(path)
    assert listed(page)[:4] == ["few#0", "count#0", f"{LONG_NAME}#0", "shared#0"]
    assert texts(page, ".measure-cell")[:4] == ["2.5 s", "9 ms", "", "30 s"]
    assert texts(page, ".labels h3") == ["From times.csv", "From cache.jsonl"]
    assert texts(page, ".labels dt") == ["inclusive_seconds", *[MARKUP, "misses"] * 2]
    assert texts(page, ".labels dd") == ["2.5", "1", "7", "2", "\u2013"]
    page.select_option("#measure", label="misses (cache.jsonl)")
    assert listed(page)[:2] == ["slide#0", "few#0"]
    warning = "times.csv: no loop of this report has the file and id of 1 row"
    assert data_blocks(path)["index"]["warnings"] == [warning]


def test_watched_arrays_are_drawn_as_heat_maps(tmp_path, visit):
    (tmp_path / "solver.c").write_text(SOLVER)
    key = {"file": "solver.c", "array": MARKUP, "granularity": 64, "reads": 8, "writes": 0}
    parts = [("few#0", 0, 2), ("few#0", 128, 8), ("count#0", 192, 1)]
    rows = [key | {"loop_id": loop, "offset": at, "l1_misses": n} for loop, at, n in parts]
    (tmp_path / "parts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    page = visit(write_report(tmp_path, "solver.c", "--function=few", "--labels", "parts.jsonl"))
    assert texts(page, ".heat figcaption") == [MARKUP]
    squares = page.locator(".heat rect").all()
    shades = [float(square.get_attribute("fill-opacity")) for square in squares]
    assert 0 == shades[1] < shades[0] < shades[2] == 1
    assert squares[2].text_content() == "offset 128: 8 references, L1 misses: 8"


@pytest.mark.parametrize(
    ("labels", "output", "message"),
    [
        ("absent.csv", "report.html", "absent.csv: No such file"),
        ("keyless.csv", "report.html", "keyless.csv: --labels needs a table with the columns"),
        ("keyless.csv", "keyless.csv", "is never overwritten"),
    ],
)
def test_labels_that_cannot_be_used(tmp_path, labels, output, message):
    (tmp_path / "a.c").write_text(HEADER)
    (tmp_path / "keyless.csv").write_text("loop_id,misses\nf#0,1\n")
    result = run_loopfeat("report", "a.c", "--labels", labels, "-o", output, cwd=tmp_path)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_a_file_that_failed_hides_no_removed_loop(tmp_path, visit):
    for name, body in (("emptied", "a[i] = 0"), ("broken", "a[i] = a[i - 1]")):
        loop = f"void {name}(int *a) {{ for (int i = 1; i < 9; i++) {body}; }}"
        (tmp_path / f"{name}.c").write_text(loop)
    run_in(tmp_path, "check", ".", "--baseline", "loops.json", "--update")
    (tmp_path / "emptied.c").write_text("int nothing;")
    (tmp_path / "broken.c").write_bytes(b"\0\1")
    path = write_report(tmp_path, ".", "--baseline", "loops.json", code=1)
    page = visit(path, "#file=broken.c&loop=broken%230")
    assert texts(page, "#details h2") == ["This loop's file failed"]
    for notice, item in (
        ("#removed", "emptied.c: emptied#0, which was parallel"),
        ("#unread", "broken.c: broken#0, which was serial"),
    ):
        page.click(f"{notice} summary")
        assert page.inner_text(f"{notice} li") == item
