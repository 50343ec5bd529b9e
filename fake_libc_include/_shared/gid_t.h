#ifndef __LF_SHARED_GID_T_H
#define __LF_SHARED_GID_T_H
typedef unsigned gid_t;
#endif
