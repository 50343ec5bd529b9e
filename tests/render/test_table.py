"""The table that a terminal gets."""

from loopfeat.features.rows import RowSpec
from loopfeat.render.table import print_table


def shown(data_size, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    columns = RowSpec(extended=True).columns
    row = dict.fromkeys(column.name for column in columns)
    print_table(columns, [row | {"data_size": data_size, "data_size_certainty": "upper_bound"}])
    return capsys.readouterr().out


def test_a_long_formula_is_shortened_and_the_table_says_so(capsys, monkeypatch):
    text = shown("8*m*n**2" + " + Min(n, 3)" * 50, capsys, monkeypatch)
    assert "≤ ~ 8*m*n**2" in text and "Min" not in text and "--format csv" in text


def test_a_short_formula_needs_no_note(capsys, monkeypatch):
    text = shown("8*n + 4", capsys, monkeypatch)
    assert "≤ 8*n + 4" in text and "shortened" not in text
