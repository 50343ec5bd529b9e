#ifndef __LF_SHARED_LIBC_H
#define __LF_SHARED_LIBC_H
/* What any of glibc's headers defines. A program's #if may choose its code by these. */
#ifdef __gnu_linux__
#define __GNU_LIBRARY__ 6
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor) ((major) * 1000 + (minor) <= __GLIBC__ * 1000 + __GLIBC_MINOR__)
#define __GNUC_PREREQ(major, minor) ((major) * 1000 + (minor) <= __GNUC__ * 1000 + __GNUC_MINOR__)
#ifdef __LF_ILP32
#define __WORDSIZE 32
#else
#define __WORDSIZE 64
#endif
#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || !(defined __STRICT_ANSI__ \
    || defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _POSIX_SOURCE \
    || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#ifdef _GNU_SOURCE
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#endif
#endif
