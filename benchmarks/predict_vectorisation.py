"""Predict which innermost loops the compiler vectorises, in a suite that was left out of training.

    loopfeat extract FOLDER --extended --default-size 1000 --remarks -o suite.csv
    python benchmarks/predict_vectorisation.py suite.csv other.csv... [--train more.csv] [--ablate]

Each table is one suite, and one under `--train` is never tested. A loop counts once, by its hash,
and no copy of a tested loop is trained on.
"""

import argparse
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import loopfeat
from loopfeat.features.body_columns import BODY

NOT_FEATURES = ["line", "column", "end_line", "vectorised", "is_tested"]
CATEGORIES = ["parallelism", "reduction_kind", "idiom", "loop_kind", "no_iterations_certainty"]
NEW = [column.name for column in BODY if column.name not in NOT_FEATURES]


def features_of(loops, without):
    loops = loops.drop(columns=[*NOT_FEATURES, *without])
    numbers = loops.select_dtypes(["number", "bool", "boolean"]).astype(float).clip(upper=1e30)
    shares = numbers.filter(like="_stride_").div(
        numbers.no_loads + numbers.no_stores + 1e-9, axis=0
    )
    numbers = numbers.join(shares.add_suffix("_share"))
    return numbers.fillna(-1).join(pd.get_dummies(loops.filter(CATEGORIES).astype(object)))


def accuracies(loops, without=()):
    features, found = features_of(loops, list(without)), {}
    for suite, test in loops[loops.is_tested].groupby("suite"):
        train = loops[(loops.suite != suite) & ~loops.loop_hash.isin(test.loop_hash)]
        model = RandomForestClassifier(300, max_features=0.3, random_state=0, n_jobs=-1)
        model.fit(features.loc[train.index], train.vectorised.astype(bool))
        found[suite] = (model.predict(features.loc[test.index]) == test.vectorised).mean()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--ablate", action="store_true", help="also add each new column alone")
    parser.add_argument("--train", action="append", type=Path, default=[])
    options = parser.parse_args()
    tables = [
        loopfeat.read_features(path).assign(suite=path.stem, is_tested=path in options.tables)
        for path in (*options.tables, *options.train)
    ]
    loops = pd.concat(tables, ignore_index=True)
    loops = loops[loops.is_innermost.fillna(False) & loops.vectorised.notna()]
    loops = loops.drop_duplicates(["suite", "loop_hash", "vectorised"])
    tested = loops[loops.is_tested]
    share = tested.groupby("suite").vectorised.mean().astype(float)
    rows = {
        "loops": tested.suite.value_counts(),
        "commoner answer": share.where(share > 0.5, 1 - share),
        "without the columns of the body": accuracies(loops, NEW),
        "all columns": accuracies(loops),
    }
    groups = {"strides": [name for name in NEW if "_stride_" in name]}
    groups |= {name: [name] for name in NEW if name not in groups["strides"]}
    for name, group in groups.items() if options.ablate else ():
        rows[f"those and {name}"] = accuracies(loops, [each for each in NEW if each not in group])
    table = pd.DataFrame({name: pd.Series(row) for name, row in rows.items()}).T
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
