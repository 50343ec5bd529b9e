#ifndef __LF_SHARED_PID_T_H
#define __LF_SHARED_PID_T_H
typedef int pid_t;
#endif
