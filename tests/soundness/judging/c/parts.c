/* Stands in for `main`. It runs a program's parts in turn, and goes on past one that dies. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ends with a null. A program that has no such table is one part, its own `main`. */
extern void (*const soundness_parts[])(void) __attribute__((weak));
int __real_main(int, char **, char **);

static unsigned long fuel = -1;
static int *current;

/* Under -fsanitize-coverage=trace-pc, a limit on work that is the same on every machine. */
void __sanitizer_cov_trace_pc(void) {
  if (fuel-- == 0) {
    fputs("out of fuel\n", stderr);
    _exit(1);
  }
}

static void end_part(const char *how) {
  printf("\n@part %s\n", how);
  fflush(stdout);
}

static void begin_part(void) {
  fuel = strtoul(getenv("SOUNDNESS_FUEL"), 0, 10);
  alarm(atoi(getenv("SOUNDNESS_SECONDS")));
  feclearexcept(FE_ALL_EXCEPT);
}

static void end_well(void) { end_part(fetestexcept(FE_INEXACT) ? "rounded" : "exact"); }

static void run_the_rest(int argc, char **argv, char **environment) {
  if (!soundness_parts) {
    begin_part();
    atexit(end_well);
    exit(__real_main(argc, argv, environment));
  }
  for (; soundness_parts[*current]; ++*current) {
    begin_part();
    soundness_parts[*current]();
    end_well();
  }
  _exit(0);
}

int __wrap_main(int argc, char **argv, char **environment) {
  current = mmap(0, sizeof *current, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int status;; ++*current) {
    fflush(stdout);
    if (fork() == 0) run_the_rest(argc, argv, environment);
    if (wait(&status) < 0 || status == 0) _exit(0);
    end_part(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "late" : "died");
    if (!soundness_parts) _exit(0);
  }
}
