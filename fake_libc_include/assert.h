#ifndef __LF_ASSERT_H
#define __LF_ASSERT_H
#include <_shared/libc.h>
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
#define static_assert _Static_assert
#endif

/* Outside the guard, because each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(e) ((void)0)
#else
#define assert(e) ((e) ? (void)0 : __assert_fail(#e, __FILE__, __LINE__, __func__))
#endif
