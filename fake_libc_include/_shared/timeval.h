#ifndef __LF_SHARED_TIMEVAL_H
#define __LF_SHARED_TIMEVAL_H
struct timeval {
    long tv_sec;
    long tv_usec;
};
#endif
