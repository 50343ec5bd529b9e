#ifndef __LF_MEMORY_H
#define __LF_MEMORY_H
#include <_shared/libc.h>
#include <string.h>
#endif
