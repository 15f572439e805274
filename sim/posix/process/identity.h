/* The calls that change a thread's users and groups. One function serves a call for user IDs and its twin for groups.
 */
#pragma once

#include "sim/posix/base/credentials.h"

#define ID_UNCHANGED ((id_t)-1)

enum id_kind {
    ID_OF_USER,
    ID_OF_GROUP,
};

const struct id_set *identity_of(const struct thread *thread, enum id_kind kind);

/* As setuid. */
int identity_set(struct thread *thread, enum id_kind kind, id_t id);
/* As setreuid. */
int identity_set_two(struct thread *thread, enum id_kind kind, id_t real, id_t effective);
/* As setresuid. */
int identity_set_three(struct thread *thread, enum id_kind kind, id_t real, id_t effective, id_t saved);
/* As setfsuid, which gives the former ID whether or not it changes it. */
id_t identity_set_for_files(struct thread *thread, enum id_kind kind, id_t id);

/* As setgroups, for an array in the guest's memory. */
int identity_set_groups(struct thread *thread, uint32_t count, uint64_t address);
