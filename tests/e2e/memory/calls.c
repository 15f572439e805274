/* Checks the memory calls and their files in /proc, and prints the size of a page. */
#include "pages.h"

#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/shm.h>

enum {
    SYSCALL_MSEAL = 462,
    TYPE_DROPPABLE = 8,
    GUARD_PAGES = 256,
};

static uint64_t pagemap_entry(const void *address)
{
    uint64_t entry = 0;
    int fd = open("/proc/self/pagemap", O_RDONLY);

    CHECK(pread(fd, &entry, sizeof entry, (off_t)((unsigned long)address / PAGE) * 8) == sizeof entry);
    CHECK_FAILS(pread(fd, &entry, sizeof entry, 4), EINVAL);
    close(fd);
    return entry;
}

static void written_pages_are_resident(void)
{
    long count = (3 << 20) / PAGE;
    char *pages = map_apart(count * PAGE);
    unsigned char vector[4];
    int ends[2];

    CHECK(madvise(pages, count * PAGE, MADV_NOHUGEPAGE) == 0 && smaps_figure(pages, "Rss:") == 0);
    pages[0] = 1;
    CHECK(pipe(ends) == 0 && write(ends[1], "x", 1) == 1 && read(ends[0], pages + 2 * PAGE, 1) == 1);
    CHECK(smaps_figure(pages, "Size:") == count * PAGE_KB && smaps_figure(pages, "KernelPageSize:") == PAGE_KB);
    CHECK(smaps_figure(pages, "Rss:") == 2 * PAGE_KB && smaps_figure(pages, "Private_Dirty:") == 2 * PAGE_KB);
    CHECK(mincore(pages, 4 * PAGE, vector) == 0 && memcmp(vector, "\1\0\1\0", 4) == 0);
    CHECK(pagemap_entry(pages) >> 61 == 4 && pagemap_entry(pages + PAGE) >> 61 == 0);
    CHECK(atol(find_line("/proc/self/smaps_rollup", NULL, "Rss:")) > 2 * PAGE_KB);

    char *moved = mremap(pages, count * PAGE, count * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, map_apart(count * PAGE));
    CHECK(smaps_figure(moved, "Rss:") == 2 * PAGE_KB);
    CHECK(madvise(moved, PAGE, MADV_DONTNEED) == 0 && smaps_figure(moved, "Rss:") == PAGE_KB);
    CHECK(madvise(moved, 8 * PAGE, MADV_POPULATE_WRITE) == 0 && smaps_figure(moved, "Rss:") == 8 * PAGE_KB);
    munmap(moved, count * PAGE);
}

static void a_child_shares_pages_until_it_writes(void)
{
    volatile char *pages = map_apart(2 * PAGE);

    pages[0] = pages[PAGE] = 0;
    pid_t child = fork();
    if (child == 0) {
        CHECK(smaps_figure((char *)pages, "Shared_Dirty:") == 2 * PAGE_KB);
        CHECK(smaps_figure((char *)pages, "Pss:") == PAGE_KB);
        pages[0] = 1;
        CHECK(smaps_figure((char *)pages, "Shared_Dirty:") == PAGE_KB);
        CHECK(smaps_figure((char *)pages, "Private_Dirty:") == PAGE_KB);
        _exit(failures);
    }
    await_success(child);
    CHECK(smaps_figure((char *)pages, "Private_Dirty:") == 2 * PAGE_KB);
}

static void a_reservation_is_not_resident(void)
{
    size_t size = (size_t)1 << (sizeof(long) == 8 ? 43 : 29);
    long before = status_figure("VmRSS:");
    char *pages = map_at(NULL, size, READ_WRITE, MAP_NORESERVE);

    pages[size / 2] = 1;
    CHECK(status_figure("VmRSS:") - before < 8 << 10 && smaps_figure(pages, "Rss:") < 8 << 10);
    munmap(pages, size);
}

