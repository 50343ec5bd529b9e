/* Simulating caches. The compiler reports each load and store, and probes in the text report
   loops, arrays and synchronisation. The buffer's length is in loops. */
#include "open_loops.h"

#include "cachesim/storage.h"
#include "cachesim/cache.h"
#include "cachesim/hierarchy.h"
#include "cachesim/blocks.h"
#include "cachesim/records.h"
#include "cachesim/short_cuts.h"
#include "cachesim/turns.h"

/* Within the calling instruction, whose line is wanted. */
#define CALLER ((word)__builtin_return_address(0) - 1)
#define PIECE_BYTES 64

enum { READ, WRITE, WITH_THE_LAST };

extern int omp_get_level(void) __attribute__((weak));

static word blocks_changed;
static long process;

static void set_context(struct thread *thread, word context)
{
    short_cut_epoch++;
    thread->context = context;
    thread->stamp = blocks_changed * MOST_CONTEXTS + context;
}

/* A member of an OpenMP team is in the loops that were open around its parallel region. */
static word inherited_context(const struct thread *thread)
{
    const struct thread *creator = thread->creator;
    int level = creator && omp_get_level ? omp_get_level() : 0, frame;
    if (!level)
        return 0;
    for (frame = creator->depth - 1; frame >= 0; frame--)
        if (creator->frames[frame].openmp_level < level)
            return creator->frames[frame].context;
    return level > 1 && creator->creator != thread ? inherited_context(creator) : 0;
}

__attribute__((noinline)) static void next_turn(struct thread *thread)
{
    thread->coming_level = 0;
    wait_for_turn(thread);
    set_context(thread, thread->depth ? thread->context : inherited_context(thread));
}

/* A thread that has started a team waits for it, or it would be a whole turn ahead. */
static int must_wait(struct thread *thread)
{
    return thread->state != RUNNING
           || (thread->coming_level && is_threaded && omp_get_level() >= thread->coming_level);
}

/* If it succeeds, the thread has the turn, and must clear `is_busy`. */
static int begin_probe(void)
{
    if (!self && run && !is_busy && !(run->notes & SAW_PROCESS))
        run->notes |= SAW_FOREIGN_THREAD;
    if (!self || is_busy)
        return 0;
    is_busy = 1;
    if (must_wait(self))
        next_turn(self);
    return 1;
}

__attribute__((noinline)) static void enqueue(struct thread *thread, word address, word size, int kind, word *counts)
{
    struct queued *next = &thread->queue[thread->added % QUEUE];
    next->address = address;
    next->counts = counts;
    next->size = size;
    next->is_write = kind & WRITE;
    next->keeps_going = kind & WITH_THE_LAST || thread->is_in_section;
    thread->is_in_section = thread->locks_held > 0;
    __atomic_store_n(&thread->added, thread->added + 1, __ATOMIC_RELEASE);
}

__attribute__((noinline)) static void aim_anew(struct thread *thread, struct target *target, word address, word instruction)
{
    target->instruction = instruction;
    target->stamp = thread->stamp;
    lock();
    aim(target, address, thread->context, thread->core - cores);
    unlock();
}

/* A copy's reads and writes are one instruction with two targets. */
static inline struct target *target_for(struct thread *thread, word instruction, int kind)
{
    return &thread->targets[(instruction / 2 + (kind & WRITE)) % TARGETS];
}

static inline int is_aimed(const struct thread *thread, const struct target *target, word address, word instruction)
{
    return target->instruction == instruction && target->stamp == thread->stamp && address - target->low < target->span;
}

__attribute__((noinline)) static void refer(word address, word size, int kind, word instruction)
{
    struct thread *thread = self;
    struct target *target;
    if (!thread || is_busy) {
        if (thread)
            run->notes |= SKIPPED_HANDLER;
        begin_probe();
        return;
    }
    is_busy = 1;
    if (is_threaded) {
        word made = kind & WITH_THE_LAST ? 0 : thread->added - thread->turn_start;
        if (must_wait(thread) || made >= (thread->locks_held ? LONGEST_TURN : TURN)) {
            thread->has_overrun = thread->locks_held > 0;
            next_turn(thread);
        }
    }
    target = target_for(thread, instruction, kind);
    if (!is_aimed(thread, target, address, instruction))
        aim_anew(thread, target, address, instruction);
    if (is_threaded)
        enqueue(thread, address, size, kind, target->counts);
    else
        open_short_cut(target, address, simulate(cores, address, size, kind & WRITE, target->counts));
    is_busy = 0;
}

static word refer_to_piece(word address, word most, int kind, word instruction)
{
    word room = PIECE_BYTES - address % PIECE_BYTES, size = most < room ? most : room;
    refer(address, size, kind, instruction);
    return size;
}

static void refer_to_range(const void *start, word size, int kind, word instruction)
{
    word done = 0;
    while (done < size)
        done += refer_to_piece((word)start + done, size - done, kind, instruction);
}

