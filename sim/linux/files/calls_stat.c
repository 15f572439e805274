/* System calls that describe files and file systems. */
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "sim/linux/syscall/row.h"
#include "sim/posix/fs/status.h"

static int stat_at(struct thread *thread, const struct argument *arg, int64_t flags, struct stat *status)
{
    if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_NO_AUTOMOUNT | AT_STATX_SYNC_TYPE))
        return -EINVAL;
    return status_by_name(thread, path_argument(arg, flags), status);
}

static int64_t sys_fstatat(struct thread *thread, const struct argument *arg)
{
    return stat_at(thread, arg, arg[3].value, arg[2].data);
}

static int64_t sys_fstat(struct thread *thread, const struct argument *arg)
{
    return status_of_file(thread, arg[0].file, arg[1].data);
}

/* The narrow calls are those from before large files. They fail if the size or the inode number needs over 32 bits. */
static int64_t check_narrow(int64_t result, const struct stat *status)
{
    return result == 0 && (status->st_size > INT32_MAX || status->st_ino > UINT32_MAX) ? -EOVERFLOW : result;
}

static int64_t sys_narrow_stat(struct thread *thread, const struct argument *arg)
{
    return check_narrow(sys_fstatat(thread, arg), arg[2].data);
}

static int64_t sys_narrow_fstat(struct thread *thread, const struct argument *arg)
{
    return check_narrow(sys_fstat(thread, arg), arg[1].data);
}

static struct statx_timestamp timestamp_of(struct timespec time)
{
    return (struct statx_timestamp){ .tv_sec = time.tv_sec, .tv_nsec = time.tv_nsec };
}

static int64_t sys_statx(struct thread *thread, const struct argument *arg)
{
    struct stat status;
    if ((arg[3].value & STATX__RESERVED) || (arg[2].value & AT_STATX_SYNC_TYPE) == AT_STATX_SYNC_TYPE)
        return -EINVAL;

    int error = stat_at(thread, arg, arg[2].value, &status);
    if (error != 0)
        return error;
    *(struct statx *)arg[4].data = (struct statx){
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = status.st_blksize,
        .stx_nlink = status.st_nlink,
        .stx_uid = status.st_uid,
        .stx_gid = status.st_gid,
        .stx_mode = status.st_mode,
        .stx_ino = status.st_ino,
        .stx_size = status.st_size,
        .stx_blocks = status.st_blocks,
        .stx_atime = timestamp_of(status.st_atim),
        .stx_ctime = timestamp_of(status.st_ctim),
        .stx_mtime = timestamp_of(status.st_mtim),
        .stx_rdev_major = major(status.st_rdev),
        .stx_rdev_minor = minor(status.st_rdev),
        .stx_dev_major = major(status.st_dev),
        .stx_dev_minor = minor(status.st_dev),
    };
    return 0;
}

static int64_t sys_faccessat(struct thread *thread, const struct argument *arg)
{
    return status_check_access(thread, path_argument(arg, arg[3].value), (int)arg[2].value);
}

/* What a repeatable guest is told of every file system: 64 GiB, half of it free. */
static const struct statfs virtual_file_system = {
    .f_type = EXT4_SUPER_MAGIC,
    .f_bsize = 4096,
    .f_blocks = 1 << 24,
    .f_bfree = 1 << 23,
    .f_bavail = 1 << 23,
    .f_files = 1 << 22,
    .f_ffree = 1 << 21,
    .f_namelen = NAME_MAX,
    .f_frsize = 4096,
    .f_flags = 0x20, /* ST_VALID: there are no other flags. */
};

/* `status` starts as virtual_file_system, for sim/posix to leave or to replace with the host's figures. */
static int64_t describe_by_path(struct thread *thread, const char *name, struct statfs *status)
{
    *status = virtual_file_system;
    return file_system_by_name(thread, name, status);
}

static int64_t describe_by_file(struct thread *thread, const struct file *file, struct statfs *status)
{
    *status = virtual_file_system;
    return file_system_by_file(thread, file, status);
}

static int64_t sys_statfs(struct thread *thread, const struct argument *arg)
{
    return describe_by_path(thread, arg[0].text, arg[1].data);
}

static int64_t sys_statfs64(struct thread *thread, const struct argument *arg)
{
    return describe_by_path(thread, arg[0].text, arg[2].data);
}

