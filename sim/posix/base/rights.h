/* Who a thread is, and what it may do. The functions are in credentials.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A thread's user IDs, or its group IDs. */
struct id_set {
    id_t real, effective, saved;
    id_t file_system;
};

/* A set has one bit for each of the host's CAP_ values; see capabilities(7). */
struct capability_sets {
    uint64_t effective, permitted, inheritable;
    uint64_t bounding, ambient;
};

/* Threads share these, so they never change once a thread has them. */
struct credentials {
    unsigned references;
    struct id_set user, group;
    struct capability_sets capabilities;
    unsigned secure_bits;
    bool no_new_privileges;
    bool differs_on_host; /* The host would grant them other things than it grants to sim. */
    size_t group_count;
    gid_t groups[]; /* The supplementary groups, in ascending order. */
};

static inline size_t credentials_size(size_t group_count)
{
    return sizeof(struct credentials) + group_count * sizeof(gid_t);
}

static inline uint64_t capability_bit(unsigned capability)
{
    return (uint64_t)1 << capability;
}
