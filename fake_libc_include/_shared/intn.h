#ifndef __LF_SHARED_INTN_H
#define __LF_SHARED_INTN_H
#ifdef __LF_WITH_GLIBC
#include <bits/types.h>
#endif
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
#ifdef __LF_ILP32
typedef long long int64_t;
#else
typedef long int64_t;
#endif
#endif
