/* perf_event_open(2). */
#include "common.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#ifdef __powerpc__
#define RAW_INSTRUCTIONS 0x500fa /* PM_RUN_INST_CMPL */
#else
#define RAW_INSTRUCTIONS 0x08 /* INST_RETIRED */
#endif

static uint64_t count_loop(int fd, long trips)
{
    ioctl(fd, PERF_EVENT_IOC_RESET, 0);
    ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
    loop(trips);
    ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
    return value_of(fd);
}

/* The difference of two runs leaves out all but the trips. */
static void check_each_trip_has(struct perf_event_attr *event, uint64_t count, int line)
{
    event->disabled = 1;

    int fd = open_event(event);
    uint64_t counts[2];

    for (volatile int i = 0; i < 2; i++)
        counts[i] = count_loop(fd, (i + 1) * TRIPS);
    check(counts[1] - counts[0] == count * TRIPS, "the count for each trip", line);
    close(fd);
}

static void exact_counts(void)
{
    check_each_trip_has(HARDWARE(INSTRUCTIONS), LOOP_INSNS, __LINE__);
    check_each_trip_has(EVENT(RAW, RAW_INSTRUCTIONS), LOOP_INSNS, __LINE__);
    check_each_trip_has(HARDWARE(BRANCH_INSTRUCTIONS), 1, __LINE__);
    check_each_trip_has(HARDWARE(CACHE_REFERENCES), 3, __LINE__);
    check_each_trip_has(CACHE(L1D, READ, ACCESS), 2, __LINE__);
    check_each_trip_has(CACHE(L1D, WRITE, ACCESS), 1, __LINE__);
}

static void groups(void)
{
    struct {
        uint64_t count, enabled, running;
        struct {
            uint64_t value, id, lost;
        } of[5];
    } group;
    uint64_t id;
    int leader = open_event(HARDWARE(CPU_CYCLES, .disabled = 1, .read_format = PERF_FORMAT_MAX - 1));
    int user = open_for(0, HARDWARE(CPU_CYCLES, .exclude_kernel = 1), leader);
    int kernel = open_for(0, HARDWARE(CPU_CYCLES, .exclude_user = 1), leader);
    int instructions = open_for(0, HARDWARE(INSTRUCTIONS), leader), clock = open_for(0, SOFTWARE(TASK_CLOCK), leader);

    loop(TRIPS);
    CHECK(value_of(instructions) == 0);
    ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
    loop(TRIPS);
    ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
    CHECK_FAILS(read(leader, &group, sizeof group - 1), ENOSPC);
    CHECK(read(leader, &group, sizeof group) == sizeof group && group.count == 5);
    CHECK(group.of[0].value == group.of[1].value + group.of[2].value && group.of[1].value > TRIPS);
    CHECK(group.of[2].value > 0 && is_about(group.of[3].value, LOOP_INSNS * TRIPS));
    CHECK(group.enabled > 0 && group.running == group.enabled && group.of[4].value == group.enabled);
    CHECK(ioctl(kernel, PERF_EVENT_IOC_ID, &id) == 0 && id == group.of[2].id && id != group.of[1].id);
    CHECK_FAILS(open_for(0, HARDWARE(CPU_CYCLES), user), EINVAL);

    CHECK(ioctl(clock, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP) == 0 && value_of(user) == 0);
    close(leader);
    CHECK(value_of(user) > 0);
    CHECK(prctl(PR_TASK_PERF_EVENTS_DISABLE) == 0);
    uint64_t before = value_of(user);
    CHECK(value_of(user) == before && prctl(PR_TASK_PERF_EVENTS_ENABLE) == 0 && value_of(user) > before);
    close(user), close(kernel), close(instructions), close(clock);
}

static void *loop_in_thread(void *unused)
{
    loop(100 * TRIPS);
    return unused;
}

static void threads(void)
{
    pthread_t thread;
    int own = open_event(HARDWARE(INSTRUCTIONS)), all = open_event(HARDWARE(INSTRUCTIONS, .inherit = 1));
    int switches = open_event(SOFTWARE(CONTEXT_SWITCHES));

    pthread_create(&thread, NULL, loop_in_thread, NULL);
    loop(50 * TRIPS);
    pthread_join(thread, NULL);
    CHECK(value_of(own) / TRIPS == 50 * LOOP_INSNS && value_of(all) / TRIPS == 150 * LOOP_INSNS);

    uint64_t before = value_of(switches);
    usleep(2000);
    CHECK(value_of(switches) == before + 1);
    close(own), close(all), close(switches);
}

/* As perf stat does. */
static void another_program(const char *program)
{
    int ends[2];
    char byte;
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (!child) {
        CHECK(read(ends[0], &byte, 1) == 1);
        loop(1000 * TRIPS);
        execl(program, program, "loop", NULL);
    }

    int fd = open_for(child, HARDWARE(INSTRUCTIONS, .disabled = 1, .enable_on_exec = 1), -1);
    CHECK(write(ends[1], "", 1) == 1 && waitpid(child, NULL, 0) == child);
    CHECK(value_of(fd) / (100 * TRIPS) == LOOP_INSNS);
    CHECK(poll(&(struct pollfd){ fd, POLLIN }, 1, 0) == 1);
    CHECK_FAILS(open_for(child, HARDWARE(INSTRUCTIONS), -1), ESRCH);
    close(fd);
}

static sigjmp_buf recovery;

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

/* The stores after a fault do not retire, although they are in its block. */
static void faults(void)
{
    static volatile int words[8], *volatile nowhere;
    int fd = open_event(CACHE(L1D, WRITE, ACCESS));
    uint64_t counts[2];

    signal(SIGSEGV, recover);
    for (volatile int round = 0; round < 2; round++) {
        ioctl(fd, PERF_EVENT_IOC_RESET, 0);
        if (sigsetjmp(recovery, 1) != 0) {
            counts[round] = value_of(fd);
        } else if (round == 0) {
            words[0] = *nowhere;
        } else {
            words[0] = *nowhere;
            words[1] = words[2] = words[3] = words[4] = words[5] = words[6] = words[7] = 1;
        }
    }
    CHECK(counts[0] == counts[1]);
    close(fd);
}

static void page_and_refusals(void)
{
    char text[8] = "";
    int fd = open_event(HARDWARE(INSTRUCTIONS));
    struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
    uint64_t count = count_loop(fd, TRIPS);

    CHECK(page != MAP_FAILED && page->cap_bit0_is_deprecated && !page->cap_user_rdpmc);
    CHECK(page->index == 0 && (uint64_t)page->offset == count);
    CHECK_FAILS(mmap(NULL, 4 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0), EINVAL);
    CHECK_FAILS(ioctl(fd, PERF_EVENT_IOC_REFRESH, 1), EINVAL);
    CHECK_FAILS(open_for(0, NULL, -1), EFAULT);
    CHECK_FAILS(open_for(0, HARDWARE(CPU_CYCLES), 0), EBADF);
    CHECK_FAILS(open_for(0, HARDWARE(CPU_CYCLES, .read_format = 1 << 20), -1), EINVAL);
    CHECK_FAILS(open_for(0, &(struct perf_event_attr){ .size = 8 }, -1), E2BIG);
    close(fd);

    fd = open("/proc/sys/kernel/perf_event_paranoid", O_RDONLY);
    CHECK(read(fd, text, sizeof text) == 2 && text[0] == '1');
    CHECK(access("/sys/bus/event_source/devices/software/type", R_OK) == 0);
}
