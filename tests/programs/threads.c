/* A comment gives a loop's executions and iterations, with - for a figure that cannot be had. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define DEPTH 2

static long a[100], grid[6][5];

static void orphan(void) {
#pragma omp for
  for (int i = 0; i < 100; i++) a[i] += i; /* 2 200 */
}

static void *worker(void *unused) {
  volatile long sum = 0;
  for (int i = 0; i < 500000; i++) sum += i; /* 4 2000000 */
  for (int i = 0;; i++) { /* 4 8 */
    usleep(10000);
    if (i) pthread_exit(unused);
  }
}

int main(void) {
  long sum = 0, prefix = 0;
  pthread_t threads[4];
#pragma omp parallel for default(none) reduction(+ : sum) num_threads(3)
  for (int i = 0; i < 1000; i++)                /* 1 1000 */
    for (int j = 0; j < 1000; j++) sum += i ^ j; /* 1000 1000000 */
#pragma omp parallel num_threads(3)
  {
    for (int t = 0; t < 2; t++) orphan(); /* 3 6 */
#pragma omp single
#pragma omp taskloop
    for (int i = 0; i < 50; i++) a[i]++; /* 1 50 */
#pragma omp sections
    {
      for (int i = 0; i < 7; i++) a[i]++; /* 1 7 */
#pragma omp section
      for (int i = 10; i < 19; i++) a[i]++; /* 1 9 */
    }
  }
#pragma omp parallel num_threads(3)
#pragma omp for nowait
  for (int i = 0; i < 30; i++) /* 1 30 */
#pragma omp atomic
    sum += i;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += a[i]; /* 1 100 */
#pragma omp parallel for collapse(DEPTH) num_threads(3)
  for (int i = 0; i < 6; i++) {                   /* 1 - */
    for (int j = 0; j < 5; j++)                   /* - 30 */
      for (int k = 0; k < 2; k++) grid[i][j] += k; /* 30 60 */
  }
#pragma omp parallel for ordered(2) num_threads(3)
  for (int i = 1; i < 6; i++)     /* 1 - */
    for (int j = 0; j < 5; j++) { /* - 25 */
#pragma omp ordered depend(sink : i - 1, j)
      grid[i][j] += grid[i - 1][j];
#pragma omp ordered depend(source)
    }
#pragma omp parallel for ordered num_threads(3)
  for (int i = 0; i < 4; i++) /* 1 4 */
#pragma omp ordered
    printf("%d\n", i);
#pragma omp simd reduction(inscan, + : prefix)
  for (int i = 0; i < 20; i++) { /* 1 20 */
    prefix += i;
#pragma omp scan inclusive(prefix)
    a[i] = prefix;
  }
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, worker, NULL); /* 1 4 */
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);                  /* 1 4 */
  printf("%ld %ld %ld\n", sum, grid[5][4], a[19]);
}
