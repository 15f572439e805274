/* The calls that read and give up privileges, by the rules of capabilities(7). */
#include "sim/linux/security/capabilities.h"

#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sys/prctl.h>

#include "sim/linux/security/seccomp.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/credentials.h"

/* ---- capget and capset. Their data is a struct for the lower halves of three sets, and then one for the upper. ----
 */

enum {
    HALF_BITS = 32,
};

/* clang-format off */
static const struct guest_field header_fields[] = {
    FIELD(struct __user_cap_header_struct, version, AT(0, 4)),
    FIELD(struct __user_cap_header_struct, pid,     AT(4, 4)),
};
static const struct guest_struct header_layout = {
    "linux/capability.h", { EVERYWHERE("struct __user_cap_header_struct") }, { EVERYWHERE(8) }, ROWS(header_fields),
};

static const struct guest_field half_fields[] = {
    FIELD(struct __user_cap_data_struct, effective,   AT(0, 4)),
    FIELD(struct __user_cap_data_struct, permitted,   AT(4, 4)),
    FIELD(struct __user_cap_data_struct, inheritable, AT(8, 4)),
};
static const struct guest_struct half_layout = {
    "linux/capability.h", { EVERYWHERE("struct __user_cap_data_struct") }, { EVERYWHERE(12) }, ROWS(half_fields),
};
/* clang-format on */

/* How many halves the header's version has. For an unknown one it stores the newest, and gives -EINVAL. */
static int count_halves(struct thread *thread, const struct argument *header)
{
    uint32_t version = ((const struct __user_cap_header_struct *)header->data)->version;

    if (version == _LINUX_CAPABILITY_VERSION_1)
        return _LINUX_CAPABILITY_U32S_1;
    if (version == _LINUX_CAPABILITY_VERSION_2 || version == _LINUX_CAPABILITY_VERSION_3)
        return _LINUX_CAPABILITY_U32S_3;
    return guest_write_uint(thread, header->value, sizeof version, _LINUX_CAPABILITY_VERSION_3) < 0 ? -EFAULT : -EINVAL;
}

static int64_t sys_capget(struct thread *thread, const struct argument *arg)
{
    pid_t id = ((const struct __user_cap_header_struct *)arg[0].data)->pid;
    int count = count_halves(thread, &arg[0]);

    if (arg[1].value == 0) /* It only asks for the version. */
        return count == -EFAULT ? count : 0;
    if (count < 0 || id < 0)
        return count < 0 ? count : -EINVAL;

    const struct thread *holder = kernel_find_thread(thread, id);
    const struct process *process = kernel_find_process(thread, id);
    if (!process)
        return -ESRCH;

    const struct capability_sets *sets =
        &(holder ? credentials_of(holder) : credentials_of_process(process))->capabilities;
    for (int i = 0; i < count; i++) {
        unsigned shift = i * HALF_BITS;
        struct __user_cap_data_struct half = {
            .effective = sets->effective >> shift,
            .permitted = sets->permitted >> shift,
            .inheritable = sets->inheritable >> shift,
        };
        if (guest_write_struct(thread, arg[1].value + i * sizeof half, &half_layout, &half) < 0)
            return -EFAULT;
    }
    return 0;
}

static bool is_subset(uint64_t part, uint64_t whole)
{
    return (part & ~whole) == 0;
}

static bool may_become(const struct thread *thread, const struct capability_sets *wanted)
{
    const struct capability_sets *old = &credentials_of(thread)->capabilities;
    uint64_t may_pass_on = old->bounding & (thread_is_capable(thread, CAP_SETPCAP) ? UINT64_MAX : old->permitted);

    return is_subset(wanted->inheritable, old->inheritable | may_pass_on) &&
           is_subset(wanted->permitted, old->permitted) && is_subset(wanted->effective, wanted->permitted);
}

static int64_t sys_capset(struct thread *thread, const struct argument *arg)
{
    pid_t id = ((const struct __user_cap_header_struct *)arg[0].data)->pid;
    int count = count_halves(thread, &arg[0]);
    struct capability_sets wanted = { .bounding = credentials_of(thread)->capabilities.bounding };

    if (count < 0)
        return count;
    if (id != 0 && id != thread->id)
        return -EPERM;
    for (int i = 0; i < count; i++) {
        struct __user_cap_data_struct half;
        unsigned shift = i * HALF_BITS;
        if (guest_read_struct(thread, arg[1].value + i * sizeof half, &half_layout, &half) < 0)
            return -EFAULT;
        wanted.effective |= (uint64_t)half.effective << shift & ALL_CAPABILITIES;
        wanted.permitted |= (uint64_t)half.permitted << shift & ALL_CAPABILITIES;
        wanted.inheritable |= (uint64_t)half.inheritable << shift & ALL_CAPABILITIES;
    }
    if (!may_become(thread, &wanted))
        return -EPERM;

    struct credentials *draft = credentials_draft(thread, 0);
    wanted.ambient = draft->capabilities.ambient & wanted.permitted & wanted.inheritable;
    draft->capabilities = wanted;
    return credentials_commit(thread, draft);
}

/* ---- The bounding and ambient sets ---- */

