#ifndef __LF_SHARED_AVX512_H
#define __LF_SHARED_AVX512_H
/* The common part of AVX-512 F, VL, BW and DQ. */
#include <_shared/avx.h>
typedef float __m512 __attribute__((__vector_size__(64)));
typedef double __m512d __attribute__((__vector_size__(64)));
typedef long long __m512i __attribute__((__vector_size__(64)));
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned __mmask32;
typedef unsigned long long __mmask64;

#define __LF_LIST(...) __VA_ARGS__
#define __LF_MASKED(V, K, parameters, w, t, ...) \
    __LF_PURE(V, (V, K, __LF_LIST parameters), w##_mask, t, __VA_ARGS__) \
    __LF_PURE(V, (K, __LF_LIST parameters), w##_maskz, t, __VA_ARGS__)
#define __LF_TESTS(w, t, V, K, ...) \
    __LF_PURE(K, (V, V), w, t##_mask, __VA_ARGS__) __LF_PURE(K, (K, V, V), w##_mask, t##_mask, __VA_ARGS__)
#define __LF_CMP(w, t, V, K) __LF_PURE(K, (V, V, int), w, t##_mask, _cmp) __LF_PURE(K, (K, V, V, int), w##_mask, t##_mask, _cmp)
#define __LF_ANY_LANES(w, t, V, K, I) \
    __LF_CMP(w, t, V, K) __LF_MASKED(V, K, (V), w, t, _mov) __LF_MASKED(V, K, (V, V), w, t, _add, _sub, _min, _max) \
    __LF_PURE(V, (K, V, V), w, t, _mask_blend) __LF_PURE(V, (V, I, V), w, t, _permutex2var)
#define __LF_FLOAT_LANES(w, t, V, K, I) \
    __LF_ANY_LANES(w, t, V, K, I) \
    __LF_MASKED(V, K, (V, V), w, t, _mul, _div, _and, _or, _xor) \
    __LF_MASKED(V, K, (V), w, t, _sqrt, _compress, _expand) \
    __LF_PURE(V, (V, K, V, V), w##_mask, t, _fmadd, _fmsub, _fnmadd) \
    __LF_PURE(V, (K, V, V, V), w##_maskz, t, _fmadd, _fmsub, _fnmadd) \
    __LF_PURE(V, (V, V, V, K), w##_mask3, t, _fmadd, _fmsub, _fnmadd) \
    __LF_PURE(V, (V), w, t, _rcp14, _getexp) __LF_PURE(V, (V, int), w, t, _roundscale) __LF_PURE(V, (V, V), w, t, _scalef)
#define __LF_INTEGER_LANES(w, bits, I, K) \
    __LF_ANY_LANES(w, _epi##bits, I, K, I) __LF_CMP(w, _epu##bits, I, K) \
    __LF_TESTS(w, _epi##bits, I, K, _cmpeq, _cmpneq, _cmplt, _cmple, _cmpgt, _cmpge, _test, _testn) \
    __LF_TESTS(w, _epu##bits, I, K, _cmpeq, _cmpneq, _cmplt, _cmple, _cmpgt, _cmpge) \
    __LF_PURE(I, (K), w, _epi##bits, _movm) __LF_PURE(K, (I), w, , _movepi##bits##_mask)
#define __LF_WORD_LANES(w, t, I, K) \
    __LF_MASKED(I, K, (I, I), w, t, _mullo, _and, _andnot, _or, _xor) __LF_MASKED(I, K, (I), w, t, _compress, _expand) \
    __LF_PURE(I, (I, I), w, t, _or, _xor, _rolv, _rorv) __LF_PURE(I, (I, int), w, t, _rol, _ror) \
    __LF_PURE(I, (I, I, int), w, t, _alignr) __LF_PURE(I, (I, I, I, int), w, t, _ternarylogic) \
    __LF_PURE(I, (I), w, t, _lzcnt, _popcnt, _conflict)
/* Kn is the mask for lanes of n bits. */
#define __LF_AVX512(w, F, D, I, K8, K16, K32) \
    __LF_FLOAT_LANES(w, _ps, F, K32, I) __LF_FLOAT_LANES(w, _pd, D, __mmask8, I) \
    __LF_INTEGER_LANES(w, 8, I, K8) __LF_INTEGER_LANES(w, 16, I, K16) \
    __LF_INTEGER_LANES(w, 32, I, K32) __LF_INTEGER_LANES(w, 64, I, __mmask8) \
    __LF_WORD_LANES(w, _epi32, I, K32) __LF_WORD_LANES(w, _epi64, I, __mmask8) \
    __LF_MASKED(I, K8, (I, I), w, , _shuffle_epi8) \
    __LF_PURE(I, (I, I), w, , _min_epi64, _max_epi64, _min_epu64, _max_epu64, _mullo_epi64, _srav_epi64) \
    __LF_PURE(I, (I, I), w, , _sllv_epi16, _srlv_epi16, _srav_epi16, _permutexvar_epi8, _permutexvar_epi16) \
    __LF_PURE(I, (I, I, I), w, , _dpbusd_epi32, _dpwssd_epi32) \
    __LF_PURE(I, (I), w, , _abs_epi64) __LF_PURE(D, (I), w, _pd, _cvtepi64, _cvtepu64) \
    __LF_PURE(I, (D), w, _epi64, _cvtpd, _cvttpd)
__LF_AVX512(_mm, __m128, __m128d, __m128i, __mmask16, __mmask8, __mmask8)
__LF_AVX512(_mm256, __m256, __m256d, __m256i, __mmask32, __mmask16, __mmask8)
__LF_AVX512(_mm512, __m512, __m512d, __m512i, __mmask64, __mmask32, __mmask16)

#define __LF_ONLY_512(t, V, K, E) \
    __LF_PURE(E, (V), _mm512_reduce, t, _add, _mul, _min, _max) \
    __LF_PURE(E, (K, V), _mm512_mask_reduce, t, _add, _mul, _min, _max) \
    __LF_PURE(V, (__m512i, V), _mm512, t, _permutexvar) __LF_PURE(V, (V), _mm512, t, _abs)
#define __LF_FLOATS_512(t, V, K, E, lanes) \
    __LF_FLOATS(_mm512, t, V, E, lanes) __LF_FLOATS_FROM_AVX(_mm512, t, V, __m512i) __LF_ONLY_512(t, V, K, E) \
    __LF_TESTS(_mm512, t, V, K, _cmpeq, _cmpneq, _cmplt, _cmple) \
    __LF_PURE(V, (V), _mm512, t, _ceil, _floor, _rsqrt14) __LF_PURE(V, (lanes(E)), _mm512, t, _setr)
#define __LF_PARTS(V, H, Q, kind, half, h, quarter, q) \
    __LF_PURE(V, (H), _mm512, kind##256_##kind##512, _cast, _zext) __LF_PURE(H, (V), _mm512, kind##512_##kind##256, _cast) \
    __LF_PURE(V, (Q), _mm512, kind##128_##kind##512, _cast, _zext) __LF_PURE(Q, (V), _mm512, kind##512_##kind##128, _cast) \
    __LF_PURE(H, (V, int), _mm512, half##h, _extract) __LF_PURE(V, (V, H, int), _mm512, half, _insert) \
    __LF_PURE(Q, (V, int), _mm512, quarter##q, _extract) __LF_PURE(V, (V, Q, int), _mm512, quarter, _insert)
#define __LF_MASKS(bits, K) \
    __LF_PURE(K, (K, K), , _mask##bits, _kand, _kandn, _kor, _kxor, _kxnor) __LF_PURE(K, (K), , _mask##bits, _knot)
__LF_FLOATS_512(_ps, __m512, __mmask16, float, __LF_16)
__LF_FLOATS_512(_pd, __m512d, __mmask8, double, __LF_8)
__LF_ONLY_512(_epi32, __m512i, __mmask16, int)
__LF_ONLY_512(_epi64, __m512i, __mmask8, long long)
__LF_INTEGERS(_mm512, _si512, __m512i)
__LF_INTEGERS_FROM_AVX2(_mm512, __m512, __m512d, __m512i)
__LF_CASTS(_mm512, si512, __m512, __m512d, __m512i)
__LF_PARTS(__m512, __m256, __m128, ps, f32x8, _ps, f32x4, _ps)
__LF_PARTS(__m512d, __m256d, __m128d, pd, f64x4, _pd, f64x2, _pd)
__LF_PARTS(__m512i, __m256i, __m128i, si, i64x4, _epi64, i32x4, _epi32)
__LF_MASKS(8, __mmask8) __LF_MASKS(16, __mmask16) __LF_MASKS(32, __mmask32) __LF_MASKS(64, __mmask64)
__LF_PURE(__mmask16, (__mmask16, __mmask16), _mm512, , _kand, _kandn, _kor, _kxor)
__LF_PURE(__mmask16, (__mmask16), _mm512, , _knot)
__LF_PURE(__mmask8, (unsigned), , , _cvtu32_mask8)
__LF_PURE(__mmask16, (unsigned), , , _cvtu32_mask16)
__LF_PURE(__mmask32, (unsigned), , , _cvtu32_mask32)
__LF_PURE(__mmask64, (unsigned long long), , , _cvtu64_mask64)
__LF_PURE(unsigned, (__mmask16), , , _cvtmask16_u32)
__LF_PURE(unsigned long long, (__mmask64), , , _cvtmask64_u64)
__LF_PURE(__m512i, (__m512i, __m512i), _mm512, , _min_epi8, _min_epi32, _min_epu16, _min_epu32, _max_epi8, _max_epi32, _max_epu16, _max_epu32)
__LF_PURE(__m512i, (__m512i, __m512i), _mm512, , _mul_epi32, _mullo_epi32, _packus_epi32, _maddubs_epi16, _mulhrs_epi16, _shuffle_epi8)
__LF_PURE(__m512i, (__m512i, __m512i), _mm512, , _and_epi32, _and_epi64, _andnot_epi32, _andnot_epi64)
__LF_PURE(__m512i, (__m512i, __m512i, int), _mm512, , _alignr_epi8, _shuffle_i32x4, _shuffle_i64x2, _clmulepi64_epi128)
__LF_PURE(__m512i, (__m512i, unsigned), _mm512, , _slli_epi32, _srli_epi32, _srai_epi32, _slli_epi64, _srli_epi64, _srai_epi64)
__LF_PURE(__m512i, (__m512i, int), _mm512, , _bslli_epi128, _bsrli_epi128, _permutex_epi64)
__LF_PURE(__m512i, (__m512i, unsigned), _mm512, , _shuffle_epi32)
__LF_PURE(__m512i, (__m512i), _mm512_abs, , _epi8, _epi16)
__LF_PURE(__m512i, (__m256i), _mm512, , _cvtepi8_epi16, _cvtepu8_epi16, _cvtepi16_epi32, _cvtepu16_epi32, _cvtepi32_epi64, _cvtepu32_epi64, _broadcast_i64x4)
__LF_PURE(__m512i, (__m128i), _mm512, , _cvtepi8_epi32, _cvtepu8_epi32, _broadcast_i32x4)
__LF_PURE(__m512i, (long long), _mm512, , _set1_epi64)
__LF_PURE(__m512i, (__LF_32(char), __LF_32(char)), _mm512, , _set_epi8)
__LF_PURE(__m512i, (__LF_32(short)), _mm512, , _set_epi16)
__LF_PURE(__m512i, (__LF_16(int)), _mm512, _epi32, _set, _setr)
__LF_PURE(__m512i, (__LF_8(long long)), _mm512, _epi64, _set, _setr)
__LF_PURE(__m512i, (void), _mm512, _epi32, _setzero, _undefined)
__LF_PURE(__m256i, (__m512i), _mm512, , _cvtepi16_epi8, _cvtepi32_epi16, _cvtepi64_epi32, _cvtsepi16_epi8, _cvtsepi32_epi16)
__LF_PURE(__m128i, (__m256i), _mm256, , _cvtepi16_epi8, _cvtepi32_epi16, _cvtepi32_epi8, _cvtepi64_epi32)
__LF_PURE(__m128i, (__m512i), _mm512, _epi8, _cvtepi32, _cvtsepi32, _cvtusepi32)
__LF_PURE(__m256i, (__m512d), _mm512, _epi32, _cvtpd, _cvttpd)
__LF_PURE(__m256i, (__m512, int), _mm512, , _cvtps_ph)
__LF_PURE(__m256, (__m512d), _mm512, , _cvtpd_ps)
__LF_PURE(__m512, (__m256i), _mm512, , _cvtph_ps)
__LF_PURE(__m512, (__m128), _mm512, , _broadcast_f32x4)
__LF_PURE(__m512, (__m512), _mm512, _ps, _movehdup, _moveldup)
__LF_PURE(__m512, (__m512, __m512, int), _mm512, , _shuffle_f32x4)
__LF_PURE(__m512d, (__m512d, __m512d, int), _mm512, , _shuffle_f64x2)
__LF_PURE(__m512d, (__m256), _mm512, , _cvtps_pd)
__LF_PURE(__m512d, (__m256i), _mm512, , _cvtepi32_pd)

#define _mm512_loadu_ps(...) __LF_LOAD(__m512, __VA_ARGS__)
#define _mm512_load_ps _mm512_loadu_ps
#define _mm512_storeu_ps(...) __LF_STORE(__m512, __VA_ARGS__)
#define _mm512_store_ps _mm512_storeu_ps
#define _mm512_stream_ps _mm512_storeu_ps
#define _mm512_loadu_pd(...) __LF_LOAD(__m512d, __VA_ARGS__)
#define _mm512_load_pd _mm512_loadu_pd
#define _mm512_storeu_pd(...) __LF_STORE(__m512d, __VA_ARGS__)
#define _mm512_store_pd _mm512_storeu_pd
#define _mm512_stream_pd _mm512_storeu_pd
#define _mm512_loadu_si512(...) __LF_LOAD(__m512i, __VA_ARGS__)
#define _mm512_load_si512 _mm512_loadu_si512
#define _mm512_storeu_si512(...) __LF_STORE(__m512i, __VA_ARGS__)
#define _mm512_store_si512 _mm512_storeu_si512
#define _mm512_stream_si512 _mm512_storeu_si512
#define _mm512_stream_load_si512 _mm512_loadu_si512
#define _mm_loadu_epi8 _mm_loadu_si128
#define _mm_loadu_epi16 _mm_loadu_si128
#define _mm_loadu_epi32 _mm_loadu_si128
#define _mm_loadu_epi64 _mm_loadu_si128
#define _mm_storeu_epi8 _mm_storeu_si128
#define _mm_storeu_epi16 _mm_storeu_si128
#define _mm_storeu_epi32 _mm_storeu_si128
#define _mm_storeu_epi64 _mm_storeu_si128
#define _mm256_loadu_epi8 _mm256_loadu_si256
#define _mm256_loadu_epi16 _mm256_loadu_si256
#define _mm256_loadu_epi32 _mm256_loadu_si256
#define _mm256_loadu_epi64 _mm256_loadu_si256
#define _mm256_storeu_epi8 _mm256_storeu_si256
#define _mm256_storeu_epi16 _mm256_storeu_si256
#define _mm256_storeu_epi32 _mm256_storeu_si256
#define _mm256_storeu_epi64 _mm256_storeu_si256
#define _mm512_loadu_epi8 _mm512_loadu_si512
#define _mm512_loadu_epi16 _mm512_loadu_si512
#define _mm512_loadu_epi32 _mm512_loadu_si512
#define _mm512_loadu_epi64 _mm512_loadu_si512
#define _mm512_load_epi32 _mm512_loadu_si512
#define _mm512_load_epi64 _mm512_loadu_si512
#define _mm512_storeu_epi8 _mm512_storeu_si512
#define _mm512_storeu_epi16 _mm512_storeu_si512
#define _mm512_storeu_epi32 _mm512_storeu_si512
#define _mm512_storeu_epi64 _mm512_storeu_si512
#define _mm512_store_epi32 _mm512_storeu_si512
#define _mm512_store_epi64 _mm512_storeu_si512

typedef struct { unsigned _BitInt(512) __lanes : 512; } __masked512;
#define __LF_MASK_LOAD(w, t, V, bits, v, mask, p) w##_mask_mov##t(v, mask, __LF_LOAD_SOME(V, bits, p))
#define __LF_MASKZ_LOAD(w, t, V, bits, mask, p) w##_maskz_mov##t(mask, __LF_LOAD_SOME(V, bits, p))
#define __LF_MASK_STORE(w, t, V, bits, p, mask, v) __LF_STORE_SOME(V, bits, p, w##_maskz_mov##t(mask, v))
#define _mm_mask_loadu_ps(...) __LF_MASK_LOAD(_mm, _ps, __m128, 128, __VA_ARGS__)
#define _mm_maskz_loadu_ps(...) __LF_MASKZ_LOAD(_mm, _ps, __m128, 128, __VA_ARGS__)
#define _mm_mask_storeu_ps(...) __LF_MASK_STORE(_mm, _ps, __m128, 128, __VA_ARGS__)
#define _mm_mask_loadu_pd(...) __LF_MASK_LOAD(_mm, _pd, __m128d, 128, __VA_ARGS__)
#define _mm_maskz_loadu_pd(...) __LF_MASKZ_LOAD(_mm, _pd, __m128d, 128, __VA_ARGS__)
#define _mm_mask_storeu_pd(...) __LF_MASK_STORE(_mm, _pd, __m128d, 128, __VA_ARGS__)
#define _mm_mask_loadu_epi8(...) __LF_MASK_LOAD(_mm, _epi8, __m128i, 128, __VA_ARGS__)
#define _mm_maskz_loadu_epi8(...) __LF_MASKZ_LOAD(_mm, _epi8, __m128i, 128, __VA_ARGS__)
#define _mm_mask_storeu_epi8(...) __LF_MASK_STORE(_mm, _epi8, __m128i, 128, __VA_ARGS__)
#define _mm_mask_loadu_epi16(...) __LF_MASK_LOAD(_mm, _epi16, __m128i, 128, __VA_ARGS__)
#define _mm_maskz_loadu_epi16(...) __LF_MASKZ_LOAD(_mm, _epi16, __m128i, 128, __VA_ARGS__)
#define _mm_mask_storeu_epi16(...) __LF_MASK_STORE(_mm, _epi16, __m128i, 128, __VA_ARGS__)
#define _mm_mask_loadu_epi32(...) __LF_MASK_LOAD(_mm, _epi32, __m128i, 128, __VA_ARGS__)
#define _mm_maskz_loadu_epi32(...) __LF_MASKZ_LOAD(_mm, _epi32, __m128i, 128, __VA_ARGS__)
#define _mm_mask_storeu_epi32(...) __LF_MASK_STORE(_mm, _epi32, __m128i, 128, __VA_ARGS__)
#define _mm_mask_loadu_epi64(...) __LF_MASK_LOAD(_mm, _epi64, __m128i, 128, __VA_ARGS__)
#define _mm_maskz_loadu_epi64(...) __LF_MASKZ_LOAD(_mm, _epi64, __m128i, 128, __VA_ARGS__)
#define _mm_mask_storeu_epi64(...) __LF_MASK_STORE(_mm, _epi64, __m128i, 128, __VA_ARGS__)
#define _mm256_mask_loadu_ps(...) __LF_MASK_LOAD(_mm256, _ps, __m256, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_ps(...) __LF_MASKZ_LOAD(_mm256, _ps, __m256, 256, __VA_ARGS__)
#define _mm256_mask_storeu_ps(...) __LF_MASK_STORE(_mm256, _ps, __m256, 256, __VA_ARGS__)
#define _mm256_mask_loadu_pd(...) __LF_MASK_LOAD(_mm256, _pd, __m256d, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_pd(...) __LF_MASKZ_LOAD(_mm256, _pd, __m256d, 256, __VA_ARGS__)
#define _mm256_mask_storeu_pd(...) __LF_MASK_STORE(_mm256, _pd, __m256d, 256, __VA_ARGS__)
#define _mm256_mask_loadu_epi8(...) __LF_MASK_LOAD(_mm256, _epi8, __m256i, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_epi8(...) __LF_MASKZ_LOAD(_mm256, _epi8, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_storeu_epi8(...) __LF_MASK_STORE(_mm256, _epi8, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_loadu_epi16(...) __LF_MASK_LOAD(_mm256, _epi16, __m256i, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_epi16(...) __LF_MASKZ_LOAD(_mm256, _epi16, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_storeu_epi16(...) __LF_MASK_STORE(_mm256, _epi16, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_loadu_epi32(...) __LF_MASK_LOAD(_mm256, _epi32, __m256i, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_epi32(...) __LF_MASKZ_LOAD(_mm256, _epi32, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_storeu_epi32(...) __LF_MASK_STORE(_mm256, _epi32, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_loadu_epi64(...) __LF_MASK_LOAD(_mm256, _epi64, __m256i, 256, __VA_ARGS__)
#define _mm256_maskz_loadu_epi64(...) __LF_MASKZ_LOAD(_mm256, _epi64, __m256i, 256, __VA_ARGS__)
#define _mm256_mask_storeu_epi64(...) __LF_MASK_STORE(_mm256, _epi64, __m256i, 256, __VA_ARGS__)
#define _mm512_mask_loadu_ps(...) __LF_MASK_LOAD(_mm512, _ps, __m512, 512, __VA_ARGS__)
#define _mm512_mask_load_ps _mm512_mask_loadu_ps
#define _mm512_mask_expandloadu_ps _mm512_mask_loadu_ps
#define _mm512_maskz_loadu_ps(...) __LF_MASKZ_LOAD(_mm512, _ps, __m512, 512, __VA_ARGS__)
#define _mm512_maskz_load_ps _mm512_maskz_loadu_ps
#define _mm512_maskz_expandloadu_ps _mm512_maskz_loadu_ps
#define _mm512_mask_storeu_ps(...) __LF_MASK_STORE(_mm512, _ps, __m512, 512, __VA_ARGS__)
#define _mm512_mask_store_ps _mm512_mask_storeu_ps
#define _mm512_mask_compressstoreu_ps _mm512_mask_storeu_ps
#define _mm512_mask_loadu_pd(...) __LF_MASK_LOAD(_mm512, _pd, __m512d, 512, __VA_ARGS__)
#define _mm512_mask_load_pd _mm512_mask_loadu_pd
#define _mm512_mask_expandloadu_pd _mm512_mask_loadu_pd
#define _mm512_maskz_loadu_pd(...) __LF_MASKZ_LOAD(_mm512, _pd, __m512d, 512, __VA_ARGS__)
#define _mm512_maskz_load_pd _mm512_maskz_loadu_pd
#define _mm512_maskz_expandloadu_pd _mm512_maskz_loadu_pd
#define _mm512_mask_storeu_pd(...) __LF_MASK_STORE(_mm512, _pd, __m512d, 512, __VA_ARGS__)
#define _mm512_mask_store_pd _mm512_mask_storeu_pd
#define _mm512_mask_compressstoreu_pd _mm512_mask_storeu_pd
#define _mm512_mask_loadu_epi8(...) __LF_MASK_LOAD(_mm512, _epi8, __m512i, 512, __VA_ARGS__)
#define _mm512_maskz_loadu_epi8(...) __LF_MASKZ_LOAD(_mm512, _epi8, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_storeu_epi8(...) __LF_MASK_STORE(_mm512, _epi8, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_loadu_epi16(...) __LF_MASK_LOAD(_mm512, _epi16, __m512i, 512, __VA_ARGS__)
#define _mm512_maskz_loadu_epi16(...) __LF_MASKZ_LOAD(_mm512, _epi16, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_storeu_epi16(...) __LF_MASK_STORE(_mm512, _epi16, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_loadu_epi32(...) __LF_MASK_LOAD(_mm512, _epi32, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_load_epi32 _mm512_mask_loadu_epi32
#define _mm512_mask_expandloadu_epi32 _mm512_mask_loadu_epi32
#define _mm512_maskz_loadu_epi32(...) __LF_MASKZ_LOAD(_mm512, _epi32, __m512i, 512, __VA_ARGS__)
#define _mm512_maskz_load_epi32 _mm512_maskz_loadu_epi32
#define _mm512_maskz_expandloadu_epi32 _mm512_maskz_loadu_epi32
#define _mm512_mask_storeu_epi32(...) __LF_MASK_STORE(_mm512, _epi32, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_store_epi32 _mm512_mask_storeu_epi32
#define _mm512_mask_compressstoreu_epi32 _mm512_mask_storeu_epi32
#define _mm512_mask_loadu_epi64(...) __LF_MASK_LOAD(_mm512, _epi64, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_load_epi64 _mm512_mask_loadu_epi64
#define _mm512_mask_expandloadu_epi64 _mm512_mask_loadu_epi64
#define _mm512_maskz_loadu_epi64(...) __LF_MASKZ_LOAD(_mm512, _epi64, __m512i, 512, __VA_ARGS__)
#define _mm512_maskz_load_epi64 _mm512_maskz_loadu_epi64
#define _mm512_maskz_expandloadu_epi64 _mm512_maskz_loadu_epi64
#define _mm512_mask_storeu_epi64(...) __LF_MASK_STORE(_mm512, _epi64, __m512i, 512, __VA_ARGS__)
#define _mm512_mask_store_epi64 _mm512_mask_storeu_epi64
#define _mm512_mask_compressstoreu_epi64 _mm512_mask_storeu_epi64

#define __LF_GATHER_512(V, n, I, indices, base, scale) __LF_GATHER(V, n, I, base, indices, scale)
#define __LF_GATHER_SOME_512(gather, v, mask, ...) ((void)(v), (void)(mask), gather(__VA_ARGS__))
#define __LF_SCATTER(V, n, I, base, indices, v, scale) __LF_STORE(V, __LF_LANES(n, I, base, indices), v)
#define __LF_SCATTER_SOME(scatter, base, mask, ...) ((void)(mask), scatter(base, __VA_ARGS__))
#define _mm512_i32gather_ps(...) __LF_GATHER_512(__m512, 16, __m512i, __VA_ARGS__)
#define _mm512_mask_i32gather_ps(...) __LF_GATHER_SOME_512(_mm512_i32gather_ps, __VA_ARGS__)
#define _mm512_i32scatter_ps(...) __LF_SCATTER(__m512, 16, __m512i, __VA_ARGS__)
#define _mm512_mask_i32scatter_ps(...) __LF_SCATTER_SOME(_mm512_i32scatter_ps, __VA_ARGS__)
#define _mm512_i32gather_pd(...) __LF_GATHER_512(__m512d, 8, __m256i, __VA_ARGS__)
#define _mm512_mask_i32gather_pd(...) __LF_GATHER_SOME_512(_mm512_i32gather_pd, __VA_ARGS__)
#define _mm512_i32scatter_pd(...) __LF_SCATTER(__m512d, 8, __m256i, __VA_ARGS__)
#define _mm512_mask_i32scatter_pd(...) __LF_SCATTER_SOME(_mm512_i32scatter_pd, __VA_ARGS__)
#define _mm512_i32gather_epi32(...) __LF_GATHER_512(__m512i, 16, __m512i, __VA_ARGS__)
#define _mm512_mask_i32gather_epi32(...) __LF_GATHER_SOME_512(_mm512_i32gather_epi32, __VA_ARGS__)
#define _mm512_i32scatter_epi32(...) __LF_SCATTER(__m512i, 16, __m512i, __VA_ARGS__)
#define _mm512_mask_i32scatter_epi32(...) __LF_SCATTER_SOME(_mm512_i32scatter_epi32, __VA_ARGS__)
#define _mm512_i32gather_epi64(...) __LF_GATHER_512(__m512i, 8, __m256i, __VA_ARGS__)
#define _mm512_mask_i32gather_epi64(...) __LF_GATHER_SOME_512(_mm512_i32gather_epi64, __VA_ARGS__)
#define _mm512_i32scatter_epi64(...) __LF_SCATTER(__m512i, 8, __m256i, __VA_ARGS__)
#define _mm512_mask_i32scatter_epi64(...) __LF_SCATTER_SOME(_mm512_i32scatter_epi64, __VA_ARGS__)
#define _mm512_i64gather_ps(...) __LF_GATHER_512(__m256, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64gather_ps(...) __LF_GATHER_SOME_512(_mm512_i64gather_ps, __VA_ARGS__)
#define _mm512_i64scatter_ps(...) __LF_SCATTER(__m256, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64scatter_ps(...) __LF_SCATTER_SOME(_mm512_i64scatter_ps, __VA_ARGS__)
#define _mm512_i64gather_pd(...) __LF_GATHER_512(__m512d, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64gather_pd(...) __LF_GATHER_SOME_512(_mm512_i64gather_pd, __VA_ARGS__)
#define _mm512_i64scatter_pd(...) __LF_SCATTER(__m512d, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64scatter_pd(...) __LF_SCATTER_SOME(_mm512_i64scatter_pd, __VA_ARGS__)
#define _mm512_i64gather_epi32(...) __LF_GATHER_512(__m256i, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64gather_epi32(...) __LF_GATHER_SOME_512(_mm512_i64gather_epi32, __VA_ARGS__)
#define _mm512_i64scatter_epi32(...) __LF_SCATTER(__m256i, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64scatter_epi32(...) __LF_SCATTER_SOME(_mm512_i64scatter_epi32, __VA_ARGS__)
#define _mm512_i64gather_epi64(...) __LF_GATHER_512(__m512i, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64gather_epi64(...) __LF_GATHER_SOME_512(_mm512_i64gather_epi64, __VA_ARGS__)
#define _mm512_i64scatter_epi64(...) __LF_SCATTER(__m512i, 8, __m512i, __VA_ARGS__)
#define _mm512_mask_i64scatter_epi64(...) __LF_SCATTER_SOME(_mm512_i64scatter_epi64, __VA_ARGS__)

#define _MM_CMPINT_EQ 0
#define _MM_CMPINT_LT 1
#define _MM_CMPINT_LE 2
#define _MM_CMPINT_NE 4
#define _MM_CMPINT_NLT 5
#define _MM_CMPINT_GE 5
#define _MM_CMPINT_NLE 6
#define _MM_CMPINT_GT 6
#endif
