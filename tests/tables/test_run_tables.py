"""Reading the tables of runs after a spreadsheet has saved them."""

import pytest

import loopfeat


@pytest.mark.parametrize("name", ["measured_iterations", "acquisitions", "l1_misses"])
@pytest.mark.parametrize(("separator", "cell"), [(";", "72.000"), (",", '"72,000"')])
def test_a_count_with_a_thousands_separator_is_refused(tmp_path, name, separator, cell):
    table = tmp_path / "run.csv"
    text = f"application_name,loop_id,{name}\na.c,f#0,72000\n".replace(",", separator)
    table.write_text(text)
    assert loopfeat.read_features(table)[name].tolist() == [72000]
    table.write_text(text.replace("72000", cell))
    with pytest.raises(loopfeat.UsageError, match=f"in {name} may have a thousands separator"):
        loopfeat.read_features(table)
