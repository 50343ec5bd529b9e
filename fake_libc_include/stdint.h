#ifndef __LF_STDINT_H
#define __LF_STDINT_H
#include <_shared/intn.h>
#include <_shared/intptr_t.h>
#include <_shared/libc.h>
#include <_shared/uintn.h>
#include <_shared/wchar_limits.h>
typedef int8_t int_least8_t;
typedef int16_t int_least16_t;
typedef int32_t int_least32_t;
typedef int64_t int_least64_t;
typedef uint8_t uint_least8_t;
typedef uint16_t uint_least16_t;
typedef uint32_t uint_least32_t;
typedef uint64_t uint_least64_t;
typedef int8_t int_fast8_t;
#ifdef __LF_ILP32
typedef int32_t int_fast16_t;
typedef int32_t int_fast32_t;
typedef uint32_t uint_fast16_t;
typedef uint32_t uint_fast32_t;
typedef unsigned uintptr_t;
typedef long long intmax_t;
typedef unsigned long long uintmax_t;
#else
typedef int64_t int_fast16_t;
typedef int64_t int_fast32_t;
typedef uint64_t uint_fast16_t;
typedef uint64_t uint_fast32_t;
typedef unsigned long uintptr_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
#endif
typedef int64_t int_fast64_t;
typedef uint8_t uint_fast8_t;
typedef uint64_t uint_fast64_t;
#define INT8_MIN (-128)
#define INT8_MAX 127
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define INT_LEAST8_MIN (-128)
#define INT_LEAST8_MAX 127
#define INT_LEAST16_MIN (-32768)
#define INT_LEAST16_MAX 32767
#define INT_LEAST32_MIN (-2147483647 - 1)
#define INT_LEAST32_MAX 2147483647
#define INT_LEAST64_MIN (-9223372036854775807L - 1)
#define INT_LEAST64_MAX 9223372036854775807L
#define INT_FAST8_MIN (-128)
#define INT_FAST8_MAX 127
#ifdef __LF_ILP32
#define INT_FAST16_MIN (-2147483647 - 1)
#define INT_FAST16_MAX 2147483647
#define INT_FAST32_MIN (-2147483647 - 1)
#define INT_FAST32_MAX 2147483647
#define UINT_FAST16_MAX 4294967295U
#define UINT_FAST32_MAX 4294967295U
#define INTPTR_MIN (-2147483647 - 1)
#define INTPTR_MAX 2147483647
#define PTRDIFF_MIN (-2147483647 - 1)
#define PTRDIFF_MAX 2147483647
#define UINTPTR_MAX 4294967295U
#define SIZE_MAX 4294967295U
#define INT64_C(n) n##LL
#define INTMAX_C(n) n##LL
#define UINT64_C(n) n##ULL
#define UINTMAX_C(n) n##ULL
#else
#define INT_FAST16_MIN (-9223372036854775807L - 1)
#define INT_FAST16_MAX 9223372036854775807L
#define INT_FAST32_MIN (-9223372036854775807L - 1)
#define INT_FAST32_MAX 9223372036854775807L
#define UINT_FAST16_MAX 18446744073709551615UL
#define UINT_FAST32_MAX 18446744073709551615UL
#define INTPTR_MIN (-9223372036854775807L - 1)
#define INTPTR_MAX 9223372036854775807L
#define PTRDIFF_MIN (-9223372036854775807L - 1)
#define PTRDIFF_MAX 9223372036854775807L
#define UINTPTR_MAX 18446744073709551615UL
#define SIZE_MAX 18446744073709551615UL
#define INT64_C(n) n##L
#define INTMAX_C(n) n##L
#define UINT64_C(n) n##UL
#define UINTMAX_C(n) n##UL
#endif
#define INT_FAST64_MIN (-9223372036854775807L - 1)
#define INT_FAST64_MAX 9223372036854775807L
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define UINT_LEAST8_MAX 255
#define UINT_LEAST16_MAX 65535
#define UINT_LEAST32_MAX 4294967295U
#define UINT_LEAST64_MAX 18446744073709551615UL
#define UINT_FAST8_MAX 255
#define UINT_FAST64_MAX 18446744073709551615UL
#define INTMAX_MIN (-9223372036854775807L - 1)
#define INTMAX_MAX 9223372036854775807L
#define SIG_ATOMIC_MIN (-2147483647 - 1)
#define SIG_ATOMIC_MAX 2147483647
#define WINT_MIN 0U
#define WINT_MAX 4294967295U
#define UINTMAX_MAX 18446744073709551615UL
#define INT8_C(n) n
#define INT16_C(n) n
#define INT32_C(n) n
#define UINT8_C(n) n
#define UINT16_C(n) n
#define UINT32_C(n) n##U
#if __STDC_VERSION__ > 201710L || defined _GNU_SOURCE
#define INT8_WIDTH 8
#define INT16_WIDTH 16
#define INT32_WIDTH 32
#define INT64_WIDTH 64
#define INT_LEAST8_WIDTH 8
#define INT_LEAST16_WIDTH 16
#define INT_LEAST32_WIDTH 32
#define INT_LEAST64_WIDTH 64
#define INT_FAST8_WIDTH 8
#ifdef __LF_ILP32
#define INT_FAST16_WIDTH 32
#define INT_FAST32_WIDTH 32
#define UINT_FAST16_WIDTH 32
#define UINT_FAST32_WIDTH 32
#define INTPTR_WIDTH 32
#define UINTPTR_WIDTH 32
#define PTRDIFF_WIDTH 32
#define SIZE_WIDTH 32
#else
#define INT_FAST16_WIDTH 64
#define INT_FAST32_WIDTH 64
#define UINT_FAST16_WIDTH 64
#define UINT_FAST32_WIDTH 64
#define INTPTR_WIDTH 64
#define UINTPTR_WIDTH 64
#define PTRDIFF_WIDTH 64
#define SIZE_WIDTH 64
#endif
#define INT_FAST64_WIDTH 64
#define UINT8_WIDTH 8
#define UINT16_WIDTH 16
#define UINT32_WIDTH 32
#define UINT64_WIDTH 64
#define UINT_LEAST8_WIDTH 8
#define UINT_LEAST16_WIDTH 16
#define UINT_LEAST32_WIDTH 32
#define UINT_LEAST64_WIDTH 64
#define UINT_FAST8_WIDTH 8
#define UINT_FAST64_WIDTH 64
#define INTMAX_WIDTH 64
#define UINTMAX_WIDTH 64
#define SIG_ATOMIC_WIDTH 32
#ifdef __LF_WCHAR
#define WCHAR_WIDTH __LF_WCHAR_BITS
#else
#define WCHAR_WIDTH 32
#endif
#define WINT_WIDTH 32
#endif
#endif
