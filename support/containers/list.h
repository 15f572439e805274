/* Doubly linked lists whose links lie inside their items. A zeroed list is empty, and a zeroed link is in none. */
#pragma once

#include <stddef.h>

struct list_link {
    struct list *list; /* Null if the link is in no list. */
    struct list_link *previous, *next;
};

struct list {
    struct list_link *first, *last;
};

/* The structure that has `*pointer` as a member. */
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The link must be in no list. */
void list_append(struct list *list, struct list_link *link);
/* Does nothing if the link is in no list. */
void list_remove(struct list_link *link);
/* Removes the first link and returns it, or null if the list is empty. */
struct list_link *list_take_first(struct list *list);
