/* The ELF machines that we run, and what the loader needs to know about each. */
#pragma once

#include "cpu/calls/functions/skim.h"
#include "loader/elf/attributes.h"
#include "loader/elf/image.h"

struct attribute_scheme {
    unsigned section_type;
    const char *vendor;
    const char *(*choose_core)(const struct attributes *attributes);
};

struct elf_machine {
    unsigned e_machine, elf_class;
    enum image_machine machine;
    const struct arch *arch;
    const char *default_core;                  /* For a file that has no build attributes. */
    const struct attribute_scheme *attributes; /* Null where they do not say what a binary needs. */

    const struct skimmer *skimmer;
    unsigned goroutine_register; /* Where Go's runtime keeps `g`. */

    /* What tools align code with, besides zeros. Each list ends with 0. */
    const uint32_t *padding_halfwords, *padding_words;
};

/* Null if we do not run it. */
const struct elf_machine *elf_machine_find(unsigned e_machine);

/* How many of the bytes, which lie at the address, are alignment padding before anything else comes. */
size_t elf_machine_padding(const struct elf_machine *machine, const uint8_t *bytes, size_t size, uint64_t address,
                           bool big_endian);
