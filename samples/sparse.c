/* Builds the five-point Laplacian of a square grid in CSR form and solves a
   Poisson problem with conjugate gradients. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int rows;
  int *row_start;
  int *col;
  double *val;
} Csr;

static void *xcalloc(size_t count, size_t size) {
  void *p = calloc(count, size);
  if (!p) {
    perror("calloc");
    exit(1);
  }
  return p;
}

static Csr build_laplacian(int side) {
  static const int dx[5] = {0, -1, 0, 1, 0};
  static const int dy[5] = {-1, 0, 0, 0, 1};
  Csr m = {.rows = side * side};
  m.row_start = xcalloc(m.rows + 1, sizeof *m.row_start);
  m.col = xcalloc(5 * m.rows, sizeof *m.col);
  m.val = xcalloc(5 * m.rows, sizeof *m.val);
  int nnz = 0;
  for (int row = 0; row < m.rows; row++) {
    for (int k = 0; k < 5; k++) {
      int x = row % side + dx[k], y = row / side + dy[k];
      if (x < 0 || x >= side || y < 0 || y >= side)
        continue;
      int col = y * side + x;
      m.col[nnz] = col;
      m.val[nnz++] = col == row ? 4.0 : -1.0;
    }
    m.row_start[row + 1] = nnz;
  }
  return m;
}

static void spmv(const Csr *m, const double *x, double *y) {
  for (int i = 0; i < m->rows; i++) {
    double sum = 0.0;
    for (int k = m->row_start[i]; k < m->row_start[i + 1]; k++)
      sum += m->val[k] * x[m->col[k]];
    y[i] = sum;
  }
}

static double dot(int n, const double *x, const double *y) {
  double sum = 0.0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

static void axpy(int n, double alpha, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += alpha * x[i];
}

static int solve_cg(const Csr *m, const double *b, double *x, double tol) {
  int n = m->rows;
  double *r = xcalloc(n, sizeof *r);
  double *p = xcalloc(n, sizeof *p);
  double *q = xcalloc(n, sizeof *q);
  for (int i = 0; i < n; i++) {
    x[i] = 0.0;
    r[i] = p[i] = b[i];
  }
  double rho = dot(n, r, r);
  int iterations = 0;
  while (iterations < n && sqrt(rho) > tol) {
    spmv(m, p, q);
    double alpha = rho / dot(n, p, q);
    axpy(n, alpha, p, x);
    axpy(n, -alpha, q, r);
    double rho_next = dot(n, r, r);
    double beta = rho_next / rho;
    for (int i = 0; i < n; i++)
      p[i] = r[i] + beta * p[i];
    rho = rho_next;
    iterations++;
  }
  free(r);
  free(p);
  free(q);
  return iterations;
}

int main(int argc, char **argv) {
  long side = argc > 1 ? strtol(argv[1], NULL, 10) : 32;
  if (side < 1 || side > 4096) {
    fprintf(stderr, "usage: %s [side, 1 to 4096]\n", argv[0]);
    return 2;
  }
  Csr m = build_laplacian((int)side);
  int n = m.rows;
  double *b = xcalloc(n, sizeof *b);
  double *x = xcalloc(n, sizeof *x);
  double *check = xcalloc(n, sizeof *check);
  for (int i = 0; i < n; i++)
    b[i] = 1.0 + 0.25 * (i % 7);

  int iterations = solve_cg(&m, b, x, 1e-6);
  spmv(&m, x, check);
  axpy(n, -1.0, b, check);
  printf("rows %d nonzeros %d iterations %d\n", n, m.row_start[n], iterations);
  printf("norm %.6g residual %.6g\n", sqrt(dot(n, x, x)),
         sqrt(dot(n, check, check)));

  free(b);
  free(x);
  free(check);
  free(m.row_start);
  free(m.col);
  free(m.val);
  return 0;
}
