/* Gravitational n-body simulation by direct summation, with the total energy
   before and after as a check on the integrator. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define STEPS 20
#define DT 0.005
#define SOFTENING 0.01 /* Keeps the force finite in close encounters. */

typedef struct {
  double pos[3];
  double vel[3];
  double mass;
} Body;

static uint32_t seed = 2024;

static double uniform(void) {
  seed = seed * 1664525u + 1013904223u;
  return seed / 4294967296.0;
}

static void init_bodies(Body *bodies, int n) {
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 3; d++) {
      bodies[i].pos[d] = 2.0 * uniform() - 1.0;
      bodies[i].vel[d] = 0.2 * uniform() - 0.1;
    }
    bodies[i].mass = (0.5 + uniform()) / n;
  }
}

static void kick(Body *bodies, int n, double dt) {
  for (int i = 0; i < n; i++) {
    double ax = 0.0, ay = 0.0, az = 0.0;
    for (int j = 0; j < n; j++) {
      if (j == i)
        continue;
      double dx = bodies[j].pos[0] - bodies[i].pos[0];
      double dy = bodies[j].pos[1] - bodies[i].pos[1];
      double dz = bodies[j].pos[2] - bodies[i].pos[2];
      double r2 = dx * dx + dy * dy + dz * dz + SOFTENING;
      double pull = bodies[j].mass / (r2 * sqrt(r2));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    bodies[i].vel[0] += dt * ax;
    bodies[i].vel[1] += dt * ay;
    bodies[i].vel[2] += dt * az;
  }
}

static void drift(Body *bodies, int n, double dt) {
  for (Body *b = bodies; b < bodies + n; b++)
    for (int d = 0; d < 3; d++)
      b->pos[d] += dt * b->vel[d];
}

static double energy(const Body *bodies, int n) {
  double total = 0.0;
  for (int i = 0; i < n; i++) {
    const Body *a = &bodies[i];
    for (int d = 0; d < 3; d++)
      total += 0.5 * a->mass * a->vel[d] * a->vel[d];
    for (int j = i + 1; j < n; j++) {
      const Body *b = &bodies[j];
      double r2 = SOFTENING;
      for (int d = 0; d < 3; d++) {
        double delta = a->pos[d] - b->pos[d];
        r2 += delta * delta;
      }
      total -= a->mass * b->mass / sqrt(r2);
    }
  }
  return total;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 64;
  if (size < 1 || size > 100000) {
    fprintf(stderr, "usage: %s [bodies, 1 to 100000]\n", argv[0]);
    return 2;
  }
  int n = (int)size;
  Body *bodies = malloc(n * sizeof *bodies);
  if (!bodies) {
    perror("malloc");
    return 1;
  }
  init_bodies(bodies, n);

  double before = energy(bodies, n);
  /* Leapfrog keeps the energy error bounded, where Euler lets it grow. */
  for (int step = 0; step < STEPS; step++) {
    drift(bodies, n, DT / 2);
    kick(bodies, n, DT);
    drift(bodies, n, DT / 2);
  }
  printf("energy before %.6g after %.6g\n", before, energy(bodies, n));
  printf("first body at %.6g %.6g %.6g\n", bodies[0].pos[0], bodies[0].pos[1],
         bodies[0].pos[2]);
  free(bodies);
  return 0;
}
