/* Lists, copies and sums a file's extended attributes. */
#include "sim/layer/xattrs.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdint.h>
#include <sys/xattr.h>
#include <zlib.h>

#include "support/base/alloc.h"
#include "support/text/strings.h"

#define ACCESS_ACL "system.posix_acl_access"
#define DEFAULT_ACL "system.posix_acl_default"
#define CAPABILITIES "security.capability"

bool xattr_is_of_user(const char *name)
{
    return starts_with(name, "user.");
}

bool xattr_is_acl(const char *name)
{
    return strcmp(name, ACCESS_ACL) == 0 || strcmp(name, DEFAULT_ACL) == 0;
}

bool xattr_belongs_to_file(const char *name)
{
    return xattr_is_of_user(name) || xattr_is_acl(name) || strcmp(name, CAPABILITIES) == 0;
}

int xattrs_list(const char *host, bool follows_link, owned_texts *names)
{
    char list[XATTR_LIST_MAX];
    ssize_t size = follows_link ? listxattr(host, list, sizeof list) : llistxattr(host, list, sizeof list);
    if (size < 0)
        return -errno;

    for (const char *name = list; name < list + size; name += strlen(name) + 1)
        *ARRAY_PUSH(names) = alloc_string(name);
    return 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void xattrs_make_repeatable(owned_texts *names)
{
    size_t count = 0;

    ARRAY_FOR_EACH (name, names) {
        if (xattr_belongs_to_file(*name))
            names->items[count++] = *name;
        else
            free(*name);
    }
    names->count = count;
    ARRAY_SORT(names, compare_names);
}

static owned_texts list_repeatably(const char *host)
{
    owned_texts names = { 0 };

    xattrs_list(host, false, &names);
    xattrs_make_repeatable(&names);
    return names;
}

/* An attribute that we may not read is left out, as are capabilities, which only root may give. */
static int copy_one(const char *from, const char *to, const char *name)
{
    char value[XATTR_SIZE_MAX];
    ssize_t size = lgetxattr(from, name, value, sizeof value);

    return size < 0 || lsetxattr(to, name, value, size, 0) == 0 || strcmp(name, CAPABILITIES) == 0 ? 0 : -errno;
}

int xattrs_copy(const char *from, const char *to)
{
    owned_texts names = list_repeatably(from);
    int error = 0;

    /* The new file may have inherited these from its directory. */
    lremovexattr(to, ACCESS_ACL);
    lremovexattr(to, DEFAULT_ACL);
    /* Backwards, so that user.* come before an ACL, which may make the file read-only. */
    for (size_t i = names.count; i-- > 0 && error == 0;)
        error = copy_one(from, to, names.items[i]);
    owned_texts_free(&names);
    return error;
}

unsigned long xattrs_checksum(const char *host)
{
    owned_texts names = list_repeatably(host);
    unsigned long checksum = 0;
    uint8_t value[XATTR_SIZE_MAX];

    ARRAY_FOR_EACH (name, &names) {
        ssize_t size = lgetxattr(host, *name, value, sizeof value);
        checksum = crc32_z(checksum, (const uint8_t *)*name, strlen(*name) + 1);
        checksum = crc32_z(checksum, value, size > 0 ? size : 0);
    }
    owned_texts_free(&names);
    return checksum;
}
