#ifndef __LF_SHARED_WCHAR_LIMITS_H
#define __LF_SHARED_WCHAR_LIMITS_H
#ifdef __LF_OTHER_WCHAR
#define WCHAR_MIN (L'\0' - 1 > 0 || __WCHAR_MAX__ == 0xffff ? 0 : -__WCHAR_MAX__ - 1)
#define WCHAR_MAX __WCHAR_MAX__
#else
#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647
#endif
#endif
