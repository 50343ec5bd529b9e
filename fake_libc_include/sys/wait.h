#ifndef __LF_SYS_WAIT_H
#define __LF_SYS_WAIT_H
#include <_shared/byte_order.h>
#include <_shared/id_t.h>
#include <_shared/libc.h>
#include <_shared/wait_status.h>
#include <signal.h>
typedef enum {
    P_ALL = 0,
    P_PID = 1,
    P_PGID = 2
} idtype_t;
struct rusage;
#define WAIT_ANY (-1)
#define WCOREDUMP(s) ((s) & 128)
pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);
int waitid(idtype_t, id_t, siginfo_t *, int);
pid_t wait3(int *, int, struct rusage *);
pid_t wait4(pid_t, int *, int, struct rusage *);
#endif
