/* The energy of each pair of charges on a line: a triangular nest. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 16000;
  double energy = 0;
#pragma omp parallel for reduction(+ : energy)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) energy += ((i ^ j) & 1 ? -1.0 : 1.0) / (i - j);
  printf("%.6f\n", energy / n);
  return 0;
}
