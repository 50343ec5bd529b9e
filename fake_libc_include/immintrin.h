#ifndef __LF_IMMINTRIN_H
#define __LF_IMMINTRIN_H
#include <smmintrin.h>
#include <wmmintrin.h>

#include <_shared/avx.h>
#include <_shared/avx512.h>

#define __LF_BIT_MANIPULATION(t, U) \
    __LF_PURE(U, (U), , t, _lzcnt, _tzcnt, _blsi, _blsmsk, _blsr) \
    __LF_PURE(U, (U, U), , t, _pdep, _pext, _bzhi) \
    __LF_PURE(U, (U, unsigned, unsigned), , t, _bextr)
__LF_BIT_MANIPULATION(_u32, unsigned)
__LF_BIT_MANIPULATION(_u64, unsigned long long)
__LF_PURE(int, (int), , , _bit_scan_forward, _bit_scan_reverse, _bswap)
__LF_PURE(int, (unsigned), , , _popcnt32)
__LF_PURE(long long, (unsigned long long), , , _popcnt64)
__LF_PURE(long long, (long long), , , _bswap64)
__LF_PURE(unsigned, (unsigned, int), , , _rotl, _rotr)
__LF_PURE(__m128i, (__m128i, __m128i), _mm, _epu32, _sha1msg1, _sha1msg2, _sha1nexte, _sha256msg1, _sha256msg2)
__LF_PURE(__m128i, (__m128i, __m128i, int), _mm, _epu32, _sha1rnds4)
__LF_PURE(__m128i, (__m128i, __m128i, __m128i), _mm, _epu32, _sha256rnds2)

unsigned long long __rdtsc(void);
unsigned long long __rdtscp(unsigned *);
#define _rdtsc __rdtsc
int _rdrand32_step(unsigned *);
int _rdrand64_step(unsigned long long *);
long long _xgetbv(unsigned);
#endif
