/* Looks things up in an ELF file's sections. */
#pragma once

#include <gelf.h>

/* The first section with the name or of the type, and its header; or null. */
Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header);
Elf_Scn *section_of_type(Elf *elf, unsigned type, GElf_Shdr *header);

/* The build ID among some notes, in hexadecimal; or null. Release it with free. */
char *build_id_in_notes(Elf_Data *notes);
