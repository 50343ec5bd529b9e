#ifndef __LF_XMMINTRIN_H
#define __LF_XMMINTRIN_H
#include <mm_malloc.h>
#include <mmintrin.h>
typedef float __m128 __attribute__((__vector_size__(16)));

/* In these families, w is the prefix of a width and t the suffix of an element type. */
#define __LF_FLOATS(w, t, V, E, lanes) \
    __LF_PURE(V, (V, V), w, t, _add, _sub, _mul, _div, _min, _max, _and, _andnot, _or, _xor, _unpackhi, _unpacklo) \
    __LF_PURE(V, (V), w, t, _sqrt) \
    __LF_PURE(V, (V, V, int), w, t, _shuffle) \
    __LF_PURE(V, (void), w, t, _setzero, _undefined) \
    __LF_PURE(V, (E), w, t, _set1) \
    __LF_PURE(V, (lanes(E)), w, t, _set)
#define __LF_COMPARISONS(t, V) \
    __LF_PURE(V, (V, V), _mm, t, _cmpeq, _cmplt, _cmple, _cmpgt, _cmpge, _cmpord) \
    __LF_PURE(V, (V, V), _mm, t, _cmpneq, _cmpnlt, _cmpnle, _cmpngt, _cmpnge, _cmpunord)
#define __LF_SSE_FLOATS(t, scalar, V, E, lanes) \
    __LF_FLOATS(_mm, t, V, E, lanes) __LF_COMPARISONS(t, V) __LF_COMPARISONS(scalar, V) \
    __LF_PURE(V, (V, V), _mm, scalar, _add, _sub, _mul, _div, _min, _max, _move) \
    __LF_PURE(int, (V, V), _mm, scalar, _comieq, _comilt, _comile, _comigt, _comige, _comineq) \
    __LF_PURE(int, (V, V), _mm, scalar, _ucomieq, _ucomilt, _ucomile, _ucomigt, _ucomige, _ucomineq) \
    __LF_PURE(V, (E), _mm_set, , scalar, t##1) \
    __LF_PURE(V, (lanes(E)), _mm, t, _setr) \
    __LF_PURE(int, (V), _mm, t, _movemask) \
    __LF_PURE(V, (V, int), _mm, scalar, _cvtsi32) \
    __LF_PURE(V, (V, long long), _mm, scalar, _cvtsi64)
__LF_SSE_FLOATS(_ps, _ss, __m128, float, __LF_4)
__LF_PURE(__m128, (__m128), _mm, , _rcp_ps, _rcp_ss, _rsqrt_ps, _rsqrt_ss, _sqrt_ss)
__LF_PURE(__m128, (__m128, __m128), _mm, _ps, _movehl, _movelh)
__LF_PURE(float, (__m128), _mm, , _cvtss_f32)
__LF_PURE(int, (__m128), _mm, , _cvtss_si32, _cvttss_si32, _cvt_ss2si, _cvtt_ss2si)
__LF_PURE(long long, (__m128), _mm, , _cvtss_si64, _cvttss_si64)
__LF_PURE(__m128, (__m128, int), _mm, , _cvt_si2ss)
__LF_PURE(__m64, (__m128), _mm, , _cvtps_pi8, _cvtps_pi16, _cvtps_pi32, _cvttps_pi32)
__LF_PURE(__m128, (__m64), _mm, _ps, _cvtpi8, _cvtpu8, _cvtpi16, _cvtpu16)
__LF_PURE(__m128, (__m128, __m64), _mm, , _cvtpi32_ps)
__LF_PURE(__m64, (__m64, __m64), _mm, , _avg_pu8, _avg_pu16, _max_pi16, _max_pu8, _min_pi16, _min_pu8, _mulhi_pu16, _sad_pu8)
__LF_PURE(__m64, (__m64, int), _mm, , _shuffle_pi16)
__LF_PURE(__m64, (__m64, int, int), _mm, , _insert_pi16)
__LF_PURE(int, (__m64, int), _mm, , _extract_pi16)
__LF_PURE(int, (__m64), _mm, , _movemask_pi8)

#define _mm_loadu_ps(...) __LF_LOAD(__m128, __VA_ARGS__)
#define _mm_load_ps _mm_loadu_ps
#define _mm_loadr_ps(...) __builtin_shuffle(_mm_loadu_ps(__VA_ARGS__), 0)
#define _mm_load_ss(...) __LF_LOAD_PART(__m128, float, __VA_ARGS__)
#define _mm_load1_ps _mm_load_ss
#define _mm_load_ps1 _mm_load_ss
#define _mm_loadl_pi(v, p) __LF_LOAD_INTO(__m128, __m64, v, p)
#define _mm_loadh_pi _mm_loadl_pi
#define _mm_storeu_ps(...) __LF_STORE(__m128, __VA_ARGS__)
#define _mm_store_ps _mm_storeu_ps
#define _mm_storer_ps(p, ...) _mm_storeu_ps(p, __builtin_shuffle((__VA_ARGS__), 0))
#define _mm_store1_ps _mm_storer_ps
#define _mm_store_ps1 _mm_storer_ps
#define _mm_stream_ps _mm_storeu_ps
#define _mm_store_ss(...) __LF_STORE_PART(__m128, float, __VA_ARGS__)
#define _mm_storel_pi(...) __LF_STORE_PART(__m128, __m64, __VA_ARGS__)
#define _mm_storeh_pi _mm_storel_pi
#define _mm_stream_pi(...) __LF_STORE(__m64, __VA_ARGS__)
#define _mm_prefetch(p, hint) __builtin_prefetch(p)

void _mm_sfence(void);
void _mm_pause(void);
unsigned _mm_getcsr(void);
void _mm_setcsr(unsigned);
unsigned _MM_GET_EXCEPTION_MASK(void);
unsigned _MM_GET_EXCEPTION_STATE(void);
unsigned _MM_GET_FLUSH_ZERO_MODE(void);
unsigned _MM_GET_ROUNDING_MODE(void);
void _MM_SET_EXCEPTION_MASK(unsigned);
void _MM_SET_EXCEPTION_STATE(unsigned);
void _MM_SET_FLUSH_ZERO_MODE(unsigned);
void _MM_SET_ROUNDING_MODE(unsigned);

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
    __m128 __ab0 = _mm_unpacklo_ps(a, b), __ab2 = _mm_unpackhi_ps(a, b); \
    __m128 __cd0 = _mm_unpacklo_ps(c, d), __cd2 = _mm_unpackhi_ps(c, d); \
    (a) = _mm_movelh_ps(__ab0, __cd0); (b) = _mm_movehl_ps(__cd0, __ab0); \
    (c) = _mm_movelh_ps(__ab2, __cd2); (d) = _mm_movehl_ps(__cd2, __ab2); } while (0)
enum _mm_hint {
    _MM_HINT_NTA = 0,
    _MM_HINT_T2 = 1,
    _MM_HINT_T1 = 2,
    _MM_HINT_T0 = 3,
    _MM_HINT_ET1 = 6,
    _MM_HINT_ET0 = 7
};
#define _MM_EXCEPT_INVALID 0x1
#define _MM_EXCEPT_DENORM 0x2
#define _MM_EXCEPT_DIV_ZERO 0x4
#define _MM_EXCEPT_OVERFLOW 0x8
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_MASK_INVALID 0x80
#define _MM_MASK_DENORM 0x100
#define _MM_MASK_DIV_ZERO 0x200
#define _MM_MASK_OVERFLOW 0x400
#define _MM_MASK_UNDERFLOW 0x800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000

/* As in gcc and clang, SSE brings SSE2 with it. */
#include <emmintrin.h>
#endif
