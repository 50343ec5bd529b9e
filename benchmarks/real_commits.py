"""Run the gate on a CMake project's latest commits to C files, and then on a planted loss.

The project is cloned and configured, which runs its CMake code. CC chooses the compiler.
"""

import argparse
import csv
import io
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# No order of the iterations but their own gives each one the same value.
RECURRENCE = " switch (planted = planted * 3 + 1) default: "


def run(*command, cwd, check=True):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if check and result.returncode:
        sys.exit(f"{shlex.join(result.args)} failed:\n{result.stderr}")
    return result


class Project:
    def __init__(self, options, scratch):
        self.options, self.root, self.build = options, scratch / "source", scratch / "build"
        run("git", "clone", "--recurse-submodules", options.repository, self.root, cwd=".")

    def git(self, *arguments):
        return run("git", *arguments, cwd=self.root).stdout

    def configure(self, commit):
        self.git("checkout", "--force", "--recurse-submodules", commit)
        export = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
        run("cmake", "-S", ".", "-B", self.build, export, *self.options.cmake, cwd=self.root)

    def loopfeat(self, *arguments):
        command = [sys.executable, "-m", "loopfeat", *arguments, "-p", self.build]
        return run(*command, *self.options.loopfeat, cwd=self.root, check=False)

    def plant(self):
        """Gives the id of a loop that was free, and now carries a recurrence."""
        table = self.loopfeat("extract", "--extended", "--include-headers", "--no-cache").stdout
        for row in csv.DictReader(io.StringIO(table)):
            if row["data_dependence_free"] == "true" and row["file"].endswith(".c"):
                path = self.root / row["file"]
                lines = path.read_text(errors="surrogateescape").split("\n")
                number = int(row["line"]) - 1
                if end := header_end(lines[number], int(row["column"]) - 1):
                    lines[number] = lines[number][:end] + RECURRENCE + lines[number][end:]
                    text = "static unsigned planted;\n" + "\n".join(lines)
                    path.write_text(text, errors="surrogateescape")
                    return row["loop_id"]
        sys.exit("the project has no free `for` loop to break")


def header_end(line, start):
    depth = 0
    for position in range(start, len(line)) if line.startswith("for", start) else ():
        depth += {"(": 1, ")": -1}.get(line[position], 0)
        if line[position] == ")" and not depth:
            return position + 1
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--commits", type=int, default=20)
    parser.add_argument("--cmake", type=shlex.split, default=[], help="as in --cmake=-DTESTS=OFF")
    parser.add_argument("--loopfeat", type=shlex.split, default=[], help="more options for it")
    parser.add_argument("--touching", nargs="+", default=["*.c", "*.h"], metavar="PATHSPEC")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="commits-") as scratch:
        project = Project(options, Path(scratch))
        latest = ["--first-parent", f"-{options.commits}", "HEAD", "--", *options.touching]
        commits, alarms = project.git("rev-list", *latest).split()[::-1], 0
        for commit in commits:
            project.configure(commit)
            started, result = time.monotonic(), project.loopfeat("check", "--against", "HEAD^")
            seconds = time.monotonic() - started
            print(f"{commit[:8]}: exit {result.returncode} in {seconds:.1f} s", flush=True)
            print(result.stdout + result.stderr, end="", flush=True)
            alarms += result.returncode != 0
        loop_id = project.plant()
        result = project.loopfeat("check", "--against", "HEAD")
        is_caught = result.returncode == 1 and f"loop {loop_id} " in result.stdout
    print(f"{alarms} alarms in {len(commits)} commits")
    print(f"the loss planted in {loop_id} was {'caught' if is_caught else 'missed'}")
    return int(alarms > 0 or not is_caught)


if __name__ == "__main__":
    sys.exit(main())
