#ifndef __LF_SEMAPHORE_H
#define __LF_SEMAPHORE_H
#include <_shared/libc.h>
#include <sys/types.h>
typedef struct {
    long __state[4];
} sem_t;
#define SEM_FAILED ((sem_t *)0)
int sem_destroy(sem_t *);
int sem_close(sem_t *);
int sem_wait(sem_t *);
int sem_trywait(sem_t *);
int sem_post(sem_t *);
int sem_init(sem_t *, int, unsigned);
sem_t *sem_open(const char *, int, ...);
int sem_unlink(const char *);
int sem_timedwait(sem_t *, const struct timespec *);
int sem_getvalue(sem_t *, int *);
#endif
