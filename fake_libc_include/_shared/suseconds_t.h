#ifndef __LF_SHARED_SUSECONDS_T_H
#define __LF_SHARED_SUSECONDS_T_H
typedef long suseconds_t;
#endif
