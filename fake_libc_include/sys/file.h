#ifndef __LF_SYS_FILE_H
#define __LF_SYS_FILE_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#include <fcntl.h>
int flock(int, int);
#endif
