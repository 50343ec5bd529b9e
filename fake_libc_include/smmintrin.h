#ifndef __LF_SMMINTRIN_H
#define __LF_SMMINTRIN_H
#include <popcntintrin.h>
#include <tmmintrin.h>
#define __LF_SSE4_FLOATS(w, t, V) \
    __LF_PURE(V, (V), w, t, _ceil, _floor) __LF_PURE(V, (V, int), w, t, _round) \
    __LF_PURE(V, (V, V, int), w, t, _blend) __LF_PURE(V, (V, V, V), w, t, _blendv)
#define __LF_SSE4(w, si, F, D, I) \
    __LF_SSE4_FLOATS(w, _ps, F) __LF_SSE4_FLOATS(w, _pd, D) \
    __LF_PURE(F, (F, F, int), w, , _dp_ps) \
    __LF_PURE(I, (I, I), w, , _min_epi8, _min_epi32, _min_epu16, _min_epu32, _max_epi8, _max_epi32, _max_epu16, _max_epu32) \
    __LF_PURE(I, (I, I), w, , _mul_epi32, _mullo_epi32, _packus_epi32, _cmpeq_epi64, _cmpgt_epi64) \
    __LF_PURE(I, (I, I, int), w, , _blend_epi16, _mpsadbw_epu8) \
    __LF_PURE(I, (I, I, I), w, , _blendv_epi8) \
    __LF_PURE(I, (__m128i), w, _epi16, _cvtepi8, _cvtepu8) \
    __LF_PURE(I, (__m128i), w, _epi32, _cvtepi8, _cvtepu8, _cvtepi16, _cvtepu16) \
    __LF_PURE(I, (__m128i), w, _epi64, _cvtepi8, _cvtepu8, _cvtepi16, _cvtepu16, _cvtepi32, _cvtepu32) \
    __LF_PURE(I, (I, int, int), w, , _insert_epi8, _insert_epi32) \
    __LF_PURE(I, (I, long long, int), w, , _insert_epi64) \
    __LF_PURE(int, (I, int), w, , _extract_epi8, _extract_epi32) \
    __LF_PURE(long long, (I, int), w, , _extract_epi64) \
    __LF_PURE(int, (I, I), w, si, _testz, _testc, _testnzc)
__LF_SSE4(_mm, _si128, __m128, __m128d, __m128i)
__LF_PURE(__m128, (__m128, __m128), _mm, _ss, _ceil, _floor)
__LF_PURE(__m128, (__m128, __m128, int), _mm, , _round_ss, _insert_ps)
__LF_PURE(__m128d, (__m128d, __m128d), _mm, _sd, _ceil, _floor)
__LF_PURE(__m128d, (__m128d, __m128d, int), _mm, , _round_sd, _dp_pd)
__LF_PURE(__m128i, (__m128i), _mm, , _minpos_epu16)
__LF_PURE(int, (__m128, int), _mm, , _extract_ps)
__LF_PURE(int, (__m128i), _mm, , _test_all_ones)
__LF_PURE(int, (__m128i, __m128i), _mm, , _test_all_zeros, _test_mix_ones_zeros)
__LF_PURE(int, (__m128i, __m128i, int), _mm, , _cmpistri, _cmpistra, _cmpistrc, _cmpistro, _cmpistrs, _cmpistrz)
__LF_PURE(int, (__m128i, int, __m128i, int, int), _mm, , _cmpestri, _cmpestra, _cmpestrc, _cmpestro, _cmpestrs, _cmpestrz)
__LF_PURE(__m128i, (__m128i, __m128i, int), _mm, , _cmpistrm)
__LF_PURE(__m128i, (__m128i, int, __m128i, int, int), _mm, , _cmpestrm)
__LF_PURE(unsigned, (unsigned, unsigned char), _mm, , _crc32_u8)
__LF_PURE(unsigned, (unsigned, unsigned short), _mm, , _crc32_u16)
__LF_PURE(unsigned, (unsigned, unsigned), _mm, , _crc32_u32)
__LF_PURE(unsigned long long, (unsigned long long, unsigned long long), _mm, , _crc32_u64)
#define _mm_stream_load_si128 _mm_loadu_si128
#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12
#define _SIDD_UBYTE_OPS 0
#define _SIDD_UWORD_OPS 1
#define _SIDD_SBYTE_OPS 2
#define _SIDD_SWORD_OPS 3
#define _SIDD_CMP_EQUAL_ANY 0
#define _SIDD_CMP_RANGES 4
#define _SIDD_CMP_EQUAL_EACH 8
#define _SIDD_CMP_EQUAL_ORDERED 12
#define _SIDD_POSITIVE_POLARITY 0
#define _SIDD_NEGATIVE_POLARITY 16
#define _SIDD_MASKED_POSITIVE_POLARITY 32
#define _SIDD_MASKED_NEGATIVE_POLARITY 48
#define _SIDD_LEAST_SIGNIFICANT 0
#define _SIDD_MOST_SIGNIFICANT 64
#define _SIDD_BIT_MASK 0
#define _SIDD_UNIT_MASK 64
#endif
