/* xattr(7), and the calls for a file's mode and flags. */
#pragma once

#include "../linux/processes/common.h"

#include <linux/fs.h>
#include <sys/xattr.h>

/* The calls that are newer than the headers. They have these numbers in every ABI. */
enum {
    CACHESTAT = 451,
    FCHMODAT2 = 452,
    SETXATTRAT = 463,
    GETXATTRAT = 464,
    LISTXATTRAT = 465,
    REMOVEXATTRAT = 466,
    FILE_GETATTR = 468,
    FILE_SETATTR = 469,
};

static int has_attribute(const char *path, const char *name, const char *text)
{
    char value[64];
    return getxattr(path, name, value, sizeof value) == (ssize_t)strlen(text) && !memcmp(value, text, strlen(text));
}

/* An ACL that lets the user of this ID read. Its numbers are little-endian. */
static void check_acl(const char *path)
{
    uint32_t user = geteuid();
    /* clang-format off */
    const uint8_t acl[] = {
        2, 0, 0, 0,
        0x01, 0, 6, 0, 255, 255, 255, 255,
        0x02, 0, 4, 0, user, user >> 8, user >> 16, user >> 24,
        0x04, 0, 0, 0, 255, 255, 255, 255,
        0x10, 0, 4, 0, 255, 255, 255, 255,
        0x20, 0, 0, 0, 255, 255, 255, 255,
    };
    /* clang-format on */
    uint8_t read_back[64];
    struct stat status;
    CHECK(setxattr(path, "system.posix_acl_access", acl, sizeof acl, 0) == 0);
    CHECK(getxattr(path, "system.posix_acl_access", read_back, sizeof read_back) == sizeof acl);
    CHECK(memcmp(acl, read_back, sizeof acl) == 0 && stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
}

static void check_xattrs(void)
{
    static char large[65537];
    char list[256];
    make_file("tagged", "", 0600);
    int fd = open("tagged", O_RDONLY);
    CHECK(symlink("tagged", "tag-link") == 0);
    CHECK(setxattr("tag-link", "user.b", "one", 3, XATTR_CREATE) == 0 && has_attribute("tagged", "user.b", "one"));
    CHECK(fsetxattr(fd, "user.a", NULL, 0, 0) == 0 && fgetxattr(fd, "user.a", list, sizeof list) == 0);
    CHECK(getxattr("tagged", "user.b", NULL, 0) == 3);
    ssize_t size = flistxattr(fd, list, sizeof list);
    CHECK(size == listxattr("tagged", NULL, 0) && memmem(list, size, "user.a", 7) && memmem(list, size, "user.b", 7));

    CHECK_FAILS(getxattr("tagged", "user.b", list, 2), ERANGE);
    CHECK_FAILS(listxattr("tagged", list, 2), ERANGE);
    CHECK_FAILS(syscall(SYS_getxattr, "tagged", "user.b", NULL, 8), EFAULT);
    CHECK_FAILS(getxattr("tagged", "", list, sizeof list), ERANGE);
    CHECK_FAILS(getxattr("tagged", "other.b", list, sizeof list), EOPNOTSUPP);
    CHECK_FAILS(getxattr("none", "user.b", list, sizeof list), ENOENT);
    CHECK_FAILS(lgetxattr("tag-link", "user.b", list, sizeof list), ENODATA);
    CHECK_FAILS(lsetxattr("tag-link", "user.b", "", 0, 0), EPERM);
    CHECK_FAILS(setxattr("tagged", "user.b", "", 0, XATTR_CREATE), EEXIST);
    CHECK_FAILS(setxattr("tagged", "user.c", "", 0, XATTR_REPLACE), ENODATA);
    CHECK_FAILS(setxattr("tagged", "user.c", large, sizeof large, 0), E2BIG);
    CHECK(fremovexattr(fd, "user.a") == 0 && removexattr("tagged", "user.b") == 0);
    CHECK_FAILS(removexattr("tagged", "user.b"), ENODATA);
    check_acl("tagged");
    close(fd);
}

static void check_xattrs_at(void)
{
    char text[8] = "two";
    struct {
        uint64_t value;
        uint32_t size, flags;
        uint64_t unknown;
    } args = { (uintptr_t)text, 3 };
    make_file("at", "", 0600);
    int fd = open("at", O_RDONLY);
    CHECK(syscall(SETXATTRAT, AT_FDCWD, "at", 0, "user.n", &args, sizeof args) == 0);
    CHECK(has_attribute("at", "user.n", "two"));
    CHECK(syscall(LISTXATTRAT, fd, "", AT_EMPTY_PATH, NULL, 0) == listxattr("at", NULL, 0));
    memset(text, 0, sizeof text);
    CHECK(syscall(GETXATTRAT, fd, NULL, AT_EMPTY_PATH, "user.n", &args, 16) == 3 && strcmp(text, "two") == 0);
    args.unknown = 1;
    CHECK_FAILS(syscall(GETXATTRAT, AT_FDCWD, "at", 0, "user.n", &args, sizeof args), E2BIG);
    CHECK_FAILS(syscall(GETXATTRAT, AT_FDCWD, "at", 0, "user.n", &args, 8), EINVAL);
    CHECK(syscall(REMOVEXATTRAT, AT_FDCWD, "at", 0, "user.n") == 0 && !has_attribute("at", "user.n", "two"));
    close(fd);
}

static void check_modes_and_flags(void)
{
    struct stat status;
    make_file("moded", "", 0600);
    int name = open("moded", O_PATH), fd = open("moded", O_RDWR), flags = -1;
    CHECK(symlink("moded", "mode-link") == 0);
    CHECK_FAILS(syscall(FCHMODAT2, AT_FDCWD, "mode-link", 0644, AT_SYMLINK_NOFOLLOW), EOPNOTSUPP);
    CHECK_FAILS(syscall(FCHMODAT2, AT_FDCWD, "moded", 0644, 1), EINVAL);
    CHECK(syscall(FCHMODAT2, name, "", 0640, AT_EMPTY_PATH) == 0);
    CHECK(fstat(name, &status) == 0 && (status.st_mode & 0777) == 0640);

    uint64_t settings[3] = { FS_XFLAG_NODUMP };
    CHECK(syscall(FILE_SETATTR, AT_FDCWD, "moded", settings, sizeof settings, 0) == 0);
    CHECK(ioctl(fd, FS_IOC_GETFLAGS, &flags) == 0 && (flags & FS_NODUMP_FL));
    flags ^= FS_NODUMP_FL | FS_NOATIME_FL;
    CHECK(ioctl(fd, FS_IOC_SETFLAGS, &flags) == 0);
    CHECK(syscall(FILE_GETATTR, fd, NULL, settings, sizeof settings, AT_EMPTY_PATH) == 0);
    CHECK(settings[0] == FS_XFLAG_NOATIME);

    uint64_t whole[2] = { 0 }, last_byte[2] = { 2 * getpagesize(), 1 }, counts[5];
    for (int page = 0; page < 3; page++)
        CHECK(pwrite(fd, "a", 1, page * getpagesize()) == 1);
    CHECK(syscall(CACHESTAT, fd, whole, counts, 0) == 0 && counts[0] == 3);
    CHECK(syscall(CACHESTAT, fd, last_byte, counts, 0) == 0 && counts[0] == 1);
    close(name);
    close(fd);
}

/* "d/f" and "d" come with the attribute user.old, whose value is "kept". */
static void change_old_xattrs(void)
{
    CHECK(has_attribute("d/f", "user.old", "kept") && setxattr("d/f", "user.new", "set", 3, 0) == 0);
    CHECK(has_attribute("d/f", "user.old", "kept") && has_attribute("d/f", "user.new", "set"));
    CHECK(removexattr("d", "user.old") == 0 && !has_attribute("d", "user.old", "kept"));
}
