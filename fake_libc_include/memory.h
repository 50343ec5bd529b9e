#ifndef __LF_MEMORY_H
#define __LF_MEMORY_H
#include <string.h>
#endif
