/* Does one thing, named by its first argument, whose effect the test looks at from outside. */
#include "../../common/check.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static char text[4096];

static void print_status(const char *name, int directory, const char *path)
{
    struct stat s;
    CHECK(fstatat(directory, path, &s, AT_EMPTY_PATH) == 0);
    printf("%s: type %o inode %llu links %d owner %d size %lld blocks %lld time %lld.%09ld\n", name, s.st_mode & S_IFMT,
           (unsigned long long)s.st_ino, (int)s.st_nlink, s.st_uid, (long long)s.st_size, (long long)s.st_blocks,
           (long long)s.st_mtime, s.st_mtim.tv_nsec);
}

/* Prints all that it can learn of its surroundings. */
static void survey(const char *name)
{
    printf("name %s %s\n", name, (const char *)getauxval(AT_EXECFN));
    printf("executable %s\n", realpath("/proc/self/exe", text));
    printf("directory %s\n", getcwd(text, sizeof text));
    printf("parent %s\n", realpath("..", text));
    printf("ids %d %d %d %d umask %o\n", getpid(), getppid(), getuid(), getgid(), umask(0));
    CHECK(read(open("/etc/passwd", O_RDONLY), memset(text, 0, sizeof text), 100) > 0);
    printf("users %s\n", text);
    printf("addresses %p %p\n", (void *)&name, malloc(1 << 20));

    unsigned from_call, from_device;
    CHECK(getrandom(&from_call, 4, 0) == 4 && read(open("/dev/urandom", O_RDONLY), &from_device, 4) == 4);
    printf("random %x %x %x\n", from_call, from_device, *(unsigned *)getauxval(AT_RANDOM));

    for (int fd = 0; fd <= 2; fd++) {
        print_status("stream", fd, "");
        printf("terminal %d position %d flags %x\n", isatty(fd), (int)lseek(fd, 0, SEEK_CUR), fcntl(fd, F_GETFL));
    }
    printf("read %d\n", (int)read(0, text, sizeof text));

    close(creat("made", 0600));
    DIR *directory = opendir(".");
    for (struct dirent *entry; (entry = readdir(directory));)
        print_status(entry->d_name, AT_FDCWD, entry->d_name);
    unlink("made");

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("date %lld.%09ld processor %ld\n", (long long)now.tv_sec, now.tv_nsec, (long)clock());
}

static void print_file(const char *path)
{
    CHECK(read(open(path, O_RDONLY), memset(text, 0, sizeof text), sizeof text - 1) > 0);
    fputs(text, stdout);
}

static void print_release(void)
{
    print_file("/proc/sys/kernel/osrelease");
    print_file("/proc/version");
}

static void sleep_for_a_day(void)
{
    time_t start = time(NULL);
    sleep(24 * 60 * 60);
    CHECK(time(NULL) - start == 24 * 60 * 60 && clock() < CLOCKS_PER_SEC);
}

/* Nothing of the simulator's is in reach. */
static void look_for_the_simulator(void)
{
    for (int fd = 3; fd < 32; fd++) {
        CHECK_FAILS(fcntl(fd, F_GETFD), EBADF);
        snprintf(text, sizeof text, "/dev/fd/%d", fd);
        CHECK_FAILS(access(text, F_OK), ENOENT);
    }
    CHECK(symlink("/proc/self", "self") == 0);
    CHECK_FAILS(access("self/map_files", F_OK), ENOENT);
    int memory = open("self/mem", O_RDONLY), copy = 0;
    CHECK(pread(memory, &copy, sizeof copy, (unsigned long)&memory) == sizeof copy && copy == memory);
    close(memory);
    unlink("self");
    CHECK_FAILS(syscall(SYS_write, 1, -4096L, 8192), EFAULT);
    CHECK_FAILS(mmap((void *)-4096L, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0), ENOMEM);
    CHECK(write(open("/dev/stdout", O_WRONLY), "out\n", 4) == 4);
    close(2);
}

static void make_unknown_calls(void)
{
    for (int i = 0; i < 3; i++) {
        CHECK_FAILS(syscall(SYS_nfsservctl, 0, 0, 0), ENOSYS);
        CHECK_FAILS(syscall(2000), ENOSYS);
    }
}

static void unblock_pending_signal(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGTERM);
    CHECK(write(1, "blocked\n", 8) == 8);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

int main(int argc, char **argv)
{
    const char *action = argc > 1 ? argv[1] : "";
    if (strcmp(action, "survey") == 0)
        survey(argv[0]);
    else if (strcmp(action, "release") == 0)
        print_release();
    else if (strcmp(action, "sleep") == 0)
        sleep_for_a_day();
    else if (strcmp(action, "isolation") == 0)
        look_for_the_simulator();
    else if (strcmp(action, "unknown") == 0)
        make_unknown_calls();
    else if (strcmp(action, "unblock") == 0)
        unblock_pending_signal();
    else if (strcmp(action, "write") == 0)
        CHECK(open("a\"b", O_RDONLY | O_DIRECTORY) < 0 && write(1, "text\n", 5) == 5);
    else
        abort();
    return failures;
}
