#ifndef __LF_SHARED_TIMEVAL_H
#define __LF_SHARED_TIMEVAL_H
#include <_shared/suseconds_t.h>
#include <_shared/time_t.h>
struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};
#endif
