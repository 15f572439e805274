/* System calls as Linux defines them. It passes under qemu-user too. Run it in an empty directory. */
#include "../../common/check.h"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define BEYOND_32_BITS 0x100000003LL

static struct stat status;
static char text[PAGE];
static __thread int thread_local_number = 7;

static void start_up(void)
{
    extern const char _start[];
    CHECK(getauxval(AT_PAGESZ) == PAGE && getauxval(AT_RANDOM) != 0);
    CHECK(getauxval(AT_ENTRY) == (unsigned long)_start);
    CHECK(getauxval(AT_UID) == getuid());
#ifdef __powerpc__
    CHECK(getauxval(AT_DCACHEBSIZE) == (sizeof(long) == 4 ? 32 : 128));
#endif
    CHECK(++thread_local_number == 8);
#ifdef __arm__
    int word = 1;
    long long pair = BEYOND_32_BITS, expected = BEYOND_32_BITS, wanted = -2;
    int (*exchange)(int, int, int *) = (void *)0xffff0fc0;
    int (*exchange64)(long long *, long long *, long long *) = (void *)0xffff0f60;
    void *(*get_tls)(void) = (void *)0xffff0fe0;
    CHECK(*(int *)0xffff0ffc >= 5 && get_tls() == __builtin_thread_pointer());
    CHECK(exchange(2, 3, &word) != 0 && word == 1 && exchange(1, 3, &word) == 0 && word == 3);
    CHECK(exchange64(&expected, &wanted, &pair) == 0 && pair == -2);
    CHECK(exchange64(&expected, &expected, &pair) != 0 && pair == -2);
#endif
}

static void reading_and_writing(void)
{
    int fd = open("data", O_RDWR | O_CREAT | O_EXCL, 0600);
    CHECK(fd == 3 && write(fd, "hello", 5) == 5);
    CHECK_FAILS(open("data", O_RDWR | O_CREAT | O_EXCL, 0600), EEXIST);
    CHECK(writev(fd, (struct iovec[]){ { ", ", 2 }, { NULL, 0 }, { "world", 5 } }, 3) == 7);
    CHECK(preadv(fd, (struct iovec[]){ { text + 3, 2 }, { text, 3 } }, 2, 7) == 5 && memcmp(text, "rldwo", 5) == 0);
    CHECK(lseek(fd, -5, SEEK_END) == 7 && read(fd, text, 99) == 5 && read(fd, text, 99) == 0);
    CHECK_FAILS(syscall(SYS_write, fd, 8, 1), EFAULT);

    int copy = open("copy", O_RDWR | O_CREAT, 0600);
    off_t offset = 7;
    CHECK(sendfile(copy, fd, &offset, 99) == 5 && offset == 12);
    offset = 0;
    CHECK(copy_file_range(fd, &offset, copy, NULL, 2, 0) == 2 && offset == 2);
    CHECK(pread(copy, text, 99, 0) == 7 && memcmp(text, "worldhe", 7) == 0);

    CHECK(pwrite(fd, "x", 1, BEYOND_32_BITS) == 1 && lseek(fd, 0, SEEK_END) == BEYOND_32_BITS + 1);
    CHECK(pread(fd, text, 1, BEYOND_32_BITS) == 1 && text[0] == 'x');
    CHECK(ftruncate(fd, BEYOND_32_BITS + 9) == 0 && fstat(fd, &status) == 0 && status.st_size == BEYOND_32_BITS + 9);
    CHECK(truncate("data", 12) == 0 && stat("data", &status) == 0 && status.st_size == 12);
    CHECK(posix_fallocate(copy, 10, 90) == 0 && fstat(copy, &status) == 0 && status.st_size == 100);
    CHECK(close(copy) == 0 && close(fd) == 0);
    CHECK_FAILS(close(fd), EBADF);
}

