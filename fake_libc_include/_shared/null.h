#ifndef __LF_SHARED_NULL_H
#define __LF_SHARED_NULL_H
#undef NULL
#define NULL ((void *)0)
#endif
