#ifndef __LF_SYS_TIME_H
#define __LF_SYS_TIME_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#include <sys/select.h>
struct timezone {
    int tz_minuteswest;
    int tz_dsttime;
};
struct itimerval {
    struct timeval it_interval;
    struct timeval it_value;
};
#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2
#define timerisset(t) ((t)->tv_sec != 0 || (t)->tv_usec != 0)
#define timerclear(t) ((t)->tv_usec = 0, (t)->tv_sec = 0)
#define __LF_DECIDING(t, other) ((t)->tv_sec != (other)->tv_sec ? (t)->tv_sec : (t)->tv_usec)
#define timercmp(a, b, op) (__LF_DECIDING(a, b) op __LF_DECIDING(b, a))
#define __LF_CARRY(r, when, seconds) \
    (void)((when) && ((r)->tv_sec += (seconds), (r)->tv_usec -= (seconds) * 1000000))
#define timeradd(a, b, r) \
    ((r)->tv_sec = (a)->tv_sec + (b)->tv_sec, (r)->tv_usec = (a)->tv_usec + (b)->tv_usec, \
     __LF_CARRY(r, (r)->tv_usec > 999999, 1))
#define timersub(a, b, r) \
    ((r)->tv_sec = (a)->tv_sec - (b)->tv_sec, (r)->tv_usec = (a)->tv_usec - (b)->tv_usec, \
     __LF_CARRY(r, (r)->tv_usec < 0, -1))
int gettimeofday(struct timeval *, void *);
int settimeofday(const struct timeval *, const struct timezone *);
int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *, struct itimerval *);
int utimes(const char *, const struct timeval *);
int futimes(int, const struct timeval *);
#endif
