/* Reads perf's jitdump format, as tools/perf/Documentation/jitdump-specification.txt in Linux describes it. */
#pragma once

#include "loader/generated/names.h"

/* The state of reading one file, which may still be growing. A zeroed one is at the start. */
struct jitdump {
    bool has_header, big_endian;
    bool is_damaged;     /* Nothing after the damage can be read. */
    struct map by_index; /* From a record's code_index to its name, for code that moves later. */
    owned_texts names;
};

/*
 * Reads the whole records at the start of the bytes, and gives how many bytes they take. It adds their names, which may
 * point into the bytes.
 */
size_t jitdump_read(struct jitdump *dump, const uint8_t *bytes, size_t size, code_name_list *names);
void jitdump_free(struct jitdump *dump);
