"""`loopfeat report`, and its page in a real browser."""

import base64
import json
import os
import re
import shutil
import zlib
from contextlib import chdir
from dataclasses import replace

import pytest
from support import run_loopfeat
from typer.testing import CliRunner

from loopfeat.cli import app
from loopfeat.render.report.entries import Entry
from loopfeat.render.report.page import Report, render_page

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


def run_in(folder, *arguments, code=0, **options):
    """In this process, as importing the analysis takes longer than these inputs do."""
    with chdir(folder):
        result = CliRunner().invoke(app, [*map(str, arguments), "-j", "1"], **options)
    assert result.exit_code == code, (result.output, result.exception)


def write_report(folder, *arguments, **options):
    run_in(folder, "report", *arguments, "-o", "report.html", **options)
    return folder / "report.html"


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
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if path is None:
        pytest.skip("neither chromium nor google-chrome is on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1300, "height": 800})


@pytest.fixture
def visit(tab):
    """Opens a report. Any error, dialog or request for something else fails the test."""
    problems, opened = [], set()
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error),
        "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url in opened or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(path):
        opened.add(path.as_uri())
        tab.goto(path.as_uri())
        return settled(tab)

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def settled(page):
    page.locator("main[aria-busy=false]").wait_for()
    return page


def texts(page, selector):
    return settled(page).locator(selector).all_text_contents()


def listed(page):
    return texts(page, "#rows td:first-child")


def choose(page, loop_id):
    page.click(f"#rows td:text-is('{loop_id}')")
    settled(page)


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
    for _ in range(3 + page.locator("th").count()):
        page.keyboard.press("Tab")
    for key, loop_id in (("Enter", "shift#0"), ("ArrowDown", "calls#0"), ("Home", "shift#0")):
        page.keyboard.press(key)
        assert texts(page, "#details h2 code") == [loop_id]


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
    assert texts(page, "#rows .change") == ["", "gained: was serial", "lost: was parallel"]
    assert texts(page, "#details h2 code") == ["broken#0"]
    page.click("#changes .gained")
    assert listed(page) == ["mended#0"]
    page.click("#removed summary")
    assert page.inner_text("#removed li") == "a.c: gone#0, which was reduction"


def test_many_loops_are_drawn_a_part_at_a_time(kernels, tmp_path, visit):
    index = data_blocks(kernels)["index"]
    row = dict(zip([column["name"] for column in index["columns"]], index["rows"][0], strict=True))
    explanation = data_blocks(kernels)[f"file-{index['files'].index('kernels.c')}"]["explanations"]
    first = Entry(row, explanation["0"], {"kernels.c": "for (;;);\n" * 1000})
    entries = [
        replace(
            first,
            row=row | {"loop_id": f"f#{line}", "line": line},
            explanation=first.explanation | {"location": {"line": line, "end_line": line}},
        )
        for line in range(1, 1001)
    ]
    path = tmp_path / "report.html"
    path.write_text(render_page(Report("many", 1, entries)), encoding="utf-8")
    page = visit(path)
    assert (len(listed(page)), page.locator(".line").count()) == (100, 201)
    page.click("text=Later lines")
    assert texts(page, ".line .number")[-1] == "401"
    page.click("#next")
    assert texts(page, "#range") == ["101\u2013200 of 1,000"]
    page.press("#rows tr", "End")
    assert listed(page)[-1] == "f#1000"
    assert texts(page, ".line.chosen .number") == ["1000"]
