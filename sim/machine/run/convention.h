/*
 * Where each ABI puts a function's scalar arguments and its result. The sources are ARM's two procedure call standards,
 * and the System V ABI's supplements for 32-bit and 64-bit PowerPC.
 */
#pragma once

#include "loader/image/image.h"

enum {
    CONVENTION_MAX_ARGUMENTS = 32,
};

struct call_argument {
    bool is_real;
    unsigned size;    /* In bytes: 4 or 8. */
    uint64_t integer; /* Unless `is_real`. */
    double real;
};

/* What a function has returned, read as each type that it may have. */
struct return_value {
    uint64_t word, int64;
    float as_float;
    double as_double;
};

/* The bytes that a call puts at the callee's stack pointer: the ABI's frame header, then any arguments. */
struct call_frame {
    uint64_t address;
    size_t size;
    uint8_t bytes[64 + CONVENTION_MAX_ARGUMENTS * 2 * sizeof(uint64_t)];
};

/* Sets the argument registers, and lowers the stack pointer to the frame, which the caller is to copy there. */
void convention_pass(const struct image *program, struct cpu *cpu, const struct call_argument *arguments, size_t count,
                     struct call_frame *frame);

struct return_value convention_collect(const struct image *program, const struct cpu *cpu);
