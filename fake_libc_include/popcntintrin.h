#ifndef __LF_POPCNTINTRIN_H
#define __LF_POPCNTINTRIN_H
#include <_shared/simd.h>
__LF_PURE(int, (unsigned), _mm, , _popcnt_u32)
__LF_PURE(long long, (unsigned long long), _mm, , _popcnt_u64)
#endif
