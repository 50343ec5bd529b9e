/* What the threads of OpenMP teams do between their barriers, summed for each construct.

   Work is a thread's processor time, which does not depend on how many cores it had to share. An
   epoch is the time between two barriers, and costs as much as its longest thread. The buffer's
   length is in constructs, and its option asks for the times of critical sections too. */
#include "core.h"

#include <time.h>

/* The largest of the threads' sums in each epoch, added up. */
struct peak {
    word epoch, largest, total;
};

struct construct {
    word executions, work, alone, elapsed, locks, guarded, most_threads;
    struct peak longest;
    word is_held, unused[5];
};

struct own {
    word epoch, work;
};

/* After the constructs comes one for all teams together, and then one for the run. */
#define CONSTRUCTS ((struct construct *)buffer->common)
#define TEAMS ((int)buffer->length)
#define RUN (&CONSTRUCTS[TEAMS + 1])
#define OWN ((struct own *)slot)
/* In nanoseconds. So short a time between two probes has no room for another thread's turn. */
#define UNBROKEN 20000
#define ALL_TIMED 1024
#define ONE_IN 16

extern int omp_get_level(void) __attribute__((weak)), omp_get_num_threads(void) __attribute__((weak)),
    omp_get_thread_num(void) __attribute__((weak));

static word started, team_started, team_epoch, is_team_open;
static long first_process;

THREAD_LOCAL word last_wall, last_work, epoch, resumed, loop_began, alone_began, timed_from;
THREAD_LOCAL word locks, guarded, locks_at_loop, guarded_at_loop, sections;
THREAD_LOCAL int is_member, open_sections;

static word read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * (word)1000000000 + time.tv_nsec;
}

/* The thread's own clock is a system call, so it is read only after a longer time. */
static word work_so_far(void)
{
    word wall = read_clock(CLOCK_MONOTONIC), work = last_work + (wall - last_wall);
    if (wall - last_wall > UNBROKEN) {
        work = read_clock(CLOCK_THREAD_CPUTIME_ID);
        wall = read_clock(CLOCK_MONOTONIC);
    }
    last_wall = wall;
    return last_work = work > last_work ? work : last_work;
}

/* A nested team's time is part of the work of the thread that starts it. */
static int is_seen(void)
{
    return is_member && omp_get_level() == 1;
}

static void add(word *sum, word amount)
{
    if (amount)
        __atomic_fetch_add(sum, amount, RELAXED);
}

static void add_work(int number, word work, word new_locks, word new_guarded)
{
    struct construct *construct = &CONSTRUCTS[number];
    struct peak *peak = &construct->longest;
    word threads = omp_get_num_threads();
    if (OWN[number].epoch != epoch)
        OWN[number] = (struct own){epoch, 0};
    OWN[number].work += work;
    while (__atomic_exchange_n(&construct->is_held, 1, __ATOMIC_ACQUIRE))
        syscall(SYS_sched_yield);
    if (peak->epoch != epoch)
        *peak = (struct peak){epoch, 0, peak->total};
    if (OWN[number].work > peak->largest) {
        peak->total += OWN[number].work - peak->largest;
        peak->largest = OWN[number].work;
    }
    construct->work += work;
    construct->locks += new_locks;
    construct->guarded += new_guarded;
    construct->executions += omp_get_thread_num() == 0;
    if (threads > construct->most_threads)
        construct->most_threads = threads;
    __atomic_store_n(&construct->is_held, 0, __ATOMIC_RELEASE);
    if (threads == 1)
        add(&construct->alone, work);
}

/* It returns 0 for a team inside another, or beside it. */
unsigned long long __loopfeat_open_team(void)
{
    if (!omp_get_level || omp_get_level() || syscall(SYS_getpid) != first_process
        || __atomic_exchange_n(&is_team_open, 1, __ATOMIC_ACQUIRE))
        return 0;
    team_started = read_clock(CLOCK_MONOTONIC);
    return team_epoch += (word)1 << 32;
}

void __loopfeat_close_team(unsigned long long team, int loop)
{
    word elapsed = read_clock(CLOCK_MONOTONIC) - team_started;
    if (!team)
        return;
    CONSTRUCTS[TEAMS].elapsed += elapsed;
    if (loop >= 0)
        CONSTRUCTS[loop].elapsed += elapsed;
    __atomic_store_n(&is_team_open, 0, __ATOMIC_RELEASE);
}

void __loopfeat_join(unsigned long long team)
{
    if (!team || (!slot && !claim_slot()))
        return;
    is_member = 1;
    epoch = team;
    locks = guarded = 0;
    resumed = work_so_far();
}

void __loopfeat_arrive(void)
{
    if (!is_seen())
        return;
    add_work(TEAMS, work_so_far() - resumed, locks, guarded);
    locks = guarded = 0;
}

void __loopfeat_resume(void)
{
    if (!is_seen())
        return;
    epoch++;
    resumed = work_so_far();
}

void __loopfeat_part(unsigned long long team)
{
    if (!team)
        return;
    __loopfeat_arrive();
    is_member = 0;
}

/* It returns when the loop began, by the wall's clock. */
unsigned long long __loopfeat_begin_loop(void)
{
    if (!is_seen())
        return 0;
    loop_began = work_so_far();
    locks_at_loop = locks;
    guarded_at_loop = guarded;
    return last_wall;
}

void __loopfeat_end_loop(int loop)
{
    if (is_seen())
        add_work(loop, work_so_far() - loop_began, locks - locks_at_loop, guarded - guarded_at_loop);
}

/* After the loop's barrier, if it has one. */
void __loopfeat_left_loop(int loop, unsigned long long began)
{
    if (began && omp_get_thread_num() == 0)
        CONSTRUCTS[loop].elapsed += last_wall - began;
}

void __loopfeat_begin_alone(void)
{
    if (is_seen())
        alone_began = work_so_far();
}

void __loopfeat_end_alone(void)
{
    if (is_seen() && omp_get_num_threads() > 1)
        add(&CONSTRUCTS[TEAMS].alone, work_so_far() - alone_began);
}

void __loopfeat_lock(void)
{
    locks++;
}

/* Inside a critical section. To time them all would make them longer. */
void __loopfeat_guard(void)
{
    locks++;
    if (buffer->option && !open_sections++ && (++sections <= ALL_TIMED || sections % ONE_IN == 0))
        timed_from = read_clock(CLOCK_MONOTONIC);
}

void __loopfeat_unguard(void)
{
    word took;
    if (!buffer->option || --open_sections || !timed_from)
        return;
    took = read_clock(CLOCK_MONOTONIC) - timed_from;
    if (took > RUN->guarded)
        guarded += (took - RUN->guarded) * (sections <= ALL_TIMED ? 1 : ONE_IN);
    timed_from = 0;
}

__attribute__((destructor(101))) void __loopfeat_end(void)
{
    if (syscall(SYS_getpid) != first_process)
        return;
    RUN->elapsed = read_clock(CLOCK_MONOTONIC) - started;
    RUN->is_held = is_team_open;
}

static void on_thread_end(void) {}

static void on_fork(void)
{
    is_member = 0;
}

static void on_attach(void)
{
    int round;
    /* What a reading of the clock costs. */
    RUN->guarded = -1;
    for (round = 0; round < 32; round++) {
        word first = read_clock(CLOCK_MONOTONIC), took = read_clock(CLOCK_MONOTONIC) - first;
        RUN->guarded = took < RUN->guarded ? took : RUN->guarded;
    }
    first_process = syscall(SYS_getpid);
    started = read_clock(CLOCK_MONOTONIC);
}
