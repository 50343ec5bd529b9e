/* Each thread counts the multiples of 3 in its share of a range, in a counter of its own. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SPACING
#define SPACING 8
#endif

static struct { _Alignas(SPACING) volatile long value; } counters[256] __attribute__((aligned(64)));

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 120000, found = 0;
#pragma omp parallel for schedule(static)
  for (long i = 0; i < n; i++) counters[omp_get_thread_num()].value += i % 3 == 0;
  for (int t = 0; t < omp_get_max_threads(); t++) found += counters[t].value;
  printf("%ld\n", found);
  return 0;
}
