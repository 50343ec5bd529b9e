#ifndef __LF_SYS_UN_H
#define __LF_SYS_UN_H
#include <_shared/libc.h>
#include <_shared/sa_family_t.h>
#include <string.h>
struct sockaddr_un {
    sa_family_t sun_family;
    char sun_path[108];
};
#define SUN_LEN(address) (sizeof(sa_family_t) + strlen((address)->sun_path))
#endif