static void locks_are_counted(void)
{
    char *pages = map_apart(4 * PAGE);

    CHECK(mlock(pages + 1, PAGE) == 0 && status_figure("VmLck:") == 2 * PAGE_KB);
    CHECK(smaps_figure(pages, "Size:") == 2 * PAGE_KB && smaps_figure(pages, "Locked:") == 2 * PAGE_KB);
    CHECK_FAILS(madvise(pages, PAGE, MADV_DONTNEED), EINVAL);
    CHECK_FAILS(msync(pages, PAGE, MS_INVALIDATE), EBUSY);
    pid_t child = fork();
    if (child == 0)
        _exit(status_figure("VmLck:") != 0);
    await_success(child);
    CHECK(munlock(pages, 4 * PAGE) == 0 && smaps_figure(pages, "Size:") == 4 * PAGE_KB);

    CHECK(mlockall(MCL_FUTURE) == 0 && map_at(NULL, 3 * PAGE, READ_WRITE, 0) != MAP_FAILED);
    CHECK(status_figure("VmLck:") == 3 * PAGE_KB && munlockall() == 0 && status_figure("VmLck:") == 0);
    CHECK_FAILS(mlockall(MCL_ONFAULT), EINVAL);
    if (geteuid() != 0) {
        CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ PAGE, PAGE }) == 0);
        CHECK_FAILS(mlock(pages, 2 * PAGE), ENOMEM);
        CHECK_FAILS(map_at(NULL, 2 * PAGE, READ_WRITE, MAP_LOCKED), EAGAIN);
    }
}

static void a_mapping_grows_down(void)
{
    long room = (GUARD_PAGES + 16) * PAGE;
    char *floor = map_at(NULL, room, PROT_READ, 0), *top = floor + room;
    struct rlimit limit;
    int ends[2];

    CHECK(munmap(floor + PAGE, room - PAGE) == 0);
    CHECK(map_at(top - PAGE, PAGE, READ_WRITE, MAP_FIXED | MAP_GROWSDOWN) == top - PAGE);
    *(volatile char *)(top - 3 * PAGE) = 1;
    CHECK(smaps_figure(top - 1, "Size:") == 3 * PAGE_KB && top[-3 * PAGE] == 1);
    CHECK(pipe(ends) == 0 && write(ends[1], "x", 1) == 1 && read(ends[0], top - 5 * PAGE, 1) == 1);
    CHECK(smaps_figure(top - 1, "Size:") == 5 * PAGE_KB);
    CHECK(strstr(find_line("/proc/self/smaps", top - 1, "VmFlags:"), " gd "));

    char *elsewhere = map_at(top - 9 * PAGE, PAGE, PROT_READ, 0);
    CHECK(elsewhere != top - 9 * PAGE && munmap(elsewhere, PAGE) == 0);

    CHECK(getrlimit(RLIMIT_STACK, &limit) == 0);
    CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){ 8 * PAGE, limit.rlim_max }) == 0);
    CHECK(signal_of_reading(top - 9 * PAGE) == SIGSEGV && signal_of_reading(top - 8 * PAGE) == 0);
    CHECK(setrlimit(RLIMIT_STACK, &limit) == 0);
    CHECK(signal_of_reading(top - 15 * PAGE - 1) == SIGSEGV && signal_of_reading(top - 15 * PAGE) == 0);

    CHECK(mprotect(top - PAGE, PAGE, PROT_NONE | PROT_GROWSDOWN) == 0 && signal_of_reading(top - 15 * PAGE) == SIGSEGV);
    CHECK_FAILS(mprotect(floor, PAGE, PROT_READ | PROT_GROWSDOWN), EINVAL);
    CHECK_FAILS(mmap(NULL, PAGE, PROT_READ, MAP_SHARED | MAP_ANONYMOUS | MAP_GROWSDOWN, -1, 0), EINVAL);
    munmap(floor, room);
}

