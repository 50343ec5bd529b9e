/* 2-D heat diffusion on a square plate, by explicit time steps that run until
   the temperature settles or the step limit is reached. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_STEPS 200
#define TOLERANCE 1e-3
#define ALPHA 0.2 /* The scheme is unstable above 0.25. */

static void init_plate(int n, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i * n + j] = 20.0;
  for (int j = 0; j < n; j++) {
    double x = (double)j / (n - 1);
    u[j] = 20.0 + 320.0 * x * (1.0 - x);
  }
}

static void diffuse(int n, const double *u, double *next) {
  for (int i = 1; i < n - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
      int c = i * n + j;
      double laplacian = u[c - n] + u[c + n] + u[c - 1] + u[c + 1] - 4.0 * u[c];
      next[c] = u[c] + ALPHA * laplacian;
    }
  }
}

static double max_residual(int n, const double *u, const double *v) {
  double worst = 0.0;
  for (int i = 1; i < n - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
      double change = fabs(u[i * n + j] - v[i * n + j]);
      if (change > worst)
        worst = change;
    }
  }
  return worst;
}

static double mean(const double *values, int count) {
  double sum = 0.0;
  for (const double *p = values; p < values + count; p++)
    sum += *p;
  return sum / count;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 48;
  if (size < 3 || size > 8192) {
    fprintf(stderr, "usage: %s [side, 3 to 8192]\n", argv[0]);
    return 2;
  }
  int n = (int)size;
  double *u = malloc(sizeof *u * n * n);
  double *next = malloc(sizeof *next * n * n);
  if (!u || !next) {
    perror("malloc");
    exit(1);
  }
  /* Both buffers need the boundary, since a step never writes it. */
  init_plate(n, u);
  init_plate(n, next);

  double residual = 0.0;
  int steps;
  for (steps = 0; steps < MAX_STEPS; steps++) {
    diffuse(n, u, next);
    residual = max_residual(n, u, next);
    if (residual < TOLERANCE)
      break;
    double *tmp = u;
    u = next;
    next = tmp;
  }

  printf("steps %d residual %.6g mean %.6g\n", steps, residual, mean(u, n * n));
  for (int i = 0; i < 3; i++)
    printf("row %d centre %.6g\n", i, u[i * n + n / 2]);
  free(u);
  free(next);
  return 0;
}
