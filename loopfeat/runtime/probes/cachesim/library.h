/* Stand-ins for the C library, which is not instrumented. The linker sends allocations here, and
   `probing/library.py` the functions on memory and strings. */
#include <string.h>

/* With clang the linker also sends here the calls that copy and clear structs. */
extern void *__real_memmove(void *, const void *, size_t) __attribute__((weak));
extern void *__real_memset(void *, int, size_t) __attribute__((weak));

/* Piece by piece, so that the two streams compete for the cache as they would. */
static void refer_to_both(const void *read, const void *other, word size, int kind, word instruction)
{
    word first = (word)read, second = (word)other, done_first = 0, done_second = 0;
    while (done_first < size || done_second < size) {
        if (done_first < size)
            done_first += refer_to_piece(first + done_first, size - done_first, READ, instruction);
        if (done_second < size)
            done_second += refer_to_piece(second + done_second, size - done_second, kind, instruction);
    }
}

static void *copy(void *to, const void *from, word size, word instruction)
{
    refer_to_both(from, to, size, WRITE, instruction);
    return (__real_memmove ? __real_memmove : memmove)(to, from, size);
}

static int compare(const unsigned char *one, const unsigned char *other, word most, int is_text, word instruction)
{
    word same = 0;
    while (same < most && one[same] == other[same] && (one[same] || !is_text))
        same++;
    refer_to_both(one, other, same + (same < most), READ, instruction);
    return same < most ? one[same] - other[same] : 0;
}

void *__loopfeat_memmove(void *to, const void *from, size_t size)
{
    return copy(to, from, size, CALLER);
}

void *__loopfeat_memset(void *to, int byte, size_t size)
{
    refer_to_range(to, size, WRITE, CALLER);
    return (__real_memset ? __real_memset : memset)(to, byte, size);
}

int __loopfeat_memcmp(const void *one, const void *other, size_t size)
{
    return compare(one, other, size, 0, CALLER);
}

int __loopfeat_strcmp(const char *one, const char *other)
{
    return compare((const void *)one, (const void *)other, -1, 1, CALLER);
}

int __loopfeat_strncmp(const char *one, const char *other, size_t most)
{
    return compare((const void *)one, (const void *)other, most, 1, CALLER);
}

size_t __loopfeat_strlen(const char *text)
{
    size_t length = strlen(text);
    refer_to_range(text, length + 1, READ, CALLER);
    return length;
}

char *__loopfeat_strcpy(char *to, const char *from)
{
    return copy(to, from, strlen(from) + 1, CALLER);
}

#define CLANG_CALLS(prefix) \
    void *prefix##memcpy(void *, const void *, size_t) __attribute__((alias("__loopfeat_memmove"))); \
    void *prefix##memmove(void *, const void *, size_t) __attribute__((alias("__loopfeat_memmove"))); \
    void *prefix##memset(void *, int, size_t) __attribute__((alias("__loopfeat_memset")));

CLANG_CALLS(__wrap_) CLANG_CALLS(__tsan_)

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__real_aligned_alloc(size_t, size_t), *__real_memalign(size_t, size_t), __real_free(void *);
int __real_posix_memalign(void **, size_t, size_t);

/* The allocator runs within the thread's turn, so that every run gets the same addresses. */
#define ALLOCATE(call, size) (__loopfeat_take_turn(), allocated(call, size, CALLER))

static void *allocated(void *block, word size, word instruction)
{
    change_blocks(0, block, size, ALLOCATED_AT | instruction);
    if (self) {
        self->allocations++;
        self->last_allocated = (word)block;
    }
    return block;
}

void *__wrap_malloc(size_t size) { return ALLOCATE(__real_malloc(size), size); }
void *__wrap_calloc(size_t count, size_t size) { return ALLOCATE(__real_calloc(count, size), count * size); }
void *__wrap_memalign(size_t unit, size_t size) { return ALLOCATE(__real_memalign(unit, size), size); }
void *__wrap_aligned_alloc(size_t unit, size_t size) { return ALLOCATE(__real_aligned_alloc(unit, size), size); }

int __wrap_posix_memalign(void **block, size_t unit, size_t size)
{
    int error;
    ALLOCATE((error = __real_posix_memalign(block, unit, size)) ? 0 : *block, size);
    return error;
}

void *__wrap_realloc(void *old, size_t size)
{
    void *block;
    __loopfeat_take_turn();
    if ((block = __real_realloc(old, size)) || !size)
        change_blocks(old, 0, 0, 0);
    return allocated(block, size, CALLER);
}

void __wrap_free(void *block)
{
    change_blocks(block, 0, 0, 0);
    __real_free(block);
}
