#ifndef __LF_SHARED_AVX_H
#define __LF_SHARED_AVX_H
/* AVX, AVX2, FMA and F16C. */
#include <smmintrin.h>
typedef float __m256 __attribute__((__vector_size__(32)));
typedef double __m256d __attribute__((__vector_size__(32)));
typedef long long __m256i __attribute__((__vector_size__(32)));
typedef __m256i __m256i_u __attribute__((__aligned__(1)));

#define __LF_FUSED(w, t, V) __LF_PURE(V, (V, V, V), w, t, _fmadd, _fmsub, _fnmadd, _fnmsub)
#define __LF_FLOATS_FROM_AVX(w, t, V, I) \
    __LF_FUSED(w, t, V) __LF_PURE(V, (V, V, V), w, t, _fmaddsub, _fmsubadd) \
    __LF_PURE(V, (V, int), w, t, _permute) __LF_PURE(V, (V, I), w, t, _permutevar)
#define __LF_AVX_FLOATS(w, t, V, I) \
    __LF_FLOATS_FROM_AVX(w, t, V, I) \
    __LF_PURE(V, (V, V, int), w, t, _cmp) \
    __LF_PURE(int, (V, V), w, t, _testz, _testc, _testnzc) \
    __LF_PURE(V, (V, I), __lf##w, t, _select)
#define __LF_INTEGERS_FROM_AVX2(w, F, D, I) \
    __LF_PURE(I, (I, I), w, , _sllv_epi32, _sllv_epi64, _srlv_epi32, _srlv_epi64, _srav_epi32) \
    __LF_PURE(I, (__m128i), w, , _broadcastb_epi8, _broadcastw_epi16, _broadcastd_epi32, _broadcastq_epi64) \
    __LF_PURE(F, (__m128), w, , _broadcastss_ps) __LF_PURE(D, (__m128d), w, , _broadcastsd_pd)
#define __LF_AVX(w, F, D, I) \
    __LF_AVX_FLOATS(w, _ps, F, I) __LF_AVX_FLOATS(w, _pd, D, I) __LF_INTEGERS_FROM_AVX2(w, F, D, I) \
    __LF_PURE(I, (I, I, int), w, , _blend_epi32) \
    __LF_PURE(F, (__m128i), w, , _cvtph_ps) __LF_PURE(__m128i, (F, int), w, , _cvtps_ph)
#define __LF_HALVES(t, V, H, up, down, set) \
    __LF_PURE(V, (V, V, int), _mm256, t, _permute2f128) \
    __LF_PURE(V, (V, H, int), _mm256, t, _insertf128) __LF_PURE(H, (V, int), _mm256, t, _extractf128) \
    __LF_PURE(V, (H), _mm256, up, _cast, _zext) __LF_PURE(H, (V), _mm256, down, _cast) \
    __LF_PURE(V, (H, H), _mm256, set, _set, _setr)
__LF_FLOATS(_mm256, _ps, __m256, float, __LF_8)
__LF_FLOATS(_mm256, _pd, __m256d, double, __LF_4)
__LF_INTEGERS(_mm256, _si256, __m256i)
__LF_INTEGERS_TO_AVX2(_mm256, _si256, __m256i)
__LF_CASTS(_mm256, si256, __m256, __m256d, __m256i)
__LF_SSE3(_mm256, __m256, __m256d)
__LF_SSSE3(_mm256, __m256i)
__LF_SSE4(_mm256, _si256, __m256, __m256d, __m256i)
__LF_AVX(_mm, __m128, __m128d, __m128i)
__LF_AVX(_mm256, __m256, __m256d, __m256i)
__LF_FUSED(_mm, _ss, __m128)
__LF_FUSED(_mm, _sd, __m128d)
__LF_HALVES(_ps, __m256, __m128, ps128_ps256, ps256_ps128, _m128)
__LF_HALVES(_pd, __m256d, __m128d, pd128_pd256, pd256_pd128, _m128d)
__LF_HALVES(_si256, __m256i, __m128i, si128_si256, si256_si128, _m128i)
__LF_PURE(__m128, (__m128, __m128, int), _mm, , _cmp_ss)
__LF_PURE(__m128d, (__m128d, __m128d, int), _mm, , _cmp_sd)
__LF_PURE(__m256, (__m256), _mm256, _ps, _rcp, _rsqrt)
__LF_PURE(__m256, (__m256, __m256i), _mm256, , _permutevar8x32_ps)
__LF_PURE(__m256, (__LF_8(float)), _mm256, , _setr_ps)
__LF_PURE(__m256d, (__LF_4(double)), _mm256, , _setr_pd)
__LF_PURE(__m256d, (__m256d, int), _mm256, , _permute4x64_pd)
__LF_PURE(__m256d, (__m128i), _mm256, , _cvtepi32_pd)
__LF_PURE(__m256d, (__m128), _mm256, , _cvtps_pd)
__LF_PURE(__m128, (__m256d), _mm256, , _cvtpd_ps)
__LF_PURE(__m128i, (__m256d), _mm256, _epi32, _cvtpd, _cvttpd)
__LF_PURE(__m128i, (__m256i, int), _mm256, , _extracti128_si256)
__LF_PURE(__m256i, (__m256i, __m128i, int), _mm256, , _inserti128_si256)
__LF_PURE(__m256i, (__m256i, __m256i, int), _mm256, , _permute2x128_si256)
__LF_PURE(__m256i, (__m256i, __m256i), _mm256, , _permutevar8x32_epi32)
__LF_PURE(__m256i, (__m256i, int), _mm256, , _permute4x64_epi64, _bslli_epi128, _bsrli_epi128)
__LF_PURE(__m256i, (__m256i, int, int), _mm256, , _insert_epi16)
__LF_PURE(__m256i, (__m128i), _mm256, , _broadcastsi128_si256)
__LF_PURE(__m256i, (__LF_32(char)), _mm256, _epi8, _set, _setr)
__LF_PURE(__m256i, (__LF_16(short)), _mm256, _epi16, _set, _setr)
__LF_PURE(__m256i, (__LF_8(int)), _mm256, _epi32, _set, _setr)
__LF_PURE(__m256i, (__LF_4(long long)), _mm256, _epi64x, _set, _setr)
__LF_PURE(__m256i, (__m256i, __m256i), __lf_mm256, , _select_si256)
__LF_PURE(int, (__m256), _mm256, , _movemask_ps)
__LF_PURE(int, (__m256d), _mm256, , _movemask_pd)
__LF_PURE(int, (__m256i), _mm256, , _cvtsi256_si32)
__LF_PURE(float, (__m256), _mm256, , _cvtss_f32)
__LF_PURE(double, (__m256d), _mm256, , _cvtsd_f64)
__LF_PURE(float, (unsigned short), , , _cvtsh_ss)
__LF_PURE(unsigned short, (float, int), , , _cvtss_sh)
void _mm256_zeroall(void);
void _mm256_zeroupper(void);

#define _mm256_loadu_ps(...) __LF_LOAD(__m256, __VA_ARGS__)
#define _mm256_load_ps _mm256_loadu_ps
#define _mm256_storeu_ps(...) __LF_STORE(__m256, __VA_ARGS__)
#define _mm256_store_ps _mm256_storeu_ps
#define _mm256_stream_ps _mm256_storeu_ps
#define _mm256_loadu_pd(...) __LF_LOAD(__m256d, __VA_ARGS__)
#define _mm256_load_pd _mm256_loadu_pd
#define _mm256_storeu_pd(...) __LF_STORE(__m256d, __VA_ARGS__)
#define _mm256_store_pd _mm256_storeu_pd
#define _mm256_stream_pd _mm256_storeu_pd
#define _mm256_loadu_si256(...) __LF_LOAD(__m256i, __VA_ARGS__)
#define _mm256_load_si256 _mm256_loadu_si256
#define _mm256_storeu_si256(...) __LF_STORE(__m256i, __VA_ARGS__)
#define _mm256_store_si256 _mm256_storeu_si256
#define _mm256_stream_si256 _mm256_storeu_si256
#define _mm256_lddqu_si256 _mm256_loadu_si256
#define _mm256_stream_load_si256 _mm256_loadu_si256
#define _mm_broadcast_ss _mm_load_ss
#define _mm256_broadcast_ss(...) __LF_LOAD_PART(__m256, float, __VA_ARGS__)
#define _mm256_broadcast_sd(...) __LF_LOAD_PART(__m256d, double, __VA_ARGS__)
#define _mm256_broadcast_ps(...) __LF_LOAD_PART(__m256, __m128, __VA_ARGS__)
#define _mm256_broadcast_pd(...) __LF_LOAD_PART(__m256d, __m128d, __VA_ARGS__)
#define __LF_LOAD_HALVES(V, H, high, low) __LF_LOAD_INTO(V, H, __LF_LOAD(H, high), low)
#define __LF_STORE_HALVES(V, H, high, low, v) __LF_STORE(H, high, __LF_STORE_PART(V, H, low, v))
#define _mm256_loadu2_m128(...) __LF_LOAD_HALVES(__m256, __m128, __VA_ARGS__)
#define _mm256_storeu2_m128(...) __LF_STORE_HALVES(__m256, __m128, __VA_ARGS__)
#define _mm256_loadu2_m128d(...) __LF_LOAD_HALVES(__m256d, __m128d, __VA_ARGS__)
#define _mm256_storeu2_m128d(...) __LF_STORE_HALVES(__m256d, __m128d, __VA_ARGS__)
#define _mm256_loadu2_m128i(...) __LF_LOAD_HALVES(__m256i, __m128i, __VA_ARGS__)
#define _mm256_storeu2_m128i(...) __LF_STORE_HALVES(__m256i, __m128i, __VA_ARGS__)

typedef struct { unsigned _BitInt(256) __lanes : 256; } __masked256;
#define _mm_maskload_ps(p, mask) __lf_mm_select_ps(__LF_LOAD_SOME(__m128, 128, p), mask)
#define _mm_maskstore_ps(p, mask, v) __LF_STORE_SOME(__m128, 128, p, __lf_mm_select_ps(v, mask))
#define _mm_maskload_pd(p, mask) __lf_mm_select_pd(__LF_LOAD_SOME(__m128d, 128, p), mask)
#define _mm_maskstore_pd(p, mask, v) __LF_STORE_SOME(__m128d, 128, p, __lf_mm_select_pd(v, mask))
#define _mm_maskload_epi32(p, mask) __lf_mm_select_si128(__LF_LOAD_SOME(__m128i, 128, p), mask)
#define _mm_maskstore_epi32(p, mask, v) __LF_STORE_SOME(__m128i, 128, p, __lf_mm_select_si128(v, mask))
#define _mm_maskload_epi64 _mm_maskload_epi32
#define _mm_maskstore_epi64 _mm_maskstore_epi32
#define _mm256_maskload_ps(p, mask) __lf_mm256_select_ps(__LF_LOAD_SOME(__m256, 256, p), mask)
#define _mm256_maskstore_ps(p, mask, v) __LF_STORE_SOME(__m256, 256, p, __lf_mm256_select_ps(v, mask))
#define _mm256_maskload_pd(p, mask) __lf_mm256_select_pd(__LF_LOAD_SOME(__m256d, 256, p), mask)
#define _mm256_maskstore_pd(p, mask, v) __LF_STORE_SOME(__m256d, 256, p, __lf_mm256_select_pd(v, mask))
#define _mm256_maskload_epi32(p, mask) __lf_mm256_select_si256(__LF_LOAD_SOME(__m256i, 256, p), mask)
#define _mm256_maskstore_epi32(p, mask, v) __LF_STORE_SOME(__m256i, 256, p, __lf_mm256_select_si256(v, mask))
#define _mm256_maskload_epi64 _mm256_maskload_epi32
#define _mm256_maskstore_epi64 _mm256_maskstore_epi32

/* A gather is one access as wide as its lanes, somewhere in the base's object. Each further lane
   may lie in a cache line of its own, so these functions read a byte elsewhere on its behalf. */
__LF_PURE(long, (long, int), __lf, , _lane)
#define __LF_LANE(k) (void)__gathered[__lf_lane(__indices, k)]
#define __LF_LANES_FROM(k) __LF_LANE(k), __LF_LANE(k + 1), __LF_LANE(k + 2), __LF_LANE(k + 3)
#define __LF_ANYWHERE(name, ...) static const char *name(const char *__gathered, long __indices) \
    { return __VA_ARGS__, __gathered + __lf_lane(__indices, 0); }
__LF_ANYWHERE(__2_lanes, __LF_LANE(1))
__LF_ANYWHERE(__4_lanes, __LF_LANE(1), __LF_LANE(2), __LF_LANE(3))
__LF_ANYWHERE(__8_lanes, __LF_LANE(1), __LF_LANE(2), __LF_LANE(3), __LF_LANES_FROM(4))
__LF_ANYWHERE(__16_lanes, __LF_LANE(1), __LF_LANE(2), __LF_LANE(3), __LF_LANES_FROM(4), __LF_LANES_FROM(8), __LF_LANES_FROM(12))
#define __LF_LANES(n, I, base, indices) __##n##_lanes(base, __LF_RETYPE(I, long, indices))
#define __LF_GATHER(V, n, I, base, indices, scale) __LF_LOAD(V, __LF_LANES(n, I, base, indices))
#define __LF_GATHER_HALF(V, base, indices, scale) __LF_LOAD_PART(V, __m64, __LF_LANES(2, __m128i, base, indices))
#define __LF_GATHER_SOME(gather, v, base, indices, mask, scale) ((void)(v), (void)(mask), gather(base, indices, scale))
#define _mm_i32gather_ps(...) __LF_GATHER(__m128, 4, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_ps(...) __LF_GATHER_SOME(_mm_i32gather_ps, __VA_ARGS__)
#define _mm_i32gather_pd(...) __LF_GATHER(__m128d, 2, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_pd(...) __LF_GATHER_SOME(_mm_i32gather_pd, __VA_ARGS__)
#define _mm_i32gather_epi32(...) __LF_GATHER(__m128i, 4, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_epi32(...) __LF_GATHER_SOME(_mm_i32gather_epi32, __VA_ARGS__)
#define _mm_i32gather_epi64(...) __LF_GATHER(__m128i, 2, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_epi64(...) __LF_GATHER_SOME(_mm_i32gather_epi64, __VA_ARGS__)
#define _mm_i64gather_ps(...) __LF_GATHER_HALF(__m128, __VA_ARGS__)
#define _mm_mask_i64gather_ps(...) __LF_GATHER_SOME(_mm_i64gather_ps, __VA_ARGS__)
#define _mm_i64gather_pd(...) __LF_GATHER(__m128d, 2, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_pd(...) __LF_GATHER_SOME(_mm_i64gather_pd, __VA_ARGS__)
#define _mm_i64gather_epi32(...) __LF_GATHER_HALF(__m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi32(...) __LF_GATHER_SOME(_mm_i64gather_epi32, __VA_ARGS__)
#define _mm_i64gather_epi64(...) __LF_GATHER(__m128i, 2, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi64(...) __LF_GATHER_SOME(_mm_i64gather_epi64, __VA_ARGS__)
#define _mm256_i32gather_ps(...) __LF_GATHER(__m256, 8, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_ps(...) __LF_GATHER_SOME(_mm256_i32gather_ps, __VA_ARGS__)
#define _mm256_i32gather_pd(...) __LF_GATHER(__m256d, 4, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_pd(...) __LF_GATHER_SOME(_mm256_i32gather_pd, __VA_ARGS__)
#define _mm256_i32gather_epi32(...) __LF_GATHER(__m256i, 8, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi32(...) __LF_GATHER_SOME(_mm256_i32gather_epi32, __VA_ARGS__)
#define _mm256_i32gather_epi64(...) __LF_GATHER(__m256i, 4, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi64(...) __LF_GATHER_SOME(_mm256_i32gather_epi64, __VA_ARGS__)
#define _mm256_i64gather_ps(...) __LF_GATHER(__m128, 4, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_ps(...) __LF_GATHER_SOME(_mm256_i64gather_ps, __VA_ARGS__)
#define _mm256_i64gather_pd(...) __LF_GATHER(__m256d, 4, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_pd(...) __LF_GATHER_SOME(_mm256_i64gather_pd, __VA_ARGS__)
#define _mm256_i64gather_epi32(...) __LF_GATHER(__m128i, 4, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi32(...) __LF_GATHER_SOME(_mm256_i64gather_epi32, __VA_ARGS__)
#define _mm256_i64gather_epi64(...) __LF_GATHER(__m256i, 4, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi64(...) __LF_GATHER_SOME(_mm256_i64gather_epi64, __VA_ARGS__)

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31
#endif
