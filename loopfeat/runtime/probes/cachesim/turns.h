/* Threads take turns, so that the order of their references owes nothing to the scheduler.

   A round's members are the threads that are ready when it begins. Each runs alone, and queues
   its references, until it has made TURN of them or must wait. Then the queues are simulated
   together, one reference from each in turn.

   No list of blocking calls could be complete, so the kernel is asked who sleeps. A round begins,
   and a sleeper loses its turn, only when all threads are still: that state is the same whichever
   way the scheduler came to it. */
#include <dlfcn.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

#define MOST_THREADS 1024
#define TURN 4096
/* A thread that holds a lock may go on for this long, so that others seldom find it taken. */
#define LONGEST_TURN (4 * TURN)
#define QUEUE (2 * LONGEST_TURN)
#define TARGETS 1024
#define KNOWN_ENTRIES 256
#define DEEPEST_NEST 16384
/* In nanoseconds. A thread that computes this long with no reference may be spinning unseen. */
#define PATIENCE 500000000
#define SHORTEST_NAP 20000
#define LONGEST_NAP 1000000

/* An AWAY thread has no turn and has not asked for one: it sleeps, or is in a library. */
enum { UNUSED, STARTING, AWAY, READY, RUNNING, ENDED };

struct queued {
    word address, *counts;
    uint32_t size;
    unsigned char is_write, keeps_going;
};

struct thread {
    volatile int state;
    int is_member, has_overrun, locks_held, is_in_section;
    struct core *core;
    /* The stamp changes with the context and with the set of blocks, and so outdates targets. */
    word context, stamp, allocations, last_allocated;
    word added, simulated, turn_start, turns;
    long id;
    clockid_t clock;
    word progress, time_at_progress, time_at_scan;
    struct thread *creator;
    void *(*start)(void *), *argument;
    sigset_t signal_mask;
    int depth;
    /* The OpenMP level of the team that it is about to start, or 0. */
    int coming_level;
    struct target targets[TARGETS];
    struct { word parent, loop, context; } known_entries[KNOWN_ENTRIES];
    struct { word context; int openmp_level; } frames[DEEPEST_NEST];
    struct queued queue[QUEUE];
};

static struct thread *threads[MOST_THREADS], *turn_holder;
static int threads_used, is_threaded, is_locked, watcher_calls;
THREAD_LOCAL struct thread *self;

/* It never sleeps, as a sleeper would pass for a thread that waits for the program. */
static void lock(void)
{
    while (is_threaded && __atomic_exchange_n(&is_locked, 1, __ATOMIC_ACQUIRE)) {
        int saved = errno;
        syscall(SYS_sched_yield);
        errno = saved;
    }
}

static void unlock(void)
{
    __atomic_store_n(&is_locked, 0, __ATOMIC_RELEASE);
}

static void simulate_queues(void)
{
    struct thread *busy[MOST_THREADS];
    int number, count = 0, kept;
    for (number = 0; number < threads_used; number++)
        if (threads[number]->simulated != __atomic_load_n(&threads[number]->added, __ATOMIC_ACQUIRE))
            busy[count++] = threads[number];
    for (; count; count = kept)
        for (number = kept = 0; number < count; number++) {
            struct thread *thread = busy[number];
            word end = __atomic_load_n(&thread->added, __ATOMIC_ACQUIRE);
            do {
                struct queued *next = &thread->queue[thread->simulated++ % QUEUE];
                simulate(thread->core, next->address, next->size, next->is_write, next->counts);
            } while (thread->simulated != end && thread->queue[thread->simulated % QUEUE].keeps_going);
            if (thread->simulated != end)
                busy[kept++] = thread;
        }
}

/* 0 once it has ended. */
static word processor_time(const struct thread *thread)
{
    struct timespec time;
    return syscall(SYS_clock_gettime, thread->clock, &time) ? 0 : time.tv_sec * (word)1000000000 + time.tv_nsec;
}

/* The letter that `ps` shows, or Z if it is gone. */
static char kernel_state(const struct thread *thread)
{
    char path[40] = "/proc/self/task/", text[64], *end = path + 16;
    const char *name = "/stat";
    long file, length, power = 1;
    while (power * 10 <= thread->id)
        power *= 10;
    for (; power; power /= 10)
        *end++ = '0' + thread->id / power % 10;
    while ((*end++ = *name++))
        continue;
    file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0 && processor_time(thread)) {
        if (errno == ESRCH || (errno == ENOENT && !syscall(SYS_faccessat, AT_FDCWD, "/proc/self/task", F_OK)))
            return 'R';
        give_up(NO_THREAD_STATES);
    }
    length = syscall(SYS_read, file, text, sizeof text);
    syscall(SYS_close, file);
    for (length -= 3; length > 0; length--)
        if (text[length] == ')')
            return text[length + 2];
    return 'Z';
}

static int is_at_large(const struct thread *thread)
{
    return thread->state == AWAY || thread->state == RUNNING;
}

