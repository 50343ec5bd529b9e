#ifndef __LF_LIBGEN_H
#define __LF_LIBGEN_H
#include <_shared/libc.h>
char *basename(char *);
char *dirname(char *);
#endif
