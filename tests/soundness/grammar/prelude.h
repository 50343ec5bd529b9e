#define _GNU_SOURCE
int printf(const char *, ...);
enum level { LOW, MIDDLE, HIGH };
static const int naturals[40] = {3, 0, 5, 1, 4, 4, 2, 7, 0, 6, 1, 3, 2, 5};
int integers[40] = {2, -3, 0, 4, -1, 5, -2, 1, 3, -4, 0, 2, 6, -5};
double quarters[40] = {1.5, -0.75, 2.25, 2.5, -3.5, 0.5, 2.75, -1.25, 4, 0.25};
float fractions[40] = {0.5, 2.25, 2.75, 2.5, 0.75, 1.5, 3.25, 3, 0.25, 1};
double factors[40] = {2, 0.5, 1, 2, 0.5, 0.5, 2, 1, 2, 0.5, [10 ... 39] = 1};
double _Complex turns[40] = {1 + 1i, 1i, 1 - 1i, -1, 1 + 1i, -1i, 2, 1i, [8 ... 39] = 1};
int edges[40] = {200, 257, 127, 65536, 128, 255, 32768, 1};
/* Neighbours in these two are equal once they are rounded to `float`. */
int close_integers[40] = {0x4000001, 0x4000003, 0x4000000, 0x4000002, 0x4000001, 0x4000002, [6 ... 39] = 0x4000001};
double close_reals[40] = {4 + 0x1p-30, 4 + 0x1p-28, 4 - 0x1p-29, 4, 4 + 0x1p-29, [5 ... 39] = 4};
static const struct link { int number; const struct link *next; } links[4] = {{0, links + 2}, {1, links}, {2, links + 3}, {3}};
static int is_quiet;
static unsigned long checksum;
static void mix(unsigned long value) { checksum = (checksum ^ value) * 1099511628211u + (checksum >> 40); }
/* The sign of a zero may depend on the order of a legal reduction, so it is left out. */
static void mix_word(unsigned word) { mix(word == 1u << 31 ? 0 : word); }
static void mix_real(double _Complex value) {
  union { double _Complex value; unsigned words[4]; } both = {value};
  mix_word(both.words[0]), mix_word(both.words[1]), mix_word(both.words[2]), mix_word(both.words[3]);
}
static void fold(const void *start, unsigned long size) {
  typedef unsigned __attribute__((may_alias, aligned(1))) word;
  for (unsigned long at = 0; !is_quiet && at < size / 4; at++) if (((word *)start)[at]) mix(at), mix_word(((word *)start)[at]);
}
static void show(void) { printf("%016lx\n", checksum); checksum = 0; }
