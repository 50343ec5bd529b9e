#ifndef __LF_SYS_SHM_H
#define __LF_SYS_SHM_H
#include <_shared/libc.h>
#include <_shared/size_t.h>
#include <_shared/time_t.h>
#include <sys/ipc.h>
typedef unsigned long shmatt_t;
struct shmid_ds {
    struct ipc_perm shm_perm;
    size_t shm_segsz;
    time_t shm_atime;
    time_t shm_dtime;
    time_t shm_ctime;
    int shm_cpid;
    int shm_lpid;
    shmatt_t shm_nattch;
    long __rest[2];
};
#define SHMLBA 4096
#define SHM_R 0400
#define SHM_W 0200
#define SHM_DEST 01000
#define SHM_LOCKED 02000
#define SHM_HUGETLB 04000
#define SHM_NORESERVE 010000
#define SHM_RDONLY 010000
#define SHM_RND 020000
#define SHM_REMAP 040000
#define SHM_EXEC 0100000
#define SHM_LOCK 11
#define SHM_UNLOCK 12
#define SHM_STAT 13
#define SHM_INFO 14
int shmget(key_t, size_t, int);
void *shmat(int, const void *, int);
int shmdt(const void *);
int shmctl(int, int, struct shmid_ds *);
#endif
