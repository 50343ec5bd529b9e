"""Learn which variant of an innermost loop is fastest, and score that on programs never trained on.

Each table comes from `loopfeat tune --extended --default-size N`, and may hold many programs.
"""

import argparse
import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from loopfeat import read_features

LOOP = ["file", "loop_id"]
KEY = [*LOOP, "variant"]
# These place a loop, or are results of the run.
NOT_FEATURES = ["line", "column", "end_line", "seconds", "seconds_cv", "speedup"]
NOT_FEATURES += ["output_matches", "in_patch"]
CATEGORIES = ["variant", "parallelism", "reduction_kind", "idiom"]


def usable(rows):
    """A variant that changes the output is no choice, and a loop needs two choices."""
    rows = rows[rows.is_innermost.fillna(False) & (rows.status == "ok") & (rows.speedup > 0)]
    return rows[rows.groupby(LOOP).variant.transform("size") > 1].reset_index(drop=True)


def features_of(rows):
    """They take a build of each variant, for the compiler's remarks, but no run."""
    vectorised = rows.variant_vectorised.astype(float)
    as_written = vectorised.where(rows.variant == "original")
    before = as_written.groupby([rows[key] for key in LOOP]).transform("max")
    rows = rows.assign(was_vectorised=before, newly_vectorised=vectorised - before)
    numbers = rows.drop(columns=NOT_FEATURES, errors="ignore").select_dtypes(
        ["number", "bool", "boolean"]
    )
    numbers = numbers.astype(float).clip(upper=1e30).fillna(-1)
    return numbers.join(pd.get_dummies(rows.filter(CATEGORIES).astype(object)))


def held_out_predictions(rows, more=None):
    """Each program's loops are judged by a model that saw neither them nor copies of them."""
    known = pd.concat([rows, more], ignore_index=True)
    features, predicted = features_of(known), pd.Series(0.0, rows.index)
    varied = known[known.variant != "original"]
    for program, test in rows[rows.variant != "original"].groupby("file"):
        train = varied[(varied.file != program) & ~varied.loop_hash.isin(test.loop_hash)]
        if train.empty:
            sys.exit(f"with {program} held out, no loop is left to train on")
        model = ExtraTreesRegressor(
            100, min_samples_leaf=2, max_features=0.5, random_state=0, n_jobs=-1
        )
        model.fit(features.loc[train.index], np.log(train.speedup))
        predicted[test.index] = model.predict(features.loc[test.index])
    return predicted


def cost(rows, preference):
    """The time of each loop's most preferred variant over its best, as a geometric mean."""
    loops = rows.assign(preference=preference).groupby(LOOP)
    chosen = rows.speedup[loops.preference.idxmax()].to_numpy()
    return float(np.exp(np.log(loops.speedup.max().to_numpy() / chosen).mean()))


def costs(rows, more=None, again=None):
    found = {"the model": cost(rows, held_out_predictions(rows, more))}
    if again is not None:
        # No chooser can be expected to beat one that has timed every variant.
        speedups = rows[KEY].merge(again.drop_duplicates(KEY), "left").speedup
        found["a second labelling"] = cost(rows, speedups.fillna(0))
    for variant in rows.variant.unique():
        # A loop that lacks the variant stays as it is written.
        ranks = {"original": 1, variant: 2}
        found[f"always {variant}"] = cost(rows, rows.variant.map(ranks).fillna(0))
    return pd.Series(found).sort_values(kind="stable")


def read(tables):
    return usable(pd.concat(map(read_features, tables), ignore_index=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--train", action="append", help="a table to learn from, and not to score")
    parser.add_argument("--again", action="append", help="the same loops, labelled once more")
    options = parser.parse_args()
    rows = read(options.tables)
    more, again = (tables and read(tables) for tables in (options.train, options.again))
    if rows.empty:
        sys.exit("no loop has two timed variants: try larger inputs")
    print(
        f"{rows.groupby(LOOP).ngroups} loops in {rows.file.nunique()} programs; time over the "
        "best's:"
    )
    print(costs(rows, more, again).round(3).to_string())


if __name__ == "__main__":
    main()
