#ifndef __LF_SYS_PARAM_H
#define __LF_SYS_PARAM_H
#include <_shared/libc.h>
#include <_shared/null.h>
#include <limits.h>
#include <signal.h>
#include <sys/types.h>
#define MAXPATHLEN 4096
#define MAXHOSTNAMELEN 64
#define MAXSYMLINKS 20
#define NBBY 8
#define NOFILE 256
#define HZ 100
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define howmany(n, unit) (((n) + (unit) - 1) / (unit))
/* The two ways differ for a negative number, and glibc chooses between them like this. */
#define roundup(n, unit) \
  (powerof2(unit) && __builtin_constant_p(unit) ? ((n) + (unit) - 1) & ~((unit) - 1) \
                                                : howmany(n, unit) * (unit))
#define powerof2(n) (!((n) & ((n) - 1)))
#endif
