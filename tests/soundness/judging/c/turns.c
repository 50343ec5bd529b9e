/* Preloaded in place of libgomp: a team's threads take turns, last first or shuffled.
   Real threads mostly finish a short loop in its serial order, which hides a wrong pragma. */
#include <stdlib.h>
#include <ucontext.h>

enum { MOST_THREADS = 16, STACK_BYTES = 1 << 20 };

static ucontext_t scheduler, threads[MOST_THREADS];
static char stacks[MOST_THREADS][STACK_BYTES], is_done[MOST_THREADS];
static int depth, team, current;
static void (*region)(void *), *shared;

int omp_get_num_threads(void) { return depth == 1 ? team : 1; }
int omp_get_thread_num(void) { return depth == 1 ? current : 0; }

void GOMP_barrier(void) {
  if (depth == 1) swapcontext(&threads[current], &scheduler);
}

static void run_thread(void) {
  region(shared);
  is_done[current] = 1;
}

static void plan(int *order) {
  static unsigned state = 1;
  for (int k = 0; k < team; k++) order[k] = team - 1 - k;
  for (int k = getenv("SOUNDNESS_SHUFFLE") ? 1 : team; k < team; k++) {
    int other = rand_r(&state) % (k + 1), kept = order[k];
    order[k] = order[other];
    order[other] = kept;
  }
}

static void run_team(unsigned wanted) {
  int order[MOST_THREADS];
  /* An `if` clause that fails asks for one thread. */
  team = wanted == 1 ? 1 : atoi(getenv("OMP_NUM_THREADS"));
  plan(order);
  for (int k = 0; k < team; k++) {
    getcontext(&threads[k]);
    threads[k].uc_stack = (stack_t){.ss_sp = stacks[k], .ss_size = STACK_BYTES};
    threads[k].uc_link = &scheduler;
    makecontext(&threads[k], run_thread, 0);
    is_done[k] = 0;
  }
  /* Each round takes every thread to its next barrier. */
  for (int left = team; left;)
    for (int k = 0; k < team; k++)
      if (!is_done[current = order[k]]) {
        swapcontext(&scheduler, &threads[current]);
        left -= is_done[current];
      }
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned wanted, unsigned flags) {
  if (depth++) {
    body(data);
  } else {
    region = body;
    shared = data;
    run_team(wanted);
  }
  depth--;
}
