/* A search tree of marked paths, and helpers for paths and directory listings. */
#include "sim/layer/names.h"

#include <limits.h>
#include <search.h>
#include <unistd.h>

#include "sim/host/path_text.h"
#include "support/base/alloc.h"
#include "support/base/bits.h"

static int compare_names(const void *left, const void *right)
{
    const struct marked_name *a = left, *b = right;
    return strcmp(a->name, b->name);
}

static uint64_t length_bit(const char *name)
{
    return (uint64_t)1 << strlen(name) % 64;
}

static struct marked_name *find(const struct name_table *table, const char *name)
{
    if (!(table->lengths & length_bit(name)))
        return NULL;

    struct marked_name **found = tfind(&(struct marked_name){ .name = (char *)name }, &table->tree, compare_names);
    return found ? *found : NULL;
}

unsigned name_table_marks(const struct name_table *table, const char *name)
{
    const struct marked_name *entry = find(table, name);
    return entry ? entry->marks : 0;
}

void name_table_mark(struct name_table *table, const char *name, unsigned marks)
{
    struct marked_name *entry = find(table, name);
    if (!entry) {
        entry = *ARRAY_PUSH(&table->all) = NEW(struct marked_name);
        entry->name = alloc_string(name);
        table->lengths |= length_bit(name);
        tsearch(entry, &table->tree, compare_names);
    }
    entry->marks |= marks;
}

void name_table_unmark(struct name_table *table, const char *name, unsigned marks)
{
    struct marked_name *entry = find(table, name);
    if (entry)
        entry->marks &= ~marks;
}

void name_table_free(struct name_table *table)
{
    ARRAY_FOR_EACH (entry, &table->all)
        free((*entry)->name);
    tdestroy(table->tree, free);
    ARRAY_FREE(&table->all);
}

bool name_join(char *joined, const char *directory, const char *name)
{
    return snprintf(joined, PATH_MAX, "%s/%s", directory[1] ? directory : "", name) < PATH_MAX;
}

const char *name_of_parent(char *parent, const char *path)
{
    snprintf(parent, PATH_MAX, "%.*s", MAX((int)(strrchr(path, '/') - path), 1), path);
    return parent;
}

bool name_of_descriptor(char *name, int host_fd)
{
    char *link = alloc_printf("/proc/self/fd/%d", host_fd);
    ssize_t length = readlink(link, name, PATH_MAX - 1);

    free(link);
    name[MAX(length, 0)] = '\0';
    return name[0] == '/';
}

static int is_proper_entry(const struct dirent *entry)
{
    return !is_dot_or_dot_dot(entry->d_name);
}

int name_compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

struct name_list name_list_read(const char *directory)
{
    struct name_list list = { 0 };
    list.count = scandir(directory, &list.items, is_proper_entry, name_compare_entries);
    return list.count < 0 ? (struct name_list){ 0 } : list;
}

void name_list_free(struct name_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
