#ifndef __LF_STDIO_H
#define __LF_STDIO_H
#include <_shared/file.h>
#include <_shared/libc.h>
#include <_shared/null.h>
#include <_shared/off_t.h>
#include <_shared/seek.h>
#include <_shared/size_t.h>
#include <_shared/ssize_t.h>
#include <_shared/va_list.h>
struct _IO_FILE {
    long __state[27];
};
typedef struct {
    long __state[2];
} fpos_t;
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define EOF (-1)
#define BUFSIZ 8192
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define TMP_MAX 238328
#define L_tmpnam 20
#define L_ctermid 9
#define P_tmpdir "/tmp"
int remove(const char *);
int rename(const char *, const char *);
int renameat(int, const char *, int, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
char *tempnam(const char *, const char *);
char *ctermid(char *);
FILE *fopen(const char *, const char *);
FILE *popen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
FILE *fdopen(int, const char *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
int fclose(FILE *);
int pclose(FILE *);
int fflush(FILE *);
int fflush_unlocked(FILE *);
int fgetc(FILE *);
int fgetc_unlocked(FILE *);
int getc(FILE *);
int getc_unlocked(FILE *);
int feof(FILE *);
int feof_unlocked(FILE *);
int ferror(FILE *);
int ferror_unlocked(FILE *);
int fileno(FILE *);
int fileno_unlocked(FILE *);
int ftrylockfile(FILE *);
int getw(FILE *);
void rewind(FILE *);
void clearerr(FILE *);
void clearerr_unlocked(FILE *);
void flockfile(FILE *);
void funlockfile(FILE *);
void setlinebuf(FILE *);
int fputc(int, FILE *);
int fputc_unlocked(int, FILE *);
int putc(int, FILE *);
int putc_unlocked(int, FILE *);
int ungetc(int, FILE *);
int putw(int, FILE *);
int getchar(void);
int getchar_unlocked(void);
int putchar(int);
int putchar_unlocked(int);
void setbuf(FILE *, char *);
void setbuffer(FILE *, char *, size_t);
int setvbuf(FILE *, char *, int, size_t);
int printf(const char *, ...);
int vprintf(const char *, va_list);
int fprintf(FILE *, const char *, ...);
int vfprintf(FILE *, const char *, va_list);
int sprintf(char *, const char *, ...);
int vsprintf(char *, const char *, va_list);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);
int dprintf(int, const char *, ...);
int vdprintf(int, const char *, va_list);
int scanf(const char *, ...);
int vscanf(const char *, va_list);
int fscanf(FILE *, const char *, ...);
int vfscanf(FILE *, const char *, va_list);
int sscanf(const char *, const char *, ...);
int vsscanf(const char *, const char *, va_list);
char *fgets(char *, int, FILE *);
int fputs(const char *, FILE *);
int puts(const char *);
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
size_t fwrite_unlocked(const void *, size_t, size_t, FILE *);
int fseek(FILE *, long, int);
int fseeko(FILE *, off_t, int);
long ftell(FILE *);
off_t ftello(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
void perror(const char *);
#if __STDC_VERSION__ < 201112L
char *gets(char *);
#endif
#ifdef _GNU_SOURCE
int asprintf(char **, const char *, ...);
int vasprintf(char **, const char *, va_list);
char *fgets_unlocked(char *, int, FILE *);
int fputs_unlocked(const char *, FILE *);
int fcloseall(void);
#endif
#if defined _GNU_SOURCE || defined _LARGEFILE64_SOURCE
FILE *fopen64(const char *, const char *);
int fseeko64(FILE *, long, int);
long ftello64(FILE *);
#endif
#endif