static void a_file_ends_with_its_last_page(int protection, int type)
{
    int fd = memfd_create("short", 0), ends[2];
    char byte = 1;

    CHECK(write(fd, "abc", 3) == 3 && pipe(ends) == 0);
    volatile char *pages = mmap(NULL, 2 * PAGE, protection, type, fd, 0);
    CHECK(write(ends[1], (char *)pages + PAGE - 1, 1) == 1 && read(ends[0], &byte, 1) == 1 && byte == 0);
    CHECK(pages[2] == 'c' && pages[PAGE - 1] == 0 && signal_of_reading(pages + PAGE) == SIGBUS);
    CHECK(smaps_figure((char *)pages, "Size:") == 2 * PAGE_KB);
    if (protection & PROT_WRITE) {
        pages[PAGE - 1] = 7;
        CHECK(getppid() > 0 && pages[PAGE - 1] == 7);
    }
    if (type == MAP_SHARED || protection == PROT_READ)
        CHECK(pwrite(fd, "yz", 2, PAGE - 1) == 2 && pages[PAGE - 1] == 'y' && pages[PAGE] == 'z');
    CHECK(munmap((char *)pages, 2 * PAGE) == 0);
    CHECK_FAILS(mmap(NULL, PAGE, PROT_READ, type, fd, PAGE / 2), EINVAL);
}

static void calls_take_whole_pages(void)
{
    char *pages = map_apart(2 * PAGE), *half = pages + PAGE / 2;
    int ends[2], segment = shmget(IPC_PRIVATE, 1, 0600);
    char *attached = shmat(segment, NULL, 0), *end = sbrk(0);

    CHECK((unsigned long)pages % PAGE == 0 && getauxval(AT_SYSINFO_EHDR) % PAGE == 0);
    CHECK_FAILS(munmap(half, 1), EINVAL);
    CHECK_FAILS(mprotect(half, 1, PROT_NONE), EINVAL);
    CHECK_FAILS(madvise(half, 1, MADV_DONTNEED), EINVAL);
    CHECK_FAILS(msync(half, 1, MS_SYNC), EINVAL);
    CHECK_FAILS(mremap(half, 1, 1, 0), EINVAL);
    CHECK_FAILS(map_at(half, 1, PROT_READ, MAP_FIXED), EINVAL);
    CHECK(mprotect(pages, 1, PROT_NONE) == 0 && signal_of_reading(pages + PAGE - 1) == SIGSEGV);
    CHECK(signal_of_reading(pages + PAGE) == 0);
    CHECK(shmctl(segment, IPC_RMID, NULL) == 0 && attached[PAGE - 1] == 0 && shmdt(attached) == 0);
    CHECK(signal_of_reading((char *)((unsigned long)(end - 1) | (PAGE - 1))) == 0);
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_GETPIPE_SZ) == 16 * PAGE && fcntl(ends[0], F_SETPIPE_SZ, 1) == PAGE);
    CHECK(atol(find_line("/proc/self/statm", NULL, "")) * PAGE_KB == status_figure("VmSize:"));
}

