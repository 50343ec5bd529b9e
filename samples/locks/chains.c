/* Threads collect the lengths of Collatz chains. One section does its work under the lock. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define THREADS 4

static pthread_mutex_t results = PTHREAD_MUTEX_INITIALIZER;
static long limit, longest, longest_start, finished;

static long chain_length(long n) {
  long steps = 0;
  for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

static void *search(void *first) {
  for (long n = (long)first; n <= limit; n += THREADS) {
    pthread_mutex_lock(&results);
    long length = chain_length(n);
    if (length > longest || (length == longest && n < longest_start)) {
      longest = length;
      longest_start = n;
    }
    pthread_mutex_unlock(&results);
  }
  pthread_mutex_lock(&results);
  finished++;
  pthread_mutex_unlock(&results);
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t threads[THREADS];
  limit = argc > 1 ? atol(argv[1]) : 1000000;
  for (long t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, search, (void *)(t + 1));
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  printf("%ld threads: %ld takes %ld steps\n", finished, longest_start, longest);
  return 0;
}
