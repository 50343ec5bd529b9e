"""How `loopfeat extract` grows in CPU time and memory, from a usual size of input to ten times it.

It exits with 1 if a run fails, or takes more than 10 seconds or 1 GB.
"""

import argparse
import os
import resource
import sys
import tempfile
from pathlib import Path

EXTRACT = [sys.executable, "-m", "loopfeat", "extract", "--no-cache", "-j", "1"]
MOST_SECONDS = 10
MOST_MEGABYTES = 1024
ADDRESS_SPACE = 3 << 30
# Each shape, and its usual size. A shape gives the text of one file, or a list of them.
SHAPES = {}


def shape(size):
    def register(write):
        SHAPES[write.__name__] = write, size
        return write

    return register


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def function(body):
    return f"void f(int n, double *a, double *b) {{\n{body}}}\n"


def loop(body):
    return function(f"for (int i = 0; i < n; i++) {{\n{body}}}\n")


@shape(30)
def loops(n):
    return function(lines(f"for (int i = 0; i < n; i++) a[i] += b[i] * {k};" for k in range(n)))


@shape(30)
def loops_shared_index(n):
    each = lines(f"for (i = 0; i < n; i++) a[i] += b[i] * {k};" for k in range(n))
    return function(f"int i;\n{each}")


@shape(10)
def sibling_loops(n):
    return loop(lines(f"for (int j = 0; j < n; j++) a[j] += b[j + {k}];" for k in range(n)))


@shape(100)
def statements(n):
    return loop(lines(f"a[i] += b[i] * {k};" for k in range(n)))


@shape(100)
def temporaries(n):
    chain = lines(f"double t{k + 1} = t{k} * 2 + b[i];" for k in range(n))
    return loop(f"double t0 = b[i];\n{chain}a[i] = t{n};\n")


@shape(50)
def ifs(n):
    return loop(lines(f"if (b[i] > {k}) a[i] += {k};" for k in range(n)))


@shape(10)
def affine_ifs(n):
    return loop(lines(f"if (i != {3 * k}) a[i] += {k};" for k in range(n)))


@shape(10)
def early_exits(n):
    return loop(lines(f"if (i == {3 * k}) continue; a[i] += {k};" for k in range(n)))


@shape(30)
def reads(n):
    return loop(lines(f"a[i] += b[i + {k}];" for k in range(n)))


@shape(30)
def writes(n):
    return loop(lines(f"a[{n} * i + {k}] = b[i];" for k in range(n)))


@shape(3)
def strided_reads(n):
    return loop(lines(f"a[i] += b[{k + 1} * i];" for k in range(n)))


@shape(10)
def row_reads(n):
    return loop(lines(f"a[i] += b[i + {k} * n];" for k in range(n)))


def nest(ends):
    heads = lines(f"for (int i{k} = 0; i{k} < {end}; i{k}++)" for k, end in enumerate(ends))
    return function(f"{heads}a[i{len(ends) - 1}] += b[i0];\n")


@shape(3)
def depth(n):
    return nest(["n"] * n)


@shape(3)
def triangular_depth(n):
    return nest(["n", *[f"i{k}" for k in range(n - 1)]])


@shape(50)
def functions(n):
    head = "(int n, double *a) { for (int i = 0; i < n; i++)"
    return lines(f"void f{k}{head} a[i] += {k}; }}" for k in range(n))


def callers(n, calls):
    bodies = ["a[i] += 1;", *[" ".join([f"g{k}(a, i);"] * calls) for k in range(n)]]
    chain = lines(f"static void g{k}(double *a, int i) {{ {b} }}" for k, b in enumerate(bodies))
    return chain + loop(f"g{n}(a, i);\n")


@shape(3)
def call_depth(n):
    return callers(n, calls=1)


@shape(3)
def call_depth_loops(n):
    bodies = ["a[0] += 1;", *[f"for (int i = 0; i < n; i++) g{k}(a, n);" for k in range(n)]]
    return lines(f"void g{k}(double *a, int n) {{ {body} }}" for k, body in enumerate(bodies))


@shape(2)
def call_tree(n):
    return callers(n, calls=2)


@shape(50)
def cases(n):
    each = lines(f"case {k}: a[i] += {k}; break;" for k in range(n))
    return loop(f"switch ((int)b[i]) {{\n{each}}}\n")


def table(n):
    return f"double t[] = {{{','.join(map(str, range(n)))}}};\n"


@shape(10_000)
def initialiser(n):
    return f"static const {table(n)}" + loop("a[i] = t[i];\n")


@shape(1_000)
def local_initialiser(n):
    return loop(f"{table(n)}a[i] = t[i];\n")


@shape(20)
def files(n):
    return [loop(f"a[i] += b[i] * {k};\n") for k in range(n)]


def measured(source, flags, seconds):
    """The seconds of CPU, the peak in megabytes, and the exit status."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate([source] if isinstance(source, str) else source):
            Path(folder, f"f{number}.c").write_text(text)
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
            os.execv(sys.executable, [*EXTRACT, *flags, folder, "-o", f"{folder}/features.csv"])
        _, status, usage = os.wait4(child, 0)
    peak = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return usage.ru_utime + usage.ru_stime, peak, os.waitstatus_to_exitcode(status)


def trials(word):
    """`depth` stands for the usual size and ten times it; `depth=4,8` names the sizes."""
    name, _, sizes = word.partition("=")
    if name not in SHAPES:
        raise argparse.ArgumentTypeError(f"the shapes are {', '.join(SHAPES)}")
    usual = SHAPES[name][1]
    return [(name, int(size)) for size in (sizes.split(",") if sizes else (usual, 10 * usual))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", type=trials, metavar="SHAPE[=N,N...]")
    parser.add_argument("--extended", action="store_true")
    parser.add_argument("--stop-after", type=int, default=40, metavar="SECONDS", help="of CPU")
    parser.add_argument("--print", action="store_true", help="print the C, and run nothing")
    options = parser.parse_args()

    chosen = [trial for each in options.shapes or map(trials, SHAPES) for trial in each]
    if options.print:
        print("".join(text for name, size in chosen for text in SHAPES[name][0](size)), end="")
        return 0
    flags, has_failed = ["--extended"] * options.extended, False
    for name, size in [("loops", 1), *chosen]:
        seconds, peak, status = measured(SHAPES[name][0](size), flags, options.stop_after)
        is_over = seconds > MOST_SECONDS or peak > MOST_MEGABYTES
        remark = f"  exit {status}" if status else "  over the limit" * is_over
        print(f"{name:20}{size:7}{seconds:8.2f} s{peak:6} MB{remark}", flush=True)
        has_failed |= bool(remark)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
