#ifndef __LF_PMMINTRIN_H
#define __LF_PMMINTRIN_H
#include <emmintrin.h>
#define __LF_SSE3(w, F, D) \
    __LF_PURE(F, (F, F), w, _ps, _addsub, _hadd, _hsub) __LF_PURE(F, (F), w, _ps, _movehdup, _moveldup) \
    __LF_PURE(D, (D, D), w, _pd, _addsub, _hadd, _hsub) __LF_PURE(D, (D), w, _pd, _movedup)
__LF_SSE3(_mm, __m128, __m128d)
#define _mm_lddqu_si128 _mm_loadu_si128
#define _mm_loaddup_pd _mm_load_sd
#define _MM_DENORMALS_ZERO_OFF 0x0
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(mode) _mm_setcsr((mode) | (~_MM_DENORMALS_ZERO_MASK & _mm_getcsr()))
#endif
