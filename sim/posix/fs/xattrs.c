/* Passes calls on extended attributes to the host, through the layer, and hides what would not repeat. */
#include "sim/posix/fs/xattrs.h"

#include <sys/xattr.h>

#include "sim/layer/xattrs.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/path/lookup.h"
#include "support/text/strings.h"

/* An access control list, as an attribute's value: a version, and then entries. It is little-endian everywhere. */
enum {
    ACL_HEADER_SIZE = 4,
    ACL_ENTRY_SIZE = 8,
    ACL_TAG_SIZE = 2,
    ACL_ID_OFFSET = 4,
    ACL_TAG_USER = 2,
    ACL_TAG_GROUP = 8,
};

struct target {
    struct path path;
    char open_name[PATH_OF_OPEN_FILE_SIZE];
};

/* Empty if the file is not the host's. That of an open file is a link, which the host must follow. */
static const char *host_name(struct target *target)
{
    if (!target->path.file)
        return target->path.host;
    return file_host_fd(target->path.file) < 0 ? "" : path_of_open_file(target->path.file, target->open_name);
}

/* `name` is null for a call that has none. */
static int find_target(struct thread *thread, struct path_at at, const char *name, struct target *target)
{
    if (at.flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH))
        return -EINVAL;
    if (name && (name[0] == '\0' || strlen(name) > XATTR_NAME_MAX))
        return -ERANGE;

    int error = path_resolve(thread, at.directory, at.name ? at.name : "", at.flags, &target->path);
    if (error < 0 || !target->path.exists)
        return error < 0 ? error : -ENOENT;

    struct path named;
    const struct file *file = target->path.file;
    if (!file || (kernel_of(thread)->options->is_isolated && file->path && !path_look_up(thread, file->path, &named)))
        layer_record_read(kernel_of(thread)->layer, file ? named.host : target->path.host, READ_XATTRS);
    return 0;
}

/* Whether the guest is to be told that the file has no such attribute, and may not be given one. */
static bool is_withheld(const struct kernel *kernel, struct target *target, const char *name)
{
    return host_name(target)[0] == '\0' || (kernel->repeatable && !xattr_belongs_to_file(name));
}

static bool has_known_namespace(const char *name)
{
    return xattr_belongs_to_file(name) || starts_with(name, "security.") || starts_with(name, "trusted.");
}

/*
 * Makes an ACL name the user as a repeatable guest knows it, or as the host does. The two IDs are exchanged, so that an
 * ACL that a guest copies stays the same.
 */
static void exchange_acl_ids(uint8_t *acl, size_t size)
{
    for (size_t offset = ACL_HEADER_SIZE; offset + ACL_ENTRY_SIZE <= size; offset += ACL_ENTRY_SIZE) {
        uint8_t *entry = acl + offset;
        uint64_t tag = read_uint(entry, ACL_TAG_SIZE, false),
                 id = read_uint(entry + ACL_ID_OFFSET, sizeof(id_t), false);
        id_t own = tag == ACL_TAG_USER ? geteuid() : getegid();
        if ((tag == ACL_TAG_USER || tag == ACL_TAG_GROUP) && (id == own || id == VIRTUAL_USER_ID))
            write_uint(entry + ACL_ID_OFFSET, sizeof(id_t), false, id == own ? VIRTUAL_USER_ID : own);
    }
}

int64_t xattrs_get(struct thread *thread, struct path_at at, const char *name, void *value, size_t size)
{
    const struct kernel *kernel = kernel_of(thread);
    struct target target;
    int error = find_target(thread, at, name, &target);
    if (error < 0)
        return error;
    if (is_withheld(kernel, &target, name))
        return has_known_namespace(name) ? -ENODATA : -EOPNOTSUPP;

    int64_t result = host_result((target.path.file ? getxattr : lgetxattr)(host_name(&target), name, value, size));
    if (kernel->repeatable && result > 0 && size > 0 && xattr_is_acl(name))
        exchange_acl_ids(value, result);
    return kernel->repeatable && result == -EOPNOTSUPP && !S_ISLNK(target.path.type) ? -ENODATA : result;
}

static int64_t join_names(const owned_texts *names, char *list, size_t room)
{
    size_t total = 0;

    ARRAY_FOR_EACH (name, names) {
        size_t size = strlen(*name) + 1;
        if (room > 0 && total + size > room)
            return -ERANGE;
        if (room > 0)
            memcpy(list + total, *name, size);
        total += size;
    }
    return (int64_t)total;
}

int64_t xattrs_get_names(struct thread *thread, struct path_at at, char *list, size_t size)
{
    struct target target;
    int64_t result = find_target(thread, at, NULL, &target);
    if (result < 0 || host_name(&target)[0] == '\0')
        return result;

    owned_texts names = { 0 };
    result = xattrs_list(host_name(&target), target.path.file != NULL, &names);
    if (kernel_of(thread)->repeatable)
        xattrs_make_repeatable(&names);
    if (result == 0 || (result == -EOPNOTSUPP && kernel_of(thread)->repeatable))
        result = join_names(&names, list, size);
    owned_texts_free(&names);
    return result;
}

static int prepare_change(struct thread *thread, struct path_at at, const char *name, struct target *target)
{
    struct kernel *kernel = kernel_of(thread);
    int error = find_target(thread, at, name, target);
    if (error < 0)
        return error;
    if (is_withheld(kernel, target, name))
        return has_known_namespace(name) && !xattr_is_acl(name) ? -EPERM : -EOPNOTSUPP;

    /* Whoever may write a file may change the user's attributes. Only its owner may change the others. */
    return layered_prepare(kernel, &target->path, xattr_is_of_user(name) ? LAYER_WRITE : LAYER_ATTRIBUTES);
}

/* Takes the result of the host's call. */
static int record_change(struct thread *thread, const struct target *target, int result)
{
    struct kernel *kernel = kernel_of(thread);
    const struct file *file = target->path.file;
    if (result != 0)
        return -errno;

    inode_touch_status(kernel, inodes_find_at(kernel, file ? file->host_fd : AT_FDCWD, target->path.host));
    changes_report(kernel, &target->path, IN_ATTRIB);
    return 0;
}

int xattrs_set(struct thread *thread, struct path_at at, const char *name, const void *value, size_t size, int flags)
{
    uint8_t copy[XATTR_SIZE_MAX];
    struct target target;
    if (flags & ~(XATTR_CREATE | XATTR_REPLACE))
        return -EINVAL;
    int error = size > sizeof copy ? -E2BIG : prepare_change(thread, at, name, &target);
    if (error < 0)
        return error;

    if (kernel_of(thread)->repeatable && xattr_is_acl(name) && size > 0) {
        value = memcpy(copy, value, size);
        exchange_acl_ids(copy, size);
    }
    return record_change(thread, &target,
                         (target.path.file ? setxattr : lsetxattr)(host_name(&target), name, value, size, flags));
}

int xattrs_remove(struct thread *thread, struct path_at at, const char *name)
{
    struct target target;
    int error = prepare_change(thread, at, name, &target);
    if (error < 0)
        return error;
    return record_change(thread, &target, (target.path.file ? removexattr : lremovexattr)(host_name(&target), name));
}
