#ifndef __LF_SYS_UTSNAME_H
#define __LF_SYS_UTSNAME_H
#include <_shared/libc.h>
struct utsname {
    char sysname[65];
    char nodename[65];
    char release[65];
    char version[65];
    char machine[65];
    char __domain[65];
};
int uname(struct utsname *);
#endif
