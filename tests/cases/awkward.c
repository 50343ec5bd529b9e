/* C that is hard to put probes in. The sum that it prints depends on every loop. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags { int whole; unsigned low : 3, high : 5; };
struct matrix { int rows, columns; double *cells; };
static double a[64], b[64];
static long sum;

static void bit_fields(struct flags *f, int n) {
  for (register int i = 0; i < n; i++) { f[i].low = i; (f + i)->high += 2; sum += f[i].low; }
}

static void variable_lengths(int n, int m, double grid[n][m]) {
  for (int i = 0; i < n; i++) {
    double row[m + 1];
    for (int j = 0; j < m; j++) row[j] = (i + j) * (double)sizeof row;
    for (int j = 0; j < m; j++) *(*(grid + i) + j) = row[m - 1 - j];
  }
}

static void halved(int n) {
  n = n / 2;
  for (int i = 0; i < n; i++) a[i] += 1;
}

static void joined(int n, int wide) {
  if (wide) n = n + 3;
  for (int i = 0; i < n; i++) a[i] += 2;
}

static void in_memory(const struct matrix *m) {
  for (int i = 0; i < m->rows; i++)
    for (int j = 0; j < m->columns; j++) m->cells[i * m->columns + j] = i - j;
}

static void pointers(double *begin, double *end) {
  for (double *p = begin; p < end; p++) *p += 1;
}

static int left_early(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (j > i) break;
      if (a[j] > 1e9) goto out;
      if (i + j == 7) return i;
    }
out:
  return -1;
}

static void library(int n, const char *text) {
  char word[8];
  for (int i = 0; i < n; i++) memcpy(&b[2 * i], &a[i], 2 * sizeof(double));
  for (int i = 0; i < n; i++) { memset(word, 0, sizeof word); word[i % 8] = 1; b[i] += word[0]; }
  for (int i = 0; text[i]; i++) { assert(i < 99); sum += isdigit(text[i]) != 0; }
  for (int i = 0; i < n; i++) { static int calls; errno = 0; sum += ++calls; }
}

static void swap(double *x, double *y) { double kept = *x; *x = *y; *y = kept; }

static void locals(int n) {
  for (int i = 0; i < n; i++) { double x = a[i], y = b[i]; swap(&x, &y); a[i] = x; }
  for (int i = 0; i < n; i++) { int *pair = (int[]){i, 1}; sum += pair[0] + pair[1]; }
  for (int i = 0; i < n; i++) for (double t[2] = {i, 0}; t[1] < 2; t[1]++) b[i] += t[0];
}

static int total(int n, ...) {
  va_list rest;
  int all = 0;
  va_start(rest, n);
  while (n--) all += va_arg(rest, int);
  va_end(rest);
  return all;
}

static void steps(int n) {
  int k = 0;
  do a[k] = k > 2 && b[k] > 0 ? a[k] * 2 : 1; while (++k < n);
  for (int width = 1; width < n; width *= 2)
    for (int i = 0; i < width; i++) b[i] += 1;
  for (;;) if (k-- == 0) break;
}

static void edges(int n, int m) {
  for (int j = -1; j < m; j++)
    for (int k = j / 2; k >= 0; k--) a[k] += 1;
  for (int j = 1; j <= n + 1; j *= 2)
    for (int k = 2 * n; k < 2 * j; k++) a[k] += b[k];
}

static int depth(int n) {
  int below = 1;
  for (int i = 0; i < n; i++) below += depth(i);
  return below;
}

int main(void) {
  struct flags f[4] = {{0}};
  double grid[3][4];
  struct matrix m = {3, 5, b};
  bit_fields(f, 4);
  variable_lengths(3, 4, grid);
  halved(9), halved(0), halved(-4);
  joined(4, 1), joined(4, 0);
  in_memory(&m);
  pointers(a + 1, a + 6);
  library(5, "a1b22");
  locals(6), steps(9), edges(1, 4);
  sum += left_early(6) + total(3, 1, 2, 3) + depth(4) + f[3].high + (long)grid[2][1];
  for (int i = 0; i < 64; i++) {
    sum += (long)(a[i] + b[i]) * i;
    if (i == 63) printf("%ld\n", sum), exit(0);
  }
}
