/* The buffer: a file that every process of a run maps, so that no way of ending loses a figure.
   shared_buffer.py lays it out. Each running thread holds one slot of it for itself. A sink
   includes this once, and defines the three hooks.

   The program may define names such as `open` and `read`, so system calls are made directly. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef uint64_t word;

#define SLOTS 4096
#define RELAXED __ATOMIC_RELAXED
#define THREAD_LOCAL static __thread __attribute__((tls_model("initial-exec")))

struct buffer {
    word bytes, first_slot, slot_bytes;
    word length, option; /* from the sink's reader */
    word slots_used, failure;
    unsigned char is_held[SLOTS];
    word common[] __attribute__((aligned(64)));
};

enum { TOO_MANY_THREADS = 1, SINK_FAILED };

extern const char __loopfeat_buffer[];
static struct buffer *buffer;
static pthread_key_t thread_end;
THREAD_LOCAL void *slot;

static void on_attach(void), on_thread_end(void), on_fork(void);

static word slot_number(void)
{
    return ((char *)slot - (char *)buffer - buffer->first_slot) / buffer->slot_bytes;
}

static void release_slot(void *held)
{
    word number;
    slot = held;
    number = slot_number();
    on_thread_end();
    slot = 0;
    __atomic_store_n(&buffer->is_held[number], 0, __ATOMIC_RELEASE);
}

static void forget_slot(void)
{
    on_fork();
    slot = 0;
    pthread_setspecific(thread_end, 0);
}

static int claim_slot(void);

__attribute__((constructor(101))) static void attach(void)
{
    static const char refusal[] = "loopfeat: the probes cannot map their file\n";
    int saved = errno;
    word bytes = 0;
    long file;
    if (buffer)
        return;
    file = syscall(SYS_openat, AT_FDCWD, __loopfeat_buffer, O_RDWR);
    syscall(SYS_read, file, &bytes, sizeof bytes);
    buffer = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (buffer == MAP_FAILED) {
        syscall(SYS_write, 2, refusal, sizeof refusal - 1);
        _exit(125);
    }
    syscall(SYS_close, file);
    madvise(buffer, bytes, MADV_RANDOM);
    pthread_key_create(&thread_end, release_slot);
    pthread_atfork(0, 0, forget_slot);
    claim_slot();
    on_attach();
    errno = saved;
}

__attribute__((noinline)) static int claim_slot(void)
{
    word number;
    attach();
    for (number = 0; !slot && number < SLOTS; number++) {
        word used = buffer->slots_used;
        if (buffer->is_held[number] || __atomic_exchange_n(&buffer->is_held[number], 1, __ATOMIC_ACQUIRE))
            continue;
        while (used <= number
               && !__atomic_compare_exchange_n(&buffer->slots_used, &used, number + 1, 0, RELAXED, RELAXED))
            continue;
        slot = (char *)buffer + buffer->first_slot + number * buffer->slot_bytes;
        pthread_setspecific(thread_end, slot);
    }
    if (!slot)
        buffer->failure = TOO_MANY_THREADS;
    return slot != 0;
}
