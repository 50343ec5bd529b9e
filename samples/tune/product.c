/* A matrix product as textbooks write it, and a sum down the columns of the result. */
#include <stdio.h>
#include <stdlib.h>

#define MOST 1024

static double a[MOST][MOST], b[MOST][MOST], c[MOST][MOST], totals[MOST];

static void multiply(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
    }
}

static void add_up(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) totals[j] += c[i][j];
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 400;
  if (n < 1 || n > MOST) return 2;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = b[j][i] = (i * 7 + j) % 13;
  multiply(n);
  for (int pass = 0; pass < 20; pass++) add_up(n);
  printf("%.0f %.0f\n", totals[0], totals[n - 1]);
  return 0;
}
