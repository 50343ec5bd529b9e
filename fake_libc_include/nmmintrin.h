#ifndef __LF_NMMINTRIN_H
#define __LF_NMMINTRIN_H
#include <smmintrin.h>
#endif
