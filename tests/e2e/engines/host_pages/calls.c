/* The calls that map memory, one 4K page at a time. Expected values are from their pages in Linux's manual. */
#include "probe.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <time.h>

static char *at; /* 64 pages that are free as each test begins. */

static char *page(int number)
{
    return at + number * PAGE;
}

static void map_zeros(int first, int count, int protection)
{
    CHECK(mmap(page(first), count * PAGE, protection, ZEROS | MAP_FIXED, -1, 0) == page(first));
}

static void map_file(int first, int count, int flags, int fd, int first_in_file)
{
    CHECK(mmap(page(first), count * PAGE, READ_WRITE, flags | MAP_FIXED, fd, first_in_file * PAGE) == page(first));
}

static int byte_in_file(int fd, off_t offset)
{
    unsigned char byte;
    return pread(fd, &byte, 1, offset) == 1 ? byte : -1;
}

static int faulted(int result, int signal, int code, const char *address)
{
    return result == -signal && last_fault.si_code == code && last_fault.si_addr == address;
}

static void fresh_pages_are_zeros_and_holes_fault(void)
{
    CHECK(getauxval(AT_PAGESZ) == PAGE);
    map_zeros(1, 3, READ_WRITE);
    memset(page(1), 7, 3 * PAGE);
    CHECK(faulted(load(page(1) - 1), SIGSEGV, SEGV_MAPERR, page(1) - 1));
    CHECK(faulted(store(page(4), 1), SIGSEGV, SEGV_MAPERR, page(4)));

    CHECK(munmap(page(2), PAGE) == 0);
    CHECK(faulted(load(page(2) + 5), SIGSEGV, SEGV_MAPERR, page(2) + 5));
    map_zeros(2, 1, PROT_READ);
    CHECK(load(page(2) - 1) == 7 && load(page(2)) == 0 && load(page(3) - 1) == 0 && load(page(3)) == 7);
    map_zeros(3, 1, PROT_READ);
    CHECK(load(page(3)) == 0 && load(page(1)) == 7);
}

static void each_page_has_its_own_protection(void)
{
    map_zeros(0, 4, READ_WRITE);
    memset(page(0), 7, 4 * PAGE);
    CHECK(mprotect(page(1), PAGE, PROT_READ) == 0 && mprotect(page(2), PAGE, PROT_NONE) == 0);
    CHECK(store(page(1) - 1, 1) == 0 && load(page(1)) == 7 && store(page(3), 1) == 0);
    CHECK(faulted(store(page(1), 1), SIGSEGV, SEGV_ACCERR, page(1)));
    CHECK(faulted(load(page(2) + 9), SIGSEGV, SEGV_ACCERR, page(2) + 9));
    CHECK_FAILS(getcwd(page(1), PAGE) ? 0 : -1, EFAULT);
    CHECK(mprotect(page(2), PAGE, READ_WRITE) == 0 && load(page(2)) == 7);
    CHECK_FAILS(mprotect(page(3), 2 * PAGE, PROT_READ), ENOMEM);
}

/* One instruction stores a word. */
static int store_word(char *address)
{
    if (sigsetjmp(after_fault, 1))
        return -last_fault.si_signo;
    __asm__("" : "+r"(address)); /* So that the compiler cannot see that it is not aligned. */
    *(volatile uint32_t *)address = 0x55555555;
    return 0;
}

static void a_store_across_two_pages_needs_both(void)
{
    map_zeros(0, 2, READ_WRITE);
    CHECK(store(page(0), 0) == 0 && mprotect(page(1), PAGE, PROT_READ) == 0);
    CHECK(faulted(store_word(page(1) - 2), SIGSEGV, SEGV_ACCERR, page(1)));
    CHECK(load(page(1) - 1) == 0);
}

static void the_break_moves_by_pages(void)
{
    char *old = sbrk(0), *end = old + -(uintptr_t)old % PAGE;

    CHECK(brk(end + 2 * PAGE) == 0 && store(end + PAGE, 7) == 0 && load(end + 2 * PAGE) == -SIGSEGV);
    CHECK(brk(end + PAGE) == 0 && load(end + PAGE) == -SIGSEGV);
    CHECK(brk(end + 2 * PAGE) == 0 && load(end + PAGE) == 0);
    CHECK(brk(old) == 0);
}

