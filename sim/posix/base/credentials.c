/* Makes, changes and compares credentials. */
#include "sim/posix/base/credentials.h"

#include <linux/securebits.h>

#include "sim/posix/base/host_rights.h"
#include "support/base/alloc.h"

static struct credentials *create_virtual_user(void)
{
    struct credentials *user = alloc_zeroed(1, credentials_size(1));

    user->user = user->group = (struct id_set){ VIRTUAL_USER_ID, VIRTUAL_USER_ID, VIRTUAL_USER_ID, VIRTUAL_USER_ID };
    user->capabilities.bounding = ALL_CAPABILITIES;
    user->groups[user->group_count++] = VIRTUAL_USER_ID;
    return user;
}

struct credentials *credentials_create(const struct kernel *kernel)
{
    return credentials_retain(kernel->repeatable ? create_virtual_user() : host_rights_read());
}

struct credentials *credentials_retain(struct credentials *credentials)
{
    credentials->references++;
    return credentials;
}

void credentials_release(struct credentials *credentials)
{
    if (credentials && --credentials->references == 0)
        free(credentials);
}

/* ---- Acting with them on the host ---- */

int credentials_show_to_host(struct kernel *kernel, struct credentials *credentials)
{
    struct posix_kernel *posix = posix_kernel(kernel);

    if (posix->shown_credentials) {
        host_rights_resume(posix->first_credentials, posix->shown_credentials);
        credentials_release(posix->shown_credentials);
        posix->shown_credentials = NULL;
    }
    if (!credentials || !credentials->differs_on_host)
        return 0;

    int error = host_rights_assume(posix->first_credentials, credentials);
    if (error == 0)
        posix->shown_credentials = credentials_retain(credentials);
    return error;
}

int credentials_pass_to_host_program(const struct thread *thread, int (*start)(void *context), void *context)
{
    const struct credentials *first = posix_kernel(kernel_of(thread))->first_credentials;
    if (!kernel_of(thread)->repeatable)
        return host_rights_confine(first, credentials_of(thread), start, context);

    /* The virtual user stands for sim's, and has only one right to give up. */
    struct credentials limited = *first;
    limited.no_new_privileges = credentials_of(thread)->no_new_privileges;
    return host_rights_confine(first, &limited, start, context);
}

/* ---- Changing them ---- */

struct credentials *credentials_draft(const struct thread *thread, size_t group_count)
{
    const struct credentials *old = credentials_of(thread);
    struct credentials *draft = alloc_zeroed(1, credentials_size(MAX(group_count, old->group_count)));

    memcpy(draft, old, credentials_size(old->group_count));
    draft->references = 1;
    return draft;
}

static bool acts_as_another(const struct id_set *old, const struct id_set *wanted)
{
    return old->effective != wanted->effective || old->file_system != wanted->file_system;
}

static void install(struct thread *thread, struct credentials *draft)
{
    struct posix_process *process = posix_process(thread->process);
    const struct credentials *old = credentials_of(thread);

    /* Its memory may hold what only the former user was to know. */
    if (acts_as_another(&old->user, &draft->user) || acts_as_another(&old->group, &draft->group)) {
        process->is_undumpable = true;
        process->family.parent_death_signal = 0;
    }
    credentials_release(posix_thread(thread)->credentials);
    posix_thread(thread)->credentials = draft;
    if (thread == thread->process->threads.items[0]) {
        credentials_release(process->credentials);
        process->credentials = credentials_retain(draft);
    }
}

static void compare_with_host(const struct kernel *kernel, struct credentials *draft)
{
    draft->differs_on_host = !kernel->repeatable && host_rights_differ(posix_kernel(kernel)->first_credentials, draft);
}

int credentials_commit(struct thread *thread, struct credentials *draft)
{
    compare_with_host(kernel_of(thread), draft);

    int error = credentials_show_to_host(kernel_of(thread), draft);
    if (error < 0)
        credentials_release(draft);
    else
        install(thread, draft);
    return error;
}

