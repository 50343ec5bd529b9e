/* A loop puts up a sign while it runs, which costs one store, and loopfeat looks at the signs from
   outside. So no signal or thread disturbs the program. The buffer's length is in signs. */
#include "core.h"

/* A whole number of pages on any processor. */
#define ROOM 65536

volatile unsigned char __loopfeat_signs[ROOM] __attribute__((aligned(ROOM)));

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

__attribute__((destructor(101))) static void take_down(void)
{
    word number;
    for (number = 0; number <= buffer->length; number++)
        __loopfeat_signs[number] = 0;
}
