/* A loop puts up a sign while it runs, which costs one store, and loopfeat looks at the signs from
   outside. So no signal or thread disturbs the program. A loop that is seldom entered can have a
   clock instead. The buffer's length is in loops, and its option is where in it the signs lie. */
#include "core.h"

#include <time.h>

/* A whole number of pages on any processor. */
#define ROOM 65536

volatile unsigned char __loopfeat_signs[ROOM] __attribute__((aligned(ROOM)));

const int __loopfeat_on = 1;

/* It is told -1 at the start of an execution, and 1 at its end. */
void __loopfeat_clock(int loop, int direction)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    buffer->common[2 * loop] += direction * (time.tv_sec * (word)1000000000 + time.tv_nsec);
    buffer->common[2 * loop + 1] -= direction;
}

static void on_thread_end(void) {}
static void on_fork(void) {}

/* The signs have an address that the linker knows, so the file's pages are laid over them. */
static void on_attach(void)
{
    void *start = (void *)__loopfeat_signs;
    long file = syscall(SYS_openat, AT_FDCWD, __loopfeat_buffer, O_RDWR);
    if (mmap(start, ROOM, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, buffer->option) == MAP_FAILED)
        buffer->failure = SINK_FAILED;
    syscall(SYS_close, file);
    __loopfeat_signs[buffer->length] = 1;
}

/* `exit` may have been called inside a loop. */
__attribute__((destructor(101))) static void take_down(void)
{
    word number;
    for (number = 0; number <= buffer->length; number++) {
        __loopfeat_signs[number] = 0;
        if (buffer->common[2 * number + 1] == 1)
            __loopfeat_clock(number, 1);
    }
}
