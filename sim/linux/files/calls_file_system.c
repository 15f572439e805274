/* System calls that ask a file's file system for more than its status: its flags and its cached pages. */
#include <linux/fs.h>

#include "sim/linux/files/extensible.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/fs/attributes.h"

/* ---- Flags, as chattr sets them ---- */

/* Linux's struct file_attr. */
struct file_settings {
    uint64_t fa_xflags;
    uint32_t fa_extsize, fa_nextents, fa_projid, fa_cowextsize;
};

static const struct {
    int flag;
    uint64_t xflag;
} flag_pairs[] = {
    { FS_IMMUTABLE_FL, FS_XFLAG_IMMUTABLE }, { FS_APPEND_FL, FS_XFLAG_APPEND }, { FS_SYNC_FL, FS_XFLAG_SYNC },
    { FS_NOATIME_FL, FS_XFLAG_NOATIME },     { FS_NODUMP_FL, FS_XFLAG_NODUMP },
};

static struct path_at target_of(const struct argument *arg)
{
    return (struct path_at){ (int)arg[0].value, arg[1].text ? arg[1].text : "", (int)arg[4].value };
}

static int64_t sys_file_getattr(struct thread *thread, const struct argument *arg)
{
    struct file_settings settings = { 0 };
    int flags = attributes_get_flags(thread, target_of(arg));
    if (flags < 0)
        return flags == -ENOTTY ? -EOPNOTSUPP : flags;

    for (size_t i = 0; i < COUNT(flag_pairs); i++)
        settings.fa_xflags |= flags & flag_pairs[i].flag ? flag_pairs[i].xflag : 0;
    return extensible_write(thread, &arg[2], &settings);
}

static int64_t sys_file_setattr(struct thread *thread, const struct argument *arg)
{
    struct file_settings settings = { 0 };
    int flags = 0, error = extensible_read(thread, &arg[2], &settings);
    if (error < 0)
        return error;

    for (size_t i = 0; i < COUNT(flag_pairs); i++) {
        flags |= settings.fa_xflags & flag_pairs[i].xflag ? flag_pairs[i].flag : 0;
        settings.fa_xflags &= ~flag_pairs[i].xflag;
    }
    if (settings.fa_xflags || settings.fa_extsize || settings.fa_projid || settings.fa_cowextsize)
        return -EOPNOTSUPP;
    error = attributes_set_flags(thread, target_of(arg), flags);
    return error == -ENOTTY ? -EOPNOTSUPP : error;
}

/* ---- The page cache ---- */

/* Linux's struct cachestat_range. */
struct cache_range {
    uint64_t off, len;
};

/* The first member of Linux's struct cachestat. The others count dirty and evicted pages. */
struct cache_status {
    uint64_t nr_cache;
};

/* What the host has in memory is not repeatable, so every page of a file counts as cached and clean. */
static int64_t sys_cachestat(struct thread *thread, const struct argument *arg)
{
    const struct address_space *space = thread->process->space;
    const struct cache_range *range = arg[1].data;
    struct stat status;
    int error = arg[3].value != 0 ? -EINVAL : arg[0].file->operations->stat(arg[0].file, &status);
    if (error != 0)
        return error;

    uint64_t size = S_ISREG(status.st_mode) ? whole_pages(space, status.st_size) : 0, start = MIN(range->off, size);
    uint64_t end = range->len == 0 ? size : start + MIN(range->len, size - start);
    ((struct cache_status *)arg[2].data)->nr_cache =
        whole_pages(space, end) / space->page_size - start / space->page_size;
    return 0;
}

/* clang-format off */
static const struct guest_field settings_fields[] = {
    FIELD(struct file_settings, fa_xflags,     AT(0, 8)),
    FIELD(struct file_settings, fa_extsize,    AT(8, 4)),
    FIELD(struct file_settings, fa_nextents,   AT(12, 4)),
    FIELD(struct file_settings, fa_projid,     AT(16, 4)),
    FIELD(struct file_settings, fa_cowextsize, AT(20, 4)),
};
static const struct guest_struct settings_layout = { .sizes = { EVERYWHERE(24) }, ROWS(settings_fields) };

static const struct guest_field range_fields[] = {
    FIELD(struct cache_range, off, AT(0, 8)),
    FIELD(struct cache_range, len, AT(8, 8)),
};
static const struct guest_struct range_layout = { .sizes = { EVERYWHERE(16) }, ROWS(range_fields) };

static const struct guest_field cache_fields[] = { FIELD(struct cache_status, nr_cache, AT(0, 8)) };
static const struct guest_struct cache_layout = { .sizes = { EVERYWHERE(40) }, ROWS(cache_fields) };

static const struct syscall rows[] = {
    SYSCALL(file_getattr, sys_file_getattr, DIRFD(dirfd), STRING_OR_NULL(pathname),
                                            POINTER_TO(attr, settings_layout), SIZE(size), HEX(at_flags)),
    SYSCALL(file_setattr, sys_file_setattr, DIRFD(dirfd), STRING_OR_NULL(pathname),
                                            POINTER_TO(attr, settings_layout), SIZE(size), HEX(at_flags)),
    SYSCALL(cachestat,    sys_cachestat,    FD(fd), IN(range, range_layout), OUT(cstat, cache_layout), HEX(flags)),
};
/* clang-format on */

const struct syscall_table file_system_calls = { ROWS(rows) };
