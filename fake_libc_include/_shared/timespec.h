#ifndef __LF_SHARED_TIMESPEC_H
#define __LF_SHARED_TIMESPEC_H
#include <_shared/time_t.h>
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
#endif