static void descriptors(void)
{
    int fd = open("data", O_RDONLY | O_CLOEXEC), available = 0;
    CHECK(fcntl(fd, F_GETFD) == FD_CLOEXEC && fcntl(fd, F_DUPFD, 20) == 20 && fcntl(20, F_GETFD) == 0);
    CHECK(read(20, text, 2) == 2 && lseek(fd, 0, SEEK_CUR) == 2);
    CHECK(ioctl(fd, FIONREAD, &available) == 0 && available == 10);
    CHECK(fcntl(fd, F_SETFL, O_NONBLOCK) == 0 && (fcntl(20, F_GETFL) & (O_NONBLOCK | O_ACCMODE)) == O_NONBLOCK);
    CHECK(dup2(fd, 21) == 21 && dup3(fd, 22, O_CLOEXEC) == 22 && fcntl(22, F_GETFD) == FD_CLOEXEC);
    CHECK_FAILS(dup3(fd, fd, 0), EINVAL);
    CHECK_FAILS(write(fd, "x", 1), EBADF);
    CHECK(!isatty(fd) && errno == ENOTTY);

    int other = open("/proc/self/fd/20", O_RDWR);
    struct flock lock = { .l_type = F_WRLCK, .l_start = BEYOND_32_BITS, .l_len = 4 }, probe = { .l_type = F_RDLCK };
    CHECK(fcntl(other, F_SETLK, &lock) == 0 && fcntl(other, F_GETLK, &probe) == 0 && probe.l_type == F_UNLCK);
    CHECK(flock(other, LOCK_EX) == 0);
    CHECK_FAILS(flock(fd, LOCK_SH | LOCK_NB), EWOULDBLOCK);
    closefrom(3);
    CHECK_FAILS(fcntl(21, F_GETFD), EBADF);
}

static void names(void)
{
    umask(027);
    CHECK(mkdir("a", 0777) == 0 && stat("a", &status) == 0 && status.st_mode == (S_IFDIR | 0750));
    umask(0);
    CHECK(close(creat("a/f", 0666)) == 0 && stat("a//./f", &status) == 0 && status.st_mode == (S_IFREG | 0666));
    CHECK(link("a/f", "a/g") == 0 && stat("a/g", &status) == 0 && status.st_nlink == 2);
    CHECK(mkdir("a/b/", 0700) == 0 && symlink("a/b", "deep") == 0 && access("deep/../f", R_OK) == 0);
    CHECK(readlink("deep", text, 2) == 2 && lstat("deep", &status) == 0 && S_ISLNK(status.st_mode));
    CHECK(symlink("loop", "loop") == 0);
    CHECK_FAILS(stat("loop", &status), ELOOP);
    CHECK_FAILS(open("deep", O_RDONLY | O_NOFOLLOW), ELOOP);
    CHECK_FAILS(stat("a/f/", &status), ENOTDIR);
    CHECK_FAILS(stat("missing/..", &status), ENOENT);
    CHECK_FAILS(stat("", &status), ENOENT);
    CHECK_FAILS(open("a/f", O_RDONLY | O_DIRECTORY), ENOTDIR);
    CHECK_FAILS(open("new/", O_WRONLY | O_CREAT, 0600), EISDIR);
    CHECK_FAILS(rmdir("a"), ENOTEMPTY);
    CHECK_FAILS(rmdir("a/b/."), EINVAL);
    CHECK_FAILS(rmdir("deep/"), ENOTDIR);

    int start = open(".", O_RDONLY);
    CHECK(chdir("deep") == 0 && renameat(start, "a", start, "z") == 0);
    CHECK(getcwd(text, sizeof text) && strcmp(text + strlen(text) - 4, "/z/b") == 0);
    CHECK(realpath("../../data", text) && access(text, R_OK) == 0);
    CHECK(!getcwd(text, 2) && errno == ERANGE);
    CHECK(fchdir(start) == 0 && close(start) == 0);
    CHECK(realpath("/proc/self/exe", text) && access(text, X_OK) == 0);
}

