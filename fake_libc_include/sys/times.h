#ifndef __LF_SYS_TIMES_H
#define __LF_SYS_TIMES_H
#include <_shared/clock_t.h>
#include <_shared/libc.h>
struct tms {
    clock_t tms_utime;
    clock_t tms_stime;
    clock_t tms_cutime;
    clock_t tms_cstime;
};
clock_t times(struct tms *);
#endif
