/* Classic BPF, as far as seccomp allows it. A program's input is a block of bytes, which it reads in 32-bit words. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the program ends on every path, and reads only words of its input and memory that it has written. */
bool bpf_is_valid(const struct sock_filter *program, size_t length, size_t input_size);

/* Runs a valid program, and gives what it returns. */
uint32_t bpf_run(const struct sock_filter *program, const uint32_t *input, size_t input_size);
