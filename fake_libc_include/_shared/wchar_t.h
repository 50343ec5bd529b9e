#ifndef __LF_SHARED_WCHAR_T_H
#define __LF_SHARED_WCHAR_T_H
#ifdef __LF_OTHER_WCHAR
typedef __WCHAR_TYPE__ wchar_t;
#else
typedef int wchar_t;
#endif
#endif
