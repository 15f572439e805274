/* Reads and sets one host thread's credentials. The C library's functions would set those of all threads. */
#include "sim/posix/base/host_rights.h"

#include <linux/capability.h>
#include <linux/securebits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/os/base/kernel.h"
#include "support/base/alloc.h"

enum {
    UNCHANGED = -1,
};

static struct capability_sets read_capabilities(void)
{
    struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct halves[_LINUX_CAPABILITY_U32S_3] = { 0 };
    syscall(SYS_capget, &header, halves);

    struct capability_sets sets = {
        .effective = (uint64_t)halves[1].effective << 32 | halves[0].effective,
        .permitted = (uint64_t)halves[1].permitted << 32 | halves[0].permitted,
        .inheritable = (uint64_t)halves[1].inheritable << 32 | halves[0].inheritable,
    };
    for (unsigned long capability = 0; capability <= CAP_LAST_CAP; capability++) {
        if (prctl(PR_CAPBSET_READ, capability) == 1)
            sets.bounding |= capability_bit(capability);
        if (bit(sets.inheritable, capability) && prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_IS_SET, capability, 0L, 0L) == 1)
            sets.ambient |= capability_bit(capability);
    }
    return sets;
}

struct credentials *host_rights_read(void)
{
    int group_count = MAX(getgroups(0, NULL), 0);
    struct credentials *own = alloc_zeroed(1, credentials_size(group_count));

    own->group_count = MAX(getgroups(group_count, own->groups), 0);
    getresuid(&own->user.real, &own->user.effective, &own->user.saved);
    getresgid(&own->group.real, &own->group.effective, &own->group.saved);
    own->user.file_system = own->user.effective;
    own->group.file_system = own->group.effective;
    own->capabilities = read_capabilities();
    own->secure_bits = MAX(prctl(PR_GET_SECUREBITS), 0);
    own->no_new_privileges = prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L) == 1;
    return own;
}

static int set_capabilities(uint64_t effective, uint64_t permitted, uint64_t inheritable)
{
    struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct halves[] = {
        { (uint32_t)effective, (uint32_t)permitted, (uint32_t)inheritable },
        { effective >> 32, permitted >> 32, inheritable >> 32 },
    };
    return (int)host_result(syscall(SYS_capset, &header, halves));
}

static int set_effective(const struct credentials *own, uint64_t effective)
{
    const struct capability_sets *sets = &own->capabilities;
    return set_capabilities(effective & sets->permitted, sets->permitted, sets->inheritable);
}

static bool ids_differ(const struct id_set *a, const struct id_set *b)
{
    return a->real != b->real || a->effective != b->effective || a->file_system != b->file_system;
}

static bool groups_differ(const struct credentials *a, const struct credentials *b)
{
    return a->group_count != b->group_count || memcmp(a->groups, b->groups, a->group_count * sizeof(gid_t)) != 0;
}

bool host_rights_differ(const struct credentials *own, const struct credentials *guest)
{
    return ids_differ(&own->user, &guest->user) || ids_differ(&own->group, &guest->group) ||
           groups_differ(own, guest) || own->capabilities.effective != guest->capabilities.effective;
}

/* Takes the numbers of setresuid and setfsuid, or of their twins for groups. */
static int set_ids(const struct credentials *own, const struct id_set *ids, long set_three, long set_file_system)
{
    if (syscall(set_three, ids->real, ids->effective, UNCHANGED) != 0)
        return -errno;
    if (ids->file_system == ids->effective)
        return 0;

    /* Leaving root has cleared the effective capabilities. setfsuid reports no errors, but tells the present ID. */
    set_effective(own, UINT64_MAX);
    syscall(set_file_system, ids->file_system);
    return (id_t)syscall(set_file_system, UNCHANGED) == ids->file_system ? 0 : -EPERM;
}

/* Sets the parts in which two credentials differ, as `to` has them. */
static int change(const struct credentials *own, const struct credentials *from, const struct credentials *to)
{
    int error = set_effective(own, UINT64_MAX);
    if (!error && groups_differ(from, to))
        error = (int)host_result(syscall(SYS_setgroups, to->group_count, to->groups));
    if (!error && ids_differ(&from->group, &to->group))
        error = set_ids(own, &to->group, SYS_setresgid, SYS_setfsgid);
    if (!error && ids_differ(&from->user, &to->user))
        error = set_ids(own, &to->user, SYS_setresuid, SYS_setfsuid);
    return error ? error : set_effective(own, to->capabilities.effective);
}

