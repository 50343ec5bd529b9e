"""Look for a wrong `true` among random loops, by running their iterations in other orders."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from soundness.case import PREAMBLE
from soundness.trial import batches, run_batch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    if min(options.loops, options.jobs) < 1:
        parser.error("--loops and --jobs must be at least 1")

    with ProcessPoolExecutor(options.jobs) as pool:
        done = pool.map(partial(run_batch, options.seed), batches(options.loops))
        results = [result for batch in done for result in batch]

    wrong = [result.case for result in results if result.is_wrong]
    for case in wrong:
        print(f"/* wrong true: seed {options.seed}, loop {case.number} */")
        print(PREAMBLE + case.source())
    refused = [result for result in results if not result.is_claimed_free]
    claimed = len(results) - len(refused)
    print(f"loops run: {len(results)}")
    print(f"true: {claimed} ({claimed / len(results):.1%})")
    print(f"false: {len(refused)}, order-free when run: {sum(r.is_order_free for r in refused)}")
    print(f"wrong true: {len(wrong)}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
