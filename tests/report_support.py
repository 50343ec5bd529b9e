"""Making a report, and reading its page in a browser."""

from contextlib import chdir

from typer.testing import CliRunner

from loopfeat.cli import app


def run_in(folder, *arguments, code=0, **options):
    """In this process, as importing the analysis takes longer than these inputs do."""
    with chdir(folder):
        result = CliRunner().invoke(app, [*map(str, arguments), "-j", "1"], **options)
    assert result.exit_code == code, (result.output, result.exception)


def write_report(folder, *arguments, **options):
    run_in(folder, "report", *arguments, "-o", "report.html", **options)
    return folder / "report.html"


def settled(page):
    page.locator("main[aria-busy=false]").wait_for()
    return page


def texts(page, selector):
    return settled(page).locator(selector).all_text_contents()


def listed(page):
    return texts(page, "#rows td:first-child")


def choose(page, loop_id):
    page.click(f"#rows td[title='{loop_id}']")
    settled(page)


def chosen(page):
    return texts(page, "#details h2 code")
