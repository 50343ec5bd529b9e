#ifndef __LF_SHARED_SIZE_T_H
#define __LF_SHARED_SIZE_T_H
#ifdef __LF_WITH_GLIBC
#include <bits/types.h>
#endif
#ifdef __LF_ILP32
typedef unsigned size_t;
#else
typedef unsigned long size_t;
#endif
#endif
