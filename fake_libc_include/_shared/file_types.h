#ifndef __LF_SHARED_FILE_TYPES_H
#define __LF_SHARED_FILE_TYPES_H
#include <_shared/gid_t.h>
#include <_shared/ino_t.h>
#include <_shared/mode_t.h>
#include <_shared/off_t.h>
#include <_shared/uid_t.h>
typedef unsigned long dev_t;
typedef unsigned long nlink_t;
#endif
