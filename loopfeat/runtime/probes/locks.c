/* What happens at each place where a lock is taken. The buffer's length is in such sites.

   A thread writes only to its own slot, so the probes add no contention. One that has to wait looks
   through the others' slots for the holder. Nothing here is particular to a processor. */
#include "core.h"

#include <stdarg.h>
#include <time.h>

#define MOST_HELD 32
#define LOCKS (1 << 16)
#define ORDERS (1 << 14)
#define PAIRS (1 << 12)
#define SEARCHED 16
#define NAMES 256
/* A thread times about one hold of a site in so many nanoseconds, and one in so many at the least. */
#define TIMING_GAP 30000
#define LONGEST_STRIDE 128

struct held {
    word lock, site, since, weight;
};

struct counts {
    word acquisitions, contended, failures, wait, hold, movable, caused, condition, threads, untracked;
    word last_thread, last_lock, next_timed, last_timed, last_timed_at, stride;
};

struct thread {
    word id, depth, awaited, awaited_site, awaited_since, is_on_condition, blamed, unused;
    struct held held[MOST_HELD];
    struct counts counts[];
};

/* These are written once or twice, so their cache lines stay shared. */
struct lock {
    word address, first_thread, first_site, is_shared, generation;
};

/* `second` was awaited while `first` was held, and `gate` was the outermost other lock held. */
struct order {
    word key, first, second, first_site, second_site, gate;
};

#define RUN ((struct run *)buffer->common)
struct run {
    word threads, unused, created, joined, overflowed, clock_cost, abandoned, abandoned_site;
    /* Two sites that took one lock. */
    word pairs[PAIRS];
    struct order orders[ORDERS];
    struct lock locks[LOCKS];
};

#define SELF ((struct thread *)slot)

typedef int (*locker)(volatile void *);
typedef int (*with_more)(volatile void *, long, long, long);

static struct {
    word users;
} __attribute__((aligned(128))) criticals[NAMES];

/* The site of the call of a wrapper, plus 1. */
THREAD_LOCAL int caller;
THREAD_LOCAL word lap_began, chance;

static word now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * (word)1000000000 + time.tv_nsec;
}

static word mixed(word value)
{
    value *= 0x9e3779b97f4a7c15u;
    return value ^ value >> 29;
}

/* In a table of so many entries of so many words, each starting with its key. */
static word *entry_for(word key, word *table, word entries, word size, int *is_new)
{
    word step, start = mixed(key) >> 20;
    for (step = 0; step < SEARCHED; step++) {
        word *entry = &table[(start + step) % entries * size], found = __atomic_load_n(entry, RELAXED);
        *is_new = !found && __atomic_compare_exchange_n(entry, &found, key, 0, RELAXED, RELAXED);
        if (*is_new || found == key)
            return entry;
    }
    return 0;
}

static struct lock *lock_at(word address, int *is_new)
{
    return (struct lock *)entry_for(address, &RUN->locks->address, LOCKS, 5, is_new);
}

__attribute__((noinline)) static int introduce(void)
{
    if (!slot && !claim_slot())
        return 0;
    SELF->id = chance = __atomic_add_fetch(&RUN->threads, 1, RELAXED);
    SELF->depth = SELF->awaited = 0;
    return 1;
}

static int is_ready(void)
{
    return chance || introduce();
}

/* A wrapper's own site is negative, and counts only if its caller had no probe. */
static int site_of(int site)
{
    int given = caller;
    if (site >= 0)
        return site;
    caller = 0;
    return given ? given - 1 : ~site;
}

__attribute__((noinline)) static void note_use(word site, word address)
{
    struct counts *counts = &SELF->counts[site];
    int is_new;
    struct lock *lock = lock_at(address, &is_new);
    word first = lock ? lock->first_site : 0;
    counts->threads += counts->last_thread != SELF->id;
    counts->last_thread = SELF->id;
    counts->last_lock = address;
    if (!lock) {
        counts->untracked++;
    } else if (!first && __atomic_compare_exchange_n(&lock->first_site, &first, site + 1, 0, RELAXED, RELAXED)) {
        lock->first_thread = SELF->id;
    } else {
        if (lock->first_thread != SELF->id && !lock->is_shared)
            lock->is_shared = 1;
        if (first != site + 1 && !entry_for(first << 32 | site, RUN->pairs, PAIRS, 1, &is_new))
            counts->untracked++;
    }
}

/* A lock that is made again at the same address is another. */
static word identity(word address)
{
    int is_new;
    struct lock *lock = lock_at(address, &is_new);
    return lock ? address ^ lock->generation << 48 : 0;
}