static void change_blocks(const volatile void *ended, const volatile void *start, word bytes, word array)
{
    if (!begin_probe())
        return;
    lock();
    if (ended)
        remove_blocks((word)ended, (word)ended + 1);
    add_block((word)start, bytes, array);
    blocks_changed++;
    unlock();
    set_context(self, self->context);
    is_busy = 0;
}

void __loopfeat_take_turn(void)
{
    if (begin_probe())
        is_busy = 0;
}

/* Threads that leave a barrier all begin the next round together. It can be a cleanup. */
void __loopfeat_meet(int *unused)
{
    if (self)
        self->coming_level = 0;
    if (!is_threaded || !self || is_busy)
        return;
    is_busy = 1;
    next_turn(self);
    is_busy = 0;
}

void __loopfeat_before_team(void)
{
    if (!omp_get_level || !begin_probe())
        return;
    self->coming_level = omp_get_level() + 1;
    is_busy = 0;
}

void __loopfeat_before_lock(void)
{
    if (!begin_probe())
        return;
    if (is_threaded && !self->locks_held && self->added - self->turn_start >= TURN)
        next_turn(self);
    self->locks_held++;
    is_busy = 0;
}

/* If others may be waiting for the lock, one of them gets it before this thread can again. */
void __loopfeat_after_unlock(int *unused)
{
    if (!self || !self->locks_held || --self->locks_held)
        return;
    self->is_in_section = 0;
    if (self->has_overrun)
        __loopfeat_meet(0);
    self->has_overrun = 0;
}

void __loopfeat_set_guard(int *guard, int value)
{
    *guard = value;
}

int __loopfeat_get_guard(const int *guard)
{
    return *guard;
}

void __loopfeat_begin_local(const volatile void **guard, const volatile void *start, size_t bytes, int array)
{
    change_blocks(0, *guard = start, bytes, array);
}

void __loopfeat_end_local(const volatile void **start)
{
    change_blocks(*start, 0, 0, 0);
}

/* The compiler cannot tell where the result points, and so reports what goes through it. */
void *__loopfeat_disguise(const volatile void *pointer)
{
    return (void *)pointer;
}

size_t __loopfeat_allocations(void)
{
    return self ? self->allocations : 0;
}

/* A call that allocated only this block is an allocator, and its caller has the better name. */
void __loopfeat_name_block(const volatile void *start, size_t allocations_before, int array)
{
    word low, high;
    struct block *block;
    if (__loopfeat_allocations() != allocations_before + 1 || !begin_probe())
        return;
    lock();
    if ((block = block_at((word)start, &low, &high)) && block->start == self->last_allocated)
        block->array = array;
    blocks_changed++;
    unlock();
    set_context(self, self->context);
    is_busy = 0;
}

#include "cachesim/threads.h"
#include "cachesim/sanitizer.h"
#include "cachesim/library.h"

static void on_lost(int loop)
{
    IS_LOST[loop] = 1;
}

static void on_enter(int loop)
{
    struct thread *thread = self;
    __typeof__(&*thread->known_entries) known;
    if (!thread) {
        on_lost(loop);
        return;
    }
    if (must_wait(thread))
        next_turn(thread);
    known = &thread->known_entries[loop % KNOWN_ENTRIES];
    if (!known->context || known->parent != thread->context || known->loop != (word)loop) {
        lock();
        known->context = context_within(known->parent = thread->context, known->loop = loop);
        unlock();
    }
    thread->frames[depth].context = known->context;
    thread->frames[depth].openmp_level = omp_get_level ? omp_get_level() : 0;
    thread->depth = depth + 1;
    set_context(thread, known->context);
}

static void on_unwind(int kept)
{
    struct thread *thread = self;
    depth = kept;
    if (!thread)
        return;
    if (thread->state != RUNNING)
        next_turn(thread);
    thread->depth = kept;
    set_context(thread, kept ? thread->frames[kept - 1].context : inherited_context(thread));
}

__attribute__((destructor(101))) void __loopfeat_end(void)
{
    /* A child of vfork has its parent's queues. */
    if (syscall(SYS_getpid) != process || is_busy)
        return;
    is_busy = 1;
    lock();
    simulate_queues();
    unlock();
    is_busy = 0;
}

/* Only the first process is simulated. */
static void on_fork(void)
{
    run->notes |= SAW_PROCESS;
    self = 0;
    short_cut_epoch++;
}

static void on_attach(void)
{
    struct range *variable;
    run = (void *)buffer->common;
    if (run->most_threads) {
        on_fork();
        return;
    }
    process = syscall(SYS_getpid);
    machine = &run->machine;
    run->load_offset = (word)__loopfeat_buffer - run->linked_anchor;
    for (variable = VARIABLES; variable < VARIABLES + run->variables; variable++)
        add_block(variable->start + run->load_offset, variable->end - variable->start, variable->array);
    become(turn_holder = new_thread(), RUNNING);
}
