#ifndef __LF_SHARED_MODE_T_H
#define __LF_SHARED_MODE_T_H
typedef unsigned mode_t;
#endif