__attribute__((noinline)) static void note_order(word site, word address)
{
    word level, second = identity(address);
    for (level = 0; level < SELF->depth; level++)
        if (SELF->held[level].lock == address)
            return;
    for (level = 0; level < SELF->depth; level++) {
        word first = identity(SELF->held[level].lock), gate = level ? SELF->held[0].lock : 0;
        int is_new;
        struct order *order = 0;
        if (first && second)
            order = (struct order *)entry_for((mixed(first) + second) | 1, &RUN->orders->key, ORDERS, 6, &is_new);
        if (!order) {
            if (!RUN->overflowed)
                RUN->overflowed = 1;
        } else if (is_new) {
            *order = (struct order){order->key, first, second, SELF->held[level].site, site, gate};
        } else if (order->gate && order->gate != gate) {
            order->gate = 0;
        }
    }
}

/* The next one to time is chosen by chance, so that no rhythm of the program hides from it. */
__attribute__((noinline)) static void start_timing(struct counts *counts, struct held *held)
{
    word time = now(), gap = time - counts->last_timed_at;
    if (gap < TIMING_GAP / 2 && counts->stride < LONGEST_STRIDE)
        counts->stride = 2 * counts->stride + 1;
    else if (gap > 2 * TIMING_GAP)
        counts->stride = counts->stride * TIMING_GAP / gap;
    chance = mixed(chance) | 1;
    held->weight = counts->acquisitions - counts->last_timed;
    counts->last_timed = counts->acquisitions;
    counts->next_timed = counts->acquisitions + 1 + (chance >> 32) % (2 * counts->stride + 1);
    held->since = counts->last_timed_at = time;
}

static inline void acquired(word site, word address)
{
    struct thread *self = SELF;
    struct counts *counts = &self->counts[site];
    struct held *held = &self->held[self->depth];
    counts->acquisitions++;
    if (counts->last_lock != address || counts->last_thread != self->id)
        note_use(site, address);
    if (self->depth == MOST_HELD) {
        counts->untracked++;
        return;
    }
    *held = (struct held){address, site, 0, 0};
    self->depth++;
    if (counts->acquisitions >= counts->next_timed)
        start_timing(counts, held);
}

/* The holder may just have let go. Its entry then still lies above its stack, and of several such
   entries the site that has held the lock longest is the likeliest. */
static word holder_of(word address, word otherwise)
{
    word number, level, longest = 0;
    for (number = 0; number < buffer->slots_used; number++) {
        volatile struct thread *other = (void *)((char *)buffer + buffer->first_slot + number * buffer->slot_bytes);
        word depth = other->depth;
        if (other == SELF || other->awaited == address)
            continue;
        for (level = 0; level <= depth && level < MOST_HELD; level++)
            if (other->held[level].lock == address) {
                word site = other->held[level].site;
                if (level < depth)
                    return site;
                if (other->counts[site].hold >= longest) {
                    longest = other->counts[site].hold;
                    otherwise = site;
                }
            }
    }
    return otherwise;
}

static void start_waiting(word site, word address, int is_on_condition)
{
    SELF->awaited_since = now();
    SELF->awaited_site = site;
    SELF->is_on_condition = is_on_condition;
    SELF->blamed = is_on_condition ? site : holder_of(address, site);
    SELF->awaited = address;
}

static void stop_waiting(int has_lock)
{
    word waited = now() - SELF->awaited_since;
    SELF->awaited = 0;
    SELF->counts[SELF->awaited_site].wait += waited;
    SELF->counts[SELF->awaited_site].contended += has_lock;
    SELF->counts[SELF->blamed].caused += waited;
}

static struct held *held_entry(word address)
{
    word level = SELF->depth;
    while (level--)
        if (SELF->held[level].lock == address)
            return &SELF->held[level];
    return 0;
}

static void stop_timing(struct held *held)
{
    word took = now() - held->since;
    if (took > RUN->clock_cost)
        SELF->counts[held->site].hold += (took - RUN->clock_cost) * held->weight;
}

static int has_lock(int result)
{
    return result == 0 || result == EOWNERDEAD;
}

void __loopfeat_called_from(int site)
{
    caller = site + 1;
}

/* `attempt` is the lock's own function that never waits. */
int __loopfeat_lock(int site, void *attempt, void *acquire, volatile void *lock)
{
    int result;
    if (!is_ready())
        return ((locker)acquire)(lock);
    site = site_of(site);
    if (SELF->depth)
        note_order(site, (word)lock);
    if (!has_lock(result = ((locker)attempt)(lock))) {
        start_waiting(site, (word)lock, 0);
        stop_waiting(has_lock(result = ((locker)acquire)(lock)));
    }
    if (has_lock(result))
        acquired(site, (word)lock);
    return result;
}

/* What follows is a time limit, perhaps after a clock, and enough zeros. */
int __loopfeat_lock_until(int site, void *attempt, void *acquire, volatile void *lock, ...)
{
    va_list more;
    long first, second;
    int result;
    va_start(more, lock);
    first = va_arg(more, long);
    second = va_arg(more, long);
    va_end(more);
    if (!is_ready())
        return ((with_more)acquire)(lock, first, second, 0);
    site = site_of(site);
    if (!has_lock(result = ((locker)attempt)(lock))) {
        start_waiting(site, (word)lock, 0);
        stop_waiting(has_lock(result = ((with_more)acquire)(lock, first, second, 0)));
    }
    if (has_lock(result))
        acquired(site, (word)lock);
    else
        SELF->counts[site].failures++;
    return result;
}

