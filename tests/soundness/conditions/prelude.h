#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
static int is_quiet;
static unsigned long checksum;
static void mix(unsigned long value) { checksum = (checksum ^ value) * 1099511628211u + (checksum >> 40); }
static void fold(const void *start, unsigned long size) {
  typedef unsigned __attribute__((may_alias, aligned(1))) word;
  for (unsigned long at = 0; !is_quiet && at < size / 4; at++) if (((word *)start)[at]) mix(at), mix(((word *)start)[at]);
}
static void show(void) { printf("%016lx\n", checksum); checksum = 0; }
static void die(const char *why) { fputs(why, stderr); exit(1); }
/* Room for any 32-bit subscript. Only the pages that are touched exist. */
#define VAST (1ul << 33)
#define MAP_VAST() mmap(0, VAST, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
