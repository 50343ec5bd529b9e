#ifndef __LF_STDNORETURN_H
#define __LF_STDNORETURN_H
#define noreturn _Noreturn
#endif
