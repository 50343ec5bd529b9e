#ifndef __LF_SHARED_WAIT_STATUS_H
#define __LF_SHARED_WAIT_STATUS_H
#define WNOHANG 1
#define WUNTRACED 2
#define WSTOPPED 2
#define WEXITED 4
#define WCONTINUED 8
#define WNOWAIT 16777216
#define WEXITSTATUS(s) (((s) >> 8) & 255)
#define WSTOPSIG(s) (((s) >> 8) & 255)
#define WTERMSIG(s) ((s) & 127)
#define WIFEXITED(s) (((s) & 127) == 0)
#define WIFSIGNALED(s) (((s) & 127) % 127 != 0)
#define WIFSTOPPED(s) (((s) & 255) == 127)
#define WIFCONTINUED(s) ((s) == 65535)
#endif