static void attributes(void)
{
    int fd = open("data", O_RDWR);
    CHECK(fchmod(fd, 0640) == 0 && fchown(fd, getuid(), -1) == 0 && chown("data", -1, getgid()) == 0);
    CHECK(utimes("data", (struct timeval[]){ { 100, 1 }, { 200, 2 } }) == 0);
    CHECK(futimens(fd, (struct timespec[]){ { 0, UTIME_OMIT }, { 300, 5000 } }) == 0 && fstat(fd, &status) == 0);
    CHECK(status.st_atim.tv_sec == 100 && status.st_atim.tv_nsec == 1000 && status.st_mtim.tv_sec == 300);
    CHECK(status.st_mode == (S_IFREG | 0640) && status.st_uid == getuid());
    CHECK(write(fd, "h", 1) == 1 && fstat(fd, &status) == 0 && labs(time(NULL) - status.st_mtime) < 60);

    struct statvfs system;
    CHECK(fstatvfs(fd, &system) == 0 && system.f_namemax == 255 && system.f_bavail <= system.f_blocks);
    close(fd);
}

/* With the system call, since qemu-user gives a 32-bit readdir offsets that it cannot hold. */
static void directories(void)
{
    int fd = open("z", O_RDONLY | O_DIRECTORY), count = 0;
    static struct dirent64 entries[1];
    CHECK_FAILS(getdents64(fd, entries, 8), EINVAL);
    for (; getdents64(fd, entries, 24) > 0; count++) {
        CHECK(fstatat(fd, entries->d_name, &status, 0) == 0 && entries->d_type == IFTODT(status.st_mode));
        CHECK(entries->d_name[0] == '.' || entries->d_ino == status.st_ino);
    }
    CHECK(count == 5 && lseek(fd, 0, SEEK_SET) == 0 && getdents64(fd, entries, 24) == 24);
    CHECK(unlinkat(fd, "f", 0) == 0 && unlinkat(fd, "b", AT_REMOVEDIR) == 0);
    close(fd);
}

static void memory(void)
{
    char *heap = sbrk(3 * PAGE);
    heap[2 * PAGE] = 1;
    CHECK(sbrk(-3 * PAGE) == heap + 3 * PAGE && sbrk(3 * PAGE) == heap && heap[2 * PAGE] == 0);

    char *pages = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    pages[0] = pages[2 * PAGE] = 5;
    CHECK_FAILS(mremap(pages, PAGE, 2 * PAGE, 0), ENOMEM);
    char *moved = mremap(pages, PAGE, 9 * PAGE, MREMAP_MAYMOVE);
    CHECK(moved != MAP_FAILED && moved[0] == 5 && moved[8 * PAGE] == 0);
    CHECK_FAILS(access(pages, F_OK), EFAULT);
    CHECK(madvise(pages + 2 * PAGE, PAGE, MADV_DONTNEED) == 0 && pages[2 * PAGE] == 0);
    CHECK_FAILS(munmap(moved + 1, PAGE), EINVAL);
    CHECK_FAILS(mmap(NULL, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), EINVAL);

    int fd = memfd_create("shared", 0);
    CHECK(ftruncate(fd, 2 * PAGE) == 0);
    char *shared = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, PAGE);
    char *private = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, PAGE);
    private[0] = 'p';
    shared[0] = 's';
    CHECK(msync(shared, PAGE, MS_SYNC) == 0 && pread(fd, text, 1, PAGE) == 1 && text[0] == 's' && private[0] == 'p');
    CHECK(mprotect(shared, PAGE, PROT_READ) == 0);
    CHECK_FAILS(pread(fd, shared, 1, 0), EFAULT);
    close(fd);
}

static int call_code(unsigned *code)
{
#if defined __powerpc64__ && _CALL_ELF != 2
    void *volatile descriptor[3] = { code };
    __asm__ volatile("" : : "r"(descriptor) : "memory");
    return ((int (*)(void))descriptor)();
#else
    return ((int (*)(void))code)();
#endif
}

static void write_return(unsigned *code, unsigned value)
{
#if defined __arm__
    code[0] = 0xe3a00000 | value, code[1] = 0xe12fff1e; /* mov r0, #value; bx lr */
#elif defined __aarch64__
    code[0] = 0x52800000 | value << 5, code[1] = 0xd65f03c0; /* mov w0, #value; ret */
#else
    code[0] = 0x38600000 | value, code[1] = 0x4e800020; /* li r3, value; blr */
#endif
}

