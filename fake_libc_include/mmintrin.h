#ifndef __LF_MMINTRIN_H
#define __LF_MMINTRIN_H
#include <_shared/simd.h>
typedef int __m64 __attribute__((__vector_size__(8)));
#define __LF_2(T) T, T
#define __LF_4(T) T, T, T, T
#define __LF_8(T) __LF_4(T), __LF_4(T)
#define __LF_16(T) __LF_8(T), __LF_8(T)
#define __LF_32(T) __LF_16(T), __LF_16(T)
void _mm_empty(void);
__LF_PURE(__m64, (__m64, __m64), _mm, _pi8, _add, _adds, _sub, _subs, _cmpeq, _cmpgt, _unpackhi, _unpacklo)
__LF_PURE(__m64, (__m64, __m64), _mm, _pi16, _add, _adds, _sub, _subs, _cmpeq, _cmpgt, _unpackhi, _unpacklo)
__LF_PURE(__m64, (__m64, __m64), _mm, _pi16, _madd, _mulhi, _mullo, _packs, _sll, _sra, _srl)
__LF_PURE(__m64, (__m64, __m64), _mm, _pi32, _add, _sub, _cmpeq, _cmpgt, _unpackhi, _unpacklo, _packs, _sll, _sra, _srl)
__LF_PURE(__m64, (__m64, __m64), _mm, _si64, _add, _sub, _and, _andnot, _or, _xor, _sll, _srl)
__LF_PURE(__m64, (__m64, __m64), _mm, , _adds_pu8, _adds_pu16, _subs_pu8, _subs_pu16, _packs_pu16)
__LF_PURE(__m64, (__m64, int), _mm, , _slli_pi16, _slli_pi32, _slli_si64, _srai_pi16, _srai_pi32, _srli_pi16, _srli_pi32, _srli_si64)
__LF_PURE(__m64, (void), _mm, , _setzero_si64)
__LF_PURE(__m64, (char), _mm, , _set1_pi8)
__LF_PURE(__m64, (short), _mm, , _set1_pi16)
__LF_PURE(__m64, (int), _mm, , _set1_pi32, _cvtsi32_si64)
__LF_PURE(__m64, (long long), _mm, , _cvtsi64_m64)
__LF_PURE(__m64, (__LF_8(char)), _mm, _pi8, _set, _setr)
__LF_PURE(__m64, (__LF_4(short)), _mm, _pi16, _set, _setr)
__LF_PURE(__m64, (__LF_2(int)), _mm, _pi32, _set, _setr)
__LF_PURE(int, (__m64), _mm, , _cvtsi64_si32)
__LF_PURE(long long, (__m64), _mm, , _cvtm64_si64)
#endif
