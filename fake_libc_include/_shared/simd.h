#ifndef __LF_SHARED_SIMD_H
#define __LF_SHARED_SIMD_H
/* How the SIMD headers say what an intrinsic does. They describe its accesses, not its values. */

/* Register-only intrinsics: one prototype for each of up to 12 names, between head and tail. */
#define __LF_PURE(result, parameters, head, tail, ...) \
    __LF_13TH(__VA_ARGS__, __LF_P12, __LF_P11, __LF_P10, __LF_P9, __LF_P8, __LF_P7, __LF_P6, \
        __LF_P5, __LF_P4, __LF_P3, __LF_P2, __LF_P1, )(result, parameters, head, tail, __VA_ARGS__)
#define __LF_13TH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, chosen, ...) chosen
#define __LF_P1(r, p, h, t, n) __attribute__((__const__)) r h##n##t p;
#define __LF_P2(r, p, h, t, n, m) __LF_P1(r, p, h, t, n) __LF_P1(r, p, h, t, m)
#define __LF_P3(r, p, h, t, n, ...) __LF_P1(r, p, h, t, n) __LF_P2(r, p, h, t, __VA_ARGS__)
#define __LF_P4(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P2(r, p, h, t, __VA_ARGS__)
#define __LF_P5(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P3(r, p, h, t, __VA_ARGS__)
#define __LF_P6(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P4(r, p, h, t, __VA_ARGS__)
#define __LF_P7(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P5(r, p, h, t, __VA_ARGS__)
#define __LF_P8(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P6(r, p, h, t, __VA_ARGS__)
#define __LF_P9(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P7(r, p, h, t, __VA_ARGS__)
#define __LF_P10(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P8(r, p, h, t, __VA_ARGS__)
#define __LF_P11(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P9(r, p, h, t, __VA_ARGS__)
#define __LF_P12(r, p, h, t, n, m, ...) __LF_P2(r, p, h, t, n, m) __LF_P10(r, p, h, t, __VA_ARGS__)

/* Loads and stores name each argument once, and add no call, operation or type change.
   The outer cast keeps `vld2q_f32(p).val[0]` from reading only a part. */
#define __LF_LOAD(V, ...) ((V)*(const V *)(__VA_ARGS__))
#define __LF_STORE(V, p, ...) (*(V *)(p) = (__VA_ARGS__))
/* A cast would count as a type change. */
#define __LF_RETYPE(From, To, ...) ((union { From __from; To __to; }){__VA_ARGS__}.__to)
/* One element, or half of a vector. */
#define __LF_LOAD_PART(V, E, ...) __LF_RETYPE(E, V, __LF_LOAD(E, __VA_ARGS__))
#define __LF_LOAD_INTO(V, E, v, p) ((void)(v), __LF_LOAD_PART(V, E, p))
#define __LF_STORE_PART(V, E, p, ...) __LF_STORE(E, p, __LF_RETYPE(V, E, __VA_ARGS__))
#endif