static void changing_code(void)
{
    unsigned *code = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (unsigned value = 1; value <= 2; value++) {
        mprotect(code, PAGE, PROT_READ | PROT_WRITE);
        write_return(code, value);
        mprotect(code, PAGE, PROT_READ | PROT_EXEC);
        CHECK(call_code(code) == value);
    }
    mmap(code, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    write_return(code, 3);
    CHECK(call_code(code) == 3);
#ifdef __arm__
    write_return(code, 4);
    __builtin___clear_cache(code, code + 2);
    CHECK(call_code(code) == 4);
#endif
}

static void time_and_identity(void)
{
    struct timespec before, after;
    struct timeval now;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &before) == 0 && usleep(2000) == 0);
    CHECK(clock_gettime(CLOCK_MONOTONIC, &after) == 0);
    CHECK((after.tv_sec - before.tv_sec) * 1000000000LL + after.tv_nsec - before.tv_nsec >= 2000000);
    CHECK(gettimeofday(&now, NULL) == 0 && labs(now.tv_sec - time(NULL)) < 60);
    CHECK_FAILS(nanosleep(&(struct timespec){ 0, 1000000000 }, NULL), EINVAL);
    CHECK_FAILS(clock_gettime(99, &after), EINVAL);

    struct utsname system;
    struct sysinfo info;
    struct rusage usage;
    uid_t real, effective, saved;
    CHECK(uname(&system) == 0 && strcmp(system.sysname, "Linux") == 0 && puts(system.machine) >= 0);
    CHECK(sysinfo(&info) == 0 && info.mem_unit > 0 && getrusage(RUSAGE_SELF, &usage) == 0);
    CHECK(getresuid(&real, &effective, &saved) == 0 && real == getuid() && setuid(real) == 0);
    CHECK(gettid() == getpid() && getppid() != getpid() && sysconf(_SC_NPROCESSORS_ONLN) >= 1);
    CHECK(getrandom(text, 100, 0) == 100);

    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 3, limit.rlim_max }) == 0);
    CHECK_FAILS(dup(0), EMFILE);
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
}

static void signals(void)
{
    sigset_t set, pending;
    struct sigaction action = { .sa_handler = SIG_IGN, .sa_flags = SA_RESTART }, old;
    sigaddset(&action.sa_mask, SIGRTMIN + 3);
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && raise(SIGUSR1) == 0 && sigaction(SIGUSR1, NULL, &old) == 0);
    CHECK(old.sa_handler == SIG_IGN && (old.sa_flags & SA_RESTART) && sigismember(&old.sa_mask, SIGRTMIN + 3));
    CHECK_FAILS(sigaction(SIGKILL, &action, NULL), EINVAL);

    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && kill(getpid(), SIGUSR2) == 0 && raise(SIGCHLD) == 0);
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR2) && !sigismember(&pending, SIGUSR1));
}

static void terminals(void)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    CHECK(master >= 0 && unlockpt(master) == 0);
    int fd = open(ptsname(master), O_RDWR | O_NOCTTY);
    struct termios settings;
    struct winsize size = { 24, 80 };
    CHECK(isatty(fd) && ioctl(master, TIOCSWINSZ, &size) == 0 && ioctl(fd, TIOCGWINSZ, &size) == 0);
    CHECK(size.ws_col == 80 && tcgetattr(fd, &settings) == 0 && (settings.c_cflag & CSIZE) == CS8);
    CHECK((settings.c_lflag & ICANON) && (settings.c_oflag & ONLCR) && settings.c_cc[VEOF] == 4);
    CHECK(write(fd, "\n", 1) == 1 && read(master, text, 1) == 1 && text[0] == '\r' && read(master, text, 1) == 1);
    cfmakeraw(&settings);
    CHECK(cfsetspeed(&settings, B115200) == 0 && tcsetattr(fd, TCSANOW, &settings) == 0);
    CHECK(tcgetattr(fd, &settings) == 0 && cfgetospeed(&settings) == B115200 && settings.c_cc[VMIN] == 1);
    CHECK(write(fd, "\n", 1) == 1 && read(master, text, 1) == 1 && text[0] == '\n');
}

int main(void)
{
    start_up();
    reading_and_writing();
    descriptors();
    names();
    attributes();
    directories();
    memory();
    changing_code();
    time_and_identity();
    signals();
    terminals();
    return failures;
}
