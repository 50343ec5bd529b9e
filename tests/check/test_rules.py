"""Races by directive, and the forms of baselines and settings. rules.test has each rule."""

import pytest
from support import CASES

from loopfeat import SourceError, UsageError
from loopfeat.check.baseline import Baseline, read_baseline
from loopfeat.check.comparison.changes import growth_rate
from loopfeat.check.findings import findings_for
from loopfeat.check.survey import survey
from loopfeat.config import read_config
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

FOR = "for (int i = 1; i < n; i++)"


@pytest.fixture
def check(tmp_path):
    def run(body, top=""):
        path = tmp_path / "k.c"
        path.write_text(
            f"{top}\nvoid f(int n, int *a, int *b) {{ int s = 0, t, j, k = 0;\n{body}\n*b = s; }}"
        )
        loops = survey([Input("k.c", path)], Settings(), tmp_path)
        return [finding.rule.name for finding in findings_for(loops, Baseline([]), tmp_path, {})]

    return run


def test_a_misspelt_marker_is_refused(check):
    with pytest.raises(SourceError, match="unknown marker 'paralel'"):
        check(f"// loopfeat: paralel\n{FOR} a[i] = a[i - 1];")


NEST = f"{FOR} for (int c = 1; c < n; c++) a[i * n + c] = a[i * n + c - 1];"


@pytest.mark.parametrize(
    ("pragma", "body", "is_race"),
    [
        ("parallel for", f"{FOR} a[i] = a[i - 1];", True),
        ("parallel for", f"{FOR} a[b[i]] = i;", False),
        ("parallel for", f"{FOR} {{ t = a[i]; a[i] = t * t; }}", True),
        ("parallel for private(t)", f"{FOR} {{ t = a[i]; a[i] = t * t; }}", False),
        ("for", f"{FOR} {{ t = a[i]; a[i] = t * t; }}", False),
        ("parallel for", f"{FOR} for (j = 0; j < n; j++) a[i] += j;", True),
        ("parallel for", f"{FOR} s += a[i];", True),
        ("parallel for reduction(+ : s)", f"{FOR} s += a[i];", False),
        ("parallel for reduction(+:b[0:1])", f"{FOR} b[0] += a[i];", False),
        ("parallel for", f"{FOR} a[k++] = 0;", True),
        ("parallel for linear(k:1)", f"{FOR} a[k++] = 0;", False),
        ("parallel for", f"{FOR} {{\n#pragma omp atomic\n s += a[i]; }}", False),
        ("parallel for", f"{FOR} {{\n#pragma omp critical\n s = s * 2 + a[i]; }}", False),
        ("parallel for ordered", f"{FOR} {{\n#pragma omp ordered\n a[i] = a[i - 1]; }}", False),
        ("parallel for ordered", f"{FOR} a[i] = a[i - 1];", True),
        ("parallel for", f"{FOR} own += a[i];", False),
        ("teams distribute parallel for", f"{FOR} {{\n#pragma omp critical\n s += a[i]; }}", True),
        ("parallel for", f"{FOR} if (omp_get_thread_num() == 0) s = i;", False),
        ("parallel for", NEST, False),
        ("parallel for collapse(2)", NEST, True),
        ("parallel for collapse((2))", NEST, True),
        ("parallel for collapse(1 + 0x1u)", NEST, True),
        ("parallel for collapse((1))", NEST, False),
        ("parallel for", f"{FOR} {{ clock(); s += a[i]; }}", True),
        ("parallel for", f"{FOR} {{ next_block(); a[i] = a[i - 1]; }}", True),
        ("parallel for", f"{FOR} {{ spinLock(); s += a[i]; spinUnlock(); }}", False),
        ("simd safelen(4)", f"{FOR} a[i + 4] = a[i];", False),
        ("simd safelen(8)", f"{FOR} a[i + 4] = a[i];", True),
        ("simd", f"{FOR} a[i + 4] = a[i];", True),
    ],
)
def test_openmp(check, pragma, body, is_race):
    top = "long clock(void); void next_block(void), spinLock(void), spinUnlock(void);\n"
    top += "int own;\n#pragma omp threadprivate(own)"
    found = check(f"#pragma omp {pragma}\n{body}", top=top)
    assert found == ["openmp-race"] * is_race


def test_growth_is_ordered_without_regard_to_names():
    rising = [
        "O(1)",
        "O(log(n))",
        "O(sqrt(n))",
        "O(logs)",
        "O(n*log(n))",
        "O(m*n)",
        "O(n^3)",
        "O(2^n)",
    ]
    rates = [growth_rate(text) for text in rising]
    assert rates == sorted(set(rates))
    assert growth_rate("O(m + n)") == growth_rate("O(size)")


def test_a_feature_file_from_cetus_is_refused(tmp_path):
    header = (CASES / "columns.csv").read_text().splitlines()[0]
    (tmp_path / "old.csv").write_text(f"{header}\nk.c,f#0{',0' * 21}\n")
    with pytest.raises(UsageError, match="written by Cetus"):
        read_baseline(tmp_path / "old.csv")


def test_a_feature_file_with_its_columns_moved_reads_the_same(tmp_path):
    rows = [line.split(",")[::-1] for line in (CASES / "columns.csv").read_text().splitlines()]
    (tmp_path / "old.csv").write_text("My features\n\n" + "\n".join(map("\t".join, rows)))
    records = read_baseline(tmp_path / "old.csv").records
    assert len(records) == 22
    assert (records[4].loop_id, records[4].parallelism) == ("matmul#0#0#0", "reduction")


def test_a_baseline_of_format_version_1_opens_whole():
    outer, inner = read_baseline(CASES / "baseline-v1.json").records
    assert (outer.file, outer.loop_id, outer.parallelism) == ("src/sum.c", "sum#0", "parallel")
    assert (inner.parent_id, inner.big_o, inner.needs_no_overlap) == ("sum#0", "O(m)", True)


def test_settings_in_pyproject_are_relative_to_it(tmp_path, monkeypatch):
    (tmp_path / "src").mkdir()
    (tmp_path / "pyproject.toml").write_text(
        '[tool.loopfeat]\ninclude-dirs = ["include"]\nparams = { n = 3 }'
    )
    monkeypatch.chdir(tmp_path / "src")
    config = read_config(tmp_path / "pyproject.toml")
    assert (config.include_dirs, config.params) == (["../include"], {"n": 3})
