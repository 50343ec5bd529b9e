/* Writes the records that verify/events.py reads. The buffer's length is in records. */
#include "core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOTHING, READ, WRITE, LIFETIME_START, REGION, VALUE, ENTRY, PASS, ITERATION, EXIT, CALL, RETURN,
    TOP, EFFECT, RESUME, ORIGIN, LOADED, FREE
};
enum { BYTES_PER_EVENT = 16, ERRNO_SITE = 0, ONLY_IN_LOOPS = 1 };

struct event { uint32_t site; uint16_t kind, thread; uint64_t value, width; };
struct log { word count, threads; struct event events[]; };
struct __loopfeat_scope { int site, is_open, has_failed; };

#define LOG ((struct log *)buffer->common)

/* A slot's number would not do: a later thread gets it again, and would seem to be the same. */
THREAD_LOCAL uint16_t thread;
THREAD_LOCAL long open_loops;
THREAD_LOCAL int has_looped, known_errno;
/* What a comparison reads of the array or the key counts as read by `qsort` or `bsearch` itself. */
THREAD_LOCAL struct search { int site; uintptr_t base, bytes, key, size; } search;

/* Unlike the slots, the log is written from end to end. */
static void on_attach(void) { madvise(buffer, buffer->first_slot, MADV_NORMAL); }
static void on_thread_end(void) {}
static void on_fork(void) { thread = 0; }

__attribute__((noinline)) static void emit(int kind, int site, uint64_t value, uint64_t width) {
    if (!buffer) return;
    while (__atomic_load_n(&LOG->count, RELAXED) > buffer->length) {
        if (buffer->option != ONLY_IN_LOOPS) return;
        /* Its reader will stop the program, and needs the processor until then. */
        syscall(SYS_ppoll, 0, 0, 0, 0, 0);
    }
    if (buffer->option == ONLY_IN_LOOPS && !open_loops && kind != ENTRY) return;
    if (!thread) thread = __atomic_add_fetch(&LOG->threads, 1, RELAXED);
    /* A long reference costs its reader more, so it takes more of the budget. */
    word cost = kind == LIFETIME_START ? 1 : 1 + width / BYTES_PER_EVENT;
    word at = __atomic_fetch_add(&LOG->count, cost, RELAXED);
    if (at + cost > buffer->length) return;
    /* The log may be read meanwhile, so the kind comes last. */
    LOG->events[at] = (struct event){site, NOTHING, thread, value, width};
    __atomic_store_n(&LOG->events[at].kind, kind, __ATOMIC_RELEASE);
}

/* A change that the program did not make is the library's. It is told before it can matter. */
static void notice_errno(void) {
    if (errno != known_errno) emit(WRITE, ERRNO_SITE, (uintptr_t)&errno, sizeof errno);
    known_errno = errno;
}

__attribute__((noinline)) static void refer(int kind, int site, const volatile void *at, size_t width) {
    if (at == &errno && kind == WRITE) known_errno = errno;
    if (at == &errno) notice_errno();
    if (kind == READ && ((uintptr_t)at - search.base < search.bytes || (uintptr_t)at - search.key < search.size))
        site = search.site;
    if (has_looped && width) emit(kind, site, (uintptr_t)at, width);
}

void __loopfeat_read(int site, const volatile void *at, size_t width) { refer(READ, site, at, width); }
void __loopfeat_write(int site, const volatile void *at, size_t width) { refer(WRITE, site, at, width); }
void __loopfeat_lifetime_start(int site, const volatile void *at, size_t width) {
    if (at && width) emit(LIFETIME_START, site, (uintptr_t)at, width);
}
void __loopfeat_region(int site) { if (open_loops) emit(REGION, site, 0, 0); }
void __loopfeat_value(int site, long value) { emit(VALUE, site, value, 0); }
void __loopfeat_loaded(int site, long value) { if (open_loops) emit(LOADED, site, value, 0); }
void __loopfeat_top(int site, long value) { emit(TOP, site, value, 0); }
void __loopfeat_origin(int site, const volatile void *at) { emit(ORIGIN, site, (uintptr_t)at, 0); }
void __loopfeat_effect(int site) { if (has_looped) emit(EFFECT, site, 0, 0); }
void __loopfeat_iteration(int site) { emit(ITERATION, site, 0, 0); }
int __loopfeat_call(int site, int *frame) { emit(CALL, site, (uintptr_t)frame, 0); return site; }
void __loopfeat_return(int *site) { emit(RETURN, *site, 0, 0); }
void __loopfeat_resume(int site, int *frame) { emit(RESUME, site, (uintptr_t)frame, 0); }