static int64_t sys_fstatfs(struct thread *thread, const struct argument *arg)
{
    return describe_by_file(thread, arg[0].file, arg[1].data);
}

static int64_t sys_fstatfs64(struct thread *thread, const struct argument *arg)
{
    return describe_by_file(thread, arg[0].file, arg[2].data);
}

/* clang-format off */
static const struct guest_field stat_fields[] = {
    /* {offset, bytes} on                                      arm      aarch64   ppc      ppc64 */
    FIELD(struct stat, st_dev,                                 {0, 8},  {0, 8},   {0, 8},  {0, 8}),
    FIELD(struct stat, st_ino,                                 {96, 8}, {8, 8},   {8, 8},  {8, 8}),
    /* ARM's struct stat64 has the inode number twice: whole at its end, and cut to 32 bits in __st_ino. */
    FIELD_NAMED("__st_ino", struct stat, st_ino,               {12, 4}, {0, 0},   {0, 0},  {0, 0}),
    FIELD(struct stat, st_mode,                                {16, 4}, {16, 4},  {16, 4}, {24, 4}),
    FIELD(struct stat, st_nlink,                               {20, 4}, {20, 4},  {20, 4}, {16, 8}),
    FIELD(struct stat, st_uid,                                 {24, 4}, {24, 4},  {24, 4}, {28, 4}),
    FIELD(struct stat, st_gid,                                 {28, 4}, {28, 4},  {28, 4}, {32, 4}),
    FIELD(struct stat, st_rdev,                                {32, 8}, {32, 8},  {32, 8}, {40, 8}),
    FIELD(struct stat, st_size,                                {48, 8}, {48, 8},  {48, 8}, {48, 8}),
    FIELD(struct stat, st_blksize,                             {56, 4}, {56, 4},  {56, 4}, {56, 8}),
    FIELD(struct stat, st_blocks,                              {64, 8}, {64, 8},  {64, 8}, {64, 8}),
    FIELD_NAMED("st_atime",      struct stat, st_atim.tv_sec,  {72, 4}, {72, 8},  {72, 4}, {72, 8}),
    FIELD_NAMED("st_atime_nsec", struct stat, st_atim.tv_nsec, {76, 4}, {80, 8},  {76, 4}, {80, 8}),
    FIELD_NAMED("st_mtime",      struct stat, st_mtim.tv_sec,  {80, 4}, {88, 8},  {80, 4}, {88, 8}),
    FIELD_NAMED("st_mtime_nsec", struct stat, st_mtim.tv_nsec, {84, 4}, {96, 8},  {84, 4}, {96, 8}),
    FIELD_NAMED("st_ctime",      struct stat, st_ctim.tv_sec,  {88, 4}, {104, 8}, {88, 4}, {104, 8}),
    FIELD_NAMED("st_ctime_nsec", struct stat, st_ctim.tv_nsec, {92, 4}, {112, 8}, {92, 4}, {112, 8}),
};
static const struct guest_struct stat_layout = {
    "asm/stat.h", { BY_WORD_SIZE("struct stat64", "struct stat") }, { 104, 128, 104, 144 }, ROWS(stat_fields),
};

static const struct guest_field narrow_stat_fields[] = {
    /* {offset, bytes} on                                      arm      aarch64 ppc */
    FIELD(struct stat, st_dev,                                 {0, 4},  {0, 0}, {0, 4}),
    FIELD(struct stat, st_ino,                                 {4, 4},  {0, 0}, {4, 4}),
    FIELD(struct stat, st_mode,                                {8, 2},  {0, 0}, {8, 4}),
    FIELD(struct stat, st_nlink,                               {10, 2}, {0, 0}, {12, 2}),
    FIELD(struct stat, st_uid,                                 {12, 2}, {0, 0}, {16, 4}),
    FIELD(struct stat, st_gid,                                 {14, 2}, {0, 0}, {20, 4}),
    FIELD(struct stat, st_rdev,                                {16, 4}, {0, 0}, {24, 4}),
    FIELD(struct stat, st_size,                                {20, 4}, {0, 0}, {28, 4}),
    FIELD(struct stat, st_blksize,                             {24, 4}, {0, 0}, {32, 4}),
    FIELD(struct stat, st_blocks,                              {28, 4}, {0, 0}, {36, 4}),
    FIELD_NAMED("st_atime",      struct stat, st_atim.tv_sec,  {32, 4}, {0, 0}, {40, 4}),
    FIELD_NAMED("st_atime_nsec", struct stat, st_atim.tv_nsec, {36, 4}, {0, 0}, {44, 4}),
    FIELD_NAMED("st_mtime",      struct stat, st_mtim.tv_sec,  {40, 4}, {0, 0}, {48, 4}),
    FIELD_NAMED("st_mtime_nsec", struct stat, st_mtim.tv_nsec, {44, 4}, {0, 0}, {52, 4}),
    FIELD_NAMED("st_ctime",      struct stat, st_ctim.tv_sec,  {48, 4}, {0, 0}, {56, 4}),
    FIELD_NAMED("st_ctime_nsec", struct stat, st_ctim.tv_nsec, {52, 4}, {0, 0}, {60, 4}),
};
static const struct guest_struct narrow_stat_layout = {
    "asm/stat.h", { BY_WORD_SIZE("struct stat", NULL) }, { 64, 0, 72, 0 }, ROWS(narrow_stat_fields),
};

