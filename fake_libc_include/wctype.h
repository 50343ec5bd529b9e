#ifndef __LF_WCTYPE_H
#define __LF_WCTYPE_H
#include <_shared/byte_order.h>
#include <_shared/libc.h>
#include <_shared/wint_t.h>
typedef unsigned long wctype_t;
typedef const int *wctrans_t;
#define WEOF 0xffffffffU
int iswalnum(wint_t);
int iswalpha(wint_t);
int iswblank(wint_t);
int iswcntrl(wint_t);
int iswdigit(wint_t);
int iswgraph(wint_t);
int iswlower(wint_t);
int iswprint(wint_t);
int iswpunct(wint_t);
int iswspace(wint_t);
int iswupper(wint_t);
int iswxdigit(wint_t);
wint_t towlower(wint_t);
wint_t towupper(wint_t);
wctype_t wctype(const char *);
int iswctype(wint_t, wctype_t);
wctrans_t wctrans(const char *);
wint_t towctrans(wint_t, wctrans_t);
#endif
