#ifndef __LF_SCHED_H
#define __LF_SCHED_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#include <_shared/null.h>
#include <_shared/pid_t.h>
#include <_shared/size_t.h>
#include <_shared/timespec.h>
struct sched_param {
    int sched_priority;
};
typedef struct {
    unsigned long __bits[16];
} cpu_set_t;
#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
int sched_yield(void);
int sched_get_priority_max(int);
int sched_get_priority_min(int);
int sched_getparam(pid_t, struct sched_param *);
int sched_setparam(pid_t, const struct sched_param *);
int sched_getscheduler(pid_t);
int sched_setscheduler(pid_t, int, const struct sched_param *);
int sched_rr_get_interval(pid_t, struct timespec *);
#ifdef _GNU_SOURCE
#define SCHED_BATCH 3
#define SCHED_IDLE 5
#define CPU_SETSIZE 1024
#define CPU_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(cpu_set_t)))
#define __LF_CPU(cpu, set, how) \
  ({ size_t __cpu = (cpu); (set)->__bits[__cpu / 64] how(1UL << __cpu % 64); })
#define CPU_SET(cpu, set) ((void)__LF_CPU(cpu, set, |=))
#define CPU_CLR(cpu, set) ((void)__LF_CPU(cpu, set, &= ~))
#define CPU_ISSET(cpu, set) (__LF_CPU(cpu, set, &) != 0)
#define CPU_COUNT(set) __sched_cpucount(sizeof(cpu_set_t), set)
int __sched_cpucount(size_t, const cpu_set_t *);
int sched_getcpu(void);
int sched_getaffinity(pid_t, size_t, cpu_set_t *);
int sched_setaffinity(pid_t, size_t, const cpu_set_t *);
#endif
#endif
