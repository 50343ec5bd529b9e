#ifndef __LF_SHARED_SEEK_H
#define __LF_SHARED_SEEK_H
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#endif