int host_rights_assume(const struct credentials *own, const struct credentials *guest)
{
    /* If sim is not root and the guest is, the way back would otherwise cost sim its capabilities. */
    if (own->user.effective != 0)
        prctl(PR_SET_KEEPCAPS, 1L);

    int error = change(own, own, guest);
    if (error < 0)
        host_rights_resume(own, guest);
    /*
     * A change of IDs gives the files in /proc/self to root, and fork needs pagemap. This gives them back, unless sim
     * was started set-ID. The guest's user still cannot trace sim, since its saved ID is another.
     */
    if (own->user.real == own->user.effective && own->group.real == own->group.effective)
        prctl(PR_SET_DUMPABLE, 1L);
    return error;
}

void host_rights_resume(const struct credentials *own, const struct credentials *guest)
{
    /* Each part is tried, since host_rights_assume may have stopped at one that the host never allows. */
    set_effective(own, UINT64_MAX);
    if (groups_differ(own, guest))
        syscall(SYS_setgroups, own->group_count, own->groups);
    if (ids_differ(&own->group, &guest->group))
        set_ids(own, &own->group, SYS_setresgid, SYS_setfsgid);
    if (ids_differ(&own->user, &guest->user))
        set_ids(own, &own->user, SYS_setresuid, SYS_setfsuid);
    set_effective(own, own->capabilities.effective);
}

/* ---- Limits that last ---- */

static bool capability_limits_differ(const struct credentials *own, const struct credentials *guest)
{
    return memcmp(&own->capabilities, &guest->capabilities, sizeof own->capabilities) != 0 ||
           own->secure_bits != guest->secure_bits;
}

/* Each step needs a right that a later one may take away. */
static int limit_capabilities(const struct credentials *own, const struct credentials *guest)
{
    const struct capability_sets *sets = &guest->capabilities;
    if (set_effective(own, UINT64_MAX) < 0 ||
        set_capabilities(own->capabilities.permitted, own->capabilities.permitted, sets->inheritable) < 0 ||
        prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0L, 0L, 0L) != 0)
        return -errno;

    for (unsigned long capability = 0; capability <= CAP_LAST_CAP; capability++) {
        if (bit(sets->ambient, capability) && prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability, 0L, 0L) != 0)
            return -errno;
        if (bit(own->capabilities.bounding & ~sets->bounding, capability) && prctl(PR_CAPBSET_DROP, capability) != 0)
            return -errno;
    }
    /* execve clears SECBIT_KEEP_CAPS, which is the only one that needs no privilege. */
    if (((own->secure_bits ^ guest->secure_bits) & ~SECBIT_KEEP_CAPS) &&
        prctl(PR_SET_SECUREBITS, (unsigned long)guest->secure_bits) != 0)
        return -errno;
    return set_capabilities(sets->effective, sets->permitted, sets->inheritable);
}

struct confined_work {
    const struct credentials *own, *guest;
    int (*work)(void *context);
    void *context;
    int result;
};

static void *work_confined(void *context)
{
    struct confined_work *job = context;

    if (capability_limits_differ(job->own, job->guest))
        job->result = limit_capabilities(job->own, job->guest);
    if (job->result == 0 && job->guest->no_new_privileges)
        job->result = (int)host_result(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L));
    if (job->result == 0)
        job->result = job->work(job->context);
    return NULL;
}

/* The saved IDs need no limit, since execve replaces them with the effective ones. */
int host_rights_confine(const struct credentials *own, const struct credentials *guest, int (*work)(void *context),
                        void *context)
{
    if (!capability_limits_differ(own, guest) && own->no_new_privileges == guest->no_new_privileges)
        return work(context);

    struct confined_work job = { own, guest, work, context, 0 };
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;

    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    int error = pthread_create(&thread, &attributes, work_confined, &job);
    pthread_attr_destroy(&attributes);
    if (error)
        return -error;
    pthread_join(thread, NULL);
    return job.result;
}
