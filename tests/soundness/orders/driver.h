/* Runs a loop in source order, then in other orders, and compares what each run leaves behind. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TRIPS = 64, MAX_INDUCTION_BYTES = 256, MAX_BYTES = 1 << 17 };

/* The last iteration supplies a temporary's final value, so most orders leave it in its place. */
enum order { SERIAL, REVERSED, REVERSED_BUT_LAST, SHUFFLED_BUT_LAST, ORDERS };

/* A list of these ends with a null start. */
struct region { void *start; size_t size; };
#define REGION(variable) {&(variable), sizeof(variable)}

struct outcome { unsigned live; unsigned char memory[MAX_BYTES]; };

/* Each run is a child process: static locals start afresh, and addresses stay the same. */
static struct {
  int trips;
  unsigned char inductions[MAX_TRIPS + 1][MAX_INDUCTION_BYTES];
  struct outcome serial;
} *shared;

static enum order order;
static int schedule[MAX_TRIPS + 1], tests_done;
static const struct region *memory;
static struct outcome permuted, last_iteration_alone;

static size_t save(unsigned char *to, const struct region *from) {
  size_t size = 0;
  for (; from->start; size += from++->size) memcpy(to + size, from->start, from->size);
  return size;
}

static void restore(const struct region *to, const unsigned char *from) {
  for (; to->start; from += to++->size) memcpy(to->start, from, to->size);
}

static void fill(const struct region *region, unsigned state) {
  for (; region->start; region++)
    for (size_t at = 0; at < region->size; at++)
      ((unsigned char *)region->start)[at] = (state = state * 1664525 + 1013904223) >> 24;
}

/* Setting the inductions to recorded values turns the loop's next iteration into any other. */
static void choose_iteration(const struct region *inductions) {
  if (order == SERIAL) {
    if (tests_done > MAX_TRIPS) _exit(1);
    save(shared->inductions[shared->trips = tests_done], inductions);
  } else {
    if (tests_done > shared->trips) _exit(1);
    if (tests_done == 1) save(last_iteration_alone.memory, memory);
    restore(inductions, shared->inductions[schedule[tests_done]]);
  }
  tests_done++;
}

static void plan(void) {
  int moved = order == REVERSED ? shared->trips : shared->trips - 1;
  for (int k = 0; k <= shared->trips; k++) schedule[k] = k < moved ? moved - 1 - k : k;
  for (int k = 1; order == SHUFFLED_BUT_LAST && k < moved; k++) {
    int other = rand() % (k + 1), kept = schedule[k];
    schedule[k] = schedule[other];
    schedule[other] = kept;
  }
}

static int matches_serial_run(void) {
  size_t size = save(permuted.memory, memory);
  const unsigned char *expected = shared->serial.memory;
  if (order != REVERSED)
    return permuted.live == shared->serial.live && !memcmp(permuted.memory, expected, size);
  /* Here the last iteration ran first, so what it left in a temporary has been overwritten. */
  for (size_t at = 0; at < size; at++)
    if (permuted.memory[at] != expected[at] && last_iteration_alone.memory[at] != expected[at])
      return 0;
  return 1;
}

static int succeeds(unsigned (*run)(int, int), int n, int m) {
  int status;
  if (fork() == 0) {
    alarm(20);
    if (order == SERIAL) {
      shared->serial.live = run(n, m);
      save(shared->serial.memory, memory);
      _exit(0);
    }
    plan();
    permuted.live = run(n, m);
    _exit(!matches_serial_run());
  }
  return wait(&status) > 0 && status == 0;
}

static const char *judge(unsigned (*run)(int, int), const struct region *input,
                         const struct region *compared) {
  static const struct { int n, m; } sizes[] = {{12, 3}, {9, 0}, {5, 5}, {10, 1}, {6, 2}, {8, 4}};
  if (!shared)
    shared = mmap(0, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  memory = compared;
  for (unsigned trial = 0; trial < sizeof sizes / sizeof *sizes; trial++) {
    fill(input, trial);
    fill(memory, ~trial);
    for (order = SERIAL; order < ORDERS; order++)
      if (!succeeds(run, sizes[trial].n, sizes[trial].m))
        return order == SERIAL ? "broken" : "ordered";
  }
  return "free";
}
