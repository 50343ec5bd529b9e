#ifndef __LF_SHARED_IOVEC_H
#define __LF_SHARED_IOVEC_H
#include <_shared/size_t.h>
struct iovec {
    void *iov_base;
    size_t iov_len;
};
#endif