static void advice_reaches_only_its_pages(void)
{
    int fd = lettered_file("file", 4 * PAGE, 0600), memory = memfd_create("memory", 0);

    map_zeros(0, 3, READ_WRITE);
    map_file(3, 2, MAP_PRIVATE, fd, 1);
    memset(page(0), 7, 5 * PAGE);
    CHECK(madvise(page(1), PAGE, MADV_DONTNEED) == 0 && madvise(page(3), PAGE, MADV_DONTNEED) == 0);
    CHECK(load(page(0)) == 7 && load(page(1)) == 0 && load(page(2)) == 7 && load(page(3)) == 'b' && load(page(4)) == 7);
    CHECK_FAILS(madvise(page(3), PAGE, MADV_REMOVE), EACCES);

    CHECK(ftruncate(memory, 40 * PAGE) == 0);
    map_file(6, 40, MAP_SHARED, memory, 0);
    memset(page(6), 7, 40 * PAGE);
    CHECK(madvise(page(7), 37 * PAGE, MADV_REMOVE) == 0);
    for (int i = 0; i < 40; i++)
        CHECK(byte_in_file(memory, i * PAGE) == (i >= 1 && i < 38 ? 0 : 7));
    close(fd);
    close(memory);
}

static void remapping_keeps_the_bytes(void)
{
    int fd = lettered_file("file", 24 * PAGE, 0600);

    map_zeros(1, 2, READ_WRITE);
    store(page(2), 7);
    CHECK(mremap(page(1), 2 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, page(6)) == page(6));
    CHECK(load(page(2)) == -SIGSEGV && load(page(7)) == 7 && load(page(8)) == 0 && load(page(9)) == -SIGSEGV);

    map_file(10, 2, MAP_PRIVATE, fd, 1);
    map_file(12, 1, MAP_SHARED, fd, 3);
    close(fd);
    store(page(10), 7);
    CHECK(mremap(page(10), 2 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, page(1)) == page(1));
    CHECK(load(page(1)) == 7 && load(page(1) + 1) == 'b' && load(page(2)) == 'c' && load(page(3)) == 'd');
    CHECK(mremap(page(12), PAGE, 20 * PAGE, 0) == page(12) && load(page(31)) == 'w');
    CHECK(store(page(12), 9) == 0 && load(page(3)) == 9);
}

static void pages_past_the_end_of_a_file_raise_sigbus(void)
{
    close(lettered_file("sealed", PAGE + 10, 0400));
    int sealed = open("sealed", O_RDONLY), fd = lettered_file("file", 3 * PAGE, 0600);

    map_file(1, 3, MAP_PRIVATE, sealed, 0);
    CHECK(load(page(2) + 9) == 'b' && load(page(3) - 1) == 0);
    CHECK(faulted(load(page(3) + 1), SIGBUS, BUS_ADRERR, page(3) + 1));
    CHECK(faulted(store(page(3), 1), SIGBUS, BUS_ADRERR, page(3)));
    CHECK_FAILS(pwrite(fd, page(3), 1, 0), EFAULT);
    CHECK(mmap(page(4), PAGE, PROT_READ, MAP_SHARED | MAP_FIXED, sealed, 0) == page(4));
    CHECK_FAILS(mprotect(page(4), PAGE, READ_WRITE), EACCES);

    map_file(5, 4, MAP_SHARED, fd, 0);
    CHECK(load(page(7)) == 'c' && load(page(8)) == -SIGBUS);
    CHECK(ftruncate(fd, 2 * PAGE) == 0 && faulted(load(page(7)), SIGBUS, BUS_ADRERR, page(7)));
    CHECK(ftruncate(fd, 4 * PAGE) == 0 && load(page(7)) == 0 && store(page(8), 1) == 0);
    close(fd);
    close(sealed);
}

