/* One workload for each letter of the argument, so that the tests build only this. */
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LINED __attribute__((aligned(64)))
#define ROUNDS 6000

volatile long packed[8] LINED, padded[8][8] LINED, arena[512] __attribute__((aligned(4096)));
atomic_long one_counter LINED, turn LINED;
struct { volatile long produced; atomic_long consumed; } queue LINED;
long guarded LINED, locked LINED, spun LINED, handed LINED;
double grid[128][128] LINED, other[128][128] LINED, wide[64][512] LINED, shown[64][512] LINED;
double vector[4096] LINED, bins[16];
const int table[256] LINED = {1, 2, 3};
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
pthread_spinlock_t spin;
pthread_barrier_t barrier;
sem_t ready;

void counters(void) {
#pragma omp parallel num_threads(4)
  {
    int me = omp_get_thread_num();
    for (int i = 0; i < ROUNDS; i++) packed[me]++;
#pragma omp barrier
    for (int i = 0; i < ROUNDS; i++) padded[me][0]++;
#pragma omp barrier
    for (int i = 0; i < ROUNDS; i++) one_counter++;
#pragma omp barrier
    for (int i = 0; i < ROUNDS; i++)
      if (me == 0) queue.produced++;
      else if (me == 1) atomic_fetch_add(&queue.consumed, 1);
  }
}

void *wander(void *seed) {
  unsigned state = (long)seed;
  for (int i = 0; i < 5000; i++) {
    state = state * 1664525u + 1013904223u;
    if (state >> 31) arena[state >> 16 & 511] = i;
    else (void)arena[state >> 16 & 511];
  }
  return 0;
}

void in_threads(void *(*work)(void *)) {
  pthread_t threads[3];
  for (long t = 0; t < 3; t++) pthread_create(&threads[t], 0, work, (void *)t);
  for (int t = 0; t < 3; t++) pthread_join(threads[t], 0);
}

void *wait_in_every_way(void *number) {
  long me = (long)number;
  for (int i = 0; i < 4; i++) {
    while (turn % 3 != me) continue;
    turn++;
    pthread_spin_lock(&spin);
    for (int k = 0; k < 20000; k++) (void)arena[k % 512];
    spun++;
    pthread_spin_unlock(&spin);
    while (pthread_mutex_trylock(&mutex)) continue;
    while (handed % 3 != me) pthread_cond_wait(&changed, &mutex);
    handed++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    pthread_barrier_wait(&barrier);
    if (me == 2) sem_post(&ready);
    if (me == 0) sem_wait(&ready);
  }
  return 0;
}

void steps(void) {
  double sum = 0;
  for (int step = 0; step < 3; step++) {
#pragma omp parallel for collapse(2) schedule(static) reduction(+ : sum)
    for (int i = 0; i < 128; i++)
      for (int j = 0; j < 128; j++) sum += grid[i][j] = other[127 - i][j] + 1;
#pragma omp parallel
    {
#pragma omp for schedule(static)
      for (int i = 0; i < 600; i++) {
#pragma omp critical
        guarded++;
      }
#pragma omp single
      locked++;
    }
  }
  printf("%.0f %ld %ld\n", sum, guarded, locked);
}

void histogram(void) {
#pragma omp parallel for reduction(+ : bins[:16])
  for (int i = 0; i < 1000; i++) bins[i % 16]++;
}

void tasks(void) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 20; i++) {
#pragma omp task
    one_counter++;
  }
}

static void *checked(size_t bytes) {
  void *block = aligned_alloc(64, bytes);
  if (!block) exit(1);
  return block;
}

void names(int n) {
  char *from = checked(6400);
  char *to = checked(6400);
  int local[64];
  long sum = 0;
  for (int i = 0; i < n; i++) memset(from, i, 6400);
  for (int i = 0; i < n; i++) memcpy(to, from, 6400);
  for (int i = 0; i < 64; i++) local[i] = table[i * n];
  for (int i = 1; i < 64; i++) sum += local[i] * local[64 - i];
  for (int i = 0; i < n; i++) fwrite(to, 1, 0, stdout);
  for (int i = 0; i < 4096; i++) vector[i] = sum;
  int i = 0;
  goto inside;
  while (i < 10) {
    arena[i] = 0;
  inside:
    i++;
  }
  if (!fork()) {
    for (int i = 0; i < 4096; i++) vector[i] = 0;
    _exit(0);
  }
  wait(0);
}

void nests(void) {
  for (int j = 0; j < 128; j++)
    for (int i = 0; i < 128; i++) grid[i][j] += 1;
  for (int j = 1; j < 128; j++)
    for (int i = 0; i < 127; i++) grid[i][j] += grid[i + 1][j - 1];
  for (int i = 0; i < 128; i++)
    for (int j = 0; j < 128; j++) other[i][j] = grid[j][i];
  for (int j = 0; j < 256; j++)
    for (int i = 0; i < 32; i++) wide[i][j] += 1;
  for (int j = 0; j < 256; j++)
    for (int i = 0; i < 32; i++) shown[i][j] += 1;
  fwrite(shown, 1, 0, stdout);
}

long descend(int depth) {
  long sum = 0;
  for (int i = 0; i < 2; i++) sum += depth ? descend(depth - 1) : arena[i];
  return sum;
}

void churn(int times) {
  for (int i = 0; i < times; i++) {
    volatile long *cell = malloc(8 + i % 100);
    *cell = i;
    free((void *)cell);
  }
}

int main(int argc, char **argv) {
  int size = argc > 2 ? atoi(argv[2]) : 0;
  switch (*argv[1]) {
  case 'c': counters(); break;
  case 'm': in_threads(wander); break;
  case 'o': wander(0); break;
  case 'h': histogram(); break;
  case 's': steps(); break;
  case 't': tasks(); break;
  case 'n': names(size); break;
  case 'a': nests(); break;
  case 'r': descend(size), churn(1 << size); break;
  case 'w':
    pthread_spin_init(&spin, 0);
    pthread_barrier_init(&barrier, 0, 3);
    sem_init(&ready, 0, 0);
    in_threads(wait_in_every_way);
    printf("%ld %ld %ld\n", (long)turn, spun, handed);
  }
  return 0;
}
