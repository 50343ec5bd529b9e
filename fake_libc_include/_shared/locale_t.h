#ifndef __LF_SHARED_LOCALE_T_H
#define __LF_SHARED_LOCALE_T_H
typedef struct __locale_struct *locale_t;
#endif
