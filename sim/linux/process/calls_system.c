/* System calls that describe the machine. */
#include <inttypes.h>
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/random.h"
#include "sim/posix/memory/limits.h"

static int64_t sys_uname(struct thread *thread, const struct argument *arg)
{
    const struct process *process = thread->process;
    const struct guest *guest = process->guest;
    struct utsname names = {
        .sysname = "Linux",
        .nodename = VIRTUAL_HOST,
        .release = VIRTUAL_RELEASE,
        .version = "#1",
        .domainname = "(none)",
    };
    if (!process->kernel->repeatable)
        uname(&names);
    if (process->kernel->options->kernel_release)
        strncpy(names.release, process->kernel->options->kernel_release, sizeof names.release - 1);

    const char *machine = linux_abi(process)->machine_names[guest->big_endian];
    const char *platform = guest->arch->capabilities(guest->core, guest->big_endian).platform;
    memset(names.machine, 0, sizeof names.machine);
    snprintf(names.machine, sizeof names.machine, "%s%s", machine,
             linux_abi(process)->is_named_by_platform ? platform : "");
    return guest_write(thread, arg[0].value, &names, sizeof names);
}

/* Memory is counted in pages, so that it fits a 32-bit word. */
static int64_t sys_sysinfo(struct thread *thread, const struct argument *arg)
{
    struct sysinfo *info = arg[0].data;
    if (kernel_of(thread)->repeatable) {
        info->uptime = (long)(clock_uptime(kernel_of(thread)) / NANOSECONDS_PER_SECOND);
        info->totalram = info->freeram = memory_installed(thread->process) / kernel_page_size(kernel_of(thread));
        info->procs = kernel_of(thread)->processes.count;
    } else {
        sysinfo(info);
        unsigned long *sizes[] = { &info->totalram,  &info->freeram,   &info->sharedram,
                                   &info->bufferram, &info->totalswap, &info->freeswap };
        for (size_t i = 0; i < COUNT(sizes); i++)
            *sizes[i] = *sizes[i] * info->mem_unit / kernel_page_size(kernel_of(thread));
    }
    info->mem_unit = kernel_page_size(kernel_of(thread));
    return 0;
}

static int64_t sys_getrandom(struct thread *thread, const struct argument *arg)
{
    if (arg[2].value & ~(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE))
        return -EINVAL;
    kernel_random(kernel_of(thread), arg[0].data, arg[1].value);
    return arg[1].value;
}

/* clang-format off */
static const struct guest_field sysinfo_fields[] = {
    FIELD(struct sysinfo, uptime,    WORD(0)),
    FIELD(struct sysinfo, loads[0],  WORD(1)),
    FIELD(struct sysinfo, loads[1],  WORD(2)),
    FIELD(struct sysinfo, loads[2],  WORD(3)),
    FIELD(struct sysinfo, totalram,  WORD(4)),
    FIELD(struct sysinfo, freeram,   WORD(5)),
    FIELD(struct sysinfo, sharedram, WORD(6)),
    FIELD(struct sysinfo, bufferram, WORD(7)),
    FIELD(struct sysinfo, totalswap, WORD(8)),
    FIELD(struct sysinfo, freeswap,  WORD(9)),
    /* {offset, bytes} on            arm      aarch64   ppc      ppc64 */
    FIELD(struct sysinfo, procs,     {40, 2}, {80, 2},  {40, 2}, {80, 2}),
    FIELD(struct sysinfo, mem_unit,  {52, 4}, {104, 4}, {52, 4}, {104, 4}),
};
static const struct guest_struct sysinfo_layout = {
    "linux/sysinfo.h", { EVERYWHERE("struct sysinfo") }, { BY_WORD_SIZE(64, 112) }, ROWS(sysinfo_fields),
};

static const struct syscall rows[] = {
    SYSCALL(uname,       sys_uname,       POINTER(buf)),
    SYSCALL(sysinfo,     sys_sysinfo,     OUT(info, sysinfo_layout)),
    SYSCALL(getrandom,   sys_getrandom,   BYTES_OUT(buf), SIZE(buflen), HEX(flags)),
};
/* clang-format on */

const struct syscall_table system_calls = { ROWS(rows) };
