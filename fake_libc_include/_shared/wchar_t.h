#ifndef __LF_SHARED_WCHAR_T_H
#define __LF_SHARED_WCHAR_T_H
#ifdef __LF_WCHAR
typedef __LF_WCHAR wchar_t;
#else
typedef int wchar_t;
#endif
#endif
