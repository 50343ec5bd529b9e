#ifndef __LF_WMMINTRIN_H
#define __LF_WMMINTRIN_H
#include <emmintrin.h>
__LF_PURE(__m128i, (__m128i, __m128i), _mm, _si128, _aesenc, _aesenclast, _aesdec, _aesdeclast)
__LF_PURE(__m128i, (__m128i), _mm, _si128, _aesimc)
__LF_PURE(__m128i, (__m128i, int), _mm, _si128, _aeskeygenassist)
__LF_PURE(__m128i, (__m128i, __m128i, int), _mm, _si128, _clmulepi64)
#endif
