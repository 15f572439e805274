/* The memory that a process's threads run in, and what is known of the code there. memory/space.h has the functions. */
#pragma once

#include "loader/layout/layout.h"
#include "sim/os/base/areas.h"

struct data_catalog;

/* What names the data of a space; see memory/data.h. It is all empty in a run that counts nothing by data. */
struct space_data {
    struct data_catalog *catalog;
    struct areas stacks;           /* Those of threads, apart from the space's first. */
    struct areas thread_locals;    /* Each thread's copy of the executable's thread-local variables. */
    struct range_map known_ranges; /* What has been worked out since the mappings last changed. */
};

struct address_space {
    unsigned references; /* Processes may share one. */
    struct guest_memory *memory;
    struct layout layout;
    const struct object *program; /* The executable that the space was made for. */
    struct space_data data;
    struct engine *engine;     /* Null until a thread has started in it. */
    struct engine_space *code; /* The engine's translations of this space's code. */

    uint64_t heap_start, heap_end;
    uint64_t mapping_top; /* Mappings are placed downwards from here. */
    uint64_t stack_bottom;
    uint64_t stack_top;
    uint64_t user_top;            /* The end of what a program may map. */
    uint64_t first_stack_pointer; /* The stack pointer that the program started with. */

    bool is_forked;             /* It is a copy of another, so its mappings may not be as their files have them. */
    bool reads_imply_execute;   /* Whatever is mapped readable is executable too. */
    struct areas files;         /* The ranges that show files. */
    struct areas not_forked;    /* Left out of a copy of the space. */
    struct areas wiped_on_fork; /* Zeros in a copy of the space. */
};
