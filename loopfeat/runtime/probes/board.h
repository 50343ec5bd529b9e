/* The board: a file that every process of a run maps, so that no way of ending loses a figure.
   measuring/board.py lays it out. Each running thread holds one slab of it for itself.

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

#define SLABS 4096
#define RELAXED __ATOMIC_RELAXED
#define THREAD_LOCAL static __thread __attribute__((tls_model("initial-exec")))

struct board {
    word bytes, first_slab, slab_bytes, loops, counter;
    word slabs_used, failure, elapsed, probe_cost;
    unsigned char is_held[SLABS];
    word tallies[] __attribute__((aligned(64)));
};

enum failure { TOO_MANY_THREADS = 1, NO_COUNTER };

extern const char __loopfeat_board[];
static struct board *board;
static pthread_key_t thread_end;
THREAD_LOCAL void *slab;

static void on_attach(void), on_thread_end(void), on_fork(void);

static void release_slab(void *held)
{
    word number = ((char *)held - (char *)board - board->first_slab) / board->slab_bytes;
    on_thread_end();
    slab = 0;
    __atomic_store_n(&board->is_held[number], 0, __ATOMIC_RELEASE);
}

static void forget_slab(void)
{
    on_fork();
    slab = 0;
    pthread_setspecific(thread_end, 0);
}

static int claim_slab(void);

__attribute__((constructor(101))) static void attach(void)
{
    static const char refusal[] = "loopfeat: the probes cannot map their file\n";
    int saved = errno;
    word bytes = 0;
    long file;
    if (board)
        return;
    file = syscall(SYS_openat, AT_FDCWD, __loopfeat_board, O_RDWR);
    syscall(SYS_read, file, &bytes, sizeof bytes);
    board = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (board == MAP_FAILED) {
        syscall(SYS_write, 2, refusal, sizeof refusal - 1);
        _exit(125);
    }
    syscall(SYS_close, file);
    madvise(board, bytes, MADV_RANDOM);
    pthread_key_create(&thread_end, release_slab);
    pthread_atfork(0, 0, forget_slab);
    claim_slab();
    on_attach();
    errno = saved;
}

__attribute__((noinline)) static int claim_slab(void)
{
    word number;
    attach();
    for (number = 0; !slab && number < SLABS; number++) {
        word used = board->slabs_used;
        if (board->is_held[number] || __atomic_exchange_n(&board->is_held[number], 1, __ATOMIC_ACQUIRE))
            continue;
        while (used <= number
               && !__atomic_compare_exchange_n(&board->slabs_used, &used, number + 1, 0, RELAXED, RELAXED))
            continue;
        slab = (char *)board + board->first_slab + number * board->slab_bytes;
        pthread_setspecific(thread_end, slab);
    }
    if (!slab)
        board->failure = TOO_MANY_THREADS;
    return slab != 0;
}
