#ifndef __LF_SHARED_SSIZE_T_H
#define __LF_SHARED_SSIZE_T_H
#ifdef __LF_ILP32
typedef int ssize_t;
#else
typedef long ssize_t;
#endif
#endif
