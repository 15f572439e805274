/* The memory that a process's threads run in, and what is known of the code there. memory/space.h has the functions. */
#pragma once

#include "cpu/guest/memory/ranges.h"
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

/* The pages that count as being in memory; see pages/residency.h. */
struct residency {
    struct range_set resident; /* As far as anyone has looked. It may also have addresses that are not mapped. */
    struct range_set forked;   /* Those that were resident at a fork, and so may be shared with another space. */
    uint64_t peak;             /* The largest resident size that has been measured. */
    uint64_t next_measure;     /* The count of page faults from which the peak is worth measuring again. */
};

struct address_space {
    unsigned references; /* Processes may share one. */
    struct guest_memory *memory;
    uint64_t page_size; /* The size that the guest is told of: a multiple of MEMORY_PAGE_SIZE. */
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

    bool is_forked;              /* It is a copy of another, so its mappings may not be as their files have them. */
    bool reads_imply_execute;    /* Whatever is mapped readable is executable too. */
    struct areas files;          /* The ranges that show files. */
    struct range_map file_tails; /* See pages/file_tails.h. */
    struct range_map vm_flags;   /* See pages/vm_flags.h. */
    ARRAY(char *) vma_names;     /* See pages/vma_names.h. */
    unsigned default_vm_flags;   /* Those that every new mapping gets. */
    size_t mappings_to_spare;    /* The space is at least so far below its limit; see pages/vma.h. */
    struct residency residency;
};

static inline uint64_t whole_pages(const struct address_space *space, uint64_t size)
{
    return align_up(size, space->page_size);
}

static inline uint64_t start_of_page(const struct address_space *space, uint64_t address)
{
    return align_down(address, space->page_size);
}

static inline bool is_page_aligned(const struct address_space *space, uint64_t address)
{
    return address % space->page_size == 0;
}
