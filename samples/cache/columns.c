/* Averages each column of a table of readings, walking down one column at a time. */
#include <stdio.h>
#include <stdlib.h>

#define ROWS 1000
#define COLUMNS 1000

static _Alignas(64) double readings[ROWS][COLUMNS], sums[COLUMNS];

static void fill(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) readings[i][j] = (i * 7 + j * 3) % 101;
}

static void add_up(void) {
  for (int j = 0; j < COLUMNS; j++)
    for (int i = 0; i < ROWS; i++) sums[j] += readings[i][j];
}

int main(int argc, char **argv) {
  int passes = argc > 1 ? atoi(argv[1]) : 1;
  fill();
  for (int pass = 0; pass < passes; pass++) add_up();
  printf("%.3f\n", sums[COLUMNS / 2] / ROWS / passes);
  return 0;
}
