#ifndef __LF_SHARED_VA_LIST_H
#define __LF_SHARED_VA_LIST_H
typedef __builtin_va_list va_list;
#endif
