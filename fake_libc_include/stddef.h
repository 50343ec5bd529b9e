#ifndef __LF_STDDEF_H
#define __LF_STDDEF_H
#include <_shared/null.h>
#include <_shared/size_t.h>
#include <_shared/wchar_t.h>
#ifdef __LF_ILP32
typedef int ptrdiff_t;
#else
typedef long ptrdiff_t;
#endif
typedef struct {
    long long __integer;
    long double __floating;
} max_align_t;
#define offsetof(type, member) __builtin_offsetof(type, member)
#if __STDC_VERSION__ > 201710L
/* Not typeof(nullptr), which older compilers lack; the layout is the same. */
typedef void *nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif
