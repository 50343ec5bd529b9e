#ifndef __LF_SHARED_GETOPT_H
#define __LF_SHARED_GETOPT_H
extern char *optarg;
extern int optind;
extern int opterr;
extern int optopt;
int getopt(int, char *const *, const char *);
#endif
