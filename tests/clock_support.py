"""A clock that a test program moves itself, so that no result depends on the machine's speed."""

import json

from frictionless import Resource, Schema
from support import ROOT

# The wall's clock passes as on one core, and each thread has a processor clock of its own.
VIRTUAL_CLOCK = """#include <time.h>
static long long wall = 1000000000;
static __thread long long own;
int clock_gettime(clockid_t clock, struct timespec *time) {
  long long now = clock == CLOCK_THREAD_CPUTIME_ID ? own : __atomic_load_n(&wall, 0);
  *time = (struct timespec){now / 1000000000, now % 1000000000};
  return 0;
}
static void work(long microseconds) {
  own += 1000 * microseconds;
  __atomic_fetch_add(&wall, 1000 * microseconds, 0);
}
"""


def assert_fits_schema(path, name):
    schema = Schema.from_descriptor(json.loads((ROOT / f"schema/{name}.schema.json").read_text()))
    report = Resource(path.name, basepath=str(path.parent), schema=schema).validate()
    assert report.valid, report.flatten(["message"])
