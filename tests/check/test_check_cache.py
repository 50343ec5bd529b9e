"""The cache never changes what `check` says."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path

import pytest
from command_support import run_here
from scale_support import write

from loopfeat.check import surveyed
from loopfeat.check.stored import SurveyForm
from loopfeat.check.survey import Surveyor, survey
from loopfeat.check.wanted import Wanted, wanted_against
from loopfeat.driver.cache import Cache
from loopfeat.driver.options import RunOptions
from loopfeat.errors import SourceError
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

LOOP = "void f(int n, int *a) {{\n{}\nfor (int i = 1; i < n; i++) a[i] = a[i - {}] + 1;\n}}\n"
FREE, SERIAL = LOOP.format("", 0), LOOP.format("", 1)
SCATTER = "void g(int n, int *at, float *a) { for (int i = 0; i < n; i++) a[at[i]] = i; }\n"
RACE = LOOP.format("#pragma omp parallel for", 1).replace(" f(", " h(")
BASELINE = ("--baseline", "loops.json")
MARKED, IGNORED = (LOOP.format(f"// loopfeat: {word}", 1) for word in ("parallel", "ignore"))


@pytest.fixture(autouse=True)
def analysed(tmp_path, monkeypatch):
    """Gives the inputs that were analysed since it was last called."""
    monkeypatch.chdir(tmp_path)
    look_at, log = surveyed.look_at, tmp_path / "log"

    def logged(root, loop, *rest):
        with log.open("a") as file:
            print(loop.application, file=file)
        return look_at(root, loop, *rest)

    def taken():
        names = set(log.read_text().split())
        log.write_text("")
        return names - {"warm-up.i"}

    monkeypatch.setattr(surveyed, "look_at", logged)
    return taken


def check(*arguments, exit_code=0):
    result = run_here("check", *arguments, exit_code=exit_code)
    return result.stdout, result.stderr


def test_only_the_edited_file_is_analysed_again(analysed):
    write({"a.c": FREE, "b.c": SERIAL + SCATTER})
    check(".", *BASELINE, "--update")
    assert analysed() == {"a.c", "b.c"}
    write({"a.c": SERIAL})
    first = check(".", *BASELINE, exit_code=1)
    assert analysed() == {"a.c"} and "[lost-parallelism]" in first[0]
    assert check(".", *BASELINE, exit_code=1) == first and not analysed()
    assert check(".", *BASELINE, "--no-cache", exit_code=1) == first
    assert analysed() == {"a.c", "b.c"}


def test_a_loop_comes_back_whole():
    write({"k.c": RACE + SCATTER + SERIAL})
    form = SurveyForm(Path.cwd(), Wanted())
    loops = survey([Input("k.c", Path("k.c"))], Settings(), Path.cwd())
    assert loops[0].faults and loops[1].condition and loops[2].obstacles[0].collision
    for loop in loops:
        assert asdict(form.restored(json.loads(json.dumps(form.stored(loop))))) == asdict(loop)


def test_an_entry_serves_another_comparison_only_as_a_fresh_survey_would(cache_dir):
    write({"a.c": SERIAL, "b.c": SCATTER, "c.c": FREE})
    inputs = [Input(name, Path(name)) for name in ("a.c", "b.c", "c.c")]

    def loops(wanted, cache=None):
        options = RunOptions(cache=cache)
        surveyor = Surveyor(Settings(), Path.cwd(), options=options, conditions=wanted)
        return [loop for build in surveyor.builds(inputs) for loop in build.loops]

    every, none = Wanted(), Wanted(is_any=False)
    some = wanted_against(loop.record for loop in loops(none))
    for wanted in (none, every, some, every, none, some):
        cached = loops(wanted, Cache(cache_dir, 1 << 30))
        assert list(map(asdict, cached)) == list(map(asdict, loops(wanted)))


@pytest.mark.parametrize("file", ["k.c", "k.h"])
def test_a_changed_comment_is_seen(file):
    write({"k.c": '#include "k.h"\n', file: IGNORED})
    check("k.c", "--include-headers")
    write({file: MARKED})
    assert f"{file}:3:" in check("k.c", "--include-headers", exit_code=1)[0]


def test_a_header_that_is_edited_during_the_run_leaves_no_entry(monkeypatch):
    write({"k.c": '#include "k.h"\n', "k.h": MARKED})
    fetch = Cache.fetch
    with monkeypatch.context() as patch:
        patch.setattr(Cache, "fetch", lambda *given: write({"k.h": IGNORED}) or fetch(*given))
        check("k.c", "--include-headers")
    write({"k.h": MARKED})
    assert "k.h:3:" in check("k.c", "--include-headers", exit_code=1)[0]


def test_a_new_header_that_hides_the_old_one_is_seen():
    source = '#include "gap.h"\n' + LOOP.format("// loopfeat: parallel", "GAP")
    write({"k.c": source, "far/gap.h": "#define GAP 0\n"})
    check("k.c", "-Ifar")
    write({"gap.h": "#define GAP 1\n"})
    assert "k.c:4:" in check("k.c", "-Ifar", exit_code=1)[0]


def with_other_loop(data):
    entry = json.loads(zlib.decompress(data))
    entry["found"][0][0][2] = 7
    return zlib.compress(json.dumps(entry).encode())


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda _: zlib.compress(b"[" * 100_000), with_other_loop]
)
def test_a_damaged_entry_is_a_miss(damage, cache_dir, analysed):
    write({"k.c": MARKED})
    first = check("k.c", exit_code=1)
    analysed()
    for entry in cache_dir.glob("*/*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert check("k.c", exit_code=1) == first and analysed() == {"k.c"}


def test_what_extract_stored_does_not_excuse_a_syntax_error():
    write({"k.c": FREE + "void g(void) { int x = ; }\n"})
    run_here("extract", "k.c")
    for _ in range(2):
        with pytest.raises(SourceError, match=r"k\.c:5"):
            check("k.c")
