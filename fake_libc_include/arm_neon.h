#ifndef __LF_ARM_NEON_H
#define __LF_ARM_NEON_H
/* Advanced SIMD, as AArch64 has it. */
#include <_shared/neon_memory.h>
#include <_shared/simd.h>
#include <stdint.h>
typedef _Float16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;
typedef unsigned __int128 poly128_t;
#define __LF_VECTOR(E, name, bytes) typedef E name##_t __attribute__((__vector_size__(bytes)));
#define __LF_TUPLE(name, n) typedef struct { name##_t val[n]; } name##x##n##_t;
#define __LF_VECTORS(E, D, Q) __LF_VECTOR(E, D, 8) __LF_VECTOR(E, Q, 16)
#define __LF_TUPLES(name) __LF_TUPLE(name, 2) __LF_TUPLE(name, 3) __LF_TUPLE(name, 4)
__LF_VECTORS(int8_t, int8x8, int8x16) __LF_TUPLES(int8x8) __LF_TUPLES(int8x16)
__LF_VECTORS(int16_t, int16x4, int16x8) __LF_TUPLES(int16x4) __LF_TUPLES(int16x8)
__LF_VECTORS(int32_t, int32x2, int32x4) __LF_TUPLES(int32x2) __LF_TUPLES(int32x4)
__LF_VECTORS(int64_t, int64x1, int64x2) __LF_TUPLES(int64x1) __LF_TUPLES(int64x2)
__LF_VECTORS(uint8_t, uint8x8, uint8x16) __LF_TUPLES(uint8x8) __LF_TUPLES(uint8x16)
__LF_VECTORS(uint16_t, uint16x4, uint16x8) __LF_TUPLES(uint16x4) __LF_TUPLES(uint16x8)
__LF_VECTORS(uint32_t, uint32x2, uint32x4) __LF_TUPLES(uint32x2) __LF_TUPLES(uint32x4)
__LF_VECTORS(uint64_t, uint64x1, uint64x2) __LF_TUPLES(uint64x1) __LF_TUPLES(uint64x2)
__LF_VECTORS(float16_t, float16x4, float16x8) __LF_TUPLES(float16x4) __LF_TUPLES(float16x8)
__LF_VECTORS(float32_t, float32x2, float32x4) __LF_TUPLES(float32x2) __LF_TUPLES(float32x4)
__LF_VECTORS(float64_t, float64x1, float64x2) __LF_TUPLES(float64x1) __LF_TUPLES(float64x2)
__LF_VECTORS(poly8_t, poly8x8, poly8x16)
__LF_VECTORS(poly16_t, poly16x4, poly16x8)
__LF_VECTORS(poly64_t, poly64x1, poly64x2)

/* In these families t is the suffix, E the element, and D and Q the vectors of 64 and 128 bits.
   V is either of them, and q is what marks Q in a name. U and S are the unsigned and the signed
   vector of the same shape, and W is the Q whose elements are twice as wide. */
