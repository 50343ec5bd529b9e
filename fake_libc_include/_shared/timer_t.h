#ifndef __LF_SHARED_TIMER_T_H
#define __LF_SHARED_TIMER_T_H
typedef void *timer_t;
#endif
