#ifndef __LF_SHARED_CLOCK_T_H
#define __LF_SHARED_CLOCK_T_H
typedef long clock_t;
#endif
