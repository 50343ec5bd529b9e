"""Sample values decide between `serial` and `unknown`, so they must not follow a position."""

from frontend_support import clean_rows

FUNCTION = """
double draw(double *, double);
void f{}(int n, int most, int scale, int *mark, double *seed, int *out) {{
  int found = 0;
  while (found < most) {{
    int at = (int)(draw(seed, 3.0 * n) * scale) + 1;
    if (at > n) continue;
    if (mark[at] == 0) {{ found = found + 1; out[found] = at; }}
  }}
}}
"""


def test_one_loop_has_one_verdict_wherever_it_stands():
    rows = clean_rows("".join(map(FUNCTION.format, range(30))))
    assert len(rows) == 30
    assert len({row["parallelism"] for row in rows.values()}) == 1
