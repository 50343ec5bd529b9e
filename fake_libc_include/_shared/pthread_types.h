#ifndef __LF_SHARED_PTHREAD_TYPES_H
#define __LF_SHARED_PTHREAD_TYPES_H
typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef struct {
    long __state[7];
} pthread_attr_t;
typedef struct {
    long __state[5];
} pthread_mutex_t;
typedef struct {
    int __state[1];
} pthread_mutexattr_t;
typedef struct {
    long __state[6];
} pthread_cond_t;
typedef struct {
    int __state[1];
} pthread_condattr_t;
typedef struct {
    long __state[7];
} pthread_rwlock_t;
typedef struct {
    long __state[1];
} pthread_rwlockattr_t;
typedef struct {
    long __state[4];
} pthread_barrier_t;
typedef struct {
    int __state[1];
} pthread_barrierattr_t;
#endif
