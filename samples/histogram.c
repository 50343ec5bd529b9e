/* Histogram equalisation of a low-contrast 8-bit signal, with its range and
   entropy before and after. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define BINS 256

static void generate(uint8_t *data, size_t n) {
  uint32_t state = 7;
  for (size_t i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    /* Adding two uniform fields bunches the values in the middle. */
    data[i] = (uint8_t)(96 + (state >> 27) + ((state >> 22) & 31));
  }
}

static void histogram(const uint8_t *data, size_t n, size_t counts[BINS]) {
  for (int b = 0; b < BINS; b++)
    counts[b] = 0;
  for (size_t i = 0; i < n; i++)
    counts[data[i]]++;
}

static void prefix_sum(const size_t *in, size_t *out, int n) {
  out[0] = in[0];
  for (int i = 1; i < n; i++)
    out[i] = out[i - 1] + in[i];
}

static void min_max(const uint8_t *data, size_t n, int *min, int *max) {
  int low = data[0], high = data[0];
  for (size_t i = 1; i < n; i++) {
    if (data[i] < low)
      low = data[i];
    if (data[i] > high)
      high = data[i];
  }
  *min = low;
  *max = high;
}

static void equalise(uint8_t *data, size_t n) {
  size_t counts[BINS], cdf[BINS];
  histogram(data, n, counts);
  prefix_sum(counts, cdf, BINS);

  int first = 0;
  while (counts[first] == 0)
    first++;
  size_t base = cdf[first];
  if (base == n)
    return; /* A constant signal has no contrast to stretch. */

  uint8_t map[BINS] = {0};
  for (int b = first; b < BINS; b++)
    map[b] = (uint8_t)lround((BINS - 1.0) * (cdf[b] - base) / (n - base));
  for (size_t i = 0; i < n; i++)
    data[i] = map[data[i]];
}

static double entropy(const size_t counts[BINS], size_t n) {
  double bits = 0.0;
  for (int b = 0; b < BINS; b++) {
    if (counts[b] == 0)
      continue;
    double p = (double)counts[b] / n;
    bits -= p * log2(p);
  }
  return bits;
}

static void report(const char *label, const uint8_t *data, size_t n) {
  size_t counts[BINS], quarters[4] = {0};
  int min, max;
  histogram(data, n, counts);
  min_max(data, n, &min, &max);
  for (int b = 0; b < BINS; b++)
    quarters[b / (BINS / 4)] += counts[b];

  printf("%s: range %d to %d entropy %.6g quarters", label, min, max,
         entropy(counts, n));
  for (int q = 0; q < 4; q++)
    printf(" %zu", quarters[q]);
  putchar('\n');
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 50000;
  if (size < 1 || size > 1000000000) {
    fprintf(stderr, "usage: %s [samples, 1 to 1000000000]\n", argv[0]);
    return 2;
  }
  size_t n = (size_t)size;
  uint8_t *data = malloc(n);
  if (!data) {
    perror("malloc");
    return 1;
  }
  generate(data, n);
  report("before", data, n);
  equalise(data, n);
  report("after", data, n);
  free(data);
  return 0;
}
