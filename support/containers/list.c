/* Linking and unlinking the items of a list. */
#include "support/containers/list.h"

void list_append(struct list *list, struct list_link *link)
{
    *link = (struct list_link){ .list = list, .previous = list->last };
    if (list->last)
        list->last->next = link;
    else
        list->first = link;
    list->last = link;
}

void list_remove(struct list_link *link)
{
    struct list *list = link->list;
    if (!list)
        return;

    if (link->previous)
        link->previous->next = link->next;
    else
        list->first = link->next;
    if (link->next)
        link->next->previous = link->previous;
    else
        list->last = link->previous;
    *link = (struct list_link){ 0 };
}

struct list_link *list_take_first(struct list *list)
{
    struct list_link *first = list->first;
    if (first)
        list_remove(first);
    return first;
}
