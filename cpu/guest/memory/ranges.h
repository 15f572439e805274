/* A set of addresses, kept as ranges that neither overlap nor touch. A zeroed set is empty. */
#pragma once

#include "support/containers/range_map.h"

struct memory_range {
    uint64_t start, end;
};

struct range_set {
    struct range_map ranges; /* Of struct memory_range. */
};

bool range_set_has_all(const struct range_set *set, uint64_t start, uint64_t end);
bool range_set_has_any(const struct range_set *set, uint64_t start, uint64_t end);

void range_set_add(struct range_set *set, uint64_t start, uint64_t end);
void range_set_remove(struct range_set *set, uint64_t start, uint64_t end);
struct range_set range_set_copy(const struct range_set *set);
void range_set_free(struct range_set *set);
