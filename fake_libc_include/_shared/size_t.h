#ifndef __LF_SHARED_SIZE_T_H
#define __LF_SHARED_SIZE_T_H
typedef unsigned long size_t;
#endif
