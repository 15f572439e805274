/*
 * Where each ABI puts a function's scalar arguments and its result. The sources are ARM's two procedure call standards,
 * and the System V ABI's supplements for 32-bit and 64-bit PowerPC.
 */
#pragma once

#include "loader/image/image.h"
#include "sim/machine/sim.h"

enum {
    CONVENTION_MAX_ARGUMENTS = 32,
};

/* The bytes that a call puts at the callee's stack pointer: the ABI's frame header, then any arguments. */
struct call_frame {
    uint64_t address;
    size_t size;
    uint8_t bytes[64 + CONVENTION_MAX_ARGUMENTS * 2 * sizeof(uint64_t)];
};

/* Sets the argument registers, and lowers the stack pointer to the frame, which the caller is to copy there. */
void convention_pass(const struct image *program, struct cpu *cpu, const struct sim_argument *arguments, size_t count,
                     struct call_frame *frame);

/* Reads the result in each of its possible types, once the function has returned. */
void convention_collect(const struct image *program, const struct cpu *cpu, struct sim_result *result);
