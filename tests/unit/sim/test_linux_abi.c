/*
 * Checks the Linux ABI tables against the kernel headers of each cross toolchain, by having its compiler evaluate
 * assertions made from the tables. Structures and flags are found through the rows, so a new row is checked too.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/errors.h"
#include "sim/linux/abi/old_arm.h"
#include "sim/linux/abi/signals.h"
#include "sim/linux/files/ioctl.h"
#include "sim/linux/files/ioctl_refusal.h"
#include "sim/linux/files/record_locks.h"
#include "sim/linux/files/signal_control.h"
#include "sim/linux/frames/frame.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/ipc/layouts.h"
#include "sim/linux/net/translate.h"
#include "sim/linux/strace/meanings.h"
#include "sim/linux/system/index.h"
#include "support/base/alloc.h"

static const struct toolchain {
    const char *prefix;
    enum abi_id abi;
    bool is_old_arm;
} toolchains[] = {
    { "arm-linux-gnueabi", ABI_ARM, false },     { "arm-linux-gnueabi", ABI_ARM, true },
    { "aarch64-linux-gnu", ABI_AARCH64, false }, { "powerpc-linux-gnu", ABI_PPC, false },
    { "powerpc64-linux-gnu", ABI_PPC64, false }, { "powerpc64le-linux-gnu", ABI_PPC64, false },
};

struct check {
    enum abi_id abi;
    bool is_old_arm;
    FILE *source;
    struct map seen;
};

static void include(struct check *check, const char *header)
{
    fprintf(check->source, "#include <%s>\n", header);
}

static void expect(struct check *check, const char *expression, long long value)
{
    fprintf(check->source, "EXPECT(%s, %lld);\n", expression, value);
}

static bool is_new(struct check *check, const void *table)
{
    if (!table || map_get(&check->seen, (uintptr_t)table))
        return false;
    map_put(&check->seen, (uintptr_t)table, 1);
    return true;
}

static unsigned offset_in(const struct check *check, const struct guest_struct *layout, unsigned offset)
{
    return check->is_old_arm ? old_arm_offset(layout, offset) : offset;
}

static void check_struct(struct check *check, const struct guest_struct *layout)
{
    if (!is_new(check, layout))
        return;
    assert_in_range(layout->sizes[check->abi], 1, GUEST_STRUCT_MAX_SIZE);
    const char *type = layout->types[check->abi];
    if (type) {
        unsigned size = offset_in(check, layout, layout->sizes[check->abi]);
        if (check->is_old_arm) /* It pads every structure to whole words. */
            size = align_up(size, 4);
        include(check, layout->header);
        fprintf(check->source, "EXPECT(sizeof(%s), %u);\n", type, size);
    }
    for (const struct guest_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        unsigned offset = field->places[check->abi].offset, size = field->places[check->abi].size;
        assert_true(offset + size <= layout->sizes[check->abi]);
        assert_true(field->host_offset + field->host_size <= GUEST_STRUCT_MAX_SIZE);
        if (type && size > 0)
            fprintf(check->source, "EXPECT_FIELD(%s, %s, %u, %u);\n", type, field->name,
                    offset_in(check, layout, offset), size);
    }
}

static void check_flags(struct check *check, const struct guest_flags *table)
{
    if (!is_new(check, table))
        return;
    include(check, table->header);
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        expect(check, flag->name, flag->guest[check->abi]);
        if (flag->field)
            expect(check, flag->field->name, flag->field->guest[check->abi]);
    }
}

enum {
    LAST_CALL_OF_LINUX_6_1 = 450
};

static void check_numbers(struct check *check)
{
    include(check, "asm/unistd.h");
    for (const struct syscall_numbers *call = syscall_numbers; call < syscall_numbers + CALL_COUNT; call++) {
        const char *name = call->name;
        int number = call->numbers[check->abi];
        fprintf(check->source, "#if defined __NR_%s\nEXPECT(__NR_%s, %d);\n", name, name, number);
        fprintf(check->source, "#elif defined __ARM_NR_%s\nEXPECT(__ARM_NR_%s, %d);\n", name, name, number);
        /* A call that is newer than the headers has the same number in every ABI. */
        fprintf(check->source, "#else\nEXPECT(%d, %d);\n#endif\n",
                number > LAST_CALL_OF_LINUX_6_1 ? call->numbers[ABI_AARCH64] : SYSCALL_NO_NUMBER, number);
    }
}

static void check_rows(struct check *check)
{
    for (const struct syscall_table *const *table = syscall_tables; *table; table++) {
        for (const struct syscall *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            if (!bit(row->abis, check->abi) || syscall_numbers[row->name].numbers[check->abi] == SYSCALL_NO_NUMBER)
                continue;
            for (size_t i = 0; i < COUNT(row->parameters); i++) {
                check_struct(check, row->parameters[i].layout);
                check_flags(check, row->parameters[i].flags);
            }
        }
    }
    for (size_t i = 0; i < COUNT(signal_info_layouts); i++)
        check_struct(check, &signal_info_layouts[i]);
    for (size_t i = 0; i < IPC_KIND_COUNT; i++) {
        check_struct(check, &ipc_status_layouts[i]);
        check_struct(check, &ipc_limit_layouts[i]);
    }
    check_struct(check, &ipc_memory_use_layout);
    check_struct(check, &flock_layout);
    check_struct(check, &flock64_layout);
    check_struct(check, &owner_layout);
}