int64_t prctl_capbset_read(struct thread *thread, const struct argument *arg)
{
    return arg[1].raw > CAP_LAST_CAP ? -EINVAL : bit(credentials_of(thread)->capabilities.bounding, arg[1].raw);
}

int64_t prctl_capbset_drop(struct thread *thread, const struct argument *arg)
{
    if (!thread_is_capable(thread, CAP_SETPCAP))
        return -EPERM;
    if (arg[1].raw > CAP_LAST_CAP)
        return -EINVAL;

    struct credentials *draft = credentials_draft(thread, 0);
    draft->capabilities.bounding &= ~capability_bit(arg[1].raw);
    return credentials_commit(thread, draft);
}

static int set_ambient(struct thread *thread, uint64_t ambient)
{
    struct credentials *draft = credentials_draft(thread, 0);
    draft->capabilities.ambient = ambient;
    return credentials_commit(thread, draft);
}

int64_t prctl_cap_ambient(struct thread *thread, const struct argument *arg)
{
    const struct capability_sets *sets = &credentials_of(thread)->capabilities;
    if (arg[2].raw > CAP_LAST_CAP || arg[3].raw || arg[4].raw)
        return -EINVAL;

    uint64_t named = capability_bit(arg[2].raw);
    switch (arg[1].raw) {
    case PR_CAP_AMBIENT_IS_SET:
        return is_subset(named, sets->ambient);
    case PR_CAP_AMBIENT_RAISE:
        if (!is_subset(named, sets->permitted & sets->inheritable) ||
            (credentials_of(thread)->secure_bits & SECBIT_NO_CAP_AMBIENT_RAISE))
            return -EPERM;
        return set_ambient(thread, sets->ambient | named);
    case PR_CAP_AMBIENT_LOWER:
        return set_ambient(thread, sets->ambient & ~named);
    case PR_CAP_AMBIENT_CLEAR_ALL:
        return arg[2].raw ? -EINVAL : set_ambient(thread, 0);
    default:
        return -EINVAL;
    }
}

/* ---- The securebits. The bit above each locks it. ---- */

static int set_secure_bits(struct thread *thread, uint64_t wanted)
{
    unsigned old = credentials_of(thread)->secure_bits, locks = old & SECURE_ALL_LOCKS;
    if (((old ^ wanted) & (locks | locks >> 1)) || !is_subset(wanted, SECURE_ALL_BITS | SECURE_ALL_LOCKS))
        return -EPERM;

    struct credentials *draft = credentials_draft(thread, 0);
    draft->secure_bits = wanted;
    return credentials_commit(thread, draft);
}

int64_t prctl_get_securebits(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return credentials_of(thread)->secure_bits;
}

int64_t prctl_set_securebits(struct thread *thread, const struct argument *arg)
{
    return thread_is_capable(thread, CAP_SETPCAP) ? set_secure_bits(thread, arg[1].raw) : -EPERM;
}

int64_t prctl_get_keepcaps(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return bit(credentials_of(thread)->secure_bits, SECURE_KEEP_CAPS);
}

int64_t prctl_set_keepcaps(struct thread *thread, const struct argument *arg)
{
    unsigned old = credentials_of(thread)->secure_bits;

    if (arg[1].raw > 1)
        return -EINVAL;
    if (old & SECBIT_KEEP_CAPS_LOCKED)
        return -EPERM;
    return set_secure_bits(thread, arg[1].raw ? old | SECBIT_KEEP_CAPS : old & ~SECBIT_KEEP_CAPS);
}

/* ---- no_new_privs and seccomp ---- */

int64_t prctl_get_no_new_privs(struct thread *thread, const struct argument *arg)
{
    return arg[1].raw || arg[2].raw || arg[3].raw || arg[4].raw ? -EINVAL : credentials_of(thread)->no_new_privileges;
}

int64_t prctl_set_no_new_privs(struct thread *thread, const struct argument *arg)
{
    if (arg[1].raw != 1 || arg[2].raw || arg[3].raw || arg[4].raw)
        return -EINVAL;
    credentials_forbid_new_privileges(thread);
    return 0;
}

int64_t prctl_get_seccomp(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return linux_thread(thread)->seccomp.mode;
}

int64_t prctl_set_seccomp(struct thread *thread, const struct argument *arg)
{
    if (arg[1].raw == SECCOMP_MODE_STRICT)
        return seccomp_operate(thread, SECCOMP_SET_MODE_STRICT, 0, 0);
    return arg[1].raw == SECCOMP_MODE_FILTER ? seccomp_operate(thread, SECCOMP_SET_MODE_FILTER, 0, arg[2].raw)
                                             : -EINVAL;
}

static int64_t sys_seccomp(struct thread *thread, const struct argument *arg)
{
    return seccomp_operate(thread, arg[0].value, arg[1].value, arg[2].value);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(capget,  sys_capget,  IN(hdrp, header_layout), POINTER_TO(datap, half_layout)),
    SYSCALL(capset,  sys_capset,  IN(hdrp, header_layout), POINTER_TO(datap, half_layout)),
    SYSCALL(seccomp, sys_seccomp, HEX(operation), HEX(flags), POINTER(args)),
};
/* clang-format on */

const struct syscall_table capability_calls = { ROWS(rows) };
