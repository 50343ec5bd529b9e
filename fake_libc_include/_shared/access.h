#ifndef __LF_SHARED_ACCESS_H
#define __LF_SHARED_ACCESS_H
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#endif