static void check_terminals(struct check *check)
{
    include(check, "asm/termios.h");
    include(check, "asm/sockios.h");
    include(check, "linux/fs.h");
    include(check, "linux/random.h");
    for (size_t i = 0; i < COUNT(terminal_modes); i++)
        check_flags(check, &terminal_modes[i]);
    for (const struct ioctl_request *request = ioctl_requests; request->number.name; request++) {
        if (request->number.guest[check->abi] != IOCTL_NO_NUMBER)
            expect(check, request->number.name, request->number.guest[check->abi]);
        check_struct(check, request->layout);
    }
}

static void check_ioctl_names(struct check *check)
{
    static const char *const headers[] = { "asm/termios.h",      "linux/fs.h",   "linux/fiemap.h",  "linux/fsverity.h",
                                           "linux/sockios.h",    "linux/kd.h",   "linux/vt.h",      "linux/hdreg.h",
                                           "linux/cdrom.h",      "linux/loop.h", "linux/mtio.h",    "linux/random.h",
                                           "linux/rtc.h",        "linux/fb.h",   "linux/if_tun.h",  "linux/i2c-dev.h",
                                           "linux/spi/spidev.h", "linux/gpio.h", "linux/watchdog.h" };

    for (size_t i = 0; i < COUNT(headers); i++)
        include(check, headers[i]);
    for (const struct ioctl_name *request = ioctl_names; request->name; request++)
        expect(check, request->name, request->numbers[check->abi]);
}

/* The options of other levels are defined once for all architectures. */
static void check_sockets(struct check *check)
{
    include(check, "asm/socket.h");
    for (const struct socket_option *option = socket_options; option->name.name; option++)
        if (option->level == SOL_SOCKET)
            expect(check, option->name.name, option->name.guest[check->abi]);
}

/* Every error that the host can give must reach the guest as the one of that name. */
static void check_errors(struct check *check)
{
    const int largest_error = 4095;

    include(check, linux_errors.header);
    for (int error = 1; error <= largest_error; error++)
        if (strerrorname_np(error))
            expect(check, strerrorname_np(error), error_to_guest(error));
}

/* Each of the host's standard signals must be the guest's of that name, alone and in a set, in both directions. */
static void check_signals(struct check *check)
{
    include(check, linux_signals.header);
    for (int signal = 1; signal < SIGNAL_FIRST_REAL_TIME; signal++) {
        int guest = signal_to_guest(signal);

        assert_non_null(number_find_by_host(&linux_signals, signal));
        fprintf(check->source, "EXPECT(SIG%s, %d);\n", sigabbrev_np(signal), guest);
        assert_int_equal(signal_to_host(guest), signal);
        assert_int_equal(signal_set_to_guest(signal_bit(signal)), signal_bit(guest));
        assert_int_equal(signal_set_to_host(signal_bit(guest)), signal_bit(signal));
    }
    expect(check, "SIGRTMIN", LINUX_FIRST_REAL_TIME);
}

