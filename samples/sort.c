/* Sorts the same keys by insertion and by bottom-up merging, checks that the
   results agree, and looks keys up by binary search. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void insertion_sort(int *a, int n) {
  for (int i = 1; i < n; i++) {
    int key = a[i];
    int j = i;
    while (j > 0 && a[j - 1] > key) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = key;
  }
}

static void merge(const int *src, int *dst, int lo, int mid, int hi) {
  int i = lo, j = mid, k = lo;
  /* Ties go to the left run, which keeps the sort stable. */
  while (i < mid && j < hi)
    dst[k++] = src[i] <= src[j] ? src[i++] : src[j++];
  while (i < mid)
    dst[k++] = src[i++];
  while (j < hi)
    dst[k++] = src[j++];
}

static void merge_sort(int *a, int *scratch, int n) {
  for (int width = 1; width < n; width *= 2) {
    for (int lo = 0; lo < n; lo += 2 * width) {
      int mid = lo + width < n ? lo + width : n;
      int hi = lo + 2 * width < n ? lo + 2 * width : n;
      merge(a, scratch, lo, mid, hi);
    }
    for (int i = 0; i < n; i++)
      a[i] = scratch[i];
  }
}

static int binary_search(const int *a, int n, int key) {
  int lo = 0, hi = n - 1;
  while (lo <= hi) {
    int mid = lo + (hi - lo) / 2;
    if (a[mid] == key)
      return mid;
    if (a[mid] < key)
      lo = mid + 1;
    else
      hi = mid - 1;
  }
  return -1;
}

static bool is_sorted(const int *a, int n) {
  for (int i = 1; i < n; i++)
    if (a[i - 1] > a[i])
      return false;
  return true;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 1500;
  if (size < 1 || size > 1000000) {
    fprintf(stderr, "usage: %s [keys, 1 to 1000000]\n", argv[0]);
    return 2;
  }
  int n = (int)size, range = 4 * n;
  int *a = malloc(n * sizeof *a);
  int *b = malloc(n * sizeof *b);
  int *scratch = malloc(n * sizeof *scratch);
  if (!a || !b || !scratch) {
    perror("malloc");
    exit(1);
  }
  uint32_t state = 99;
  for (int i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    a[i] = (int)(state >> 8) % range;
  }
  memcpy(b, a, n * sizeof *a);

  insertion_sort(a, n);
  merge_sort(b, scratch, n);
  int mismatches = 0;
  for (int i = 0; i < n; i++)
    mismatches += a[i] != b[i];
  int distinct = 0;
  for (int key = 0; key < range; key++)
    if (binary_search(b, n, key) >= 0)
      distinct++;

  printf("sorted %s mismatches %d\n", is_sorted(b, n) ? "yes" : "no",
         mismatches);
  printf("min %d median %d max %d distinct %d\n", b[0], b[n / 2], b[n - 1],
         distinct);
  free(a);
  free(b);
  free(scratch);
  return 0;
}
