#ifndef __LF_UTIME_H
#define __LF_UTIME_H
#include <_shared/libc.h>
#include <_shared/time_t.h>
struct utimbuf {
    time_t actime;
    time_t modtime;
};
int utime(const char *, const struct utimbuf *);
#endif
