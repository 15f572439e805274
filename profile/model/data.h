/* A profile's table of data: the misses of each variable, stack, heap and mapped file. */
#pragma once

#include "profile/model/profile.h"

/* For each column of a datum's costs, the name of the event that it divides among the data. */
extern const char *const data_event_names[DATA_EVENT_COUNT];

/* The column of a datum's costs that goes with one of the profile's events, or PROFILE_NONE. */
uint32_t profile_data_column(const struct profile *profile, size_t event);

static inline bool datum_is_variable(const struct profile_datum *datum)
{
    return datum->kind == DATUM_VARIABLE || datum->kind == DATUM_THREAD_LOCAL;
}

static inline bool data_counts_are_zero(const struct data_counts *counts)
{
    return memcmp(counts, &(struct data_counts){ 0 }, sizeof *counts) == 0;
}

/* Puts `data` in order, adds up the rows that stand for the same datum, and drops those with no counts. */
void profile_order_data(struct profile *profile);
/* Leaves the profile with no table of data. Call it when costs are taken out that cannot be told apart by datum. */
void profile_drop_data(struct profile *profile);
