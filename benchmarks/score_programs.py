"""Score the answers on a real program against the OpenMP directives of its authors.

    python benchmarks/score_programs.py PATH... [any option of `loopfeat extract`]

A loop is marked if `omp for` or `omp parallel for` stands on it, or collapses it into another.
`--misses` lists the loops that count against the figures, with their reasons.
"""

import csv
import io
import subprocess
import sys


def rows_of(arguments: list[str]) -> list[dict[str, str]]:
    command = [sys.executable, "-m", "loopfeat", "extract", "--extended", "--format", "csv"]
    done = subprocess.run([*command, *arguments], stdout=subprocess.PIPE, text=True, check=True)
    return list(csv.DictReader(io.StringIO(done.stdout)))


def main() -> None:
    rows = rows_of([argument for argument in sys.argv[1:] if argument != "--misses"])
    unanswered = [
        row for row in rows if row["data_dependence_free"] != "true" and not row.get("parallel_if")
    ]
    marked = [row for row in rows if "for" in row["openmp_label"].split()]
    missed = [row for row in unanswered if row in marked]
    unknown = [row for row in unanswered if row["parallelism"] == "unknown"]
    if "--misses" in sys.argv:
        for row in [*missed, *[row for row in unknown if row not in missed]]:
            mark = "marked " if row in marked else ""
            print(f"{row['file']}:{row['line']}: {mark}{row['parallelism']}: {row['reason']}")
    answered = len(marked) - len(missed)
    print(f"{answered} of {len(marked)} marked loops are true or have a condition")
    print(f"{len(unknown)} of {len(rows)} loops are unknown with none", end=" ")
    print(f"({len(unknown) / max(1, len(rows)):.1%})")


if __name__ == "__main__":
    main()