static const struct guest_field statx_fields[] = {
    FIELD(struct statx, stx_mask,          AT(0, 4)),
    FIELD(struct statx, stx_blksize,       AT(4, 4)),
    FIELD(struct statx, stx_nlink,         AT(16, 4)),
    FIELD(struct statx, stx_uid,           AT(20, 4)),
    FIELD(struct statx, stx_gid,           AT(24, 4)),
    FIELD(struct statx, stx_mode,          AT(28, 2)),
    FIELD(struct statx, stx_ino,           AT(32, 8)),
    FIELD(struct statx, stx_size,          AT(40, 8)),
    FIELD(struct statx, stx_blocks,        AT(48, 8)),
    FIELD(struct statx, stx_atime.tv_sec,  AT(64, 8)),
    FIELD(struct statx, stx_atime.tv_nsec, AT(72, 4)),
    FIELD(struct statx, stx_ctime.tv_sec,  AT(96, 8)),
    FIELD(struct statx, stx_ctime.tv_nsec, AT(104, 4)),
    FIELD(struct statx, stx_mtime.tv_sec,  AT(112, 8)),
    FIELD(struct statx, stx_mtime.tv_nsec, AT(120, 4)),
    FIELD(struct statx, stx_rdev_major,    AT(128, 4)),
    FIELD(struct statx, stx_rdev_minor,    AT(132, 4)),
    FIELD(struct statx, stx_dev_major,     AT(136, 4)),
    FIELD(struct statx, stx_dev_minor,     AT(140, 4)),
};
static const struct guest_struct statx_layout = {
    "linux/stat.h", { EVERYWHERE("struct statx") }, { EVERYWHERE(256) }, ROWS(statx_fields),
};

static const struct guest_field statfs_fields[] = {
    /* {offset, bytes} on           arm      aarch64  ppc      ppc64 */
    FIELD(struct statfs, f_type,    WORD(0)),
    FIELD(struct statfs, f_bsize,   WORD(1)),
    FIELD(struct statfs, f_blocks,  WORD(2)),
    FIELD(struct statfs, f_bfree,   WORD(3)),
    FIELD(struct statfs, f_bavail,  WORD(4)),
    FIELD(struct statfs, f_files,   WORD(5)),
    FIELD(struct statfs, f_ffree,   WORD(6)),
    FIELD(struct statfs, f_namelen, {36, 4}, {64, 8}, {36, 4}, {64, 8}),
    FIELD(struct statfs, f_frsize,  {40, 4}, {72, 8}, {40, 4}, {72, 8}),
    FIELD(struct statfs, f_flags,   {44, 4}, {80, 8}, {44, 4}, {80, 8}),
};
static const struct guest_struct statfs_layout = {
    "asm/statfs.h", { EVERYWHERE("struct statfs") }, { BY_WORD_SIZE(64, 120) }, ROWS(statfs_fields),
};

