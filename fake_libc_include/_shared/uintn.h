#ifndef __LF_SHARED_UINTN_H
#define __LF_SHARED_UINTN_H
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
#ifdef __LF_ILP32
typedef unsigned long long uint64_t;
#else
typedef unsigned long uint64_t;
#endif
#endif
