#ifndef __LF_MM_MALLOC_H
#define __LF_MM_MALLOC_H
#include <stdlib.h>
#define _mm_malloc(size, alignment) aligned_alloc(alignment, size)
#define _mm_free free
#endif
