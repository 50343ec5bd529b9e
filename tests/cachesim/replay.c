/* Feeds a trace to the simulator's caches, and prints each core's counts. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef uint64_t word;

#include "cachesim/storage.h"
#include "cachesim/cache.h"
#include "cachesim/hierarchy.h"

static void give_up(int why) { exit(why); }

int main(void) {
  static struct machine given;
  static word counts[MOST_CORES][COUNTS];
  word core, address, size, is_write;
  scanf("%lu %lu", &given.cores, &given.levels);
  for (struct geometry *g = given.level; g < given.level + given.levels; g++)
    scanf("%lu %lu %lu %lu %lu", &g->sets, &g->ways, &g->line_bytes, &g->is_shared, &g->policy);
  machine = &given;
  while (scanf("%lu %lu %lu %lu", &core, &address, &size, &is_write) == 4)
    simulate(core_for(core), address, size, is_write, counts[core]);
  for (core = 0; core < given.cores; core++)
    for (int count = 0; count < COUNTS; count++)
      printf("%lu%c", counts[core][count], count + 1 < COUNTS ? ' ' : '\n');
}
