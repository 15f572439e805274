/*
 * Carries out the operations in a script, one to a line, and prints what each gives. Built for the host and run on a
 * real directory, it says what a guest must see in a layer. Usage: files SCRIPT
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static char operation[32], a[256], b[256];
static int held = -1;
static ino_t held_inode;
static char *mapping;

static int is(const char *name)
{
    return strcmp(operation, name) == 0;
}

static int put(const char *path, int flags)
{
    int fd = open(path, O_WRONLY | flags, 0644);
    return fd < 0 || write(fd, b, strlen(b)) < 0 ? -1 : close(fd);
}

static int show(int fd)
{
    char text[64];
    ssize_t count = fd < 0 ? -1 : read(fd, text, sizeof text);
    for (ssize_t i = 0; i < count; i++)
        putchar(text[i] ? text[i] : '0');
    return count < 0 ? -1 : 0;
}

static int list(void)
{
    struct dirent **entries;
    int count = scandir(a, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        printf("%s:%d ", entries[i]->d_name, entries[i]->d_type);
    return count < 0 ? -1 : 0;
}

static int describe(void)
{
    struct stat status;
    if (lstat(a, &status) != 0)
        return -1;
    printf("%o", status.st_mode);
    if (!S_ISDIR(status.st_mode))
        printf(" %ld bytes %ld links", (long)status.st_size, (long)status.st_nlink);
    printf("%s%s", status.st_mtime == 12345 ? " dated" : "", status.st_ino == held_inode ? " held" : "");
    return 0;
}

static int show_change_time(void)
{
    struct stat status;
    return stat(a, &status) != 0 ? -1 : printf("%ld%09ld", (long)status.st_ctime, status.st_ctim.tv_nsec);
}

static int hold(void)
{
    struct stat status;
    held = open(a, O_RDONLY);
    if (held < 0 || fstat(held, &status) != 0)
        return -1;
    held_inode = status.st_ino;
    mapping = mmap(NULL, 1, PROT_READ, MAP_SHARED, held, 0);
    return 0;
}

static int write_through_mapping(void)
{
    char *bytes = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open(a, O_RDWR), 0);
    if (bytes == MAP_FAILED)
        return -1;
    *bytes = b[0];
    return munmap(bytes, 1);
}

static int bind_socket(void)
{
    struct sockaddr_un address = { AF_UNIX };
    memcpy(address.sun_path, a, sizeof address.sun_path - 1);
    return bind(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
}

static int copy_self(void)
{
    char bytes[1 << 16];
    int from = open("/proc/self/exe", O_RDONLY), to = open(a, O_WRONLY | O_CREAT | O_TRUNC, 0755);
    for (ssize_t count; (count = read(from, bytes, sizeof bytes)) > 0;)
        if (write(to, bytes, count) != count)
            return -1;
    return close(to);
}

static int run(void)
{
    int status;
    if (fork() == 0) {
        execl(a, a, (char *)NULL);
        _exit(errno);
    }
    return wait(&status) < 0 ? -1 : printf("status %d", WEXITSTATUS(status));
}

static int carry_out(void)
{
    const struct timespec dated[2] = { { 12345, 0 }, { 12345, 0 } };
    char text[64];

    /* clang-format off */
    if (is("cd"))       return chdir(a);
    if (is("write"))    return put(a, O_CREAT | O_TRUNC);
    if (is("append"))   return put(a, O_APPEND);
    if (is("create"))   return put(a, O_CREAT | O_EXCL);
    if (is("touch"))    return put(a, 0);
    if (is("cat"))      return show(open(a, O_RDONLY));
    if (is("input"))    return show(STDIN_FILENO);
    if (is("getenv"))   return printf("%s", getenv(a) ? getenv(a) : "");
    if (is("ls"))       return list();
    if (is("stat"))     return describe();
    if (is("ctime"))    return show_change_time();
    if (is("truncate")) return truncate(a, atoi(b));
    if (is("chmod"))    return chmod(a, strtol(b, NULL, 8));
    if (is("date"))     return utimensat(AT_FDCWD, a, dated, AT_SYMLINK_NOFOLLOW);
    if (is("mkdir"))    return mkdir(a, 0755);
    if (is("mkfifo"))   return mkfifo(a, 0644);
    if (is("bind"))     return bind_socket();
    if (is("rm"))       return unlink(a);
    if (is("rmdir"))    return rmdir(a);
    if (is("mv"))       return rename(a, b);
    if (is("swap"))     return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE);
    if (is("ln"))       return link(a, b);
    if (is("symlink"))  return symlink(a, b);
    if (is("hold"))     return hold();
    if (is("read"))     return show(held);
    if (is("mapped"))   return putchar(*mapping);
    if (is("fchmod"))   return fchmod(held, strtol(a, NULL, 8));
    if (is("lock"))     return flock(a[0] ? open(a, O_RDONLY) : held, LOCK_EX | LOCK_NB);
    if (is("poke"))     return write_through_mapping();
    if (is("install"))  return copy_self();
    if (is("run"))      return run();
    if (is("wait"))     return read(STDIN_FILENO, text, 1);
    /* clang-format on */
    if (is("reopen")) {
        snprintf(text, sizeof text, "/proc/self/fd/%d", held);
        return put(text, O_APPEND);
    }
    abort();
}

int main(int argc, char **argv)
{
    FILE *script = argc > 1 ? fopen(argv[1], "r") : NULL;
    char line[600];

    if (!script)
        return 42;
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (fgets(line, sizeof line, script)) {
        a[0] = b[0] = '\0';
        sscanf(line, "%31s %255s %255s", operation, a, b);
        int result = carry_out();
        printf("%s\n", result < 0 ? strerrorname_np(errno) : "");
    }
    return 0;
}
