/* Every way into and out of a loop. A comment gives a loop's executions and iterations. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "ways_out.h"

#define TIMES(n) for (i = 0; i < (n); i++)
#define SUM_TO(n) __extension__({ int k, s = 0; for (k = 0; k < (n); k++) s += k; s; })

static volatile int sink;
static jmp_buf back;

/* The probes must not take this for the system call. */
int open = 3;

static void rest(long milliseconds) {
  struct timespec span = {0, 0};
  span.tv_nsec = milliseconds * 1000000;
  nanosleep(&span, NULL);
}

static int slow(void) {
  rest(2);
  return 1;
}

static int by_return(void) {
  int i;
  for (i = 0;; i++) /* 1 3 */
    if (i == 2) return slow();
}

static void by_break_and_goto(void) {
  int i, j;
  for (i = 0; i < 9; i++) { /* 1 5 */
    if (i == 4) break;
    if (i % 2) continue;
    rest(1);
  }
  for (i = 0; i < 9; i++)     /* 1 2 */
    for (j = 0; j < 3; j++) { /* 2 5 */
      rest(1);
      if (i == 1 && j == 1) goto out;
    }
out:
  if (sink < 0)
    while (sink) sink++; /* 0 0 */
  else
    do rest(1); while (sink < 0); /* 1 1 */
  while (sink < 0); /* 1 0 */
}

static void duff(int count) {
  int n = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { sink++; /* 2 5 */
  case 3:      sink++;
  case 2:      sink++;
  case 1:      rest(1);
          } while (--n > 0);
  }
}

static void side_entry(void) {
  int i = 0, j = 0;
  goto inside;
  for (; i < 2; i++)          /* 1 2 */
    for (j = 0; j < 3; j++)   /* 2 5 */
      if (sink >= 0)
      inside: {
        rest(1);
        if (i == 1 && j == 1) goto done;
      }
done:;
}

static void computed(void) {
  __extension__ void *labels[] = {&&again, &&stop};
  int i = 0;
  for (;;) { /* 1 3 */
    rest(1);
    __extension__({ goto *labels[++i == 3]; });
  again:;
  }
stop:;
}

static void recursive(int depth) {
  int i;
  for (i = 0; i < 2; i++) /* 15 30 */
    if (depth) recursive(depth - 1);
    else rest(1);
}

static void by_longjmp(void) {
  int i;
  for (i = 0;; i++) /* 1 4 */
    if (slow() && i == 3) longjmp(back, 1);
}

static void forking(void) {
  int i, j;
  for (i = 0; i < 2; i++) { /* 1 2 */
    if (fork() == 0)
      for (j = 0;; j++) /* 2 6 */
        if (slow() && j == 2) _exit(0);
    wait(NULL);
  }
}

int main(int argc, char **argv) {
  int i;
  feclearexcept(FE_ALL_EXCEPT);
  errno = EDOM;
  TIMES(7) sink++; /* 1 7 */
  sink += SUM_TO(6); /* 1 6 */
  if (errno != EDOM || fetestexcept(FE_ALL_EXCEPT)) return 1;
#pragma GCC unroll 4
  for (i = 0; i < 8; i++) sink += twice(i); /* 1 8 */
  by_return();
  by_break_and_goto();
  duff(10);
  duff(8);
  side_entry();
  computed();
  recursive(3);
  if (!setjmp(back)) by_longjmp();
  forking();
  printf("%d %s\n", sink, argv[argc - 1]);
  fflush(stdout);
  /* No loop may be left open for the last one's time. */
  for (i = 0;; i++) { /* 1 2 */
    rest(40);
    if (i && argc > 1) _exit(0);
    if (i) exit(0);
  }
}
