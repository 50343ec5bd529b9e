/* Dense linear algebra: plain and tiled matrix products, then a linear system
   solved by LU factorisation. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TILE 16
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static void *xmalloc(size_t bytes) {
  void *p = malloc(bytes);
  if (!p) {
    perror("malloc");
    exit(1);
  }
  return p;
}

static void matmul(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0.0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
  }
}

static void matmul_tiled(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n * n; i++)
    c[i] = 0.0;
  for (int ii = 0; ii < n; ii += TILE)
    for (int kk = 0; kk < n; kk += TILE)
      for (int jj = 0; jj < n; jj += TILE)
        for (int i = ii; i < MIN(ii + TILE, n); i++)
          for (int k = kk; k < MIN(kk + TILE, n); k++) {
            double aik = a[i * n + k];
            for (int j = jj; j < MIN(jj + TILE, n); j++)
              c[i * n + j] += aik * b[k * n + j];
          }
}

/* No pivoting, so the matrix must be diagonally dominant. */
static void lu_factor(int n, double a[n][n]) {
  for (int k = 0; k < n - 1; k++) {
    for (int i = k + 1; i < n; i++) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n; j++)
        a[i][j] -= a[i][k] * a[k][j];
    }
  }
}

static void lu_solve(int n, const double *lu, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = b[i];
    for (int j = 0; j < i; j++)
      sum -= lu[i * n + j] * x[j];
    x[i] = sum;
  }
  for (int i = n - 1; i >= 0; i--) {
    for (int j = i + 1; j < n; j++)
      x[i] -= lu[i * n + j] * x[j];
    x[i] /= lu[i * n + i];
  }
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 56;
  if (size < 1 || size > 4096) {
    fprintf(stderr, "usage: %s [order, 1 to 4096]\n", argv[0]);
    return 2;
  }
  int n = (int)size;
  double (*a)[n] = xmalloc(n * sizeof *a);
  double (*b)[n] = xmalloc(n * sizeof *b);
  double (*c)[n] = xmalloc(n * sizeof *c);
  double *tiled = xmalloc(sizeof *tiled * n * n);
  double *rhs = xmalloc(n * sizeof *rhs);
  double *x = xmalloc(n * sizeof *x);

  /* Row sums on the right make the exact solution all ones. */
  for (int i = 0; i < n; i++) {
    rhs[i] = 0.0;
    for (int j = 0; j < n; j++) {
      a[i][j] = i == j ? n : 1.0 / (1 + i + 2 * j);
      b[i][j] = (i * 7 + j * 3) % 11 - 4.5;
      rhs[i] += a[i][j];
    }
  }

  matmul(n, a, b, c);
  matmul_tiled(n, (double *)a, (double *)b, tiled);
  double trace = 0.0, gap = 0.0;
  for (int i = 0; i < n; i++) {
    trace += c[i][i];
    for (int j = 0; j < n; j++)
      gap = fmax(gap, fabs(c[i][j] - tiled[i * n + j]));
  }
  printf("trace %.6g tiled gap %.6g\n", trace, gap);

  lu_factor(n, a);
  lu_solve(n, (double *)a, rhs, x);
  double error = 0.0;
  for (int i = 0; i < n; i++)
    error += (x[i] - 1.0) * (x[i] - 1.0);
  printf("x[0] %.6g error %.6g\n", x[0], sqrt(error));

  free(a);
  free(b);
  free(c);
  free(tiled);
  free(rhs);
  free(x);
  return 0;
}
