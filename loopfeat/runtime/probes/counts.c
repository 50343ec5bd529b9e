/* Counting. A thread adds to its own slot, so counts are exact and need no lock. */
#include "core.h"

struct counts {
    word entries, executions, iterations;
    word open_tallies; /* not 0 at the end if one was lost */
};

/* A loop's counts so far, as a local variable. Only a nest's outermost has `opened`. */
struct __loopfeat_tally { int loop; unsigned long long executions, iterations; void *opened; };

extern int omp_get_thread_num(void) __attribute__((weak));

static void on_attach(void) {}
static void on_thread_end(void) {}
static void on_fork(void) {}

static struct counts *counts_of(int loop)
{
    static struct counts lost;
    return slot || claim_slot() ? (struct counts *)slot + loop : &lost;
}

int __loopfeat_enter(int loop)
{
    struct counts *counts = counts_of(loop);
    counts->entries++;
    counts->executions++;
    return 1;
}

/* Every thread of a team comes to a worksharing loop, which they execute once between them. */
int __loopfeat_enter_as_team(int loop)
{
    struct counts *counts = counts_of(loop);
    counts->entries++;
    counts->executions += !omp_get_thread_num || omp_get_thread_num() == 0;
    return 1;
}

void __loopfeat_iterate(int loop)
{
    counts_of(loop)->iterations++;
}

void *__loopfeat_open(int loop)
{
    struct counts *counts = counts_of(loop);
    counts->open_tallies++;
    return counts;
}

void __loopfeat_add(int loop, unsigned long long executions, unsigned long long iterations, void *opened)
{
    struct counts *counts = counts_of(loop);
    counts->entries += executions;
    counts->executions += executions;
    counts->iterations += iterations;
    /* After a fork, both processes hand in what was counted before it. */
    if (opened && opened != counts)
        buffer->failure = SINK_FAILED;
    counts->open_tallies -= opened != 0;
}

void __loopfeat_leave(int *guard)
{
    *guard = 0;
}
