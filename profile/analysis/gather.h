/*
 * Adds up the profiles that paths stand for. A directory stands for every sim.profile and sim.profile.N in or below it.
 *
 * No run may count twice. A file is taken once however often it is named. A sum lists the fingerprints of its runs, so
 * that it is recognised beside its parts wherever they have been moved or copied.
 */
#pragma once

#include "profile/model/profile.h"
#include "support/base/error.h"

struct gathered_profiles {
    struct profile *sum; /* With one input and no `result`, that profile as it is. Release it with profile_free. */
    size_t added;        /* How many files were added. */
    size_t passed_over;  /* How many files were skipped, because those that were added have their runs. */
    size_t repeated;     /* How many runs of one sum are equal to runs of another. They may be the same ones. */
};

/* `result` is null, or the file that the sum is to replace. It is an error if that would lose one of the inputs. */
bool profiles_gather(const char *const *paths, size_t count, const char *result, struct gathered_profiles *gathered,
                     struct error *err);
