#ifndef __LF_ENDIAN_H
#define __LF_ENDIAN_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define PDP_ENDIAN 3412
#define BYTE_ORDER 1234
unsigned short htobe16(unsigned short);
unsigned short htole16(unsigned short);
unsigned short be16toh(unsigned short);
unsigned short le16toh(unsigned short);
unsigned htobe32(unsigned);
unsigned htole32(unsigned);
unsigned be32toh(unsigned);
unsigned le32toh(unsigned);
#ifdef __LF_ILP32
unsigned long long htobe64(unsigned long long);
unsigned long long htole64(unsigned long long);
unsigned long long be64toh(unsigned long long);
unsigned long long le64toh(unsigned long long);
#else
unsigned long htobe64(unsigned long);
unsigned long htole64(unsigned long);
unsigned long be64toh(unsigned long);
unsigned long le64toh(unsigned long);
#endif
#endif
