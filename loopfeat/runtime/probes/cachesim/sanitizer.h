/* What a compiler calls under -fsanitize=thread: one function before each load and store, and
   one in place of each atomic operation. */

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_func_exit(void) {}

#define PLAIN(size) \
    void __tsan_read##size(void *at) { if (!take_short_cut((word)at, size, 0, CALLER)) refer((word)at, size, READ, CALLER); } \
    void __tsan_write##size(void *at) { if (!take_short_cut((word)at, size, 1, CALLER)) refer((word)at, size, WRITE, CALLER); } \
    void __tsan_unaligned_read##size(void *) __attribute__((alias("__tsan_read" #size))); \
    void __tsan_unaligned_write##size(void *) __attribute__((alias("__tsan_write" #size)));

PLAIN(1) PLAIN(2) PLAIN(4) PLAIN(8) PLAIN(16)

void __tsan_read_range(void *at, size_t size) { refer_to_range(at, size, READ, CALLER); }
void __tsan_write_range(void *at, size_t size) { refer_to_range(at, size, WRITE, CALLER); }

/* Even a comparison that fails takes the line for writing. */
__attribute__((noinline)) static void update(volatile void *at, word size, word instruction)
{
    refer((word)at, size, READ, instruction);
    refer((word)at, size, WRITE | WITH_THE_LAST, instruction);
}

#define ORDER __ATOMIC_SEQ_CST
#define UPDATE(bits, name, builtin) \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *at, uint##bits##_t value) \
    { update(at, bits / 8, CALLER); return builtin(at, value, ORDER); }
#define FETCH(bits, name) UPDATE(bits, fetch_##name, __atomic_fetch_##name)
#define ATOMIC(bits) \
    uint##bits##_t __tsan_atomic##bits##_load(volatile uint##bits##_t *at) \
    { refer((word)at, bits / 8, READ, CALLER); return __atomic_load_n(at, ORDER); } \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *at, uint##bits##_t value) \
    { refer((word)at, bits / 8, WRITE, CALLER); __atomic_store_n(at, value, ORDER); } \
    int __tsan_atomic##bits##_compare_exchange_strong(volatile uint##bits##_t *at, uint##bits##_t *old, uint##bits##_t value) \
    { update(at, bits / 8, CALLER); return __atomic_compare_exchange_n(at, old, value, 0, ORDER, ORDER); } \
    int __tsan_atomic##bits##_compare_exchange_weak(volatile uint##bits##_t *, uint##bits##_t *, uint##bits##_t) \
    __attribute__((alias("__tsan_atomic" #bits "_compare_exchange_strong"))); \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t *at, uint##bits##_t old, uint##bits##_t value) \
    { update(at, bits / 8, CALLER); return __sync_val_compare_and_swap(at, old, value); } \
    UPDATE(bits, exchange, __atomic_exchange_n) \
    FETCH(bits, add) FETCH(bits, sub) FETCH(bits, and) FETCH(bits, or) FETCH(bits, xor) FETCH(bits, nand)

ATOMIC(8) ATOMIC(16) ATOMIC(32) ATOMIC(64)

void __tsan_atomic_thread_fence(int order) { __atomic_thread_fence(ORDER); }
void __tsan_atomic_signal_fence(int order) {}
