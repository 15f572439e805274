/*
 * Registers in the protocol's terms: numbered through all groups, and written in hexadecimal in the guest's byte order.
 */
#pragma once

#include <stdio.h>

#include "cpu/bare/processor.h"

/* Writes the target description, which is the XML that tells GDB what registers there are. */
void gdb_describe_registers(const struct guest *guest, FILE *out);

/* Returns false if there is no such register. */
bool gdb_print_register(const struct cpu *cpu, uint64_t number, FILE *out);
/* Sets a register from the start of the text. Returns the rest, or null if there is no such register or no value. */
const char *gdb_parse_register(struct cpu *cpu, uint64_t number, const char *text);
