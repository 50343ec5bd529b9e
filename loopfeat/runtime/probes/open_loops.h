/* For a sink that must know which loops are open, and defines three more hooks for that.
   A thread's slot is its stack of open loops, and a guard holds a depth in it. */
#include "core.h"

#define STACK ((int *)slot)
#define CAPACITY ((int)(buffer->slot_bytes / sizeof(int)))

const int __loopfeat_on = 1;

THREAD_LOCAL int depth;
/* A signal handler's loop must not break into a probe. */
THREAD_LOCAL volatile int is_busy;

/* `on_enter` runs before `depth` grows, and `on_unwind` must bring it down to `kept`.
   A loop is lost if its start or its end goes unseen. */
static void on_enter(int loop), on_unwind(int kept), on_lost(int loop);

__attribute__((noinline)) int __loopfeat_enter(int loop)
{
    if (!slot && !claim_slot())
        return 0;
    if (is_busy || depth == CAPACITY) {
        on_lost(loop);
        return 0;
    }
    is_busy = 1;
    STACK[depth] = loop;
    on_enter(loop);
    depth++;
    is_busy = 0;
    return depth;
}

int __loopfeat_depth(void)
{
    return depth;
}

/* Closes every loop above this depth: after a longjmp there may be several. */
void __loopfeat_unwind(int kept)
{
    if (depth <= kept)
        return;
    is_busy = 1;
    on_unwind(kept);
    is_busy = 0;
}

__attribute__((noinline)) void __loopfeat_leave(int *guard)
{
    if (*guard)
        __loopfeat_unwind(*guard - 1);
    *guard = 0;
}

/* The thread goes on with another stack, where its open loops are not seen. */
void __loopfeat_abandon(void)
{
    int level;
    for (level = 0; level < depth; level++)
        on_lost(STACK[level]);
    __loopfeat_unwind(0);
}

static void on_thread_end(void)
{
    __loopfeat_unwind(0);
}
