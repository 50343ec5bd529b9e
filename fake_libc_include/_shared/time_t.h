#ifndef __LF_SHARED_TIME_T_H
#define __LF_SHARED_TIME_T_H
#ifdef __LF_WITH_GLIBC
#include <bits/types.h>
#endif
typedef long time_t;
#endif
