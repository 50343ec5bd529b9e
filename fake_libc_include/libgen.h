#ifndef __LF_LIBGEN_H
#define __LF_LIBGEN_H
char *basename(char *);
char *dirname(char *);
#endif
