#ifndef __LF_FENV_H
#define __LF_FENV_H
#include <_shared/libc.h>
typedef unsigned short fexcept_t;
typedef struct {
    unsigned __state[8];
} fenv_t;
#define FE_INVALID 0x1
#define FE_DIVBYZERO 0x4
#define FE_OVERFLOW 0x8
#define FE_UNDERFLOW 0x10
#define FE_INEXACT 0x20
#define FE_ALL_EXCEPT 0x3d
#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
#define FE_DFL_ENV ((const fenv_t *)-1)
int feclearexcept(int);
int feraiseexcept(int);
int fetestexcept(int);
int fesetround(int);
int fegetround(void);
int fegetexceptflag(fexcept_t *, int);
int fesetexceptflag(const fexcept_t *, int);
int fegetenv(fenv_t *);
int feholdexcept(fenv_t *);
int fesetenv(const fenv_t *);
int feupdateenv(const fenv_t *);
#if __STDC_VERSION__ > 201710L || defined _GNU_SOURCE
typedef struct {
    unsigned __state[2];
} femode_t;
#define FE_DFL_MODE ((const femode_t *)-1)
int fegetmode(femode_t *);
int fesetmode(const femode_t *);
int fesetexcept(int);
int fetestexceptflag(const fexcept_t *, int);
#endif
#ifdef _GNU_SOURCE
int feenableexcept(int);
int fedisableexcept(int);
int fegetexcept(void);
#endif
#endif
