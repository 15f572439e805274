/*
 * A thread's users, groups and capabilities, as credentials(7) describes them. A repeatable run starts as an ordinary
 * user, who can change next to nothing. Under `exec` a guest starts with sim's credentials, and may give up some. The
 * host then holds it to the rest; see host_rights.h.
 */
#pragma once

#include <linux/capability.h>

#include "sim/posix/base/state.h"

#define ALL_CAPABILITIES (capability_bit(CAP_LAST_CAP + 1) - 1)

/* Those of the run's first thread. */
struct credentials *credentials_create(const struct kernel *kernel);
struct credentials *credentials_retain(struct credentials *credentials);
/* Accepts null. */
void credentials_release(struct credentials *credentials);

static inline const struct credentials *credentials_of(const struct thread *thread)
{
    return posix_thread(thread)->credentials;
}

/* Those of the process's first thread. A zombie keeps them. */
static inline const struct credentials *credentials_of_process(const struct process *process)
{
    return posix_process(process)->credentials;
}

/* ---- Changing them ---- */

/* A copy of the thread's, to change and then commit. It has room for this many supplementary groups. */
struct credentials *credentials_draft(const struct thread *thread, size_t group_count);

/* Gives the thread the draft, unless the host refuses its IDs. It takes over the draft even then. */
int credentials_commit(struct thread *thread, struct credentials *draft);

/* Sets no_new_privs, in the calling thread or another. */
void credentials_forbid_new_privileges(struct thread *thread);

/* What execve does. Set-user-ID bits and the capabilities of files count for nothing, as on a nosuid mount. */
void credentials_enter_program(struct thread *thread);

/* ---- Acting with them on the host ---- */

/* From now on the host sees these credentials, or sim's own for null. After an error it sees sim's own. */
int credentials_show_to_host(struct kernel *kernel, struct credentials *credentials);

/* Gives the result of `start`, whose host program inherits the thread's rights and no more. */
int credentials_pass_to_host_program(const struct thread *thread, int (*start)(void *context), void *context);

/* ---- Checks ---- */

static inline bool thread_is_capable(const struct thread *thread, unsigned capability)
{
    return credentials_of(thread)->capabilities.effective & capability_bit(capability);
}

/* `wanted` has R_OK, W_OK and X_OK. It takes the bits of `mode` for the owner, the group or others. */
bool credentials_mode_allows(mode_t mode, bool is_owner, bool is_member, int wanted);
bool credentials_have_group(const struct credentials *credentials, gid_t group);

/* The part of kill(2)'s rule that compares users. */
bool credentials_user_may_signal(const struct id_set *user, const struct process *receiver);

/* The rule of kill(2). */
bool credentials_may_signal(const struct thread *sender, const struct process *receiver, int signal);

/* Whether the thread may change the process's priority, policy or affinity. */
bool credentials_may_schedule(const struct thread *thread, const struct process *process);

/* Whether all of the process's IDs are the thread's real ones. */
bool credentials_are_same_user(const struct thread *thread, const struct process *process);

/* Whether the thread may reach into the process's memory and descriptors: the access mode check of ptrace(2). */
bool credentials_may_inspect(const struct thread *thread, const struct process *process);
