"""Time two kernels as they are written, and with the pragma that `explain` offers.

    python benchmarks/advice_speedup.py [--threads 2] [--repeat 7]

The builds take turns, and each time is the least of its runs. Both must print the same.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAIN = """
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  double *a = malloc(3 * 8 << 20), *b = a + (1 << 20), *c = b + (1 << 20), sum = 0;
  for (int i = 0; i < 3 << 20; i++) a[i] = i %% 7;
  %s;
  for (int i = 0; i < 1 << 20; i++) sum += c[i];
  printf("%%.17g\\n", sum);
}
"""
KERNELS = {
    "matrix product, 600 by 600, leading dimension 640": (
        """void kernel(int n, const double *a, const double *b, double *c, int ld) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * ld + j] += a[i * ld + k] * b[k * ld + j];
}""",
        "for (int r = 0; r < 12; r++) kernel(600, a, b, c, 640)",
    ),
    "axpy, 100,000 elements, strides 2 and 3": (
        """void kernel(int n, double a, const double *x, int incx, double *y, int incy) {
  for (int i = 0; i < n; i++) y[i * incy] += a * x[i * incx];
}""",
        "for (int r = 0; r < 15000; r++) kernel(100000, 0.5, a, 2, c, 3)",
    ),
}


def advised(kernel: str) -> tuple[str, str]:
    command = [sys.executable, "-m", "loopfeat", "explain", "-", "kernel#0", "--format", "json"]
    printed = subprocess.run(command, input=kernel, stdout=subprocess.PIPE, text=True, check=True)
    (loop,) = json.loads(printed.stdout)["loops"]
    advice, lines = loop["openmp"], kernel.split("\n")
    if advice["changes"] or advice["protected"] or advice["not_worth"]:
        sys.exit(f"the advice is more than a pragma: {advice}")
    lines.insert(loop["location"]["line"] - 1, advice["pragma"])
    return "\n".join(lines), advice["pragma"]


def built(kernel: str, calls: str, program: Path) -> Path:
    """In two files, so that the compiler cannot see the strides."""
    program.with_name("kernel.c").write_text(kernel)
    program.with_name("main.c").write_text(kernel.partition(" {")[0] + ";" + MAIN % calls)
    command = [os.environ.get("CC", "cc"), "-O2", "-fopenmp", "kernel.c", "main.c", "-o", program]
    subprocess.run(command, cwd=program.parent, check=True)
    return program


def timed(program: Path, threads: int) -> tuple[float, bytes]:
    environment = {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "true"}
    start = time.perf_counter()
    printed = subprocess.run([program], env=environment, stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - start, printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeat", type=int, default=7)
    options = parser.parse_args()
    for name, (kernel, calls) in KERNELS.items():
        pasted, pragma = advised(kernel)
        with tempfile.TemporaryDirectory() as folder:
            texts = {"plain": kernel, "pasted": pasted}
            programs = [built(text, calls, Path(folder, kind)) for kind, text in texts.items()]
            runs = [[timed(p, options.threads) for p in programs] for _ in range(options.repeat)]
        if len({printed for pair in runs for _, printed in pair}) > 1:
            sys.exit(f"{name}: the results differ")
        before, after = (min(seconds for seconds, _ in side) for side in zip(*runs, strict=True))
        print(f"{name}: {before:.2f} s, then {after:.2f} s: {before / after:.2f} times, `{pragma}`")


if __name__ == "__main__":
    main()
