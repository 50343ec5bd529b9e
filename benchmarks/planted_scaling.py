"""Run `loopfeat scale` on programs with one planted fault each, in real time.

python benchmarks/planted_scaling.py [--turns 3]
"""

import argparse
import tempfile
from pathlib import Path

import loopfeat

HEAD = """#include <stdio.h>
#include <math.h>
double total;
static double spin(double x, long n) { for (long i = 0; i < n; i++) x = x * 0.999 + 1; return x; }
int main(int argc, char **argv) {
  int n = 16000 * argc;
"""
SHARED = "#pragma omp parallel for"
FAULTS = {
    "triangular nest": f"""{SHARED} reduction(+ : total)
        for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) total += 1.0 / (i + j);""",
    "serial part": f"""total = spin(1, 20000000);
        {SHARED} reduction(+ : total)
        for (int i = 0; i < n; i++) total += spin(i, 4000);""",
    "long critical section": f"""{SHARED}
        for (int i = 0; i < n; i++) {{
          double x = spin(i, 1000);
          #pragma omp critical
          total = spin(total + x, 4000);
        }}""",
    "short critical section": f"""{SHARED}
        for (int i = 0; i < 200 * n; i++) {{
          double x = sqrt(i);
          #pragma omp critical
          total += x;
        }}""",
    "no fault": f"""{SHARED} reduction(+ : total)
        for (int i = 0; i < n; i++) total += spin(i, 5000);""",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=3)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "planted.c")
        for name, body in FAULTS.items():
            source.write_text(f'{HEAD}{body}\nprintf("%g", total); }}\n')
            print(name)
            for _ in range(turns):
                frame = loopfeat.measure_scaling(source, threads=[2, 4], predict=[16])
                rows = frame[frame.loop_id.isna() & (frame.threads > 1)].itertuples()
                line = "{0.threads}: {0.speedup:.2f} ({0.load_balance:.3f}, {0.limiting_factor})"
                print("  " + "; ".join(map(line.format, rows)), flush=True)


if __name__ == "__main__":
    main()