/* OpenMP's functions return nothing, or true for success. */
void __loopfeat_set_lock(int site, void *attempt, void *acquire, volatile void *lock)
{
    int is_seen = is_ready();
    if (is_seen && (site = site_of(site), SELF->depth))
        note_order(site, (word)lock);
    if (!((locker)attempt)(lock)) {
        if (is_seen)
            start_waiting(site, (word)lock, 0);
        ((void (*)(volatile void *))acquire)(lock);
        if (is_seen)
            stop_waiting(1);
    }
    if (is_seen)
        acquired(site, (word)lock);
}

/* A try that a loop repeats until it succeeds is a wait. */
int __loopfeat_try(int site, int is_openmp, int is_repeated, void *attempt, volatile void *lock)
{
    int result = ((locker)attempt)(lock), is_waiting;
    if (!is_ready())
        return result;
    site = site_of(site);
    is_waiting = SELF->awaited == (word)lock && SELF->awaited_site == (word)site;
    if (is_openmp ? result : has_lock(result)) {
        if (is_waiting)
            stop_waiting(1);
        acquired(site, (word)lock);
    } else {
        SELF->counts[site].failures++;
        if (is_repeated && !is_waiting)
            start_waiting(site, (word)lock, 0);
    }
    return result;
}

/* Just before the lock's own function. */
void *__loopfeat_release(volatile void *lock)
{
    struct held *held = chance ? held_entry((word)lock) : 0, *top, released;
    if (!held)
        return (void *)lock;
    if (held->since)
        stop_timing(held);
    for (top = &SELF->held[--SELF->depth]; held < top; held++) {
        released = held[0];
        held[0] = held[1];
        held[1] = released;
    }
    return (void *)lock;
}

/* The section goes on afterwards, and is not acquired again. */
int __loopfeat_wait(void *wait, void *condition, volatile void *lock, ...)
{
    struct held *held = chance ? held_entry((word)lock) : 0, before = {0};
    va_list more;
    long first, second;
    int result;
    va_start(more, lock);
    first = va_arg(more, long);
    second = va_arg(more, long);
    va_end(more);
    if (held) {
        before = *held;
        __loopfeat_release(lock);
        start_waiting(before.site, (word)lock, 1);
    }
    result = ((with_more)wait)(condition, (long)lock, first, second);
    if (held) {
        word time = now();
        SELF->awaited = 0;
        SELF->counts[before.site].condition += time - SELF->awaited_since;
        before.since = before.since ? time : 0;
        SELF->held[SELF->depth++] = before;
    }
    return result;
}

/* `critical` cannot be tried, so its users are counted. */
void __loopfeat_before_critical(int site, int name)
{
    word *users = &criticals[name % NAMES].users;
    if (!is_ready())
        return;
    if (SELF->depth)
        note_order(site, (word)users);
    if (__atomic_fetch_add(users, 1, RELAXED))
        start_waiting(site, (word)users, 0);
}

void __loopfeat_in_critical(int site, int name)
{
    word users = (word)&criticals[name % NAMES].users;
    if (!chance)
        return;
    if (SELF->awaited == users)
        stop_waiting(1);
    acquired(site, users);
}

void __loopfeat_after_critical(int name)
{
    if (chance)
        __atomic_fetch_sub((word *)__loopfeat_release(&criticals[name % NAMES].users), 1, RELAXED);
}

/* Around statements that could leave their section. */
void __loopfeat_lap(int is_end)
{
    struct held *held = chance && SELF->depth ? &SELF->held[SELF->depth - 1] : 0;
    if (!held || !held->since)
        return;
    if (is_end)
        SELF->counts[held->site].movable += (now() - lap_began) * held->weight;
    else
        lap_began = now();
}

void *__loopfeat_destroy(volatile void *address)
{
    int is_new;
    struct lock *lock = is_ready() ? lock_at((word)address, &is_new) : 0;
    if (lock)
        lock->generation = (lock->generation + 1) & 0xffff;
    return (void *)address;
}

void __loopfeat_thread(int is_join)
{
    attach();
    __atomic_fetch_add(is_join ? &RUN->joined : &RUN->created, 1, RELAXED);
}

static void on_thread_end(void)
{
    if (chance && SELF->depth) {
        RUN->abandoned = SELF->held[SELF->depth - 1].lock;
        RUN->abandoned_site = SELF->held[SELF->depth - 1].site;
    }
    SELF->depth = SELF->awaited = SELF->held[0].lock = chance = 0;
}

static void on_fork(void)
{
    chance = 0;
}

static void on_attach(void)
{
    int round;
    RUN->clock_cost = -1;
    for (round = 0; round < 32; round++) {
        word first = now(), took = now() - first;
        RUN->clock_cost = took < RUN->clock_cost ? took : RUN->clock_cost;
    }
    introduce();
}