#define __LF_MOVES(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (E), , q##_n##t, vdup, vmov) \
    __LF_PURE(E, (V, int), , q##_lane##t, vget) __LF_PURE(V, (E, V, int), , q##_lane##t, vset) \
    __LF_PURE(V, (D, int), , q##_lane##t, vdup) __LF_PURE(V, (Q, int), , q##_laneq##t, vdup) \
    __LF_PURE(V, (V, V, int), , q##t, vext) __LF_PURE(V, (U, V, V), , q##t, vbsl)
#define __LF_NUMBERS(q, t, E, V, U, PAIR, D, Q) \
    __LF_MOVES(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V, V), , q##t, vadd, vsub) \
    __LF_PURE(U, (V, V), , q##t, vceq, vcge, vcgt, vcle, vclt) __LF_PURE(U, (V), , q##t, vceqz)
#define __LF_SEVERAL_LANES(q, t, V) \
    __LF_PURE(V, (V, V), , q##t, vpadd, vzip1, vzip2, vuzp1, vuzp2, vtrn1, vtrn2)
#define __LF_ARITHMETIC(q, t, V) __LF_PURE(V, (V, V), , q##t, vmul, vmax, vmin, vabd)
#define __LF_NARROW_LANES(q, t, E, V, U, PAIR, D, Q) \
    __LF_SEVERAL_LANES(q, t, V) \
    __LF_PURE(V, (V, V), , q##t, vpmax, vpmin) __LF_PURE(V, (V), , q##t, vrev64) \
    __LF_PURE(PAIR, (V, V), , q##t, vzip, vuzp, vtrn)
#define __LF_ACROSS(q, t, E, V, U, PAIR, D, Q) __LF_PURE(E, (V), , q##t, vaddv, vmaxv, vminv)
#define __LF_SIGNED(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V), , q##t, vabs, vneg) __LF_PURE(U, (V), , q##t, vcgez, vcgtz, vclez, vcltz)
#define __LF_BY_ELEMENT(q, t, V, D, Q, ...) \
    __LF_PURE(V, (V, D, int), , q##_lane##t, __VA_ARGS__) __LF_PURE(V, (V, Q, int), , q##_laneq##t, __VA_ARGS__)
#define __LF_ONTO_BY_ELEMENT(q, t, E, V, D, Q, ...) \
    __LF_PURE(V, (V, V, E), , q##_n##t, __VA_ARGS__) \
    __LF_PURE(V, (V, V, D, int), , q##_lane##t, __VA_ARGS__) __LF_PURE(V, (V, V, Q, int), , q##_laneq##t, __VA_ARGS__)
#define __LF_SCALING(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V, E), , q##_n##t, vmul) __LF_BY_ELEMENT(q, t, V, D, Q, vmul) \
    __LF_ONTO_BY_ELEMENT(q, t, E, V, D, Q, vmla, vmls)
#define __LF_DOUBLING(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V, V), , q##t, vqdmulh, vqrdmulh) __LF_PURE(V, (V, E), , q##_n##t, vqdmulh, vqrdmulh) \
    __LF_BY_ELEMENT(q, t, V, D, Q, vqdmulh, vqrdmulh)
#define __LF_ANY_INTEGER(q, t, E, V, U, PAIR, D, Q) \
    __LF_NUMBERS(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V, V), , q##t, vand, vorr, veor, vbic, vorn, vqadd, vqsub) __LF_PURE(U, (V, V), , q##t, vtst) \
    __LF_PURE(V, (V, int), , q##_n##t, vshl, vshr, vrshr, vqshl) \
    __LF_PURE(V, (V, V, int), , q##_n##t, vsra, vrsra, vsli, vsri)
#define __LF_NARROW_INTEGER(q, t, E, V, U, PAIR, D, Q) \
    __LF_ANY_INTEGER(q, t, E, V, U, PAIR, D, Q) __LF_NARROW_LANES(q, t, E, V, U, PAIR, D, Q) \
    __LF_ARITHMETIC(q, t, V) __LF_ACROSS(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V, V), , q##t, vhadd, vrhadd, vhsub) __LF_PURE(V, (V), , q##t, vmvn, vclz) \
    __LF_PURE(V, (V, V, V), , q##t, vmla, vmls, vaba)
#define __LF_SATURATING(q, t, E, V, U, PAIR, D, Q) \
    __LF_SIGNED(q, t, E, V, U, PAIR, D, Q) \
    __LF_PURE(V, (V), , q##t, vqabs, vqneg) __LF_PURE(U, (V, int), , q##_n##t, vqshlu) \
    __LF_PURE(V, (V, V), , q##t, vshl, vrshl, vqshl, vqrshl)
#define __LF_SHIFTS(t, V, S) __LF_PURE(V, (V, S), , t, vshl, vrshl, vqshl, vqrshl)
#define __LF_ANY_FLOAT(q, t, E, V, U, PAIR, D, Q) \
    __LF_NUMBERS(q, t, E, V, U, PAIR, D, Q) __LF_SIGNED(q, t, E, V, U, PAIR, D, Q) __LF_ARITHMETIC(q, t, V) \
    __LF_PURE(V, (V, V), , q##t, vdiv, vmulx, vmaxnm, vminnm, vrecps, vrsqrts) \
    __LF_PURE(V, (V), , q##t, vsqrt, vrecpe, vrsqrte, vrnd, vrnda, vrndi, vrndm, vrndn, vrndp, vrndx) \
    __LF_PURE(U, (V, V), , q##t, vcage, vcagt, vcale, vcalt) \
    __LF_PURE(V, (V, V, V), , q##t, vfma, vfms) __LF_ONTO_BY_ELEMENT(q, t, E, V, D, Q, vfma, vfms)
#define __LF_UNFUSED(q, t, E, V, U, PAIR, D, Q) __LF_PURE(V, (V, V, V), , q##t, vmla, vmls)
#define __LF_MULTIPLES(q, t, E, V, U, PAIR, D, Q) __LF_PURE(V, (V, E), , q##_n##t, vmul) __LF_BY_ELEMENT(q, t, V, D, Q, vmul)
#define __LF_BYTES(q, t, E, V, U, PAIR, D, Q) __LF_PURE(V, (V), , q##t, vcnt, vrbit, vrev16, vrev32)
#define __LF_HALFWORDS(q, t, E, V, U, PAIR, D, Q) __LF_PURE(V, (V), , q##t, vrev32)
#define __LF_BOTH(family, t, E, D, Q, UD, UQ) \
    family(, t, E, D##_t, UD, D##x2_t, D##_t, Q##_t) family(q, t, E, Q##_t, UQ, Q##x2_t, D##_t, Q##_t)
#define __LF_S8(family) __LF_BOTH(family, _s8, int8_t, int8x8, int8x16, uint8x8_t, uint8x16_t)
#define __LF_S16(family) __LF_BOTH(family, _s16, int16_t, int16x4, int16x8, uint16x4_t, uint16x8_t)
#define __LF_S32(family) __LF_BOTH(family, _s32, int32_t, int32x2, int32x4, uint32x2_t, uint32x4_t)
#define __LF_S64(family) __LF_BOTH(family, _s64, int64_t, int64x1, int64x2, uint64x1_t, uint64x2_t)
#define __LF_U8(family) __LF_BOTH(family, _u8, uint8_t, uint8x8, uint8x16, uint8x8_t, uint8x16_t)
#define __LF_U16(family) __LF_BOTH(family, _u16, uint16_t, uint16x4, uint16x8, uint16x4_t, uint16x8_t)
#define __LF_U32(family) __LF_BOTH(family, _u32, uint32_t, uint32x2, uint32x4, uint32x2_t, uint32x4_t)
#define __LF_U64(family) __LF_BOTH(family, _u64, uint64_t, uint64x1, uint64x2, uint64x1_t, uint64x2_t)
#define __LF_F16(family) __LF_BOTH(family, _f16, float16_t, float16x4, float16x8, uint16x4_t, uint16x8_t)
#define __LF_F32(family) __LF_BOTH(family, _f32, float32_t, float32x2, float32x4, uint32x2_t, uint32x4_t)
#define __LF_F64(family) __LF_BOTH(family, _f64, float64_t, float64x1, float64x2, uint64x1_t, uint64x2_t)
__LF_S8(__LF_NARROW_INTEGER) __LF_S16(__LF_NARROW_INTEGER) __LF_S32(__LF_NARROW_INTEGER)
__LF_U8(__LF_NARROW_INTEGER) __LF_U16(__LF_NARROW_INTEGER) __LF_U32(__LF_NARROW_INTEGER)
__LF_S64(__LF_ANY_INTEGER) __LF_U64(__LF_ANY_INTEGER)
__LF_S8(__LF_SATURATING) __LF_S16(__LF_SATURATING) __LF_S32(__LF_SATURATING) __LF_S64(__LF_SATURATING)
__LF_S16(__LF_SCALING) __LF_S32(__LF_SCALING) __LF_U16(__LF_SCALING) __LF_U32(__LF_SCALING) __LF_F32(__LF_SCALING)
__LF_S16(__LF_DOUBLING) __LF_S32(__LF_DOUBLING)
__LF_S8(__LF_BYTES) __LF_U8(__LF_BYTES)
__LF_S16(__LF_HALFWORDS) __LF_U16(__LF_HALFWORDS)
__LF_F16(__LF_ANY_FLOAT) __LF_F32(__LF_ANY_FLOAT) __LF_F64(__LF_ANY_FLOAT)
__LF_F16(__LF_NARROW_LANES) __LF_F32(__LF_NARROW_LANES)
__LF_F32(__LF_ACROSS)
__LF_F32(__LF_UNFUSED) __LF_F64(__LF_UNFUSED)
__LF_F16(__LF_MULTIPLES) __LF_F64(__LF_MULTIPLES)
__LF_SHIFTS(_u8, uint8x8_t, int8x8_t) __LF_SHIFTS(q_u8, uint8x16_t, int8x16_t)
__LF_SHIFTS(_u16, uint16x4_t, int16x4_t) __LF_SHIFTS(q_u16, uint16x8_t, int16x8_t)
__LF_SHIFTS(_u32, uint32x2_t, int32x2_t) __LF_SHIFTS(q_u32, uint32x4_t, int32x4_t)
__LF_SHIFTS(_u64, uint64x1_t, int64x1_t) __LF_SHIFTS(q_u64, uint64x2_t, int64x2_t)
__LF_SEVERAL_LANES(q, _s64, int64x2_t) __LF_PURE(int64_t, (int64x2_t), , q_s64, vaddv)
__LF_SEVERAL_LANES(q, _u64, uint64x2_t) __LF_PURE(uint64_t, (uint64x2_t), , q_u64, vaddv)
__LF_SEVERAL_LANES(q, _f64, float64x2_t) __LF_PURE(float64_t, (float64x2_t), , q_f64, vaddv, vmaxv, vminv)

/* Between the two sizes of vector, and between element types. */
#define __LF_PARTS_OF(t, D, Q) \
    __LF_PURE(D, (Q), , t, vget_low, vget_high) __LF_PURE(Q, (D, D), , t, vcombine) __LF_PURE(D, (uint64_t), , t, vcreate)
#define __LF_REINTERPRET(...) __LF_EACH_WAY(__VA_ARGS__)
#define __LF_EACH_WAY(t, D, Q, u, UD, UQ) \
    __LF_PURE(D, (UD), vreinterpret, u, t) __LF_PURE(Q, (UQ), vreinterpretq, u, t) \
    __LF_PURE(UD, (D), vreinterpret, t, u) __LF_PURE(UQ, (Q), vreinterpretq, t, u)
/* Each type meets those before it. */
#define __LF_WITH_1(...) __LF_REINTERPRET(__VA_ARGS__, _s8, int8x8_t, int8x16_t)
#define __LF_WITH_2(...) __LF_WITH_1(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _s16, int16x4_t, int16x8_t)
#define __LF_WITH_3(...) __LF_WITH_2(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _s32, int32x2_t, int32x4_t)
#define __LF_WITH_4(...) __LF_WITH_3(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _s64, int64x1_t, int64x2_t)
#define __LF_WITH_5(...) __LF_WITH_4(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _u8, uint8x8_t, uint8x16_t)
#define __LF_WITH_6(...) __LF_WITH_5(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _u16, uint16x4_t, uint16x8_t)
#define __LF_WITH_7(...) __LF_WITH_6(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _u32, uint32x2_t, uint32x4_t)
#define __LF_WITH_8(...) __LF_WITH_7(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _u64, uint64x1_t, uint64x2_t)
#define __LF_WITH_9(...) __LF_WITH_8(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _f16, float16x4_t, float16x8_t)
#define __LF_WITH_10(...) __LF_WITH_9(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _f32, float32x2_t, float32x4_t)
#define __LF_WITH_11(...) __LF_WITH_10(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _f64, float64x1_t, float64x2_t)
#define __LF_WITH_12(...) __LF_WITH_11(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _p8, poly8x8_t, poly8x16_t)
#define __LF_WITH_13(...) __LF_WITH_12(__VA_ARGS__) __LF_REINTERPRET(__VA_ARGS__, _p16, poly16x4_t, poly16x8_t)
__LF_PARTS_OF(_s8, int8x8_t, int8x16_t)
__LF_PARTS_OF(_s16, int16x4_t, int16x8_t) __LF_WITH_1(_s16, int16x4_t, int16x8_t)
__LF_PARTS_OF(_s32, int32x2_t, int32x4_t) __LF_WITH_2(_s32, int32x2_t, int32x4_t)
__LF_PARTS_OF(_s64, int64x1_t, int64x2_t) __LF_WITH_3(_s64, int64x1_t, int64x2_t)
__LF_PARTS_OF(_u8, uint8x8_t, uint8x16_t) __LF_WITH_4(_u8, uint8x8_t, uint8x16_t)
__LF_PARTS_OF(_u16, uint16x4_t, uint16x8_t) __LF_WITH_5(_u16, uint16x4_t, uint16x8_t)
__LF_PARTS_OF(_u32, uint32x2_t, uint32x4_t) __LF_WITH_6(_u32, uint32x2_t, uint32x4_t)
__LF_PARTS_OF(_u64, uint64x1_t, uint64x2_t) __LF_WITH_7(_u64, uint64x1_t, uint64x2_t)
__LF_PARTS_OF(_f16, float16x4_t, float16x8_t) __LF_WITH_8(_f16, float16x4_t, float16x8_t)
__LF_PARTS_OF(_f32, float32x2_t, float32x4_t) __LF_WITH_9(_f32, float32x2_t, float32x4_t)
__LF_PARTS_OF(_f64, float64x1_t, float64x2_t) __LF_WITH_10(_f64, float64x1_t, float64x2_t)
__LF_PARTS_OF(_p8, poly8x8_t, poly8x16_t) __LF_WITH_11(_p8, poly8x8_t, poly8x16_t)
__LF_PARTS_OF(_p16, poly16x4_t, poly16x8_t) __LF_WITH_12(_p16, poly16x4_t, poly16x8_t)
__LF_PARTS_OF(_p64, poly64x1_t, poly64x2_t) __LF_WITH_13(_p64, poly64x1_t, poly64x2_t)
#define __LF_WIDENING(t, wide, D, Q, WD, W, WE) \
    __LF_PURE(W, (D), , t, vmovl) __LF_PURE(W, (Q), , _high##t, vmovl) \
    __LF_PURE(W, (D, D), , t, vaddl, vsubl, vmull, vabdl) __LF_PURE(W, (Q, Q), , _high##t, vaddl, vsubl, vmull, vabdl) \
    __LF_PURE(W, (W, D), , t, vaddw, vsubw) __LF_PURE(W, (W, Q), , _high##t, vaddw, vsubw) \
    __LF_PURE(W, (W, D, D), , t, vmlal, vmlsl, vabal) __LF_PURE(W, (W, Q, Q), , _high##t, vmlal, vmlsl, vabal) \
    __LF_PURE(W, (D, int), , _n##t, vshll) __LF_PURE(W, (Q, int), , _high_n##t, vshll) \
    __LF_PURE(WD, (D), , t, vpaddl) __LF_PURE(W, (Q), , t, vpaddlq) \
    __LF_PURE(WD, (WD, D), , t, vpadal) __LF_PURE(W, (W, Q), , t, vpadalq) \
    __LF_PURE(WE, (D), , t, vaddlv) __LF_PURE(WE, (Q), , t, vaddlvq) \
    __LF_PURE(D, (W), , wide, vmovn, vqmovn) __LF_PURE(Q, (D, W), , _high##wide, vmovn, vqmovn) \
    __LF_PURE(D, (W, W), , wide, vaddhn, vraddhn, vsubhn, vrsubhn) \
    __LF_PURE(D, (W, int), , _n##wide, vshrn, vrshrn, vqshrn, vqrshrn) \
    __LF_PURE(Q, (D, W, int), , _high_n##wide, vshrn, vrshrn, vqshrn, vqrshrn)
#define __LF_WIDENING_BY_ELEMENT(t, E, D, Q, W) \
    __LF_PURE(W, (D, E), , _n##t, vmull) __LF_PURE(W, (W, D, E), , _n##t, vmlal, vmlsl) \
    __LF_PURE(W, (D, D, int), , _lane##t, vmull) __LF_PURE(W, (W, D, D, int), , _lane##t, vmlal, vmlsl) \
    __LF_PURE(W, (D, Q, int), , _laneq##t, vmull) __LF_PURE(W, (W, D, Q, int), , _laneq##t, vmlal, vmlsl)
#define __LF_TO_UNSIGNED(t, UD, W) __LF_PURE(UD, (W), , t, vqmovun) __LF_PURE(UD, (W, int), , _n##t, vqshrun, vqrshrun)
#define __LF_CONVERSIONS(q, t, F, integer, I) \
    __LF_PURE(I, (F), , q##integer##t, vcvt, vcvta, vcvtm, vcvtn, vcvtp) __LF_PURE(F, (I), , q##t##integer, vcvt) \
    __LF_PURE(I, (F, int), , q##_n##integer##t, vcvt) __LF_PURE(F, (I, int), , q##_n##t##integer, vcvt)
#define __LF_PRECISIONS(t, wide, D, Q, W) \
    __LF_PURE(W, (D), , wide##t, vcvt) __LF_PURE(W, (Q), , wide##t, vcvt_high) \
    __LF_PURE(D, (W), , t##wide, vcvt) __LF_PURE(Q, (D, W), , t##wide, vcvt_high)
#define __LF_LOOKUP(t, n, D, Q, TD, TQ) \
    __LF_PURE(D, (TD, D), vtbl, t, n) __LF_PURE(D, (D, TD, D), vtbx, t, n) \
    __LF_PURE(D, (TQ, uint8x8_t), vqtbl, t, n) __LF_PURE(D, (D, TQ, uint8x8_t), vqtbx, t, n) \
    __LF_PURE(Q, (TQ, uint8x16_t), vqtbl, q##t, n) __LF_PURE(Q, (Q, TQ, uint8x16_t), vqtbx, q##t, n)
#define __LF_TABLES(t, D, Q) \
    __LF_LOOKUP(t, 1, D##_t, Q##_t, D##_t, Q##_t) __LF_LOOKUP(t, 2, D##_t, Q##_t, D##x2_t, Q##x2_t) \
    __LF_LOOKUP(t, 3, D##_t, Q##_t, D##x3_t, Q##x3_t) __LF_LOOKUP(t, 4, D##_t, Q##_t, D##x4_t, Q##x4_t)
#define __LF_DOT(q, t, W, V, D, Q) \
    __LF_PURE(W, (W, V, V), , q##t, vdot) \
    __LF_PURE(W, (W, V, D, int), , q##_lane##t, vdot) __LF_PURE(W, (W, V, Q, int), , q##_laneq##t, vdot)
__LF_WIDENING(_s8, _s16, int8x8_t, int8x16_t, int16x4_t, int16x8_t, int16_t)
__LF_WIDENING(_s16, _s32, int16x4_t, int16x8_t, int32x2_t, int32x4_t, int32_t)
__LF_WIDENING(_s32, _s64, int32x2_t, int32x4_t, int64x1_t, int64x2_t, int64_t)
__LF_WIDENING(_u8, _u16, uint8x8_t, uint8x16_t, uint16x4_t, uint16x8_t, uint16_t)
__LF_WIDENING(_u16, _u32, uint16x4_t, uint16x8_t, uint32x2_t, uint32x4_t, uint32_t)
__LF_WIDENING(_u32, _u64, uint32x2_t, uint32x4_t, uint64x1_t, uint64x2_t, uint64_t)
__LF_WIDENING_BY_ELEMENT(_s16, int16_t, int16x4_t, int16x8_t, int32x4_t)
__LF_WIDENING_BY_ELEMENT(_s32, int32_t, int32x2_t, int32x4_t, int64x2_t)
__LF_WIDENING_BY_ELEMENT(_u16, uint16_t, uint16x4_t, uint16x8_t, uint32x4_t)
__LF_WIDENING_BY_ELEMENT(_u32, uint32_t, uint32x2_t, uint32x4_t, uint64x2_t)
__LF_TO_UNSIGNED(_s16, uint8x8_t, int16x8_t)
__LF_TO_UNSIGNED(_s32, uint16x4_t, int32x4_t)
__LF_TO_UNSIGNED(_s64, uint32x2_t, int64x2_t)
__LF_CONVERSIONS(, _f16, float16x4_t, _s16, int16x4_t) __LF_CONVERSIONS(q, _f16, float16x8_t, _s16, int16x8_t)
__LF_CONVERSIONS(, _f16, float16x4_t, _u16, uint16x4_t) __LF_CONVERSIONS(q, _f16, float16x8_t, _u16, uint16x8_t)
__LF_CONVERSIONS(, _f32, float32x2_t, _s32, int32x2_t) __LF_CONVERSIONS(q, _f32, float32x4_t, _s32, int32x4_t)
__LF_CONVERSIONS(, _f32, float32x2_t, _u32, uint32x2_t) __LF_CONVERSIONS(q, _f32, float32x4_t, _u32, uint32x4_t)
__LF_CONVERSIONS(, _f64, float64x1_t, _s64, int64x1_t) __LF_CONVERSIONS(q, _f64, float64x2_t, _s64, int64x2_t)
__LF_CONVERSIONS(, _f64, float64x1_t, _u64, uint64x1_t) __LF_CONVERSIONS(q, _f64, float64x2_t, _u64, uint64x2_t)
__LF_PRECISIONS(_f16, _f32, float16x4_t, float16x8_t, float32x4_t)
__LF_PRECISIONS(_f32, _f64, float32x2_t, float32x4_t, float64x2_t)
__LF_TABLES(_s8, int8x8, int8x16)
__LF_DOT(, _s32, int32x2_t, int8x8_t, int8x8_t, int8x16_t)
__LF_DOT(q, _s32, int32x4_t, int8x16_t, int8x8_t, int8x16_t)
__LF_TABLES(_u8, uint8x8, uint8x16)
__LF_DOT(, _u32, uint32x2_t, uint8x8_t, uint8x8_t, uint8x16_t)
__LF_DOT(q, _u32, uint32x4_t, uint8x16_t, uint8x8_t, uint8x16_t)
__LF_PURE(int32x4_t, (int16x4_t, int16x4_t), , _s16, vqdmull)
__LF_PURE(int64x2_t, (int32x2_t, int32x2_t), , _s32, vqdmull)
__LF_PURE(int32x4_t, (int32x4_t, int16x4_t, int16x4_t), , _s16, vqdmlal, vqdmlsl)
__LF_PURE(int64x2_t, (int64x2_t, int32x2_t, int32x2_t), , _s32, vqdmlal, vqdmlsl)
__LF_PURE(float32_t, (float32x2_t), , _f32, vpadds, vpmaxs, vpmins)
__LF_PURE(poly16x8_t, (poly8x8_t, poly8x8_t), , _p8, vmull)
__LF_PURE(poly128_t, (poly64_t, poly64_t), , _p64, vmull)
__LF_PURE(poly128_t, (poly64x2_t, poly64x2_t), , _p64, vmull_high)
__LF_PURE(uint8x16_t, (poly128_t), vreinterpretq, _p128, _u8)
__LF_PURE(uint64x2_t, (poly128_t), vreinterpretq, _p128, _u64)
__LF_PURE(uint8x16_t, (uint8x16_t, uint8x16_t), , q_u8, vaese, vaesd)
__LF_PURE(uint8x16_t, (uint8x16_t), , q_u8, vaesmc, vaesimc)
#endif
