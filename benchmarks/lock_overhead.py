"""What the probes of `loopfeat locks` cost a program that takes about a million locks a second.

    python benchmarks/lock_overhead.py [--turns 15]

The plain and the probed program take turns, and the fastest run of each counts.
"""

import argparse
import tempfile
from pathlib import Path

from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.launch import Launch
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.sections import Survey
from loopfeat.runtime.locks.sites import Sites
from loopfeat.runtime.locks.study import probed
from loopfeat.runtime.setup import held_still
from loopfeat.settings import Settings

LOCKS = 300_000
PROGRAM = """#include <pthread.h>
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
double total;
int main(void) {
#pragma omp parallel for num_threads(%(threads)d)
  for (long i = 0; i < %(locks)d; i++) {
    volatile double start = i;
    double x = start;
    for (int k = 0; k < %(steps)d * %(threads)d; k++) x = x * 0.999 + 1;
    %(section)s
  }
}
"""
SECTIONS = {
    "mutex": "pthread_mutex_lock(&lock); total = total / 2 + x; pthread_mutex_unlock(&lock);",
    "critical": "#pragma omp critical\ntotal = total / 2 + x;",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--steps", type=int, default=420, help="of arithmetic between two locks")
    options, launch = parser.parse_args(), Launch(("-O2", "-fopenmp"), (), (), None)
    for name, section in SECTIONS.items():
        for threads in (1, 2):
            with tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "p.c")
                sizes = {"threads": threads, "locks": LOCKS, "steps": options.steps}
                source.write_text(PROGRAM % (sizes | {"section": section}))
                with launch.harness(find_inputs([source], (), None), Settings(), None) as harness:
                    harness.runner.feed(b"")
                    harness.setup = held_still(waits_asleep=False)
                    reader, binary = probed(harness, Survey(Sites(Code(harness)), True))
                    times = []
                    for _ in range(options.turns):
                        reader.clear()
                        times.append(harness.run(binary, "probed").seconds)
                        harness.run_plain()
                    plain = min(harness.plain_seconds)
            print(
                f"{name}, {threads} thread{'s' * (threads > 1)}: {LOCKS / plain:,.0f} locks a "
                "second, "
                f"{min(times) / plain - 1:+.1%}"
            )


if __name__ == "__main__":
    main()
