/* Which IDs a thread may take, and what that does to its capabilities. */
#include "sim/posix/process/identity.h"

#include <linux/securebits.h>

#include "sim/os/abi/marshal.h"

const struct id_set *identity_of(const struct thread *thread, enum id_kind kind)
{
    return kind == ID_OF_USER ? &credentials_of(thread)->user : &credentials_of(thread)->group;
}

static bool is_privileged(const struct thread *thread, enum id_kind kind)
{
    return thread_is_capable(thread, kind == ID_OF_USER ? CAP_SETUID : CAP_SETGID);
}

static bool has_id(const struct id_set *ids, id_t id)
{
    return id == ids->real || id == ids->effective || id == ids->saved;
}

static id_t id_or(id_t id, id_t otherwise)
{
    return id == ID_UNCHANGED ? otherwise : id;
}

/* See "Effect of user ID changes on capabilities" in capabilities(7). */
static void follow_user(struct credentials *draft, const struct id_set *old)
{
    const uint64_t for_files = capability_bit(CAP_CHOWN) | capability_bit(CAP_DAC_OVERRIDE) |
                               capability_bit(CAP_DAC_READ_SEARCH) | capability_bit(CAP_FOWNER) |
                               capability_bit(CAP_FSETID) | capability_bit(CAP_LINUX_IMMUTABLE) |
                               capability_bit(CAP_MAC_OVERRIDE) | capability_bit(CAP_MKNOD);
    struct capability_sets *sets = &draft->capabilities;
    const struct id_set *wanted = &draft->user;

    if (has_id(old, 0) && !has_id(wanted, 0)) {
        sets->ambient = 0;
        if (!(draft->secure_bits & SECBIT_KEEP_CAPS))
            sets->permitted = sets->effective = 0;
    }
    if ((old->effective == 0) != (wanted->effective == 0))
        sets->effective = wanted->effective == 0 ? sets->permitted : 0;
    else if ((old->file_system == 0) != (wanted->file_system == 0))
        sets->effective = (sets->effective & ~for_files) | (wanted->file_system == 0 ? sets->permitted & for_files : 0);
}

static int change(struct thread *thread, enum id_kind kind, struct id_set ids)
{
    struct credentials *draft = credentials_draft(thread, 0);

    *(kind == ID_OF_USER ? &draft->user : &draft->group) = ids;
    if (!(draft->secure_bits & SECBIT_NO_SETUID_FIXUP))
        follow_user(draft, &credentials_of(thread)->user);
    return credentials_commit(thread, draft);
}

int identity_set(struct thread *thread, enum id_kind kind, id_t id)
{
    const struct id_set *old = identity_of(thread, kind);

    if (id == ID_UNCHANGED)
        return -EINVAL;
    if (is_privileged(thread, kind))
        return change(thread, kind, (struct id_set){ id, id, id, id });
    if (id != old->real && id != old->saved)
        return -EPERM;
    return change(thread, kind, (struct id_set){ old->real, id, old->saved, id });
}

int identity_set_two(struct thread *thread, enum id_kind kind, id_t real, id_t effective)
{
    const struct id_set *old = identity_of(thread, kind);
    struct id_set wanted = { .real = id_or(real, old->real), .effective = id_or(effective, old->effective) };
    bool is_allowed = (wanted.real == old->real || wanted.real == old->effective) && has_id(old, wanted.effective);
    bool saves = real != ID_UNCHANGED || (effective != ID_UNCHANGED && effective != old->real);

    wanted.saved = saves ? wanted.effective : old->saved;
    wanted.file_system = wanted.effective;
    return is_allowed || is_privileged(thread, kind) ? change(thread, kind, wanted) : -EPERM;
}

int identity_set_three(struct thread *thread, enum id_kind kind, id_t real, id_t effective, id_t saved)
{
    const struct id_set *old = identity_of(thread, kind);
    struct id_set wanted = {
        .real = id_or(real, old->real),
        .effective = id_or(effective, old->effective),
        .saved = id_or(saved, old->saved),
        .file_system = id_or(effective, old->effective),
    };
    bool is_allowed = has_id(old, wanted.real) && has_id(old, wanted.effective) && has_id(old, wanted.saved);

    return is_allowed || is_privileged(thread, kind) ? change(thread, kind, wanted) : -EPERM;
}

id_t identity_set_for_files(struct thread *thread, enum id_kind kind, id_t id)
{
    struct id_set old = *identity_of(thread, kind);

    if (id != ID_UNCHANGED && (has_id(&old, id) || is_privileged(thread, kind)))
        change(thread, kind, (struct id_set){ old.real, old.effective, old.saved, id });
    return old.file_system;
}

static int compare_groups(const void *a, const void *b)
{
    return COMPARE(*(const gid_t *)a, *(const gid_t *)b);
}

int identity_set_groups(struct thread *thread, uint32_t count, uint64_t address)
{
    if (!thread_is_capable(thread, CAP_SETGID))
        return -EPERM;
    if (count > NGROUPS_MAX)
        return -EINVAL;

    struct credentials *draft = credentials_draft(thread, count);
    for (uint64_t i = 0, group; i < count; i++) {
        if (guest_read_uint(thread, address + i * sizeof(gid_t), sizeof(gid_t), &group) < 0) {
            credentials_release(draft);
            return -EFAULT;
        }
        draft->groups[i] = group;
    }
    draft->group_count = count;
    qsort(draft->groups, count, sizeof(gid_t), compare_groups);
    return credentials_commit(thread, draft);
}
