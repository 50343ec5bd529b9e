#ifndef __LF_SHARED_FILE_H
#define __LF_SHARED_FILE_H
typedef struct _IO_FILE FILE;
#endif
