#ifndef __LF_FEATURES_H
#define __LF_FEATURES_H
#ifdef __LF_WITH_GLIBC
/* The system's headers that we lack are read too, and they need all of its own. */
#include_next <features.h>
#else
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor) ((major) * 1000 + (minor) <= __GLIBC__ * 1000 + __GLIBC_MINOR__)
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#endif
#endif
