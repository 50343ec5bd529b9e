/* Builds a singly linked list, then walks, filters, reverses and frees it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  int value;
  struct Node *next;
} Node;

static Node *list_build(int n) {
  Node *head = NULL, **tail = &head;
  uint32_t state = 5;
  for (int i = 0; i < n; i++) {
    Node *node = malloc(sizeof *node);
    if (!node) {
      perror("malloc");
      exit(1);
    }
    state = state * 1664525u + 1013904223u;
    node->value = (int)(state >> 16) % 1000;
    node->next = NULL;
    *tail = node;
    tail = &node->next;
  }
  return head;
}

static int list_length(const Node *head) {
  int length = 0;
  for (const Node *p = head; p; p = p->next)
    length++;
  return length;
}

static void list_to_array(const Node *head, int *out) {
  for (const Node *p = head; p; p = p->next)
    *out++ = p->value;
}

/* Walking the links rather than the nodes avoids a special case for the head. */
static void list_remove_below(Node **link, int limit) {
  while (*link) {
    Node *node = *link;
    if (node->value < limit) {
      *link = node->next;
      free(node);
    } else {
      link = &node->next;
    }
  }
}

static Node *list_reverse(Node *head) {
  Node *reversed = NULL;
  while (head) {
    Node *next = head->next;
    head->next = reversed;
    reversed = head;
    head = next;
  }
  return reversed;
}

static void list_free(Node *head) {
  while (head) {
    Node *next = head->next;
    free(head);
    head = next;
  }
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 5000;
  if (size < 1 || size > 10000000) {
    fprintf(stderr, "usage: %s [nodes, 1 to 10000000]\n", argv[0]);
    return 2;
  }
  int *values = malloc(size * sizeof *values);
  if (!values) {
    perror("malloc");
    return 1;
  }
  Node *list = list_build((int)size);
  list_remove_below(&list, 250);
  list = list_reverse(list);
  int length = list_length(list);
  list_to_array(list, values);
  list_free(list);

  long long sum = 0;
  int rises = 0;
  for (int i = 0; i < length; i++) {
    sum += values[i];
    if (i > 0 && values[i] > values[i - 1])
      rises++;
  }
  printf("kept %d of %ld mean %.6g rises %d\n", length, size,
         length ? (double)sum / length : 0.0, rises);
  printf("front:");
  for (int i = 0; i < length && i < 5; i++)
    printf(" %d", values[i]);
  putchar('\n');
  free(values);
  return 0;
}
