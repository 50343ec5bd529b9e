"""The tables of the run-time commands, as the report draws them."""

import pytest
from clock_support import VIRTUAL_CLOCK
from report_support import choose, run_in, texts, write_report

PROGRAM = """int main(void) {
  work(10000);
  for (int t = 0; t < 40; t++) {
#pragma omp parallel for
    for (int i = 0; i < 8; i++) work(i * (t % 4 ? 50 : 200));
  }
}
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    (folder / "p.c").write_text(VIRTUAL_CLOCK + PROGRAM)
    run_in(folder, "phases", "p.c", "-o", "phases.jsonl")
    run_in(folder, "scale", "p.c", "--threads=2", "--predict=8", "--repeat=1", "-o", "scale.csv")
    return write_report(folder, "p.c", "--labels=phases.jsonl", "--labels=scale.csv")


def test_a_loop_shows_the_regions_and_its_own_spectrum(visit, report):
    page = visit(report)
    choose(page, "main#0")
    assert texts(page, "#details .band title") == [
        "0 s to 10 ms: start up",
        "10 ms to 108 ms: 10 periods of 9.8 ms, each 4 iterations of main#0",
    ]
    points = page.locator("#details polyline.spectrum").get_attribute("points").split()
    peak, _ = min((tuple(map(float, point.split(","))) for point in points), key=lambda p: p[1])
    period = float(page.locator("#details .mark.dashed").get_attribute("x1"))
    assert peak == pytest.approx(period, abs=5)


def test_the_program_and_each_loop_have_their_own_plots(visit, report):
    page = visit(report)
    choose(page, "main#0#0")
    assert "8 threads, predicted: speedup" in texts(page, "#details circle.speedup title")[-1]
    # The second thread has iterations 4 to 7, and so 22 of the 28 parts of work.
    assert texts(page, "#details circle.serial title")[1].endswith(f"load_balance {14 / 22:.2f}")
    page.click("text=Scaling of the program")
    page.locator("#notices .chart").first.wait_for()
    assert len(texts(page, "#notices circle.speedup")) == 3
    assert not page.locator("#warnings").count()


def test_a_section_is_shown_in_a_source_that_has_no_loop(visit, tmp_path):
    (tmp_path / "count.c").write_text("""#include <pthread.h>
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int count;
    void bump(void) {
      pthread_mutex_lock(&lock);
      count += sizeof "<b>";
      pthread_mutex_unlock(&lock);
    }""")
    (tmp_path / "main.c").write_text(
        "void bump(); int main() { for (int i = 0; i < 9; i++) bump(); }"
    )
    run_in(tmp_path, "locks", "main.c", "count.c", "-o", "locks.csv")
    page = visit(write_report(tmp_path, "main.c", "count.c", "--labels=locks.csv"))
    assert "Taken 9 times by 1 thread" in texts(page, "#details .section")[0]
    page.click("#details .section >> text=count.c:5")
    assert texts(page, ".line:has(.tag.lock) .number") == ["5"]
    page.click(".tag.lock")
    assert texts(page, "#details pre .lost")[0].strip("- ") == "pthread_mutex_lock(&lock);"
    assert 'sizeof "<b>"' in texts(page, "#details pre")[0]
