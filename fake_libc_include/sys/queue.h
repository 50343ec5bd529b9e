#ifndef __LF_SYS_QUEUE_H
#define __LF_SYS_QUEUE_H
#define SLIST_HEAD(name, type) struct name { struct type *slh_first; }
#define SLIST_HEAD_INITIALIZER(list) {0}
#define SLIST_ENTRY(type) struct { struct type *sle_next; }
#define SLIST_FIRST(list) ((list)->slh_first)
#define SLIST_NEXT(item, link) ((item)->link.sle_next)
#define SLIST_EMPTY(list) (SLIST_FIRST(list) == 0)
#define SLIST_FOREACH(item, list, link) for ((item) = SLIST_FIRST(list); (item); (item) = SLIST_NEXT(item, link))
#define SLIST_INIT(list) do { SLIST_FIRST(list) = 0; } while (0)
#define SLIST_INSERT_HEAD(list, item, link) do { SLIST_NEXT(item, link) = SLIST_FIRST(list); SLIST_FIRST(list) = (item); } while (0)
#define SLIST_INSERT_AFTER(at, item, link) do { SLIST_NEXT(item, link) = SLIST_NEXT(at, link); SLIST_NEXT(at, link) = (item); } while (0)
#define SLIST_REMOVE_HEAD(list, link) do { SLIST_FIRST(list) = SLIST_NEXT(SLIST_FIRST(list), link); } while (0)
#define SLIST_REMOVE(list, item, type, link) do { struct type **__slot = &SLIST_FIRST(list); while (*__slot != (item)) __slot = &SLIST_NEXT(*__slot, link); *__slot = SLIST_NEXT(*__slot, link); } while (0)
#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
#define LIST_HEAD_INITIALIZER(list) {0}
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_FIRST(list) ((list)->lh_first)
#define LIST_NEXT(item, link) ((item)->link.le_next)
#define LIST_EMPTY(list) (LIST_FIRST(list) == 0)
#define LIST_FOREACH(item, list, link) for ((item) = LIST_FIRST(list); (item); (item) = LIST_NEXT(item, link))
#define LIST_INIT(list) do { LIST_FIRST(list) = 0; } while (0)
#define __LF_LIST_PUT(slot, item, link) do { __auto_type __slot = (slot); LIST_NEXT(item, link) = *__slot; if (*__slot) (*__slot)->link.le_prev = &LIST_NEXT(item, link); *__slot = (item); (item)->link.le_prev = __slot; } while (0)
#define LIST_INSERT_HEAD(list, item, link) __LF_LIST_PUT(&LIST_FIRST(list), item, link)
#define LIST_INSERT_AFTER(at, item, link) __LF_LIST_PUT(&LIST_NEXT(at, link), item, link)
#define LIST_INSERT_BEFORE(at, item, link) __LF_LIST_PUT((at)->link.le_prev, item, link)
#define LIST_REMOVE(item, link) do { if (LIST_NEXT(item, link)) LIST_NEXT(item, link)->link.le_prev = (item)->link.le_prev; *(item)->link.le_prev = LIST_NEXT(item, link); } while (0)
#define STAILQ_HEAD(name, type) struct name { struct type *stqh_first, **stqh_last; }
#define STAILQ_HEAD_INITIALIZER(list) {0, &(list).stqh_first}
#define STAILQ_ENTRY(type) struct { struct type *stqe_next; }
#define STAILQ_FIRST(list) ((list)->stqh_first)
#define STAILQ_NEXT(item, link) ((item)->link.stqe_next)
#define STAILQ_EMPTY(list) (STAILQ_FIRST(list) == 0)
#define STAILQ_FOREACH(item, list, link) for ((item) = STAILQ_FIRST(list); (item); (item) = STAILQ_NEXT(item, link))
#define STAILQ_INIT(list) do { STAILQ_FIRST(list) = 0; (list)->stqh_last = &STAILQ_FIRST(list); } while (0)
#define __LF_STAILQ_PUT(list, slot, item, link) do { __auto_type __slot = (slot); STAILQ_NEXT(item, link) = *__slot; if (!*__slot) (list)->stqh_last = &STAILQ_NEXT(item, link); *__slot = (item); } while (0)
#define STAILQ_INSERT_HEAD(list, item, link) __LF_STAILQ_PUT(list, &STAILQ_FIRST(list), item, link)
#define STAILQ_INSERT_TAIL(list, item, link) __LF_STAILQ_PUT(list, (list)->stqh_last, item, link)
#define STAILQ_INSERT_AFTER(list, at, item, link) __LF_STAILQ_PUT(list, &STAILQ_NEXT(at, link), item, link)
#define STAILQ_REMOVE_HEAD(list, link) do { STAILQ_FIRST(list) = STAILQ_NEXT(STAILQ_FIRST(list), link); if (!STAILQ_FIRST(list)) (list)->stqh_last = &STAILQ_FIRST(list); } while (0)
#define STAILQ_REMOVE(list, item, type, link) do { struct type **__slot = &STAILQ_FIRST(list); while (*__slot != (item)) __slot = &STAILQ_NEXT(*__slot, link); *__slot = STAILQ_NEXT(*__slot, link); if (!*__slot) (list)->stqh_last = __slot; } while (0)
#define SIMPLEQ_HEAD(name, type) struct name { struct type *sqh_first, **sqh_last; }
#define SIMPLEQ_HEAD_INITIALIZER(list) {0, &(list).sqh_first}
#define SIMPLEQ_ENTRY(type) struct { struct type *sqe_next; }
#define SIMPLEQ_FIRST(list) ((list)->sqh_first)
#define SIMPLEQ_NEXT(item, link) ((item)->link.sqe_next)
#define SIMPLEQ_EMPTY(list) (SIMPLEQ_FIRST(list) == 0)
#define SIMPLEQ_FOREACH(item, list, link) for ((item) = SIMPLEQ_FIRST(list); (item); (item) = SIMPLEQ_NEXT(item, link))
#define SIMPLEQ_INIT(list) do { SIMPLEQ_FIRST(list) = 0; (list)->sqh_last = &SIMPLEQ_FIRST(list); } while (0)
#define __LF_SIMPLEQ_PUT(list, slot, item, link) do { __auto_type __slot = (slot); SIMPLEQ_NEXT(item, link) = *__slot; if (!*__slot) (list)->sqh_last = &SIMPLEQ_NEXT(item, link); *__slot = (item); } while (0)
#define SIMPLEQ_INSERT_HEAD(list, item, link) __LF_SIMPLEQ_PUT(list, &SIMPLEQ_FIRST(list), item, link)
#define SIMPLEQ_INSERT_TAIL(list, item, link) __LF_SIMPLEQ_PUT(list, (list)->sqh_last, item, link)
#define SIMPLEQ_INSERT_AFTER(list, at, item, link) __LF_SIMPLEQ_PUT(list, &SIMPLEQ_NEXT(at, link), item, link)
#define SIMPLEQ_REMOVE_HEAD(list, link) do { SIMPLEQ_FIRST(list) = SIMPLEQ_NEXT(SIMPLEQ_FIRST(list), link); if (!SIMPLEQ_FIRST(list)) (list)->sqh_last = &SIMPLEQ_FIRST(list); } while (0)
#define SIMPLEQ_REMOVE(list, item, type, link) do { struct type **__slot = &SIMPLEQ_FIRST(list); while (*__slot != (item)) __slot = &SIMPLEQ_NEXT(*__slot, link); *__slot = SIMPLEQ_NEXT(*__slot, link); if (!*__slot) (list)->sqh_last = __slot; } while (0)
#define STAILQ_CONCAT(list, more) do { if (!STAILQ_EMPTY(more)) { *(list)->stqh_last = STAILQ_FIRST(more); (list)->stqh_last = (more)->stqh_last; STAILQ_INIT(more); } } while (0)
#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define TAILQ_HEAD_INITIALIZER(list) {0, &(list).tqh_first}
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_FIRST(list) ((list)->tqh_first)
#define TAILQ_NEXT(item, link) ((item)->link.tqe_next)
#define TAILQ_EMPTY(list) (TAILQ_FIRST(list) == 0)
#define TAILQ_FOREACH(item, list, link) for ((item) = TAILQ_FIRST(list); (item); (item) = TAILQ_NEXT(item, link))
#define __LF_TAILQ_OWNER(slot, name) (*((struct name *)(slot))->tqh_last)
#define TAILQ_LAST(list, name) __LF_TAILQ_OWNER((list)->tqh_last, name)
#define TAILQ_PREV(item, name, link) __LF_TAILQ_OWNER((item)->link.tqe_prev, name)
#define TAILQ_FOREACH_REVERSE(item, list, name, link) for ((item) = TAILQ_LAST(list, name); (item); (item) = TAILQ_PREV(item, name, link))
#define TAILQ_INIT(list) do { TAILQ_FIRST(list) = 0; (list)->tqh_last = &TAILQ_FIRST(list); } while (0)
#define __LF_TAILQ_PUT(list, slot, item, link) do { __auto_type __slot = (slot); TAILQ_NEXT(item, link) = *__slot; if (*__slot) (*__slot)->link.tqe_prev = &TAILQ_NEXT(item, link); else (list)->tqh_last = &TAILQ_NEXT(item, link); *__slot = (item); (item)->link.tqe_prev = __slot; } while (0)
#define TAILQ_INSERT_HEAD(list, item, link) __LF_TAILQ_PUT(list, &TAILQ_FIRST(list), item, link)
#define TAILQ_INSERT_TAIL(list, item, link) __LF_TAILQ_PUT(list, (list)->tqh_last, item, link)
#define TAILQ_INSERT_AFTER(list, at, item, link) __LF_TAILQ_PUT(list, &TAILQ_NEXT(at, link), item, link)
#define TAILQ_INSERT_BEFORE(at, item, link) do { __auto_type __slot = (at)->link.tqe_prev; TAILQ_NEXT(item, link) = *__slot; (*__slot)->link.tqe_prev = &TAILQ_NEXT(item, link); *__slot = (item); (item)->link.tqe_prev = __slot; } while (0)
#define TAILQ_REMOVE(list, item, link) do { if (TAILQ_NEXT(item, link)) TAILQ_NEXT(item, link)->link.tqe_prev = (item)->link.tqe_prev; else (list)->tqh_last = (item)->link.tqe_prev; *(item)->link.tqe_prev = TAILQ_NEXT(item, link); } while (0)
#define TAILQ_CONCAT(list, more, link) do { if (!TAILQ_EMPTY(more)) { TAILQ_FIRST(more)->link.tqe_prev = (list)->tqh_last; *(list)->tqh_last = TAILQ_FIRST(more); (list)->tqh_last = (more)->tqh_last; TAILQ_INIT(more); } } while (0)
#define CIRCLEQ_HEAD(name, type) struct name { struct type *cqh_first, *cqh_last; }
#define CIRCLEQ_HEAD_INITIALIZER(list) {(void *)&(list), (void *)&(list)}
#define CIRCLEQ_ENTRY(type) struct { struct type *cqe_next, *cqe_prev; }
#define CIRCLEQ_FIRST(list) ((list)->cqh_first)
#define CIRCLEQ_LAST(list) ((list)->cqh_last)
#define CIRCLEQ_NEXT(item, link) ((item)->link.cqe_next)
#define CIRCLEQ_PREV(item, link) ((item)->link.cqe_prev)
#define __LF_CIRCLEQ_ENDS(list, item) ((item) == (void *)(list))
#define CIRCLEQ_EMPTY(list) __LF_CIRCLEQ_ENDS(list, CIRCLEQ_FIRST(list))
#define CIRCLEQ_LOOP_NEXT(list, item, link) (__LF_CIRCLEQ_ENDS(list, CIRCLEQ_NEXT(item, link)) ? CIRCLEQ_FIRST(list) : CIRCLEQ_NEXT(item, link))
#define CIRCLEQ_LOOP_PREV(list, item, link) (__LF_CIRCLEQ_ENDS(list, CIRCLEQ_PREV(item, link)) ? CIRCLEQ_LAST(list) : CIRCLEQ_PREV(item, link))
#define CIRCLEQ_FOREACH(item, list, link) for ((item) = CIRCLEQ_FIRST(list); (item) != (void *)(list); (item) = CIRCLEQ_NEXT(item, link))
#define CIRCLEQ_FOREACH_REVERSE(item, list, link) for ((item) = CIRCLEQ_LAST(list); (item) != (void *)(list); (item) = CIRCLEQ_PREV(item, link))
#define CIRCLEQ_INIT(list) do { CIRCLEQ_FIRST(list) = (void *)(list); CIRCLEQ_LAST(list) = (void *)(list); } while (0)
#define __LF_CIRCLEQ_JOIN(list, item, link, forwards, backwards) do { if (__LF_CIRCLEQ_ENDS(list, CIRCLEQ_PREV(item, link))) CIRCLEQ_FIRST(list) = (forwards); else CIRCLEQ_NEXT(CIRCLEQ_PREV(item, link), link) = (forwards); if (__LF_CIRCLEQ_ENDS(list, CIRCLEQ_NEXT(item, link))) CIRCLEQ_LAST(list) = (backwards); else CIRCLEQ_PREV(CIRCLEQ_NEXT(item, link), link) = (backwards); } while (0)
#define __LF_CIRCLEQ_PUT(list, before, item, after, link) do { CIRCLEQ_PREV(item, link) = (before); CIRCLEQ_NEXT(item, link) = (after); __LF_CIRCLEQ_JOIN(list, item, link, item, item); } while (0)
#define CIRCLEQ_INSERT_HEAD(list, item, link) __LF_CIRCLEQ_PUT(list, (void *)(list), item, CIRCLEQ_FIRST(list), link)
#define CIRCLEQ_INSERT_TAIL(list, item, link) __LF_CIRCLEQ_PUT(list, CIRCLEQ_LAST(list), item, (void *)(list), link)
#define CIRCLEQ_INSERT_AFTER(list, at, item, link) __LF_CIRCLEQ_PUT(list, at, item, CIRCLEQ_NEXT(at, link), link)
#define CIRCLEQ_INSERT_BEFORE(list, at, item, link) __LF_CIRCLEQ_PUT(list, CIRCLEQ_PREV(at, link), item, at, link)
#define CIRCLEQ_REMOVE(list, item, link) __LF_CIRCLEQ_JOIN(list, item, link, CIRCLEQ_NEXT(item, link), CIRCLEQ_PREV(item, link))
#endif