/* An unnamed object moves to a home in its function's frame, which no probe's block can end. */
void *__loopfeat_unnamed(int site, void *home, const volatile void *value, size_t size) {
    __loopfeat_lifetime_start(site, home, size);
    return memmove(home, (const void *)value, size);
}

/* A loop is entered once its initialiser has run, so at the top of its first pass. */
void __loopfeat_pass(struct __loopfeat_scope *loop, long index) {
    notice_errno();
    emit(loop->is_open ? PASS : ENTRY, loop->site, index, 0);
    open_loops += !loop->is_open;
    has_looped = loop->is_open = 1;
}

int __loopfeat_test(struct __loopfeat_scope *loop, int holds) {
    loop->has_failed = !holds;
    return holds;
}

void __loopfeat_exit(struct __loopfeat_scope *loop) {
    notice_errno();
    if (loop->is_open) emit(EXIT, loop->site, loop->has_failed, 0);
    open_loops -= loop->is_open;
}

/* Each of these has two sites: that of its reads, and then that of its writes. */
void *__loopfeat_memmove(int site, void *to, const void *from, size_t size) {
    refer(READ, site, from, size);
    refer(WRITE, site + 1, to, size);
    return memmove(to, from, size);
}

void *__loopfeat_memcpy(int site, void *to, const void *from, size_t size) {
    return __loopfeat_memmove(site, to, from, size);
}

void *__loopfeat_memset(int site, void *to, int byte, size_t size) {
    refer(WRITE, site + 1, to, size);
    return memset(to, byte, size);
}

int __loopfeat_memcmp(int site, const void *one, const void *other, size_t size) {
    refer(READ, site, one, size);
    refer(READ, site, other, size);
    return memcmp(one, other, size);
}

size_t __loopfeat_strlen(int site, const char *text) {
    size_t length = strlen(text);
    refer(READ, site, text, length + 1);
    return length;
}

char *__loopfeat_strcpy(int site, char *to, const char *from) {
    return __loopfeat_memmove(site, to, from, strlen(from) + 1);
}

int __loopfeat_strncmp(int site, const char *one, const char *other, size_t most) {
    size_t same = 0;
    while (same < most && one[same] && one[same] == other[same]) same++;
    refer(READ, site, one, same + (same < most));
    refer(READ, site, other, same + (same < most));
    return strncmp(one, other, most);
}

int __loopfeat_strcmp(int site, const char *one, const char *other) {
    return __loopfeat_strncmp(site, one, other, strlen(one) + 1);
}

void *__loopfeat_mempcpy(int site, void *to, const void *from, size_t size) {
    return (char *)__loopfeat_memmove(site, to, from, size) + size;
}

void __loopfeat_bzero(int site, void *to, size_t size) { __loopfeat_memset(site, to, 0, size); }

void *__loopfeat_memchr(int site, const void *bytes, int byte, size_t size) {
    char *found = memchr(bytes, byte, size);
    refer(READ, site, bytes, found ? (size_t)(found - (const char *)bytes) + 1 : size);
    return found;
}

size_t __loopfeat_strnlen(int site, const char *text, size_t most) {
    const char *end = __loopfeat_memchr(site, text, 0, most);
    return end ? (size_t)(end - text) : most;
}

char *__loopfeat_strchr(int site, const char *text, int letter) {
    return __loopfeat_memchr(site, text, letter, strlen(text) + 1);
}

