#ifndef __LF_EMMINTRIN_H
#define __LF_EMMINTRIN_H
#include <xmmintrin.h>
typedef double __m128d __attribute__((__vector_size__(16)));
typedef long long __m128i __attribute__((__vector_size__(16)));
typedef __m128i __m128i_u __attribute__((__aligned__(1)));

/* What each later width has too. `si` is the suffix of the whole register. */
#define __LF_INTEGERS(w, si, I) \
    __LF_PURE(I, (I, I), w, _epi8, _add, _adds, _sub, _subs, _unpackhi, _unpacklo) \
    __LF_PURE(I, (I, I), w, _epi16, _add, _adds, _sub, _subs, _unpackhi, _unpacklo, _min, _max, _packs, _packus) \
    __LF_PURE(I, (I, I), w, _epi16, _madd, _mulhi, _mullo) \
    __LF_PURE(I, (I, I), w, _epi32, _add, _sub, _unpackhi, _unpacklo, _packs) \
    __LF_PURE(I, (I, I), w, _epi64, _add, _sub, _unpackhi, _unpacklo) \
    __LF_PURE(I, (I, I), w, _epu8, _adds, _subs, _avg, _min, _max, _sad) \
    __LF_PURE(I, (I, I), w, , _adds_epu16, _subs_epu16, _avg_epu16, _mulhi_epu16, _mul_epu32) \
    __LF_PURE(I, (I, I), w, si, _and, _andnot, _or, _xor) \
    __LF_PURE(I, (I, __m128i), w, , _sll_epi16, _sll_epi32, _sll_epi64, _srl_epi16, _srl_epi32, _srl_epi64, _sra_epi16, _sra_epi32) \
    __LF_PURE(I, (I, int), w, _epi16, _slli, _srli, _srai, _shufflehi, _shufflelo) \
    __LF_PURE(I, (void), w, si, _setzero) \
    __LF_PURE(I, (char), w, , _set1_epi8) \
    __LF_PURE(I, (short), w, , _set1_epi16) \
    __LF_PURE(I, (int), w, , _set1_epi32)
