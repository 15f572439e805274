/* Builds, sorts and seeks in a listing. */
#include "sim/posix/file/listing.h"

#include <errno.h>
#include <unistd.h>

#include "support/base/alloc.h"

void listing_add(struct listing *listing, const char *name, uint64_t inode_number, unsigned char type)
{
    *ARRAY_PUSH(&listing->entries) = (struct listing_entry){ alloc_string(name), inode_number, type };
}

static int compare_entries(const void *left, const void *right)
{
    const struct listing_entry *a = left, *b = right;
    return strcmp(a->name, b->name);
}

void listing_sort(struct listing *listing)
{
    ARRAY_SORT(&listing->entries, compare_entries);
}

void listing_clear(struct listing *listing)
{
    ARRAY_FOR_EACH (entry, &listing->entries)
        free(entry->name);
    ARRAY_FREE(&listing->entries);
    *listing = (struct listing){ 0 };
}

int64_t listing_seek(struct listing *listing, int64_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset = (int64_t)(offset + listing->position);
    if (offset < 0 || (whence != SEEK_SET && whence != SEEK_CUR))
        return -EINVAL;
    if (offset == 0)
        listing_clear(listing); /* rewinddir shows what has changed. */
    listing->position = offset;
    return offset;
}
