#ifndef __LF_STDBIT_H
#define __LF_STDBIT_H
#include <_shared/intn.h>
#include <_shared/libc.h>
#include <_shared/size_t.h>
#include <_shared/uintn.h>
#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ 1234
#define __STDC_ENDIAN_BIG__ 4321
#define __STDC_ENDIAN_NATIVE__ __STDC_ENDIAN_LITTLE__
unsigned stdc_leading_zeros_uc(unsigned char);
unsigned stdc_leading_zeros_us(unsigned short);
unsigned stdc_leading_zeros_ui(unsigned);
unsigned stdc_leading_zeros_ul(unsigned long);
unsigned stdc_leading_zeros_ull(unsigned long long);
unsigned stdc_leading_ones_uc(unsigned char);
unsigned stdc_leading_ones_us(unsigned short);
unsigned stdc_leading_ones_ui(unsigned);
unsigned stdc_leading_ones_ul(unsigned long);
unsigned stdc_leading_ones_ull(unsigned long long);
unsigned stdc_trailing_zeros_uc(unsigned char);
unsigned stdc_trailing_zeros_us(unsigned short);
unsigned stdc_trailing_zeros_ui(unsigned);
unsigned stdc_trailing_zeros_ul(unsigned long);
unsigned stdc_trailing_zeros_ull(unsigned long long);
unsigned stdc_trailing_ones_uc(unsigned char);
unsigned stdc_trailing_ones_us(unsigned short);
unsigned stdc_trailing_ones_ui(unsigned);
unsigned stdc_trailing_ones_ul(unsigned long);
unsigned stdc_trailing_ones_ull(unsigned long long);
unsigned stdc_first_leading_zero_uc(unsigned char);
unsigned stdc_first_leading_zero_us(unsigned short);
unsigned stdc_first_leading_zero_ui(unsigned);
unsigned stdc_first_leading_zero_ul(unsigned long);
unsigned stdc_first_leading_zero_ull(unsigned long long);
unsigned stdc_first_leading_one_uc(unsigned char);
unsigned stdc_first_leading_one_us(unsigned short);
unsigned stdc_first_leading_one_ui(unsigned);
unsigned stdc_first_leading_one_ul(unsigned long);
unsigned stdc_first_leading_one_ull(unsigned long long);
unsigned stdc_first_trailing_zero_uc(unsigned char);
unsigned stdc_first_trailing_zero_us(unsigned short);
unsigned stdc_first_trailing_zero_ui(unsigned);
unsigned stdc_first_trailing_zero_ul(unsigned long);
unsigned stdc_first_trailing_zero_ull(unsigned long long);
unsigned stdc_first_trailing_one_uc(unsigned char);
unsigned stdc_first_trailing_one_us(unsigned short);
unsigned stdc_first_trailing_one_ui(unsigned);
unsigned stdc_first_trailing_one_ul(unsigned long);
unsigned stdc_first_trailing_one_ull(unsigned long long);
unsigned stdc_count_zeros_uc(unsigned char);
unsigned stdc_count_zeros_us(unsigned short);
unsigned stdc_count_zeros_ui(unsigned);
unsigned stdc_count_zeros_ul(unsigned long);
unsigned stdc_count_zeros_ull(unsigned long long);
unsigned stdc_count_ones_uc(unsigned char);
unsigned stdc_count_ones_us(unsigned short);
unsigned stdc_count_ones_ui(unsigned);
unsigned stdc_count_ones_ul(unsigned long);
unsigned stdc_count_ones_ull(unsigned long long);
_Bool stdc_has_single_bit_uc(unsigned char);
_Bool stdc_has_single_bit_us(unsigned short);
_Bool stdc_has_single_bit_ui(unsigned);
_Bool stdc_has_single_bit_ul(unsigned long);
_Bool stdc_has_single_bit_ull(unsigned long long);
unsigned stdc_bit_width_uc(unsigned char);
unsigned stdc_bit_width_us(unsigned short);
unsigned stdc_bit_width_ui(unsigned);
unsigned stdc_bit_width_ul(unsigned long);
unsigned stdc_bit_width_ull(unsigned long long);
unsigned char stdc_bit_floor_uc(unsigned char);
unsigned short stdc_bit_floor_us(unsigned short);
unsigned stdc_bit_floor_ui(unsigned);
unsigned long stdc_bit_floor_ul(unsigned long);
unsigned long long stdc_bit_floor_ull(unsigned long long);
unsigned char stdc_bit_ceil_uc(unsigned char);
unsigned short stdc_bit_ceil_us(unsigned short);
unsigned stdc_bit_ceil_ui(unsigned);
unsigned long stdc_bit_ceil_ul(unsigned long);
unsigned long long stdc_bit_ceil_ull(unsigned long long);
#define __LF_BY_WIDTH(f, x) \
    _Generic((x), unsigned char: f##_uc, unsigned short: f##_us, unsigned: f##_ui, \
             unsigned long: f##_ul, unsigned long long: f##_ull)(x)
#define stdc_leading_zeros(x) __LF_BY_WIDTH(stdc_leading_zeros, x)
#define stdc_leading_ones(x) __LF_BY_WIDTH(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) __LF_BY_WIDTH(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) __LF_BY_WIDTH(stdc_trailing_ones, x)
#define stdc_first_leading_zero(x) __LF_BY_WIDTH(stdc_first_leading_zero, x)
#define stdc_first_leading_one(x) __LF_BY_WIDTH(stdc_first_leading_one, x)
#define stdc_first_trailing_zero(x) __LF_BY_WIDTH(stdc_first_trailing_zero, x)
#define stdc_first_trailing_one(x) __LF_BY_WIDTH(stdc_first_trailing_one, x)
#define stdc_count_zeros(x) __LF_BY_WIDTH(stdc_count_zeros, x)
#define stdc_count_ones(x) __LF_BY_WIDTH(stdc_count_ones, x)
#define stdc_has_single_bit(x) __LF_BY_WIDTH(stdc_has_single_bit, x)
#define stdc_bit_width(x) __LF_BY_WIDTH(stdc_bit_width, x)
#define stdc_bit_floor(x) __LF_BY_WIDTH(stdc_bit_floor, x)
#define stdc_bit_ceil(x) __LF_BY_WIDTH(stdc_bit_ceil, x)
#endif