static void shared_mappings_are_the_file_at_any_offset(void)
{
    int fd = lettered_file("file", 8 * PAGE, 0600);

    map_file(0, 2, MAP_SHARED, fd, 1);
    map_file(2, 2, MAP_SHARED, fd, 1);
    map_zeros(4, 1, READ_WRITE);
    CHECK(load(page(0)) == 'b' && store(page(0), 7) == 0 && load(page(2)) == 7 && byte_in_file(fd, PAGE) == 7);
    CHECK(pwrite(fd, "x", 1, 2 * PAGE) == 1 && load(page(1)) == 'x' && load(page(3)) == 'x');
    CHECK(msync(page(1), 4 * PAGE, MS_SYNC) == 0);
    CHECK_FAILS(msync(page(4), PAGE, MS_SYNC | MS_ASYNC), EINVAL);

    /* The two mappings make a ring, whose seam a store and a system call's buffer may both cross. */
    CHECK(store_word(page(2) - 2) == 0 && load(page(0) + 1) == 0x55 && byte_in_file(fd, 3 * PAGE - 1) == 0x55);
    CHECK(pread(fd, page(2) - 3, 6, 5 * PAGE - 3) == 6 && byte_in_file(fd, PAGE + 2) == 'f');
    CHECK(memcmp(page(4) - 3, "eee", 3) == 0 && memcmp(page(0), "fff\x62", 4) == 0);
    CHECK(pwrite(fd, page(4) - 1, 2, 0) == 2 && byte_in_file(fd, 0) == 'e' && byte_in_file(fd, 1) == 0);
    close(fd);
}

static void a_private_mapping_copies_one_page_at_a_time(void)
{
    int fd = lettered_file("file", 4 * PAGE, 0600);

    map_file(0, 3, MAP_PRIVATE, fd, 1);
    CHECK(load(page(1)) == 'c' && store(page(1), 7) == 0 && load(page(1)) == 7 && byte_in_file(fd, 2 * PAGE) == 'c');
    CHECK(pwrite(fd, page(1) - 1, 2, 0) == 2 && byte_in_file(fd, 0) == 'b' && byte_in_file(fd, 1) == 7);
    CHECK(pwrite(fd, "xy", 2, 2 * PAGE - 1) == 2 && load(page(1) - 1) == 'x' && load(page(1)) == 7);
    close(fd);
}

static void a_lock_ends_with_the_last_mapping_of_its_open_file(void)
{
    int locker = lettered_file("file", PAGE, 0600), other = open("file", O_RDWR);

    CHECK(flock(locker, LOCK_EX) == 0);
    map_file(0, 1, MAP_SHARED, locker, 0);
    map_file(1, 1, MAP_SHARED, other, 0);
    CHECK(close(locker) == 0 && munmap(page(0), PAGE) == 0 && flock(other, LOCK_EX | LOCK_NB) == 0);
    close(other);
}