static void shared_memory_is_duplicated(void)
{
    volatile char *pages = mmap(NULL, 3 * PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    volatile char *second = mremap((char *)pages + PAGE, 0, 2 * PAGE, MREMAP_MAYMOVE);
    volatile char *third = mremap((char *)pages, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    char *private = map_apart(PAGE);

    second[PAGE] = 5;
    third[0] = 6;
    CHECK(pages[2 * PAGE] == 5 && pages[0] == 6 && third != pages);
    CHECK_FAILS(mremap((char *)pages, 0, PAGE, 0), ENOMEM);
    CHECK_FAILS(mremap(private, 0, PAGE, MREMAP_MAYMOVE), EINVAL);

    /* Parts that agree again are one mapping again. */
    CHECK(mprotect((char *)pages + PAGE, PAGE, PROT_READ) == 0 &&
          mprotect((char *)pages + PAGE, PAGE, READ_WRITE) == 0);
    pages = mremap((char *)pages, 3 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, map_apart(3 * PAGE));
    CHECK(pages != MAP_FAILED && pages[2 * PAGE] == 5 && smaps_figure((char *)pages, "Size:") == 3 * PAGE_KB);
}

static void memory_is_a_file(void)
{
    char *pages = map_apart(PAGE), text[4] = "";
    int fd = open("/proc/self/mem", O_RDWR);
    off_t offset = (unsigned long)pages;

    CHECK(mprotect(pages, PAGE, PROT_READ) == 0 && pwrite(fd, "abc", 3, offset) == 3 && strcmp(pages, "abc") == 0);
    CHECK(mprotect(pages, PAGE, PROT_NONE) == 0 && pread(fd, text, 3, offset) == 3 && strcmp(text, "abc") == 0);
    CHECK(signal_of_reading(pages) == SIGSEGV && munmap(pages, PAGE) == 0);
    CHECK_FAILS(pread(fd, text, 1, offset), EIO);
}

static void a_seal_keeps_a_mapping(void)
{
    char *pages = map_apart(2 * PAGE);

    if (sizeof(long) == 4) {
        CHECK_FAILS(syscall(SYSCALL_MSEAL, pages, PAGE, 0), ENOSYS);
        return;
    }
    CHECK_FAILS(syscall(SYSCALL_MSEAL, pages, PAGE, 1L), EINVAL);
    CHECK(mprotect(pages, PAGE, PROT_READ) == 0 && syscall(SYSCALL_MSEAL, pages, 2 * PAGE, 0L) == 0);
    CHECK_FAILS(munmap(pages - PAGE, 2 * PAGE), EPERM);
    CHECK_FAILS(mprotect(pages, PAGE, READ_WRITE), EPERM);
    CHECK_FAILS(mremap(pages, PAGE, 2 * PAGE, MREMAP_MAYMOVE), EPERM);
    CHECK_FAILS(map_at(pages, PAGE, PROT_READ, MAP_FIXED), EPERM);
    CHECK_FAILS(madvise(pages, PAGE, MADV_DONTNEED), EPERM);
    CHECK(madvise(pages + PAGE, PAGE, MADV_DONTNEED) == 0);
}

static void droppable_memory_is_wiped_by_fork(void)
{
    char *page = mmap(NULL, PAGE, READ_WRITE, TYPE_DROPPABLE | MAP_ANONYMOUS, -1, 0);

    *page = 1;
    pid_t child = fork();
    if (child == 0)
        _exit(*page);
    await_success(child);
    CHECK_FAILS(madvise(page, PAGE, MADV_KEEPONFORK), EINVAL);
}

static void a_mapping_has_a_name(void)
{
    char *pages = map_apart(2 * PAGE);

    CHECK(prctl(PR_SET_VMA, PR_SET_VMA_ANON_NAME, pages, PAGE, "my pool") == 0);
    CHECK(strstr(find_line("/proc/self/maps", pages, ""), " [anon:my pool]\n"));
    CHECK(smaps_figure(pages, "Size:") == PAGE_KB);
    CHECK_FAILS(prctl(PR_SET_VMA, PR_SET_VMA_ANON_NAME, pages, PAGE, "a[1]"), EINVAL);
    CHECK(prctl(PR_SET_VMA, PR_SET_VMA_ANON_NAME, pages, PAGE, NULL) == 0);
    CHECK(smaps_figure(pages, "Size:") == 2 * PAGE_KB);
}

/* With an argument, it leaves out what a host may lack. */
int main(int argc, char **argv)
{
    (void)argv;
    written_pages_are_resident();
    a_child_shares_pages_until_it_writes();
    locks_are_counted();
    a_mapping_grows_down();
    a_file_ends_with_its_last_page(PROT_READ, MAP_PRIVATE);
    a_file_ends_with_its_last_page(READ_WRITE, MAP_PRIVATE);
    a_file_ends_with_its_last_page(READ_WRITE, MAP_SHARED);
    calls_take_whole_pages();
    shared_memory_is_duplicated();
    memory_is_a_file();
    if (argc == 1) {
        a_mapping_has_a_name();
        a_seal_keeps_a_mapping();
        droppable_memory_is_wiped_by_fork();
    }
    a_reservation_is_not_resident();
    printf("%ld\n", PAGE);
    return failures;
}
