#ifndef __LF_BYTESWAP_H
#define __LF_BYTESWAP_H
#include <_shared/libc.h>
#define bswap_16(x) __builtin_bswap16(x)
#define bswap_32(x) __builtin_bswap32(x)
#define bswap_64(x) __builtin_bswap64(x)
#endif
