#ifndef __LF_SHARED_INTPTR_T_H
#define __LF_SHARED_INTPTR_T_H
#ifdef __LF_ILP32
typedef int intptr_t;
#else
typedef long intptr_t;
#endif
#endif
