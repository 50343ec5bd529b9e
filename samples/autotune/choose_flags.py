"""Learn whether to vectorise or to unroll a loop, and score that on programs never trained on."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from loopfeat import read_features

SAMPLES = Path(__file__).resolve().parent.parent
FLAGS = {"vectorise": "-O3", "unroll": "-O2 -fno-tree-vectorize -funroll-loops"}
SIZES = {
    **{"dense": 56, "histogram": 50_000, "image": 160, "list": 5_000},
    **{"nbody": 64, "sort": 1_500, "sparse": 32, "stencil": 48},
}
TIE = 1.02
FEWEST_ITERATIONS = 100


def params(program, size):
    """What the names in a program's formulas stand for, when it is run with this argument."""
    if program == "image":
        widths = dict.fromkeys(["w", "img_width"], size)
        return widths | dict.fromkeys(["h", "img_height", "src_height"], size * 3 // 4)
    if program == "sparse":
        return dict.fromkeys(["n", "m_rows"], size * size)
    return {"size": size}


def loopfeat(*arguments):
    command = [sys.executable, "-m", "loopfeat", *map(str, arguments)]
    run = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(run.stderr.rstrip())


def gather(program, size, by_time, table):
    """A program's innermost loops, with their features and their cost under each set of flags."""
    source = SAMPLES / f"{program}.c"
    print(f"measuring {source.name}", file=sys.stderr)
    sizes = [f"--param={name}={value}" for name, value in params(program, size).items()]
    loopfeat("extract", source, "--whole-program", "--extended", "--numeric", *sizes, "-o", table)
    loops = read_features(table).set_index("loop_id")
    options = ["--repeat=5"] if by_time else ["--instructions"]
    for choice, flags in FLAGS.items():
        loopfeat("measure", source, f"--cflags={flags}", *options, "-o", table, "--", size)
        measured = pd.read_csv(table, index_col="loop_id")
        if by_time:
            cost = measured.inclusive_seconds.where(measured.timing == "ok")
        else:
            cost = measured.inclusive_instructions
        loops[choice] = cost.where(measured.measured_iterations >= FEWEST_ITERATIONS)
    return loops[loops.is_innermost].reset_index()


def labelled(loops):
    """Only the loops for which one choice is clearly better."""
    costs = loops[list(FLAGS)]
    costs = costs[(costs > 0).all(axis=1)]
    clear = costs[costs.max(axis=1) > TIE * costs.min(axis=1)]
    print(
        f"{len(loops)} innermost loops: {len(loops) - len(costs)} without a label, "
        f"{len(costs) - len(clear)} ties, {len(clear)} left"
    )
    return loops.loc[clear.index].assign(best=clear.idxmin(axis=1))


def held_out_choices(loops):
    """Each program's loops are decided by a model that saw neither them nor copies of them."""
    features = loops.select_dtypes(["number", "bool", "boolean"]).astype(float)
    features = features.drop(columns=["line", "column", *FLAGS])
    choices = []
    for program, test in loops.groupby("application_name"):
        train = loops[(loops.application_name != program) & ~loops.loop_hash.isin(test.loop_hash)]
        if train.empty:
            sys.exit(f"with {program} held out, no loop is left to train on")
        model = RandomForestClassifier(50, max_depth=3, random_state=0)
        model.fit(features.loc[train.index], train.best)
        predicted = model.predict(features.loc[test.index])
        choices.append(test.assign(model=predicted, commoner=train.best.mode()[0]))
    return pd.concat(choices)


def score(loops, chosen):
    """The cost is the geometric mean, over loops, of the chosen flags' cost over the best's."""
    cost = loops.vectorise.where(chosen == "vectorise", loops.unroll)
    ratios = cost / loops[list(FLAGS)].min(axis=1)
    right = chosen == loops.best
    return {
        "right": right.sum(),
        "accuracy": right.mean(),
        "cost": ratios.prod() ** (1 / len(ratios)),
    }


def program_and_size(text):
    program, _, size = text.partition("=")
    if program not in SIZES:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(SIZES)}")
    return program, int(size or SIZES[program])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=program_and_size, metavar="SAMPLE[=SIZE]")
    parser.add_argument("--time", action="store_true", help="label by time, not by instructions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tables = [
            gather(program, size, options.time, Path(folder, "table.csv"))
            for program, size in (dict(options.programs) or SIZES).items()
        ]
    loops = labelled(pd.concat(tables, ignore_index=True))
    if loops.empty:
        sys.exit("no loop has a clear label: try larger sizes")
    loops = held_out_choices(loops)
    print(pd.crosstab(loops.application_name, loops.best).to_string(), end="\n\n")
    scores = {
        "the model": score(loops, loops.model),
        "the commoner answer": score(loops, loops.commoner),
        **{f"always {choice}": score(loops, pd.Series(choice, loops.index)) for choice in FLAGS},
    }
    print(pd.DataFrame.from_dict(scores, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
