#ifndef __LF_SHARED_INO_T_H
#define __LF_SHARED_INO_T_H
typedef unsigned long ino_t;
#endif
