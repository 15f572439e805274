#include "support/containers/list.h"

void list_append(struct list *list, struct list_link *link)
{
    *link = (struct list_link){ .list = list, .previous = list->last };
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

void list_remove(struct list_link *link)
{
    struct list *list = link->list;
    if (!list)
        return;
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    *link = (struct list_link){ 0 };
}

struct list_link *list_take_first(struct list *list)
{
    struct list_link *first = list->first;
    if (first)
        list_remove(first);
    return first;
}
