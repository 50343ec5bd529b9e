static __inline__ int twice(int x) {
  int k, sum = 0;
  for (k = 0; k < 2; k++) sum += x; /* 8 16 */
  return sum;
}
