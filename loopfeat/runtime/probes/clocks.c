/* Timing, by the monotonic clock or by a counter of the kernel's.

   A stopwatch runs while at least one execution holds it, so neither recursion nor threads count
   a moment twice. The buffer's option is the counter, or 0, and its length is in loops. */
#include "open_loops.h"

#include <linux/perf_event.h>
#include <time.h>

struct stopwatch {
    word holders, total;
};

/* A cache line each, as different threads may be in different loops. */
struct loop_total {
    struct stopwatch inclusive, exclusive;
    word is_lost, unused[3];
};

/* The loops' totals, two spare ones, and then the figures of the whole run. */
#define LOOP_TOTALS ((struct loop_total *)buffer->common)
#define RUN ((struct { word elapsed, probe_cost; } *)&LOOP_TOTALS[buffer->length + 2])
#define CALIBRATION_ROUNDS 8
#define PAIRS_A_ROUND 8
/* Out of the way of the numbers that the program's own files get. */
#define COUNTER_FILE 512

static long counter = -1, process, first_process;
static word started, readings, pair_cost;

/* A counter's reading leaves out what the probes have cost so far. */
static word now(void)
{
    struct timespec time;
    word value = 0;
    int saved;
    if (!buffer->option) {
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * (word)1000000000 + time.tv_nsec;
    }
    saved = errno;
    {
        /* The count, the time it was wanted, and the time it had the hardware. */
        word reading[3];
        if (syscall(SYS_read, counter, reading, sizeof reading) == sizeof reading && reading[1] == reading[2])
            value = reading[0];
        else
            buffer->failure = SINK_FAILED;
    }
    errno = saved;
    return value - ++readings * pair_cost / 2;
}

static void hold(struct stopwatch *watch, word time)
{
    if (__atomic_fetch_add(&watch->holders, 1, RELAXED) == 0)
        __atomic_fetch_sub(&watch->total, time, RELAXED);
}

static void let_go(struct stopwatch *watch, word time)
{
    if (__atomic_sub_fetch(&watch->holders, 1, RELAXED) == 0)
        __atomic_fetch_add(&watch->total, time, RELAXED);
}

static void on_enter(int loop)
{
    word time = now();
    hold(&LOOP_TOTALS[loop].inclusive, time);
    hold(&LOOP_TOTALS[loop].exclusive, time);
    if (depth)
        let_go(&LOOP_TOTALS[STACK[depth - 1]].exclusive, time);
}

static void on_unwind(int kept)
{
    word time = now();
    if (kept)
        hold(&LOOP_TOTALS[STACK[kept - 1]].exclusive, time);
    let_go(&LOOP_TOTALS[STACK[depth - 1]].exclusive, time);
    while (depth > kept)
        let_go(&LOOP_TOTALS[STACK[--depth]].inclusive, time);
}

static void on_lost(int loop)
{
    LOOP_TOTALS[loop].is_lost = 1;
}

__attribute__((destructor(101))) void __loopfeat_end(void)
{
    /* A child of vfork has its parent's stack of loops. */
    if (syscall(SYS_getpid) != process)
        return;
    __loopfeat_unwind(0);
    if (process == first_process)
        RUN->elapsed = now() - started;
}

/* The loops that were open are the parent's to close. */
static void on_fork(void)
{
    depth = 0;
    process = syscall(SYS_getpid);
}

/* It counts this thread and all that it starts, in user space. */
static void open_counter(void)
{
    struct perf_event_attr event = {0};
    long file;
    event.size = sizeof event;
    event.type = (buffer->option >> 32) - 1;
    event.config = (uint32_t)buffer->option;
    event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    event.inherit = event.exclude_kernel = event.exclude_hv = 1;
    file = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    counter = syscall(SYS_fcntl, file, F_DUPFD_CLOEXEC, COUNTER_FILE);
    syscall(SYS_close, file);
    if (counter < 0) {
        buffer->failure = SINK_FAILED;
        _exit(0);
    }
}

/* The least that entering and leaving a nested loop costs, tried on a spare total. */
static word calibrated(void)
{
    int spare = buffer->length, outer = __loopfeat_enter(spare + 1), round, pair;
    word least = -1;
    for (round = 0; round < CALIBRATION_ROUNDS; round++) {
        word first = now(), second = now(), cost;
        for (pair = 0; pair < PAIRS_A_ROUND; pair++) {
            int guard = __loopfeat_enter(spare);
            __loopfeat_leave(&guard);
        }
        cost = (now() - second - (second - first)) / PAIRS_A_ROUND;
        least = cost < least ? cost : least;
    }
    __loopfeat_leave(&outer);
    return least;
}

static void on_attach(void)
{
    word loop;
    process = first_process = syscall(SYS_getpid);
    /* A page's first write is slow, and must not fall within a loop. */
    for (loop = 0; loop < buffer->length; loop++)
        __atomic_fetch_add(&LOOP_TOTALS[loop].unused[0], 1, RELAXED);
    if (buffer->option)
        open_counter();
    RUN->probe_cost = pair_cost = calibrated();
    started = now();
}
