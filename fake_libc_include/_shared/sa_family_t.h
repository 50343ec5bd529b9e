#ifndef __LF_SHARED_SA_FAMILY_T_H
#define __LF_SHARED_SA_FAMILY_T_H
typedef unsigned short sa_family_t;
#endif
