#ifndef __LF_SHARED_OFF_T_H
#define __LF_SHARED_OFF_T_H
typedef long off_t;
#endif
