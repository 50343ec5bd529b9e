#ifndef __LF_ALLOCA_H
#define __LF_ALLOCA_H
#include <_shared/libc.h>
#include <_shared/size_t.h>
void *alloca(size_t);
#endif
