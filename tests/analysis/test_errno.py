"""`log` leaves EDOM or ERANGE in `errno`, whichever comes last, so a read of it orders a loop."""

import pytest
from support import loops_of

PREAMBLE = """
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
double x[2], y[2];
char text[99];
jmp_buf back;
static int peek(void) { return errno; }
static int compare(const void *a, const void *b);
"""
LOOP = "for (int i = 0; i < 2; i++) y[i] = log(x[i]);"
READS = [
    "int f(void) { errno = 0; @ return errno; }",
    "int f(void) { errno = 0; @ return peek(); }",
    'void f(int c) { @ if (c) return; puts(""); } int g(void) { errno = 0; f(1); return errno; }',
    "int f(int c) { errno = 0; @ switch (c) { case 0: errno = 0; case 1: return errno; } }",
    "int f(int c) { errno = 0; top: if (errno) return 1; @ if (c--) goto top; }",
    "int f(int c) { errno = 0; while (!errno) { @ } }",
    'int f(int c) { errno = 0; @ if (c) puts(""); return errno; }',
    "int f(void) { int *e = &errno; @ return *e; }",
    'void f(void) { errno = 0; @ printf("%m"); }',
    'void f(void) { const char *format = "%m"; errno = 0; @ sprintf(text, format); }',
    'void f(void) { errno = 0; @ perror(""); }',
    "int f(void *p) { errno = 0; @ free(p); return errno; }",
    "int (*hook)(void) = peek; int f(void) { @ return hook(); }",
    "int f(void) { errno = 0; if (setjmp(back)) return errno; @ longjmp(back, 1); }",
    "static int compare(const void *a, const void *b) { return errno; }"
    " void f(void) { @ qsort(y, 2, 8, compare); }",
    "int f(void) { errno = 0; @ lgamma(2); puts(text); return errno; }",
    'void f(void) { errno = 0; @ printf("%-20m"); }',
    "__attribute__((destructor)) static void last(void) { x[0] = errno; } void f(void) { @ }",
    "int f(void) { errno = 0; @ char *p = malloc(9); return errno; }",
    "int f(void) { errno = 0; @ return getenv(text) ? errno : 0; }",
    "int *__errno_location(void); int f(void) { int *e = __errno_location(); @ return *e; }",
    'void f(void) { char format[] = "%m"; @ printf(format); }',
    "void strategy(void); void f(void) { @ } int g(void) { errno = 0; strategy(); return errno; }",
    "static void f(int *p) { @ }"
    " int g(void) { errno = 0; { int x __attribute__((cleanup(f))); } return errno; }",
    "void f(void) { char format[] = {'%', 'm', 0}; @ printf(format); }",
    r'void f(void) { errno = 0; @ printf("\45lm"); }',
    "int f(void) { double (*log)(double) = sqrt; errno = 0; @ return errno; }",
    "int f(void) { @ double *t = malloc(8); *t = y[0]; return isnan(*t) ? errno : 0; }",
    "int f(int c) { @ int failed = fflush(stdout); failed = c; return failed ? errno : 0; }",
    "int f(int c) { @ return (fflush(stdout), c) ? errno : 0; }",
    "static void f(int s) { @ } int g(void) { signal(10, f); errno = 0; raise(10); return errno; }",
    "int f(void) { @ return ferror(stdout) ? 0 : errno; }",
    'void f(void) { @ printf(u8"%" u8"m"); }',
    'void mine(const char *) __asm__("perror"); void f(void) { @ mine(""); }',
    "void srand(unsigned seed) { @ } int f(void) { errno = 0; srand(1); return errno; }",
]


@pytest.mark.parametrize("program", READS)
def test_a_read_that_may_see_what_the_loop_left(program):
    rows = loops_of(PREAMBLE + program.replace("@", LOOP)).values()
    (row,) = [row for row in rows if row["loop_kind"] == "for"]
    assert row["parallelism"] == "unknown"
    assert "errno" in row["reason"]
