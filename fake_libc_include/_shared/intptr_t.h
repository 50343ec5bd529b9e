#ifndef __LF_SHARED_INTPTR_T_H
#define __LF_SHARED_INTPTR_T_H
typedef long intptr_t;
#endif