static void a_child_has_a_copy_of_all_but_shared_pages(void)
{
    enum {
        LARGE = 300 * PAGE
    }; /* Enough for a fork to share it and not copy it. */
    int fd = lettered_file("file", 4 * PAGE, 0600), segment = shmget(IPC_PRIVATE, PAGE, 0600);
    char *large = memset(mmap(NULL, LARGE, READ_WRITE, ZEROS, -1, 0), 1, LARGE);

    map_zeros(0, 1, READ_WRITE);
    map_file(1, 1, MAP_SHARED, fd, 2);
    map_file(2, 1, MAP_PRIVATE, fd, 0);
    CHECK(mmap(page(3), PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page(3));
    char *attached = shmat(segment, NULL, 0);
    for (char round = 1; round <= 3; round++) {
        large[5 * PAGE] = *page(0) = *page(2) = round;
        pid_t child = fork();
        if (child == 0) {
            CHECK(large[5 * PAGE] == round && large[LARGE - 1] == 1 && *page(0) == round && *page(2) == round);
            large[5 * PAGE] = large[LARGE - 1] = *page(0) = *page(1) = *page(2) = *page(3) = *attached = 10 + round;
            _exit(failures);
        }
        CHECK(child_succeeds(child));
        CHECK(large[5 * PAGE] == round && large[LARGE - 1] == 1 && *page(0) == round && *page(2) == round);
        CHECK(*page(1) == 10 + round && *page(3) == 10 + round && *attached == 10 + round);
    }
    CHECK(madvise(large + PAGE, PAGE, MADV_DONTNEED) == 0);
    if (fork() == 0)
        _exit(large[PAGE - 1] != 1 || large[PAGE] != 0 || large[2 * PAGE] != 1);
    int status;
    CHECK(wait(&status) > 0 && status == 0);
    CHECK(shmdt(attached) == 0 && shmctl(segment, IPC_RMID, NULL) == 0);
    munmap(large, LARGE);
    close(fd);
}

/* The reader is given half of its bytes and goes on waiting, so the writer sees them before it has run again. */
static void a_buffer_across_shared_pages_reaches_another_process(void)
{
    int fd = lettered_file("file", 4 * PAGE, 0600), ends[2];

    map_file(0, 1, MAP_SHARED, fd, 3);
    map_file(1, 1, MAP_SHARED, fd, 1);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pid_t child = fork();
    if (child == 0)
        _exit(recv(ends[0], page(1) - 2, 8, MSG_WAITALL) != 8);
    usleep(1000);
    CHECK(write(ends[1], "wxyz", 4) == 4);
    usleep(1000);
    CHECK(memcmp(page(1) - 2, "wxyz", 4) == 0);
    CHECK(write(ends[1], "1234", 4) == 4 && child_succeeds(child) && memcmp(page(1), "yz1234", 6) == 0);
    close(fd);
}

static void *find_guard(void *result)
{
    pthread_attr_t attributes;
    char *stack;
    size_t size;

    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&stack, &size);
    *(int *)result = store(stack, 1) == 0 && faulted(store(stack - 1, 1), SIGSEGV, SEGV_ACCERR, stack - 1);
    return NULL;
}

static void a_thread_s_stack_ends_at_its_guard(void)
{
    pthread_t thread;
    int is_guarded = 0;

    CHECK(pthread_create(&thread, NULL, find_guard, &is_guarded) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(is_guarded);
}

static void the_kernel_s_pages_serve_and_cannot_be_written(void)
{
    struct timespec first, second;
    char *vdso = (char *)getauxval(AT_SYSINFO_EHDR);

    CHECK(clock_gettime(CLOCK_MONOTONIC, &first) == 0 && clock_gettime(CLOCK_MONOTONIC, &second) == 0);
    CHECK(first.tv_sec != second.tv_sec || first.tv_nsec < second.tv_nsec);
    CHECK(!vdso || (load(vdso + 1) == 'E' && store(vdso, 0) == -SIGSEGV));
#ifdef __arm__ /* From Documentation/arch/arm/kernel_user_helpers.rst. */
    void *(*get_tls)(void) = (void *)0xffff0fe0;
    CHECK(get_tls() == __builtin_thread_pointer() && store((char *)0xffff0ffc, 0) == -SIGSEGV);
    CHECK(load((char *)0xffff1000) == -SIGSEGV);
#endif
}

int main(void)
{
    static void (*const tests[])(void) = {
        fresh_pages_are_zeros_and_holes_fault,
        each_page_has_its_own_protection,
        a_store_across_two_pages_needs_both,
        the_break_moves_by_pages,
        advice_reaches_only_its_pages,
        remapping_keeps_the_bytes,
        pages_past_the_end_of_a_file_raise_sigbus,
        shared_mappings_are_the_file_at_any_offset,
        a_private_mapping_copies_one_page_at_a_time,
        a_lock_ends_with_the_last_mapping_of_its_open_file,
        a_child_has_a_copy_of_all_but_shared_pages,
        a_buffer_across_shared_pages_reaches_another_process,
        a_thread_s_stack_ends_at_its_guard,
        the_kernel_s_pages_serve_and_cannot_be_written,
    };

    catch_faults();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        at = free_pages(64);
        map_zeros(63, 1, PROT_NONE);
        tests[i]();
        munmap(at, 64 * PAGE);
    }
    puts("done");
    return failures;
}