#define __LF_CASTS(w, si, F, D, I) \
    __LF_PURE(F, (D), w, , _castpd_ps) __LF_PURE(D, (F), w, , _castps_pd) \
    __LF_PURE(I, (F), w, , _castps_##si, _cvtps_epi32, _cvttps_epi32) __LF_PURE(I, (D), w, , _castpd_##si) \
    __LF_PURE(F, (I), w, _ps, _cast##si, _cvtepi32) __LF_PURE(D, (I), w, _pd, _cast##si)
/* What AVX-512 spells otherwise. */
#define __LF_INTEGERS_TO_AVX2(w, si, I) \
    __LF_PURE(I, (I, I), w, , _cmpeq_epi8, _cmpeq_epi16, _cmpeq_epi32, _cmpgt_epi8, _cmpgt_epi16, _cmpgt_epi32) \
    __LF_PURE(I, (I, int), w, , _slli_epi32, _srli_epi32, _srai_epi32, _slli_epi64, _srli_epi64, _shuffle_epi32, _slli##si, _srli##si) \
    __LF_PURE(I, (void), w, si, _undefined) \
    __LF_PURE(I, (long long), w, , _set1_epi64x) \
    __LF_PURE(int, (I), w, , _movemask_epi8) \
    __LF_PURE(int, (I, int), w, , _extract_epi16)
__LF_SSE_FLOATS(_pd, _sd, __m128d, double, __LF_2)
__LF_INTEGERS(_mm, _si128, __m128i)
__LF_INTEGERS_TO_AVX2(_mm, _si128, __m128i)
__LF_CASTS(_mm, si128, __m128, __m128d, __m128i)
__LF_PURE(__m128i, (__m128i, __m128i), _mm_cmplt, , _epi8, _epi16, _epi32)
__LF_PURE(__m128i, (__m128i, int), _mm, _si128, _bslli, _bsrli)
__LF_PURE(__m128i, (__m128i, int, int), _mm, , _insert_epi16)
__LF_PURE(__m128i, (__m128i), _mm, , _move_epi64)
__LF_PURE(__m128i, (__LF_16(char)), _mm, _epi8, _set, _setr)
__LF_PURE(__m128i, (__LF_8(short)), _mm, _epi16, _set, _setr)
__LF_PURE(__m128i, (__LF_4(int)), _mm, _epi32, _set, _setr)
__LF_PURE(__m128i, (__LF_2(long long)), _mm, , _set_epi64x)
__LF_PURE(__m128i, (__m64, __m64), _mm, _epi64, _set, _setr)
__LF_PURE(__m128i, (__m64), _mm, _epi64, _set1, _movpi64)
__LF_PURE(__m128i, (int), _mm, , _cvtsi32_si128)
__LF_PURE(__m128i, (long long), _mm, _si128, _cvtsi64, _cvtsi64x)
__LF_PURE(__m128i, (__m128d), _mm, _epi32, _cvtpd, _cvttpd)
__LF_PURE(__m128d, (__m128d, __m128d), _mm, , _sqrt_sd)
__LF_PURE(__m128d, (__m128i), _mm, , _cvtepi32_pd)
__LF_PURE(__m128d, (__m128), _mm, , _cvtps_pd)
__LF_PURE(__m128d, (__m128d, __m128), _mm, , _cvtss_sd)
__LF_PURE(__m128, (__m128d), _mm, , _cvtpd_ps)
__LF_PURE(__m128, (__m128, __m128d), _mm, , _cvtsd_ss)
__LF_PURE(__m64, (__m64, __m64), _mm, , _mul_su32)
__LF_PURE(__m64, (__m128i), _mm, , _movepi64_pi64)
__LF_PURE(double, (__m128d), _mm, , _cvtsd_f64)
__LF_PURE(int, (__m128d), _mm, _si32, _cvtsd, _cvttsd)
__LF_PURE(long long, (__m128d), _mm, _si64, _cvtsd, _cvttsd)
__LF_PURE(int, (__m128i), _mm, , _cvtsi128_si32)
__LF_PURE(long long, (__m128i), _mm, , _cvtsi128_si64, _cvtsi128_si64x)

#define _mm_loadu_pd(...) __LF_LOAD(__m128d, __VA_ARGS__)
#define _mm_load_pd _mm_loadu_pd
#define _mm_loadr_pd(...) __builtin_shuffle(_mm_loadu_pd(__VA_ARGS__), 0)
#define _mm_load_sd(...) __LF_LOAD_PART(__m128d, double, __VA_ARGS__)
#define _mm_load1_pd _mm_load_sd
#define _mm_load_pd1 _mm_load_sd
#define _mm_loadl_pd(v, p) __LF_LOAD_INTO(__m128d, double, v, p)
#define _mm_loadh_pd _mm_loadl_pd
#define _mm_loadu_si128(...) __LF_LOAD(__m128i, __VA_ARGS__)
#define _mm_load_si128 _mm_loadu_si128
#define _mm_loadu_si64(...) __LF_LOAD_PART(__m128i, long long, __VA_ARGS__)
#define _mm_loadl_epi64 _mm_loadu_si64
#define _mm_loadu_si32(...) __LF_LOAD_PART(__m128i, int, __VA_ARGS__)
#define _mm_loadu_si16(...) __LF_LOAD_PART(__m128i, short, __VA_ARGS__)
#define _mm_storeu_pd(...) __LF_STORE(__m128d, __VA_ARGS__)
#define _mm_store_pd _mm_storeu_pd
#define _mm_storer_pd(p, ...) _mm_storeu_pd(p, __builtin_shuffle((__VA_ARGS__), 0))
#define _mm_store1_pd _mm_storer_pd
#define _mm_store_pd1 _mm_storer_pd
#define _mm_stream_pd _mm_storeu_pd
#define _mm_store_sd(...) __LF_STORE_PART(__m128d, double, __VA_ARGS__)
#define _mm_storel_pd _mm_store_sd
#define _mm_storeh_pd _mm_store_sd
#define _mm_storeu_si128(...) __LF_STORE(__m128i, __VA_ARGS__)
#define _mm_store_si128 _mm_storeu_si128
#define _mm_stream_si128 _mm_storeu_si128
#define _mm_storeu_si64(...) __LF_STORE_PART(__m128i, long long, __VA_ARGS__)
#define _mm_storel_epi64 _mm_storeu_si64
#define _mm_storeu_si32(...) __LF_STORE_PART(__m128i, int, __VA_ARGS__)
#define _mm_storeu_si16(...) __LF_STORE_PART(__m128i, short, __VA_ARGS__)
#define _mm_stream_si32(...) __LF_STORE(int, __VA_ARGS__)
#define _mm_stream_si64(...) __LF_STORE(long long, __VA_ARGS__)

/* A masked access may touch any of a vector's bytes and is sure to touch none, which is what the
   analysis knows of a bit-field. So it never hides an earlier write, and its sizes are bounds. */
typedef struct { unsigned _BitInt(128) __lanes : 128; } __masked128;
#define __LF_LOAD_SOME(V, bits, p) \
    __LF_RETYPE(unsigned _BitInt(bits), V, ((const __masked##bits *)(p))->__lanes)
#define __LF_STORE_SOME(V, bits, p, v) \
    (((__masked##bits *)(p))->__lanes = __LF_RETYPE(V, unsigned _BitInt(bits), v))
__LF_PURE(__m128i, (__m128i, __m128i), __lf_mm, , _select_si128)
#define _mm_maskmoveu_si128(v, mask, p) __LF_STORE_SOME(__m128i, 128, p, __lf_mm_select_si128(v, mask))

void _mm_clflush(const void *);
void _mm_lfence(void);
void _mm_mfence(void);
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#endif
