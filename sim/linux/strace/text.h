/* Prints guest memory in quotes. If the memory cannot be read, nothing is printed and the result is false. */
#pragma once

#include "sim/os/abi/tables.h"

bool strace_print_string(FILE *out, const struct thread *thread, uint64_t address);
/* Only the first few bytes are shown. */
bool strace_print_bytes(FILE *out, const struct thread *thread, uint64_t address, uint64_t size);

/* Prints the names of a guest's flags, joined by |, and then any bits left over. */
void strace_print_flags(FILE *out, enum abi_id abi, const struct guest_flags *table, uint32_t value);
