"""The library's public face."""

import networkx as nx
import pytest
import sympy
from support import CASES

import loopfeat

SWEEP = """void f(int n, double a[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i][j] = a[i - 1][j] * a[i][j];
}"""


def test_dtypes():
    frame = loopfeat.extract(CASES / "columns.c", extended=True)
    expected = {
        "loop_id": "string",
        "data_size": "string",
        "no_loads": "int64",
        "data_dependence_free": "bool",
        "ratio_reduction_statements": "float64",
        "parallelism": "category",
    }
    assert {name: str(frame[name].dtype) for name in expected} == expected


def test_sizes_are_numbers_once_every_name_has_a_value():
    frame = loopfeat.extract(source=SWEEP, params={"n": 5})
    assert frame["total_iterations"].tolist() == [4, 10]


def test_a_list_of_values_is_a_sweep_for_extract_alone():
    frame = loopfeat.extract(source=SWEEP, params={"n": [3, 5, 3]})
    assert frame["params"].tolist() == ["n=3", "n=5"] * 2
    assert frame["total_iterations"].tolist() == [2, 4, 3, 10]
    with pytest.raises(loopfeat.UsageError, match="only `extract` sweeps"):
        loopfeat.analyze(source=SWEEP, params={"n": [3, 5]})


def test_no_loops_gives_an_empty_frame_with_every_column():
    assert loopfeat.extract(source="int x;").shape == (0, 26)


def test_macros_as_a_mapping_or_one_string():
    source = "void f(int *a) { for (int i = 0; i < N; i++) a[i] = 0; }"
    for defines in ({"N": 12}, "N=12"):
        assert loopfeat.extract(source=source, defines=defines)["no_iterations"].tolist() == [12]


def test_analyze_gives_sympy_sizes():
    outer, inner = loopfeat.analyze(source=SWEEP)
    n, i = sympy.symbols("n i")
    assert (outer.iterations, inner.iterations) == (n - 1, i)
    assert sympy.expand(inner.total_iterations - n * (n - 1) / 2) == 0
    assert (inner.parent_id, inner.line, inner.column) == ("f#0", 3, 5)


def test_the_graph_has_each_edge_with_the_loop_that_carries_it():
    graph = loopfeat.analyze(source=SWEEP)[0].graph
    assert isinstance(graph, nx.MultiDiGraph)
    names = {node: f"{data['access']} {data['text']}" for node, data in graph.nodes(data=True)}
    edges = {
        (names[source], names[sink], data["kind"], data["carried_by"], data["distance"])
        for source, sink, data in graph.edges(data=True)
    }
    assert edges == {
        ("write a[i][j]", "read a[i - 1][j]", "flow", "f#0", 1),
        ("read a[i][j]", "write a[i][j]", "anti", None, 0),
    }


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ({"paths": "absent.c"}, loopfeat.SourceError),
        ({"paths": SWEEP}, loopfeat.UsageError),
        ({}, loopfeat.UsageError),
        ({"source": SWEEP, "params": {"size": 1}}, loopfeat.UsageError),
        ({"source": SWEEP, "params": {"n": 1.5}}, loopfeat.UsageError),
        ({"source": SWEEP, "params": {"n": []}}, loopfeat.UsageError),
        ({"source": SWEEP, "params": {"n": "10"}}, loopfeat.UsageError),
        ({"source": SWEEP, "default_size": 0}, loopfeat.UsageError),
        ({"source": SWEEP, "counts": "run"}, loopfeat.UsageError),
        ({"source": SWEEP, "alias": "never"}, loopfeat.UsageError),
        ({"source": SWEEP, "param": {}}, loopfeat.UsageError),
        ({"source": '#include "absent.h"', "strict": True}, loopfeat.SourceError),
    ],
)
def test_errors_are_the_packages_own(call, error):
    with pytest.raises(error):
        loopfeat.extract(**call)


def test_one_bad_file_among_many_is_a_warning():
    with pytest.warns(loopfeat.LoopfeatWarning, match="absent"):
        assert len(loopfeat.extract(["absent.c", CASES / "columns.c"])) == 22


def test_whole_program_links_the_files(tmp_path):
    (tmp_path / "main.c").write_text(
        "int width = 6; void fill(int, int *); int square(int);\n"
        "int main(void) { int a[60]; for (int i = 0; i < 60; i++) a[i] = square(i); fill(10, a); }"
    )
    (tmp_path / "parts.c").write_text(
        "extern int width; int square(int x) { return x * x; }\n"
        "void fill(int n, int *a) { for (int i = 0; i < n * width; i++) a[i] = 0; }"
    )
    apart, linked = (loopfeat.extract(tmp_path, whole_program=flag) for flag in (False, True))
    assert apart["data_dependence_free"].tolist() == [False, True]
    assert linked["data_dependence_free"].tolist() == [True, True]
    assert linked["total_iterations"].tolist() == [60, 60]
