#ifndef __LF_SHARED_TIME_T_H
#define __LF_SHARED_TIME_T_H
typedef long time_t;
#endif
