/* Gives a new profile's instructions their source lines. */
#pragma once

#include "loader/catalog/catalog.h"
#include "profile/model/profile.h"

/* The profile was built from this catalog. An object with damaged debug information gets a warning, and no lines. */
void profile_add_places(struct profile *profile, const struct catalog *catalog, void (*warn)(const char *text));
