#ifndef __LF_SYS_IPC_H
#define __LF_SYS_IPC_H
#include <_shared/gid_t.h>
#include <_shared/libc.h>
#include <_shared/mode_t.h>
#include <_shared/uid_t.h>
typedef int key_t;
struct ipc_perm {
    key_t __key;
    uid_t uid;
    gid_t gid;
    uid_t cuid;
    gid_t cgid;
    mode_t mode;
    long __rest[3];
};
#define IPC_PRIVATE 0
#define IPC_CREAT 01000
#define IPC_EXCL 02000
#define IPC_NOWAIT 04000
#define IPC_RMID 0
#define IPC_SET 1
#define IPC_STAT 2
key_t ftok(const char *, int);
#endif
