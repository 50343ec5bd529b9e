#ifndef __LF_X86INTRIN_H
#define __LF_X86INTRIN_H
#include <immintrin.h>
#endif