char *__loopfeat_stpcpy(int site, char *to, const char *from) {
    return __loopfeat_strcpy(site, to, from) + strlen(from);
}

char *__loopfeat_strncpy(int site, char *to, const char *from, size_t size) {
    size_t length = __loopfeat_strnlen(site, from, size);
    refer(WRITE, site + 1, to, size);
    memset(to + length, 0, size - length);
    return memcpy(to, from, length);
}

char *__loopfeat_strcat(int site, char *to, const char *from) {
    __loopfeat_strcpy(site, to + __loopfeat_strlen(site, to), from);
    return to;
}

void *__loopfeat_malloc(int site, size_t size) {
    void *block = malloc(size);
    __loopfeat_lifetime_start(site, block, size);
    return block;
}

void __loopfeat_free(int site, void *block) {
    if (block && open_loops) emit(FREE, site + 1, (uintptr_t)block, 0);
    free(block);
}

void *__loopfeat_calloc(int site, size_t count, size_t size) {
    void *block = calloc(count, size);
    __loopfeat_lifetime_start(site, block, count * size);
    return block;
}

void __loopfeat_qsort(int site, void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    struct search outer = search;
    refer(READ, site, base, count * size);
    search = (struct search){site, (uintptr_t)base, count * size, 0, 0};
    qsort(base, count, size, compare);
    search = outer;
    refer(WRITE, site + 1, base, count * size);
}

void *__loopfeat_bsearch(int site, const void *key, const void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    struct search outer = search;
    search = (struct search){site, (uintptr_t)base, count * size, (uintptr_t)key, size};
    void *found = bsearch(key, base, count, size, compare);
    search = outer;
    return found;
}

/* What a format's conversions read and write. Numbered arguments end the search. */
static void follow_format(int site, const char *at, va_list arguments) {
    while ((at = strchr(at, '%'))) {
        long precision = -1;
        int is_wide = 0, halvings = 0;
        at += 1 + strspn(at + 1, "-+ #'0123456789");
        if (*at == '*') at++, (void)va_arg(arguments, int);
        if (*at == '.' && *++at == '*') at++, precision = va_arg(arguments, int);
        else if (at[-1] == '.')
            for (precision = 0; *at >= '0' && *at <= '9'; at++) precision = 10 * precision + *at - '0';
        for (; *at && strchr("hlLqjzt", *at); at++) halvings += *at == 'h', is_wide |= *at != 'h';
        if (*at == 's' && !is_wide) {
            const char *text = va_arg(arguments, const char *);
            if (text) __loopfeat_strnlen(site, text, precision < 0 ? strlen(text) + 1 : (size_t)precision);
        } else if (*at == 'n') refer(WRITE, site + 1, va_arg(arguments, void *), is_wide ? 8 : 4 >> halvings);
        else if (*at == 'm') refer(READ, site, &errno, sizeof errno);
        else if (!*at || !strchr("%aAeEfFgGcdiouxXps", *at)) return;
        else if (strchr("aAeEfFgG", *at) && at[-1] == 'L') (void)va_arg(arguments, long double);
        else if (strchr("aAeEfFgG", *at)) (void)va_arg(arguments, double);
        else if (*at != '%') (void)(is_wide || *at == 'p' ? va_arg(arguments, long) : va_arg(arguments, int));
        at++;
    }
}

static int print(int site, char *to, const size_t *room, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    refer(READ, site, format, strlen(format) + 1);
    follow_format(site, format, copy);
    va_end(copy);
    int length = room ? vsnprintf(to, *room, format, arguments) : vsprintf(to, format, arguments);
    if (length >= 0) refer(WRITE, site + 1, to, room && *room <= (size_t)length ? *room : length + 1u);
    return length;
}

int __loopfeat_snprintf(int site, char *to, size_t room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print(site, to, &room, format, arguments);
    va_end(arguments);
    return length;
}

int __loopfeat_sprintf(int site, char *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print(site, to, 0, format, arguments);
    va_end(arguments);
    return length;
}
