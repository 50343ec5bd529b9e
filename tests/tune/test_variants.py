"""Which variants each loop gets, and that each of them computes what the loop did."""

import re

import pytest
from verify_support import harness_on

from loopfeat.runtime.counting import count_loops
from loopfeat.runtime.nesting import Nesting
from loopfeat.runtime.tune.bench import Bench
from loopfeat.runtime.tune.request import KINDS, Request
from loopfeat.runtime.tune.targets import are_nested, layers_of, targets_in
from loopfeat.runtime.tune.variants.reordering import Band

# A comment lists the loop's interchanges, and whether it is tiled, `simd` or parallel.
PROGRAM = """#include <stdio.h>
#define N 70
#define EACH(i) for (int i = 0; i < N; i++)
long a[N][N], b[N][N], c[N][N], v[N], cube[9][9][9], i_tile = 3;
void box(int n) {
  for (int i = 1; i < n; i++) {  // interchange(j,i) tile
    for (unsigned char j = 1; j <= N - 2; ++j)
      a[i][j] = a[i - 1][j] + a[i][j - 1] / 2 + i_tile;
  }
}
void deep(void) {
  int i, j, k;
  for (i = 0; i < 9; i++)  // ORDERS tile parallel
    for (j = 0; j < 9; j++)  // interchange(k,j) tile parallel
      for (k = 0; k < 9; k++) cube[i][j][k] += i * j - k;  // simd parallel
}
void skewed(void) {
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N - 1; j++) b[i][j] = b[i - 1][j + 1] + 1;  // simd parallel
}
void triangle(void) {
  for (int i = 0; i < N; i++)  // parallel
    for (int j = 0; j < i; j++) c[i][j] += j;  // simd parallel
}
void downwards(void) {
  for (int i = N - 1; i >= 0; i--)  // interchange(j,i) parallel
    for (int j = 0; j < N; j += 2) c[j][i] ^= i;  // simd parallel
}
void sunk(void) {
  int j, k;
  for (j = 0; j < N; j++) {  // interchange(k,j) parallel
    v[j] = j; /* kept */
    c[0][j]++;
    for (k = 0; k < N; k++) v[j] = v[j] / 2 + a[k][j];
    if (v[j] % 2) b[0][j] = v[j];
  }
}
void through_a_scalar(void) {
  for (int j = 0; j < N; j++) {  // parallel
    long sum = j;
    for (int k = 0; k < N; k++) sum += a[k][j];  // simd parallel
    v[j] += sum;
  }
}
void index_is_read_after(int n) {
  int k;
  for (int j = 0; j < N; j++) {  // parallel
    for (k = 0; k < n; k++) c[k][j]++;
    v[j] += k;
  }
}
void distances(void) {
  for (int i = 4; i < N; i++) v[i] += v[i - 4];  // simd
  for (int i = 1; i < N; i++) v[i] += v[i - 1] / 3;
  if (v[1]) for (int i = 0; i < N; i++) v[i] ^= 5; else v[0] = 1;  // simd parallel
}
int main(void) {
  unsigned long sum = 0;
  box(N), deep(), skewed(), triangle(), downwards(), sunk(), through_a_scalar();
  index_is_read_after(N - 3), distances();
  EACH(i) EACH(j)
    sum = sum * 31 + a[i][j] + 3 * b[i][j] + 5 * c[i][j] + v[j] + cube[i % 9][j % 9][2];
  printf("%lu\\n", sum);
}
"""
ORDERS = "interchange(j,i,k) interchange(j,k,i) interchange(k,i,j) interchange(k,j,i)"


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    harness = harness_on(tmp_path_factory.mktemp("variants"), PROGRAM, ["-O1"])
    harness.runner.feed(b"")
    bench, nesting = Bench(harness, (), None), Nesting(harness)
    # As if the run were long enough for threads to pay.
    harness.plain_seconds[:] = [60]
    request = Request.of((), (), (), 1, None, None, False)
    return bench, nesting, targets_in(harness, count_loops(harness), nesting, KINDS, request)


def test_only_what_is_proven_legal_is_offered(setting):
    lines = PROGRAM.split("\n")
    for target in setting[2]:
        line = lines[target.loop.position.line - 1]
        offered = [v.name if v.kind == "interchange" else v.kind for v in target.variants]
        offered = [name for name in dict.fromkeys(offered) if name != "unroll"]
        wanted = "".join(re.findall(r"// (.*)", line)).replace("ORDERS", ORDERS).split()
        assert offered == wanted, line
    assert not [target for target in setting[2] if target.loop.function.name == "main"]


def test_no_two_loops_of_a_layer_are_nested(setting):
    _, nesting, targets = setting
    layers = layers_of(targets, nesting)
    assert len(layers) == 3
    for layer in layers:
        assert not any(are_nested(a, b, nesting) for a in layer for b in layer)


def test_every_variant_prints_the_same(setting):
    bench, nesting, targets = setting
    for layer in layers_of(targets, nesting):
        # The other sizes, factors and schedules differ by a number or a word.
        left = {
            t: [v for v in t.variants if not re.search(r"=(32|64)|[48]\)|,1|dyn|gui", v.name)]
            for t in layer
        }
        for target in layer:
            if any(v.kind == "tile" for v in left[target]):
                band = Band.of(target.loop)
                left[target].append(band.tiled([4, 8, 2][: len(band.headers)], band.orders[-1]))
        while combination := {target: own.pop() for target, own in left.items() if own}:
            run = bench.harness.run(bench.build_patched(combination), "patched")
            assert bench.matches(run), [variant.name for variant in combination.values()]
