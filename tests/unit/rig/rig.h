/*
 * Runs a few instructions on a bare processor. A test registers itself once for each engine with RIG_TESTS, gets its
 * rig from cmocka's state, calls rig_reset, sets registers through `cpu`, and runs code.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cpu/engine/engine.h"
#include "cpu/timing/core/core.h"

enum {
    RIG_CODE = 0x10000, /* Readable and executable. */
    RIG_DATA = 0x40000, /* Readable and writable. All other addresses fault. */
    RIG_AREA_SIZE = 0x10000,
};

struct rig {
    enum engine_kind kind;
    struct core core;
    struct guest guest;
    struct guest_memory *memory;
    struct cpu *cpu;
    uint64_t mode;   /* Added to the code's address to make its location: 1 for Thumb. */
    uint8_t *data;   /* The bytes at RIG_DATA. */
    struct cost ran; /* By the last run. */
};

/* Gives a new processor and zeroed memory. Change `guest` afterwards if code and data differ in byte order. */
void rig_reset(struct rig *rig, const struct arch *arch, const char *core, bool big_endian);

/*
 * Puts `count` units of `unit_size` bytes at RIG_CODE and runs them until control reaches their end, which gives
 * CPU_EVENT_STOP_ADDRESS, or something else stops them. A branch out of the code area gives CPU_EVENT_FETCH_FAULT with
 * the target as the cpu's location.
 */
struct engine_stop rig_run(struct rig *rig, const uint32_t *units, size_t count, unsigned unit_size);

#define RIG_RUN(rig, unit_size, ...) \
    rig_run(rig, (const uint32_t[]){ __VA_ARGS__ }, COUNT(((const uint32_t[]){ __VA_ARGS__ })), unit_size)

/* Runs one 32-bit instruction, which must retire and go on to the next. */
void rig_step(struct rig *rig, uint32_t word);

uint64_t rig_register(const struct rig *rig, unsigned number);
void rig_set_register(struct rig *rig, unsigned number, uint64_t value);

int rig_set_up_interp(void **state);
int rig_set_up_jit(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(name, test, set_up) ((struct CMUnitTest){ name, test, set_up, rig_tear_down, NULL })
#define RIG_TESTS(test) \
    RIG_TEST(#test " (interp)", test, rig_set_up_interp), RIG_TEST(#test " (jit)", test, rig_set_up_jit)
