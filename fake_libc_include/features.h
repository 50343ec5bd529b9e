#ifndef __LF_FEATURES_H
#define __LF_FEATURES_H
#include <_shared/libc.h>
#ifdef __LF_WITH_GLIBC
/* The system's headers that we lack are read too, and they need all of its own. */
#include_next <features.h>
#else
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#endif
#endif
