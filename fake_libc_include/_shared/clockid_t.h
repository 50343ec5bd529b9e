#ifndef __LF_SHARED_CLOCKID_T_H
#define __LF_SHARED_CLOCKID_T_H
typedef int clockid_t;
#endif