static int has_run_away(const struct thread *thread)
{
    return thread->time_at_scan > thread->time_at_progress + PATIENCE;
}

/* One thread may wake another and fall asleep between two looks, which its clock gives away. */
static int are_all_still(void)
{
    int number, ready = 0, runaways = 0;
    for (number = 0; number < threads_used; number++) {
        struct thread *thread = threads[number];
        if (thread->state == STARTING)
            return 0;
        ready += thread->state == READY;
        if (!is_at_large(thread))
            continue;
        thread->time_at_scan = processor_time(thread);
        if (thread->progress != thread->added + thread->turns) {
            thread->progress = thread->added + thread->turns;
            thread->time_at_progress = thread->time_at_scan;
        }
    }
    for (number = 0; number < threads_used; number++) {
        struct thread *thread = threads[number];
        char state = is_at_large(thread) ? kernel_state(thread) : 'S';
        if (state == 'Z' || state == 'X') {
            /* It may have woken another as it ended. */
            thread->state = ENDED;
            return are_all_still();
        }
        if (state != 'S' && !has_run_away(thread))
            return 0;
        runaways += state != 'S';
    }
    for (number = 0; number < threads_used; number++) {
        struct thread *thread = threads[number];
        if (is_at_large(thread) && !has_run_away(thread) && processor_time(thread) != thread->time_at_scan)
            return 0;
    }
    if (runaways && ready)
        run->notes |= USED_THE_CLOCK;
    return 1;
}

static int wake_next_member(void)
{
    int number;
    for (number = 0; number < threads_used; number++) {
        struct thread *thread = threads[number];
        if (thread->is_member) {
            thread->is_member = 0;
            thread->turns++;
            turn_holder = thread;
            __atomic_store_n(&thread->state, RUNNING, __ATOMIC_RELEASE);
            if (thread != self)
                syscall(SYS_futex, &thread->state, FUTEX_WAKE_PRIVATE, 1);
            return 1;
        }
    }
    return 0;
}

/* All must be still. */
static void begin_round(void)
{
    int number;
    simulate_queues();
    for (number = 0; number < threads_used; number++) {
        threads[number]->is_member = threads[number]->state == READY;
        if (threads[number]->state == ENDED)
            threads[number]->state = UNUSED;
    }
    wake_next_member();
}

/* Ends the thread's turn, if it has one, and sleeps until its next. */
static void wait_for_turn(struct thread *thread)
{
    int saved = errno;
    lock();
    thread->state = READY;
    if (turn_holder == thread)
        turn_holder = 0;
    if (!turn_holder && !wake_next_member() && are_all_still())
        begin_round();
    /* The next may soon block, so the watcher must not nap for long. */
    if (!__atomic_exchange_n(&watcher_calls, 1, RELAXED))
        syscall(SYS_futex, &watcher_calls, FUTEX_WAKE_PRIVATE, 1);
    unlock();
    while (__atomic_load_n(&thread->state, __ATOMIC_ACQUIRE) == READY)
        syscall(SYS_futex, &thread->state, FUTEX_WAIT_PRIVATE, READY, 0);
    thread->turn_start = thread->added;
    errno = saved;
}

static int count_in_state(int state)
{
    int number, count = 0;
    for (number = 0; number < threads_used; number++)
        count += threads[number]->state == state;
    return count;
}

/* A thread of our own, which passes the turn on when its holder sleeps or ends. */
static void *watch_turns(void *unused)
{
    struct timespec nap = {0, SHORTEST_NAP};
    word last_added = 0;
    int is_over = 0;
    syscall(SYS_prctl, PR_SET_TIMERSLACK, 1000);
    while (!is_over) {
        /* Only a long nap is worth breaking. */
        int expected = nap.tv_nsec < LONGEST_NAP / 4;
        __atomic_store_n(&watcher_calls, expected, RELAXED);
        syscall(SYS_futex, &watcher_calls, FUTEX_WAIT_PRIVATE, expected, &nap);
        nap.tv_nsec = watcher_calls != expected ? SHORTEST_NAP : nap.tv_nsec + nap.tv_nsec / 2;
        nap.tv_nsec = nap.tv_nsec < LONGEST_NAP ? nap.tv_nsec : LONGEST_NAP;
        if (__atomic_exchange_n(&is_locked, 1, __ATOMIC_ACQUIRE))
            continue;
        if (turn_holder && turn_holder->added != last_added) {
            last_added = turn_holder->added;
        } else if (are_all_still()) {
            is_over = count_in_state(UNUSED) + count_in_state(ENDED) == threads_used;
            if (count_in_state(READY) || is_over) {
                if (turn_holder && turn_holder->state == RUNNING)
                    turn_holder->state = AWAY;
                turn_holder = 0;
                if (!wake_next_member())
                    begin_round();
                nap.tv_nsec = SHORTEST_NAP;
            }
        }
        unlock();
    }
    return unused;
}