static const struct guest_field statfs64_fields[] = {
    /* {offset, bytes} on           arm      aarch64  ppc      ppc64 */
    FIELD(struct statfs, f_type,    WORD(0)),
    FIELD(struct statfs, f_bsize,   WORD(1)),
    FIELD(struct statfs, f_blocks,  {8, 8},  {16, 8}, {8, 8},  {16, 8}),
    FIELD(struct statfs, f_bfree,   {16, 8}, {24, 8}, {16, 8}, {24, 8}),
    FIELD(struct statfs, f_bavail,  {24, 8}, {32, 8}, {24, 8}, {32, 8}),
    FIELD(struct statfs, f_files,   {32, 8}, {40, 8}, {32, 8}, {40, 8}),
    FIELD(struct statfs, f_ffree,   {40, 8}, {48, 8}, {40, 8}, {48, 8}),
    FIELD(struct statfs, f_namelen, {56, 4}, {64, 8}, {56, 4}, {64, 8}),
    FIELD(struct statfs, f_frsize,  {60, 4}, {72, 8}, {60, 4}, {72, 8}),
    FIELD(struct statfs, f_flags,   {64, 4}, {80, 8}, {64, 4}, {80, 8}),
};
static const struct guest_struct statfs64_layout = {
    "asm/statfs.h", { EVERYWHERE("struct statfs64") }, { 84, 120, 88, 120 }, ROWS(statfs64_fields),
};

static const struct syscall rows[] = {
    SYSCALL_ON(ON_64_BIT, stat,  sys_fstatat,      IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                   OUT(statbuf, stat_layout), IMPLIED(flags, 0)),
    SYSCALL_ON(ON_64_BIT, lstat, sys_fstatat,      IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                   OUT(statbuf, stat_layout), IMPLIED(flags, AT_SYMLINK_NOFOLLOW)),
    SYSCALL_ON(ON_64_BIT, fstat, sys_fstat,        ANY_FD(fd), OUT(statbuf, stat_layout)),
    SYSCALL_ON(ON_32_BIT, stat,  sys_narrow_stat,  IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                   OUT(statbuf, narrow_stat_layout), IMPLIED(flags, 0)),
    SYSCALL_ON(ON_32_BIT, lstat, sys_narrow_stat,  IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                   OUT(statbuf, narrow_stat_layout),
                                                   IMPLIED(flags, AT_SYMLINK_NOFOLLOW)),
    SYSCALL_ON(ON_32_BIT, fstat, sys_narrow_fstat, ANY_FD(fd), OUT(statbuf, narrow_stat_layout)),

    SYSCALL(newfstatat, sys_fstatat,   DIRFD(dirfd), STRING(pathname), OUT(statbuf, stat_layout), HEX(flags)),
    SYSCALL(stat64,     sys_fstatat,   IMPLIED(dirfd, AT_FDCWD), STRING(pathname), OUT(statbuf, stat_layout),
                                       IMPLIED(flags, 0)),
    SYSCALL(lstat64,    sys_fstatat,   IMPLIED(dirfd, AT_FDCWD), STRING(pathname), OUT(statbuf, stat_layout),
                                       IMPLIED(flags, AT_SYMLINK_NOFOLLOW)),
    SYSCALL(fstat64,    sys_fstat,     ANY_FD(fd), OUT(statbuf, stat_layout)),
    SYSCALL(fstatat64,  sys_fstatat,   DIRFD(dirfd), STRING(pathname), OUT(statbuf, stat_layout), HEX(flags)),
    SYSCALL(statx,      sys_statx,     DIRFD(dirfd), STRING(pathname), HEX(flags), HEX(mask),
                                       OUT(statxbuf, statx_layout)),
    SYSCALL(access,     sys_faccessat, IMPLIED(dirfd, AT_FDCWD), STRING(pathname), MODE(mode), IMPLIED(flags, 0)),
    SYSCALL(faccessat,  sys_faccessat, DIRFD(dirfd), STRING(pathname), MODE(mode), IMPLIED(flags, 0)),
    SYSCALL(faccessat2, sys_faccessat, DIRFD(dirfd), STRING(pathname), MODE(mode), HEX(flags)),
    SYSCALL(statfs,     sys_statfs,    STRING(path), OUT(buf, statfs_layout)),
    SYSCALL(fstatfs,    sys_fstatfs,   ANY_FD(fd), OUT(buf, statfs_layout)),
    SYSCALL(statfs64,   sys_statfs64,  STRING(path), SIZE(size), OUT(buf, statfs64_layout)),
    SYSCALL(fstatfs64,  sys_fstatfs64, ANY_FD(fd), SIZE(size), OUT(buf, statfs64_layout)),
};
/* clang-format on */

const struct syscall_table stat_calls = { ROWS(rows) };
