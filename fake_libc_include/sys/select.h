#ifndef __LF_SYS_SELECT_H
#define __LF_SYS_SELECT_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#include <_shared/sigset_t.h>
#include <_shared/timespec.h>
#include <_shared/timeval.h>
typedef long suseconds_t;
typedef long fd_mask;
typedef struct {
    fd_mask __bits[16];
} fd_set;
#define FD_SETSIZE 1024
#define NFDBITS 64
#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(fd, set) ((void)((set)->__bits[(fd) / 64] |= 1UL << (fd) % 64))
#define FD_CLR(fd, set) ((void)((set)->__bits[(fd) / 64] &= ~(1UL << (fd) % 64)))
#define FD_ISSET(fd, set) (((set)->__bits[(fd) / 64] >> (fd) % 64 & 1) != 0)
int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *);
#endif
