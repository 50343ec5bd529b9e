#ifndef __LF_SETJMP_H
#define __LF_SETJMP_H
#include <_shared/libc.h>
typedef struct __jmp_buf_tag {
    long __state[25];
} jmp_buf[1];
typedef struct __jmp_buf_tag sigjmp_buf[1];
int setjmp(jmp_buf);
int _setjmp(jmp_buf);
int sigsetjmp(sigjmp_buf, int);
_Noreturn void longjmp(jmp_buf, int);
_Noreturn void _longjmp(jmp_buf, int);
_Noreturn void siglongjmp(sigjmp_buf, int);
#endif
