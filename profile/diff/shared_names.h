/*
 * A linker may give identical functions one copy of their code. It may do so in only one of two builds, or choose
 * another of the names for the copy in each. A comparison counts all that share code in either profile as one function,
 * so that no cost seems to come or go.
 */
#pragma once

#include "profile/model/profile.h"

/* A function that shares code. The names form a union-find forest, whose roots name the groups. */
struct shared_name {
    char *name;
    size_t leader; /* The index of an earlier name in its group; for a root, its own index. */
};

typedef ARRAY(struct shared_name) shared_names;

shared_names shared_names_find(const struct profile *old, const struct profile *new);
void shared_names_free(shared_names *names);

/* The name that a function is compared under, without the suffix of a compiler's copy. Release it with free. */
char *shared_names_leader(const shared_names *names, const char *symbol);

/* Adds a member's names to the aliases of the function that is compared under `name`. */
void shared_names_add_member(struct aliases *aliases, const char *name, const struct profile_function *member);
