#ifndef __LF_UCHAR_H
#define __LF_UCHAR_H
#include <_shared/libc.h>
#include <_shared/mbstate_t.h>
#include <_shared/size_t.h>
typedef unsigned short char16_t;
typedef unsigned char32_t;
size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *);
size_t c16rtomb(char *, char16_t, mbstate_t *);
size_t c32rtomb(char *, char32_t, mbstate_t *);
#if __STDC_VERSION__ > 201710L || defined _GNU_SOURCE
typedef unsigned char char8_t;
size_t mbrtoc8(char8_t *, const char *, size_t, mbstate_t *);
size_t c8rtomb(char *, char8_t, mbstate_t *);
#endif
#endif
