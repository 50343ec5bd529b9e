#ifndef __LF_SHARED_MBSTATE_T_H
#define __LF_SHARED_MBSTATE_T_H
typedef struct {
    int __count;
    unsigned __value;
} mbstate_t;
#endif
