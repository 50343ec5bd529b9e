#ifndef __LF_SHARED_UID_T_H
#define __LF_SHARED_UID_T_H
typedef unsigned uid_t;
#endif
