"""Score `loopfeat phases` on generated programs whose periods are known.

    python benchmarks/planted_periods.py [--programs 40] [--seed 1]

Each step of a program's main loop does arithmetic whose amount has random jitter. One program in
four has no period. A result is right if the region with the most time has the planted loop and
number of iterations, and a period within a quarter of the one that the program itself timed.
"""

import argparse
import random
import tempfile
from pathlib import Path

import loopfeat

HEAD = """#include <math.h>
#include <stdio.h>
#include <time.h>
static unsigned long long state = SEED;
static volatile double sink = 1;
static double chance(void) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state >> 11) * 0x1p-53;
}
static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}
#define KERNEL(name, op) static void name(double amount) { double x = sink; \\
  long n = amount * UNIT * (1 + JITTER * (2 * chance() - 1)); \\
  for (long i = 0; i < n; i++) x = op; sink = x; }
KERNEL(relax, x * 0.5 + 1)
KERNEL(gather, x * 0.25 + 2)
KERNEL(check, x * 0.75 + 3)
"""
MAIN = """int main(void) {
  check(%(start)g);
  double began = now();
  for (int t = 0; t < %(steps)d; t++) { %(body)s }
  FILE *log = fopen("%(log)s", "w");
  fprintf(log, "%%g", (now() - began) / %(steps)d);
  gather(%(end)g);
  return 0;
}
"""
# A body, and the iterations of its period.
PERIODIC = (
    ("relax(0.6); gather(0.4);", lambda m: 1),
    ("relax(1); if (t % M == 0) check(EXTRA);", lambda m: m),
    ("relax(t % M == M - 1 ? 1 + EXTRA : 1);", lambda m: m),
    ("if (t % M == 1) gather(1); else relax(1);", lambda m: m),
    ("relax(1); if (t % M == 0) gather(1); if (t % (3 * M) == 0) check(EXTRA);", lambda m: 3 * m),
    ("relax(1 + 2.0 * (t % M) / M);", lambda m: m),
)
APERIODIC = (
    "relax(0.1 + 2 * chance());",
    "relax(-log(1 - chance()));",
    "double r = chance(); if (r < 0.4) relax(3 * chance()); else gather(chance());",
    "relax(2.0 * (t + 1) / STEPS);",
    "relax(chance() < 0.5 ? 0.4 : 1.6);",
)


def trial(number: int, rng: random.Random, folder: Path) -> tuple[bool, bool, str]:
    """Whether it has a period, whether the answer was right, and a line about it."""
    lag, jitter = rng.choice([2, 3, 4, 5, 7, 8, 10, 12, 16, 25]), rng.choice([0.02, 0.1, 0.2])
    has_period = number % 4 != 3
    body, period = rng.choice(PERIODIC) if has_period else (rng.choice(APERIODIC), lambda m: 0)
    planted = period(lag)
    steps = max(planted * rng.randint(12, 30), rng.choice([100, 400, 2000]))
    macros = {"SEED": rng.getrandbits(30), "M": lag, "EXTRA": rng.choice([1, 2, 5]), "STEPS": steps}
    macros |= {"JITTER": jitter, "UNIT": 100_000_000 // steps}
    ends = {name: rng.choice([0, 0.05, 0.15]) * steps for name in ("start", "end")}
    source, log = folder / "planted.c", folder / "step"
    source.write_text(HEAD + MAIN % {"steps": steps, "body": body, "log": log, **ends})
    found = loopfeat.find_phases(source, defines=macros).query("periodic")
    described = f"{body} M={lag} jitter={jitter} steps={steps}"
    if found.empty:
        return has_period, not has_period, f"{described}: none"
    found = found.query("depth == 0")
    row = found.loc[(found.end_seconds - found.start_seconds).idxmax()]
    is_right = (
        has_period
        and (str(row.loop_id), str(row.iterations_per_period)) == ("main#0", str(planted))
        and abs(row.period_seconds / (planted * float(log.read_text())) - 1) < 0.25
    )
    answer = f"{row.loop_id}, {row.iterations_per_period} iterations, {len(found)} regions"
    return has_period, is_right, f"{described}: {answer}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, results = random.Random(options.seed), {True: [], False: []}
    with tempfile.TemporaryDirectory() as folder:
        for number in range(options.programs):
            has_period, is_right, line = trial(number, rng, Path(folder))
            results[has_period].append(is_right)
            print("right" if is_right else "WRONG", line, flush=True)
    for has_period, name in ((True, "with a period"), (False, "with none")):
        print(f"{sum(results[has_period])} of {len(results[has_period])} right {name}")


if __name__ == "__main__":
    main()
