/* An ELF executable or library: what to map, what it runs on, and where its functions are, at link-time addresses. */
#pragma once

#include <sys/stat.h>

#include "cpu/calls/functions/functions.h"
#include "cpu/lift/arch.h"
#include "support/base/error.h"
#include "support/containers/array.h"

enum image_machine {
    IMAGE_ARM,
    IMAGE_PPC,
    IMAGE_AARCH64,
    IMAGE_PPC64,
};

struct image_segment {
    uint64_t address;
    uint64_t load_address; /* Where a board keeps its bytes, for start-up code to copy. */
    uint64_t memory_size;
    uint64_t file_size;
    uint64_t file_offset;
    unsigned access; /* enum memory_access */
};

struct image_function {
    char *name; /* As in the symbol table. Code that no symbol covers is named by object and offset. */
    uint64_t start, end;
    uint32_t local_entry; /* This and the next two are as in struct function_range. */
    uint8_t role, task_register;
    bool borrows_name; /* From a block of names, or another function. Otherwise the image frees it. */
    bool is_local;
    bool is_unnamed;
    bool is_indirect;
    bool may_hold_several; /* Nothing says where it ends, and other routines may lie inside it. */
    bool is_later_part;    /* More of the function at `whole`: its cold part, or what follows a nested one. */
    uint32_t whole;
    uint32_t source_file; /* As its symbol's. */
};

/* Narrows the search for an address. A zeroed one covers none. */
struct function_index {
    uint64_t start;
    unsigned shift; /* From an offset to its bucket. */
    size_t bucket_count;
    uint32_t *firsts; /* For each bucket, and one more: the first function that ends after its start. */
};

struct image_symbol {
    const char *name;
    uint64_t address, size; /* Of its code, even where the symbol table points to a descriptor. */
    uint32_t local_entry;
    uint32_t source_file; /* For a local symbol, a number that those of one source file share; otherwise 0. */
    bool is_typed;        /* A function, rather than a bare label. */
    bool is_indirect;     /* An ifunc. */
    uint8_t binding;      /* STB_LOCAL and so on. */
};

/* A file with DWARF in it. It stays mapped, so a rebuild during the run does not disturb its lines. */
struct dwarf_source {
    struct Elf *elf; /* Null if there is no such file. */
    char *path;
    struct stat status;      /* As it was when the file was found. */
    const char *object_path; /* These two say where its split files may be. */
    const struct debug_search *search;
};

struct image {
    char *name; /* The file's name without its directory. */
    char *path; /* On the host: absolute, with no links. Null if it has none. */
    enum image_machine machine;
    unsigned abi_version;     /* On 64-bit PowerPC, 1 for ELFv1 and 2 for ELFv2. Otherwise 0. */
    struct guest guest;       /* With no core. */
    const char *default_core; /* From the build attributes. */
    bool is_for_microcontroller;
    bool is_position_independent;
    bool is_dynamic_loader;
    bool has_old_arm_abi;
    bool has_executable_stack;
    bool predates_stack_header; /* It has no PT_GNU_STACK, and so may expect to run any memory that it can read. */
    uint64_t entry;             /* The location of the first instruction. */
    uint64_t entry_toc;         /* In ELFv1, what r2 starts with. */
    uint64_t header_entry;      /* For AT_ENTRY. In ELFv1, the address of the descriptor that holds the two above. */
    uint64_t program_headers;   /* Their address, size and count, for the auxiliary vector. */
    unsigned program_header_size, program_header_count;
    char *build_id;    /* In hexadecimal, or null. */
    uint32_t checksum; /* With the name and the size, it tells one file from another. */

    char *interpreter, *soname; /* Each may be null. */
    ARRAY(char *) needed;       /* The libraries that it names. */

    const uint8_t *bytes; /* The whole file. Every segment lies inside it. */
    size_t size;
    ARRAY(struct image_segment) segments;
    ARRAY(struct image_function) functions; /* Sorted and disjoint, and covering all of the code. */
    struct function_index function_index;
    ARRAY(struct image_symbol) symbols;             /* By address, and the most familiar of several aliases first. */
    char *symbol_names, *mini_names, *offset_names; /* Blocks of text, from which symbols and functions borrow. */
    bool has_all_symbols;                           /* It was not stripped, or its debug file was found. */
    struct Elf *elf;

    /* Entering the catalog fills these in. Each may be null. */
    struct Elf *debug_elf; /* Its separate debug file, which has been checked against it. */
    struct Elf *mini_elf;  /* Failing that, the one in its .gnu_debugdata, unpacked into `mini_bytes`. */
    void *mini_bytes;
    struct dwarf_source dwarf; /* Its own file, or one of those. */
};

/* Opens a program. Fails with ERROR_NOT_FOUND or ERROR_CANNOT_RUN, and one line that says what the file is. */
struct image *image_open(const char *path, const char *name, struct error *err);
/* These take a shared library too. The second does not look for an entry point, and leaves the descriptor open. */
struct image *image_open_library(const char *path, const char *name, struct error *err);
struct image *image_read_library(int fd, const char *name, struct error *err);
/* Fills in `symbols` and `functions`, which opening leaves empty. */
void image_read_functions(struct image *image);
/* Reading touches most pages of a file, and would keep them all resident. Those that are needed again come back. */
void image_release_pages(const struct image *image);
/* An object with no file, such as the kernel's helper page. Add its functions, with allocated names, in order. */
struct image *image_create_synthetic(const char *name);
void image_close(struct image *image);

/* Whether its code can run beside that of a program for this processor. */
bool image_suits(const struct image *image, const struct guest *guest);
/* The address after its last segment. */
uint64_t image_end(const struct image *image);
/* The first that holds the address in memory, or null. */
const struct image_segment *image_segment_at(const struct image *image, uint64_t address);
/* Null unless the file holds all of these bytes. */
const uint8_t *image_bytes_at(const struct image *image, uint64_t address, uint64_t size);

/* An address that every call of a code symbol reaches: in ELFv2, its local entry. Any alias will do. */
bool image_find_symbol(const struct image *image, const char *name, uint64_t *address);
