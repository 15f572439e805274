/* Checks that each way of asking gives the number of processors in its argument, and that affinities act as on Linux.
 */
#include "../common/check.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SYSTEM "/sys/devices/system"

static int count;

static const char *text_of(const char *path)
{
    static char text[1 << 19];
    FILE *in = fopen(path, "r");

    text[in ? fread(text, 1, sizeof text - 1, in) : 0] = '\0';
    if (in)
        fclose(in);
    return text;
}

static int occurrences(const char *path, const char *phrase)
{
    int found = 0;

    for (const char *rest = text_of(path); (rest = strstr(rest, phrase)); rest++)
        found++;
    return found;
}

static int matches(const char *pattern)
{
    glob_t found = { 0 };

    glob(pattern, 0, NULL, &found);
    return found.gl_pathc;
}

static int allowed_count(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : -1;
}

/* Field 39 of stat. */
static int processor_in_stat(void)
{
    const char *field = strrchr(text_of("/proc/thread-self/stat"), ')');

    for (int number = 2; number < 39; number++)
        field = strchr(field + 1, ' ');
    return atoi(field);
}

static void all_agree(void)
{
    static const char *const lists[] = {
        SYSTEM "/cpu/online",
        SYSTEM "/cpu/possible",
        SYSTEM "/cpu/present",
        SYSTEM "/node/node0/cpulist",
        SYSTEM "/cpu/cpu0/topology/package_cpus_list",
    };
    char list[32];

    snprintf(list, sizeof list, count == 1 ? "0\n" : "0-%d\n", count - 1);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        CHECK(strcmp(text_of(lists[i]), list) == 0);
    CHECK(sysconf(_SC_NPROCESSORS_ONLN) == count && sysconf(_SC_NPROCESSORS_CONF) == count);
    CHECK(allowed_count() == count);
    CHECK(occurrences("/proc/cpuinfo", "processor\t: ") == count);
    CHECK(occurrences("/proc/stat", "\ncpu") == count);
    CHECK(matches(SYSTEM "/cpu/cpu[0-9]*/topology/core_id") == count);
    CHECK(matches(SYSTEM "/node/node*/cpu[0-9]*/cpufreq/scaling_cur_freq") == count);
    CHECK(matches("/sys/bus/cpu/devices/*") == 0);
    CHECK(!text_of("/sys/fs/cgroup/cpu.max")[0] && !text_of("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")[0]);
    CHECK(!text_of("/sys/fs/cgroup/cpuset.cpus.effective")[0] && !text_of("/sys/fs/cgroup/cpuset/cpuset.cpus")[0]);
}

/* The errors are those of sched_setaffinity(2). */
static void masks_are_checked(void)
{
    const int word_bits = 8 * sizeof(long), size = (count + word_bits - 1) / word_bits * sizeof(long);
    cpu_set_t set;

    CHECK(syscall(SYS_sched_getaffinity, 0, sizeof set, &set) == size);
    CHECK_FAILS(syscall(SYS_sched_getaffinity, 0, size - sizeof(long), &set), EINVAL);
    CHECK_FAILS(syscall(SYS_sched_getaffinity, 0, size + 1, &set), EINVAL);
    CHECK_FAILS(syscall(SYS_sched_getaffinity, 0, size, NULL), EFAULT);
    CHECK_FAILS(syscall(SYS_sched_setaffinity, 0, size, NULL), EFAULT);
    CHECK_FAILS(sched_getaffinity(-1, sizeof set, &set), ESRCH);
    CHECK_FAILS(sched_setaffinity(-1, sizeof set, &set), ESRCH);

    CPU_ZERO(&set);
    CPU_SET(count, &set);
    CHECK_FAILS(sched_setaffinity(0, sizeof set, &set), EINVAL);
    memset(&set, 0xff, sizeof set);
    CHECK(sched_setaffinity(0, sizeof set, &set) == 0 && allowed_count() == count);
}

static void is_on_the_last(void)
{
    char line[64];

    snprintf(line, sizeof line, "Cpus_allowed_list:\t%d\n", count - 1);
    CHECK(occurrences("/proc/thread-self/status", line) == 1);
    CHECK(allowed_count() == 1 && sched_getcpu() == count - 1 && processor_in_stat() == count - 1);
}

/* A thread starts with its parent's mask, and changes only its own. */
static void *check_thread(void *unused)
{
    cpu_set_t first;

    is_on_the_last();
    CPU_ZERO(&first);
    CPU_SET(0, &first);
    CHECK(sched_setaffinity(0, sizeof first, &first) == 0 && sched_getcpu() == 0);
    return unused;
}

static void masks_are_inherited(char **argv)
{
    cpu_set_t last;
    pthread_t thread;
    int status;

    CPU_ZERO(&last);
    CPU_SET(count - 1, &last);
    CHECK(sched_setaffinity(0, sizeof last, &last) == 0);
    CHECK(pthread_create(&thread, NULL, check_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    is_on_the_last();
    if (fork() == 0)
        _exit(execl("/proc/self/exe", argv[0], argv[1], "child", NULL));
    CHECK(wait(&status) > 0 && status == 0);
}

/* After the number come the files to print, or `child`. */
int main(int argc, char **argv)
{
    count = atoi(argv[1]);
    if (argc > 2 && strcmp(argv[2], "child") == 0) {
        is_on_the_last();
        return failures;
    }
    all_agree();
    masks_are_checked();
    masks_are_inherited(argv);
    for (int i = 2; i < argc; i++)
        fputs(text_of(argv[i]), stdout);
    return failures;
}
