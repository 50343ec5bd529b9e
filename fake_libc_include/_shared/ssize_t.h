#ifndef __LF_SHARED_SSIZE_T_H
#define __LF_SHARED_SSIZE_T_H
typedef long ssize_t;
#endif