void credentials_forbid_new_privileges(struct thread *thread)
{
    struct credentials *draft = credentials_draft(thread, 0);

    draft->no_new_privileges = true;
    install(thread, draft);
}

/* The rules are those of "Transformation of capabilities during execve()" in capabilities(7). */
void credentials_enter_program(struct thread *thread)
{
    struct credentials *draft = credentials_draft(thread, 0);
    struct capability_sets *sets = &draft->capabilities;
    bool root_is_special = !(draft->secure_bits & SECBIT_NOROOT);
    bool is_set_id = draft->user.effective != draft->user.real || draft->group.effective != draft->group.real;
    bool is_effective_root = root_is_special && draft->user.effective == 0;
    bool is_root = is_effective_root || (root_is_special && draft->user.real == 0);
    uint64_t granted = is_root ? sets->bounding | sets->inheritable : 0;

    granted &= posix_kernel(kernel_of(thread))->first_credentials->capabilities.permitted;
    if (draft->no_new_privileges)
        granted &= sets->permitted;
    if (is_set_id)
        sets->ambient = 0;
    sets->permitted = granted | sets->ambient;
    sets->effective = is_effective_root ? sets->permitted : sets->ambient;
    draft->user.saved = draft->user.file_system = draft->user.effective;
    draft->group.saved = draft->group.file_system = draft->group.effective;
    draft->secure_bits &= ~SECBIT_KEEP_CAPS;

    compare_with_host(kernel_of(thread), draft);
    install(thread, draft);
    posix_process(thread->process)->is_undumpable = is_set_id;
}

/* ---- Checks ---- */

bool credentials_mode_allows(mode_t mode, bool is_owner, bool is_member, int wanted)
{
    unsigned granted = is_owner ? bits(mode, 8, 6) : is_member ? bits(mode, 5, 3) : bits(mode, 2, 0);
    return (wanted & ~granted) == 0;
}

bool credentials_have_group(const struct credentials *credentials, gid_t group)
{
    for (size_t i = 0; i < credentials->group_count; i++)
        if (credentials->groups[i] == group)
            return true;
    return credentials->group.file_system == group;
}

bool credentials_user_may_signal(const struct id_set *user, const struct process *receiver)
{
    const struct id_set *theirs = &credentials_of_process(receiver)->user;

    return user->real == theirs->real || user->real == theirs->saved || user->effective == theirs->real ||
           user->effective == theirs->saved;
}

bool credentials_may_signal(const struct thread *sender, const struct process *receiver, int signal)
{
    return receiver == sender->process || thread_is_capable(sender, CAP_KILL) ||
           credentials_user_may_signal(&credentials_of(sender)->user, receiver) ||
           (signal == SIGCONT && family_of(receiver)->session_id == family_of(sender->process)->session_id);
}

bool credentials_may_schedule(const struct thread *thread, const struct process *process)
{
    const struct id_set *ours = &credentials_of(thread)->user, *theirs = &credentials_of_process(process)->user;

    return process == thread->process || ours->effective == theirs->real || ours->effective == theirs->effective ||
           thread_is_capable(thread, CAP_SYS_NICE);
}

static bool are_all(const struct id_set *ids, id_t id)
{
    return ids->real == id && ids->effective == id && ids->saved == id;
}

bool credentials_are_same_user(const struct thread *thread, const struct process *process)
{
    const struct credentials *ours = credentials_of(thread), *theirs = credentials_of_process(process);
    return are_all(&theirs->user, ours->user.real) && are_all(&theirs->group, ours->group.real);
}

bool credentials_may_inspect(const struct thread *thread, const struct process *process)
{
    const struct credentials *ours = credentials_of(thread), *theirs = credentials_of_process(process);

    if (process == thread->process || thread_is_capable(thread, CAP_SYS_PTRACE))
        return true;
    return credentials_are_same_user(thread, process) && !posix_process(process)->is_undumpable &&
           !(theirs->capabilities.permitted & ~ours->capabilities.permitted);
}