/* What the handlers pass between guest and host with no table. */
static void check_shared_constants(struct check *check)
{
    /* clang-format off */
#define SAME(name) { #name, name }
    static const struct { const char *name; long long value; } constants[] = {
        SAME(AT_FDCWD), SAME(AT_SYMLINK_NOFOLLOW), SAME(AT_SYMLINK_FOLLOW), SAME(AT_REMOVEDIR), SAME(AT_EMPTY_PATH),
        SAME(AT_EACCESS), SAME(F_DUPFD), SAME(F_DUPFD_CLOEXEC), SAME(F_GETFD), SAME(F_SETFD), SAME(F_GETFL),
        SAME(F_SETFL), SAME(F_ADD_SEALS), SAME(F_GET_SEALS), SAME(F_RDLCK), SAME(F_WRLCK), SAME(F_UNLCK),
        SAME(LOCK_SH), SAME(LOCK_EX), SAME(LOCK_NB), SAME(LOCK_UN), SAME(PROT_GROWSDOWN), SAME(MREMAP_MAYMOVE),
        SAME(MREMAP_FIXED), SAME(MADV_DONTNEED), SAME(MADV_FREE),
        SAME(MREMAP_DONTUNMAP), SAME(MADV_REMOVE), SAME(MADV_DONTFORK), SAME(MADV_WIPEONFORK), SAME(MADV_POPULATE_READ),
        SAME(MS_SYNC), SAME(MS_ASYNC), SAME(RLIMIT_STACK),
        SAME(RLIMIT_NOFILE), SAME(RLIMIT_AS), SAME(RLIMIT_NPROC), SAME(RLIMIT_MEMLOCK), SAME(CLOCK_MONOTONIC),
        SAME(CLOCK_PROCESS_CPUTIME_ID), SAME(CLOCK_BOOTTIME), SAME(TIMER_ABSTIME), SAME(SIG_BLOCK), SAME(SIG_UNBLOCK),
        SAME(SIG_SETMASK), SAME(SS_DISABLE), SAME(FUTEX_WAIT_BITSET), SAME(FUTEX_CLOCK_REALTIME),
        SAME(SA_SIGINFO), SAME(SA_ONSTACK), SAME(SA_RESTART), SAME(SA_NODEFER), SAME(SA_RESETHAND), SAME(SI_TIMER),
        SAME(SI_TKILL), SAME(SI_KERNEL), SAME(SI_SIGIO), SAME(SEGV_ACCERR), SAME(BUS_ADRALN), SAME(ILL_PRVOPC),
        SAME(TRAP_BRKPT), SAME(SIGEV_NONE), SAME(SIGEV_THREAD_ID), { "SA_RESTORER", SIGNAL_HAS_RESTORER },
        SAME(SA_NOCLDSTOP), SAME(SA_NOCLDWAIT), SAME(SS_ONSTACK), SAME(CLD_EXITED), SAME(CLD_KILLED), SAME(CLD_STOPPED),
        SAME(CLD_CONTINUED), SAME(WNOHANG), SAME(WSTOPPED), SAME(WEXITED), SAME(WCONTINUED), SAME(WNOWAIT),
        SAME(__WALL), SAME(P_PGID), SAME(POLLIN), SAME(POLLPRI), SAME(POLLOUT), SAME(POLLERR), SAME(POLLHUP),
        SAME(POLLNVAL), SAME(POLLRDNORM), SAME(POLLWRNORM), SAME(POLLRDHUP), SAME(CLONE_VM), SAME(CLONE_FS),
        SAME(CLONE_FILES), SAME(CLONE_SIGHAND), SAME(CLONE_VFORK), SAME(CLONE_THREAD), SAME(CLONE_SETTLS),
        SAME(ITIMER_REAL), SAME(ITIMER_VIRTUAL), SAME(ITIMER_PROF),
    };
    static const char *const headers[] = {
         "linux/fcntl.h", "linux/futex.h", "linux/mman.h", "linux/resource.h", "linux/time.h", "linux/signal.h",
        "linux/poll.h", "linux/sched.h", "linux/wait.h",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT(headers); i++)
        include(check, headers[i]);
    for (size_t i = 0; i < COUNT(constants); i++)
        expect(check, constants[i].name, constants[i].value);
}

static void tables_agree_with_the_headers(void **state)
{
    const struct toolchain *toolchain = *state;
    char *command =
        alloc_printf("%s-gcc %s -fsyntax-only -xc -", toolchain->prefix, toolchain->is_old_arm ? "-mabi=apcs-gnu" : "");
    struct check check = { .abi = toolchain->abi, .is_old_arm = toolchain->is_old_arm, .source = popen(command, "w") };
    assert_non_null(check.source);
    fputs("#include <stddef.h>\n"
          "#define EXPECT(a, b) _Static_assert((a) == (b), #a \" is not \" #b)\n"
          "#define EXPECT_FIELD(type, name, offset, size) \\\n"
          "    EXPECT(offsetof(type, name), offset); EXPECT(sizeof ((type *)0)->name, size)\n",
          check.source);
    if (!check.is_old_arm)
        check_numbers(&check);
    check_rows(&check);
    check_terminals(&check);
    if (!check.is_old_arm)
        check_ioctl_names(&check);
    check_sockets(&check);
    check_errors(&check);
    check_signals(&check);
    check_shared_constants(&check);
    int status = pclose(check.source);
    map_free(&check.seen);
    free(command);
    assert_int_equal(status, 0);
}

static bool has_parameter(enum syscall_name name, const char *parameter)
{
    for (const struct syscall_table *const *table = syscall_tables; *table; table++)
        for (const struct syscall *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++)
            for (size_t i = 0; row->name == name && i < COUNT(row->parameters); i++)
                if (row->parameters[i].name && strcmp(row->parameters[i].name, parameter) == 0)
                    return true;
    return false;
}

static void strace_names_parameters_that_exist(void **state)
{
    (void)state;
    for (const struct meaning *meaning = strace_meanings; meaning->parameter; meaning++)
        if (!has_parameter(meaning->name, meaning->parameter))
            fail_msg("%s has no parameter %s", syscall_numbers[meaning->name].name, meaning->parameter);
}

int main(void)
{
    struct CMUnitTest tests[COUNT(toolchains) + 1];
    for (size_t i = 0; i < COUNT(toolchains); i++)
        tests[i] = (struct CMUnitTest){ .name = toolchains[i].is_old_arm ? "old-ABI ARM" : toolchains[i].prefix,
                                        .test_func = tables_agree_with_the_headers,
                                        .initial_state = (void *)&toolchains[i] };
    tests[COUNT(toolchains)] = (struct CMUnitTest)cmocka_unit_test(strace_names_parameters_that_exist);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
