/* Built with -mabi=apcs-gnu and no C library. The exit status is the number of the first check that fails. */
#include <asm/stat.h>
#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>

#ifdef __thumb__
#include <asm/unistd-oabi.h> /* Today's headers take all Thumb code for EABI. */
#define TRAP "push {r7}\n mov r7, %[number]\n swi 0\n pop {r7}"
#define NUMBER "r"
#else
#define TRAP "swi %[number]"
#define NUMBER "i"
#endif

#define CALL(name, a, b, c, d, e)                                                                                 \
    ({                                                                                                            \
        register long r0 __asm__("r0") = (long)(a), r1 __asm__("r1") = (long)(b);                                 \
        register long r2 __asm__("r2") = (long)(c), r3 __asm__("r3") = (long)(d);                                 \
        register long r4 __asm__("r4") = (long)(e);                                                               \
        __asm__ volatile(TRAP : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3), "r"(r4), [number] NUMBER(name) : "memory"); \
        r0;                                                                                                       \
    })

#define CHECK(condition) \
    if (!(condition))    \
    return __COUNTER__ + 1

static struct stat64 wide[2];
static struct stat narrow;
static long block[6] = { 0, 4096, PROT_READ, MAP_PRIVATE, 0, 4096 };

static int run_checks(void)
{
    long fd = CALL(__NR_open, "file", O_RDWR | O_CREAT, 0600, 0, 0);
    CHECK(fd >= 0);

    /* EABI would leave out a register before each of these 64-bit numbers. */
    CHECK(CALL(__NR_ftruncate64, fd, 5000, 0, 0, 0) == 0);
    CHECK(CALL(__NR_pwrite64, fd, "old", 3, 4096, 0) == 3);

    wide[1].st_dev = 7;
    CHECK(CALL(__NR_fstat64, fd, wide, 0, 0, 0) == 0);
    CHECK(wide[0].st_size == 5000 && wide[0].st_ino != 0 && wide[1].st_dev == 7);
    CHECK(CALL(__NR_stat, "file", &narrow, 0, 0, 0) == 0);
    CHECK(narrow.st_size == 5000 && narrow.st_mtime == wide[0].st_mtime && (narrow.st_mode & 0777) == 0600);

    block[4] = fd;
    const char *mapped = (const char *)CALL(__NR_mmap, block, 0, 0, 0, 0);
    CHECK(mapped[0] == 'o');
    CHECK(CALL(__NR_mmap, 8, 0, 0, 0, 0) == -EFAULT);
    CHECK(CALL(__NR_time, 0, 0, 0, 0, 0) >= (long)narrow.st_mtime - 1);
    CHECK(CALL(__NR_fchown, fd, 0xffff, 0xffff, 0, 0) == 0);
    CHECK(CALL(__NR_getuid, 0, 0, 0, 0, 0) == narrow.st_uid);
    CHECK(CALL(__ARM_NR_cacheflush, mapped, mapped + 4, 0, 0, 0) == 0);
    CHECK(CALL(__NR_syscall, __NR_write, 1, "old\n", 4, 0) == 4);
    return 0;
}

void _start(void)
{
    int status = run_checks();
    CALL(__NR_exit, status, 0, 0, 0, 0);
}
