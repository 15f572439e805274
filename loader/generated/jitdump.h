/* Reads perf's jitdump format, as tools/perf/Documentation/jitdump-specification.txt in Linux describes it. */
#pragma once

#include "loader/generated/names.h"

/* A zeroed one is at the start of a file. */
struct jitdump {
    bool has_header, big_endian;
    bool is_damaged;     /* Nothing after the damage can be read. */
    struct map by_index; /* Of the names, for code that moves. */
    owned_texts names;
};

/* Adds the names in whole records, which may point into the bytes, and gives how many bytes those records take. */
size_t jitdump_read(struct jitdump *dump, const uint8_t *bytes, size_t size, code_name_list *names);
void jitdump_free(struct jitdump *dump);
