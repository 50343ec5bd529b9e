/* Uses every macro of sys/queue.h, and prints the lists as they change. */
#include <stdio.h>
#include <sys/queue.h>

#define SETUP(K) \
    struct item { int n; K##_ENTRY(item) link; } v[8], *p; \
    K##_HEAD(items, item) one = K##_HEAD_INITIALIZER(one), two; \
    K##_INIT(&two); \
    for (int i = 0; i < 8; i++) v[i].n = i; \
    printf(#K " %d %d:", K##_EMPTY(&one), K##_EMPTY(&two)); \
    K##_INSERT_HEAD(&one, &v[0], link); \
    K##_INSERT_HEAD(&one, &v[1], link); \
    printf(" %d", K##_NEXT(K##_FIRST(&one), link)->n)
#define SHOW(K) \
    K##_FOREACH(p, &one, link) printf(" %d", p->n); \
    printf(" (%d %d)\n", K##_EMPTY(&one), K##_EMPTY(&two))
#define TAILED(K) \
    SETUP(K); \
    K##_INSERT_AFTER(&one, &v[0], &v[2], link); \
    K##_INSERT_TAIL(&one, &v[3], link); \
    K##_INSERT_AFTER(&one, &v[1], &v[4], link); \
    SHOW(K)
#define SINGLY_TAILED(K) \
    TAILED(K); \
    K##_REMOVE(&one, &v[3], item, link); \
    K##_REMOVE(&one, &v[1], item, link); \
    K##_REMOVE_HEAD(&one, link); \
    K##_INSERT_TAIL(&one, &v[5], link); \
    K##_INSERT_TAIL(&two, &v[6], link); \
    SHOW(K)
#define DOUBLY_TAILED(K) \
    TAILED(K); \
    K##_REMOVE(&one, &v[3], link); \
    K##_REMOVE(&one, &v[1], link); \
    K##_REMOVE(&one, &v[0], link); \
    K##_INSERT_TAIL(&one, &v[5], link); \
    K##_INSERT_TAIL(&two, &v[6], link); \
    SHOW(K)

int main(void)
{
    {
        SETUP(SLIST);
        SLIST_INSERT_AFTER(&v[1], &v[2], link);
        SLIST_INSERT_AFTER(&v[0], &v[3], link);
        SLIST_REMOVE(&one, &v[0], item, link);
        SLIST_REMOVE_HEAD(&one, link);
        SHOW(SLIST);
    }
    {
        SETUP(LIST);
        LIST_INSERT_AFTER(&v[1], &v[2], link);
        LIST_INSERT_BEFORE(&v[1], &v[3], link);
        LIST_INSERT_BEFORE(&v[0], &v[4], link);
        LIST_REMOVE(&v[1], link);
        LIST_REMOVE(&v[0], link);
        SHOW(LIST);
    }
    {
        SINGLY_TAILED(SIMPLEQ);
    }
    {
        SINGLY_TAILED(STAILQ);
        STAILQ_CONCAT(&one, &two);
        STAILQ_INSERT_TAIL(&one, &v[7], link);
        SHOW(STAILQ);
    }
    {
        DOUBLY_TAILED(TAILQ);
        TAILQ_CONCAT(&one, &two, link);
        TAILQ_INSERT_BEFORE(&v[4], &v[7], link);
        printf("%d", TAILQ_PREV(TAILQ_LAST(&one, items), items, link)->n);
        TAILQ_FOREACH_REVERSE(p, &one, items, link) printf(" %d", p->n);
        SHOW(TAILQ);
    }
    {
        DOUBLY_TAILED(CIRCLEQ);
        CIRCLEQ_INSERT_BEFORE(&one, &v[4], &v[7], link);
        CIRCLEQ_INSERT_BEFORE(&one, &v[5], &v[0], link);
        printf("%d", CIRCLEQ_PREV(CIRCLEQ_LAST(&one), link)->n);
        CIRCLEQ_FOREACH_REVERSE(p, &one, link)
            printf(" %d%d", CIRCLEQ_LOOP_NEXT(&one, p, link)->n, CIRCLEQ_LOOP_PREV(&one, p, link)->n);
        SHOW(CIRCLEQ);
    }
}
