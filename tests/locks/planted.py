"""The programs of `planted.test`, and the judging of their fixes by a run under ThreadSanitizer."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

PRELUDE = """#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#define mutex pthread_mutex_t
#define INIT PTHREAD_MUTEX_INITIALIZER
#define WORKER(name) void *name(void *argument)
#define id ((long)argument)
#define RUN(f) do { pthread_t threads[4]; \\
  for (long t = 0; t < 4; t++) pthread_create(&threads[t], 0, f, (void *)t); \\
  for (int t = 0; t < 4; t++) pthread_join(threads[t], 0); } while (0)
static long heavy(long x) {
  for (int k = 0; k < 500; k++) x = (x * 31 + k) % 1000003;
  return x;
}
"""
# The sanitiser does not see the calls that C11's functions make inside the C library.
C11_AS_POSIX = """#include <threads.h>
#define mtx_lock(m) pthread_mutex_lock((pthread_mutex_t *)(m))
#define mtx_unlock(m) pthread_mutex_unlock((pthread_mutex_t *)(m))
"""
_MARK = re.compile(r"// (\w+)( first)?(?: =(\d+))?$")


class Expected(NamedTuple):
    fix: str
    is_first: bool
    acquisitions: int | None


def programs(file="planted.test"):
    parts = re.split(r"^=== (.*)\n", Path(__file__).with_name(file).read_text(), flags=re.M)
    return {name: PRELUDE + text for name, text in zip(parts[1::2], parts[2::2], strict=True)}


def expected_in(text, size):
    marks = {number: _MARK.search(line) for number, line in enumerate(text.split("\n"), 1)}
    return {
        number: Expected(mark[1], bool(mark[2]), mark[3] and int(mark[3]) * size)
        for number, mark in marks.items()
        if mark
    }


def sanitised_output(source, size):
    """gcc's OpenMP library hides its barriers from the sanitiser, and clang's does not."""
    compiler = ["clang", "-fopenmp"] if "#pragma omp" in source.read_text() else ["gcc"]
    binary, header = source.with_suffix(".out"), source.with_name("c11.h")
    header.write_text(C11_AS_POSIX)
    flags = ["-fsanitize=thread", "-O1", "-w", f"-DN={size}", "-include", header]
    subprocess.run([*compiler, *flags, source, "-o", binary], check=True)
    options = {"TSAN_OPTIONS": f"ignore_noninstrumented_modules={int('clang' in compiler)}"}
    # The sanitiser cannot place its shadow memory under some kernels' random layouts.
    fixed = (
        ["setarch", "-R"]
        if not subprocess.run(["setarch", "-R", "true"], check=False).returncode
        else []
    )
    run = subprocess.run(
        [*fixed, binary], capture_output=True, text=True, env=os.environ | options, check=False
    )
    assert (run.returncode, "ThreadSanitizer" in run.stderr) == (0, False), run.stderr
    return run.stdout


def judge_patches(source, patches, size):
    """Each, applied alone, must print the same and have no race."""
    text, wanted = source.read_bytes(), sanitised_output(source, size)
    for patch in patches:
        subprocess.run(["git", "apply"], input=patch, text=True, cwd=source.parent, check=True)
        assert source.read_bytes() != text
        assert sanitised_output(source, size) == wanted, patch
        source.write_bytes(text)
