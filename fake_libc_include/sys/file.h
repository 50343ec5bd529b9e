#ifndef __LF_SYS_FILE_H
#define __LF_SYS_FILE_H
#include <fcntl.h>
int flock(int, int);
#endif
