#ifndef __LF_SHARED_WCHAR_T_H
#define __LF_SHARED_WCHAR_T_H
typedef int wchar_t;
#endif
