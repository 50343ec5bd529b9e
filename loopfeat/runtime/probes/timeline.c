/* A timeline of loop events for each thread. Threads take pages from one pool, whose length in
   pages is the buffer's, so the timeline's size is fixed before the run starts. The buffer's
   option is the number of events to expect. */
#include "open_loops.h"

#include <time.h>

enum { ENTER = 1, LEAVE, MARK, OWNER };

struct event {
    word time;
    uint32_t loop;
    uint16_t depth, kind;
};

#define PAGE_EVENTS 256
/* A strided loop still marks each of so many first iterations. */
#define HEAD 2048

#define POOL ((struct pool *)buffer->common)
struct pool {
    word pages_used, started, ended, filled;
    /* Where each slot's last holder stopped, so that short threads do not waste a page each. */
    word left_off[SLOTS];
    struct event events[];
};

THREAD_LOCAL word cursor;
static long process, first_process;

static word now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * (word)1000000000 + time.tv_nsec;
}

__attribute__((noinline)) static int find_room(void)
{
    word page;
    if (!cursor && (cursor = POOL->left_off[slot_number()]) % PAGE_EVENTS)
        return 1;
    page = __atomic_fetch_add(&POOL->pages_used, 1, RELAXED);
    if (page >= buffer->length) {
        if (!POOL->filled)
            POOL->filled = now();
        return 0;
    }
    cursor = page * PAGE_EVENTS;
    POOL->events[cursor++] = (struct event){0, slot_number(), 0, OWNER};
    return 1;
}

static void record(int kind, int loop, int level)
{
    if (cursor % PAGE_EVENTS || find_room())
        POOL->events[cursor++] = (struct event){now(), loop, level, kind};
}

static void on_enter(int loop)
{
    record(ENTER, loop, depth);
}

static void on_unwind(int kept)
{
    while (depth > kept) {
        depth--;
        record(LEAVE, STACK[depth], depth);
    }
    if (!kept && cursor)
        POOL->left_off[slot_number()] = cursor;
}

static void on_lost(int loop)
{
    (void)loop;
}

/* An iteration begins. */
void __loopfeat_mark(int loop)
{
    if (is_busy || !depth || STACK[depth - 1] != loop)
        return;
    is_busy = 1;
    record(MARK, loop, depth - 1);
    is_busy = 0;
}

/* The same, where only some are marked. It returns how many more begin until the next mark. */
int __loopfeat_mark_some(int loop, int marks, int stride)
{
    __loopfeat_mark(loop);
    return marks < HEAD ? 1 : stride;
}

__attribute__((destructor(101))) void __loopfeat_end(void)
{
    /* A child of vfork has its parent's stack of loops. */
    if (syscall(SYS_getpid) != process)
        return;
    __loopfeat_unwind(0);
    if (process == first_process)
        POOL->ended = now();
}

static void on_fork(void)
{
    depth = cursor = 0;
    process = syscall(SYS_getpid);
}

static void on_attach(void)
{
    word page;
    process = first_process = syscall(SYS_getpid);
    /* A page's first write is slow, and would give the run a period of its own. */
    for (page = 0; page < buffer->option / PAGE_EVENTS + 1; page++)
        __atomic_fetch_add(&POOL->events[page * PAGE_EVENTS].time, 0, RELAXED);
    find_room();
    POOL->started = now();
}
