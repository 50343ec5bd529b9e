#ifndef __LF_SYS_UIO_H
#define __LF_SYS_UIO_H
#include <_shared/iovec.h>
#include <_shared/libc.h>
#include <sys/types.h>
#define UIO_MAXIOV 1024
ssize_t readv(int, const struct iovec *, int);
ssize_t writev(int, const struct iovec *, int);
ssize_t preadv(int, const struct iovec *, int, off_t);
ssize_t pwritev(int, const struct iovec *, int, off_t);
#endif
