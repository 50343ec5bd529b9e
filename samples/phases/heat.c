/* Heat spreads through a plate. Every eighth step also checks how far it has come. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 200

static double plate[N][N], next[N][N];

static void step(void) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      next[i][j] = (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]) / 4;
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) plate[i][j] = next[i][j];
}

static double entropy(void) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) sum += log(plate[i][j]);
  return sum;
}

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 4000;
  double last = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) plate[i][j] = i ? 280 : 370;
  for (int t = 0; t < steps; t++) {
    step();
    if (t % 8 == 7) last = entropy();
  }
  printf("%.3f\n", last);
  return 0;
}
