#ifndef __LF_SHARED_WINT_T_H
#define __LF_SHARED_WINT_T_H
typedef unsigned wint_t;
#endif
