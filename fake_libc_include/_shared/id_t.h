#ifndef __LF_SHARED_ID_T_H
#define __LF_SHARED_ID_T_H
typedef unsigned id_t;
#endif
