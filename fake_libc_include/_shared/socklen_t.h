#ifndef __LF_SHARED_SOCKLEN_T_H
#define __LF_SHARED_SOCKLEN_T_H
typedef unsigned socklen_t;
#endif
