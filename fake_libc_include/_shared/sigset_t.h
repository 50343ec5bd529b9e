#ifndef __LF_SHARED_SIGSET_T_H
#define __LF_SHARED_SIGSET_T_H
typedef struct {
    unsigned long __bits[16];
} sigset_t;
#endif
