#ifndef __LF_TMMINTRIN_H
#define __LF_TMMINTRIN_H
#include <pmmintrin.h>
#define __LF_SSSE3(w, I) \
    __LF_PURE(I, (I, I), w, _epi16, _hadd, _hadds, _hsub, _hsubs, _maddubs, _mulhrs, _sign) \
    __LF_PURE(I, (I, I), w, , _hadd_epi32, _hsub_epi32, _sign_epi32, _sign_epi8, _shuffle_epi8) \
    __LF_PURE(I, (I), w##_abs, , _epi8, _epi16, _epi32) \
    __LF_PURE(I, (I, I, int), w, , _alignr_epi8)
__LF_SSSE3(_mm, __m128i)
#endif
