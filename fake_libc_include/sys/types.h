#ifndef __LF_SYS_TYPES_H
#define __LF_SYS_TYPES_H
#include <_shared/clock_t.h>
#include <_shared/clockid_t.h>
#include <_shared/file_types.h>
#include <_shared/id_t.h>
#include <_shared/intn.h>
#include <_shared/libc.h>
#include <_shared/pid_t.h>
#include <_shared/pthread_types.h>
#include <_shared/size_t.h>
#include <_shared/ssize_t.h>
#include <_shared/time_t.h>
#include <_shared/timer_t.h>
#include <endian.h>
#include <sys/select.h>
typedef long blksize_t;
typedef long blkcnt_t;
typedef unsigned long fsblkcnt_t;
typedef unsigned long fsfilcnt_t;
typedef int key_t;
typedef long loff_t;
typedef char *caddr_t;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned u_int;
typedef unsigned long u_long;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned u_int32_t;
typedef unsigned long u_int64_t;
#if defined _GNU_SOURCE || defined _LARGEFILE64_SOURCE
typedef long off64_t;
#endif
#endif
