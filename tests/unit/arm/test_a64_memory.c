/* AArch64 loads, stores and atomics. Results are worked out from the manual's pseudocode. */
#include "tests/unit/rig/rig.h"

#include "cpu/arm/a64/state.h"

enum {
    BASE = RIG_DATA + 0x20,
};

/* The two doublewords at BASE before a test. */
#define FIRST 0xa7a6a5a4a3a2a1a0
#define SECOND 0xafaeadacabaaa9a8

/* X1 holds BASE, and the byte at RIG_DATA + n is 0x80 + n. */
static void reset(struct rig *rig, uint64_t x0, uint64_t x2)
{
    rig_reset(rig, &aarch64_arch, "neoverse-n1", false);
    for (unsigned i = 0; i < 0x80; i++)
        rig->data[i] = 0x80 + i;
    rig_set_register(rig, 0, x0);
    rig_set_register(rig, 1, BASE);
    rig_set_register(rig, 2, x2);
}

static uint64_t doubleword(const struct rig *rig, uint64_t address)
{
    return read_uint(rig->data + (address - RIG_DATA), 8, false);
}

static void accesses_change_registers_and_memory(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t x0_before, x2, x0;
        int64_t base_change;
        uint64_t memory;
    } cases[] = {
        { "ldr x0, [x1, #8]", 0xf9400420, 0, 0, SECOND, 0, FIRST },
        { "ldrb w0, [x1, #1]", 0x39400420, -1, 0, 0xa1, 0, FIRST },
        { "ldrsb w0, [x1], #-1", 0x38dff420, 0, 0, 0xffffffa0, -1, FIRST },
        { "ldrsh x0, [x1, #2]!", 0x78802c20, 0, 0, 0xffffffffffffa3a2, 2, FIRST },
        { "ldursw x0, [x1, #-1]", 0xb89ff020, 0, 0, 0xffffffffa2a1a09f, 0, FIRST },
        { "ldr w0, [x1, w2, sxtw 2]", 0xb862d820, 0, 0xffffffff, 0x9f9e9d9c, 0, FIRST },
        { "ldrh w0, [x1, x2]", 0x78626820, 0, 3, 0xa4a3, 0, FIRST },
        { "ldtrh w0, [x1, #1]", 0x78401820, 0, 0, 0xa2a1, 0, FIRST },
        { "ldpsw x3, x0, [x1], #-8", 0x68ff0023, 0, 0, 0xffffffffa7a6a5a4, -8, FIRST },
        { "ldnp x3, x0, [x1, #-8]", 0xa87f8023, 0, 0, FIRST, 0, FIRST },
        { "strh w0, [x1, #2]", 0x79000420, 0x123456, 0, 0x123456, 0, 0xa7a6a5a43456a1a0 },
        { "str xzr, [x1], #16", 0xf801043f, 1, 0, 1, 16, 0 },
        { "stp w0, w2, [x1]", 0x29000820, 1, 2, 1, 0, 0x200000001 },
        { "stp x0, x2, [x1, #-8]!", 0xa9bf8820, 1, 2, 1, -8, 2 },
        { "prfm pldl1keep, [x2]", 0xf9800040, 1, 0, 1, 0, FIRST },
        { "ldapr w0, [x1]", 0xb8bfc020, 0, 0, 0xa3a2a1a0, 0, FIRST },
        { "stlrb w0, [x1]", 0x089ffc20, 1, 0, 1, 0, 0xa7a6a5a4a3a2a101 },
        { "stxr w0, x2, [x1]", 0xc8007c22, 0, 0, 1, 0, FIRST },
        { "casal x0, x2, [x1]", 0xc8e0fc22, FIRST, 5, FIRST, 0, 5 },
        { "cas x0, x2, [x1]", 0xc8a07c22, 4, 5, FIRST, 0, FIRST },
        { "casb w0, w2, [x1]", 0x08a07c22, 0xffa0, 5, 0xa0, 0, 0xa7a6a5a4a3a2a105 },
        { "ldaddb w2, w0, [x1]", 0x38220020, 0, 0x61, 0xa0, 0, 0xa7a6a5a4a3a2a101 },
        { "ldclrh w2, w0, [x1]", 0x78221020, 0, 0xff, 0xa1a0, 0, 0xa7a6a5a4a3a2a100 },
        { "ldsmaxb w2, w0, [x1]", 0x38224020, 0, 1, 0xa0, 0, 0xa7a6a5a4a3a2a101 },
        { "ldumaxb w2, w0, [x1]", 0x38226020, 0, 0x101, 0xa0, 0, FIRST },
        { "swp x0, x0, [x1]", 0xf8208020, 9, 0, FIRST, 0, 9 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, cases[i].x0_before, cases[i].x2);
        rig_step(rig, cases[i].word);
        if (rig_register(rig, 0) != cases[i].x0 || rig_register(rig, 1) != (uint64_t)(BASE + cases[i].base_change) ||
            doubleword(rig, BASE) != cases[i].memory)
            fail_msg("%s: x0 is %#lx, x1 %#lx and memory %#lx", cases[i].name, rig_register(rig, 0),
                     rig_register(rig, 1), doubleword(rig, BASE));
    }
}

static void vector_loads_zero_the_rest_of_the_register(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t low, high;
    } cases[] = {
        { "ldr b0, [x1]", 0x3d400020, 0xa0, 0 },           { "ldr h0, [x1, #2]", 0x7d400420, 0xa3a2, 0 },
        { "ldr s0, [x1, #4]", 0xbd400420, 0xa7a6a5a4, 0 }, { "ldr d0, [x1, #8]", 0xfd400420, SECOND, 0 },
        { "ldr q0, [x1]", 0x3dc00020, FIRST, SECOND },     { "ldp q1, q0, [x1, #-16]", 0xad7f8021, FIRST, SECOND },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, 0, 0);
        struct a64_vector *v0 = &a64_state(rig->cpu)->vectors[0];
        *v0 = (struct a64_vector){ -1, -1 };
        rig_step(rig, cases[i].word);
        if (v0->low != cases[i].low || v0->high != cases[i].high)
            fail_msg("%s: v0 is %016lx%016lx", cases[i].name, v0->high, v0->low);
    }
}

static void a_store_exclusive_succeeds_once(void **state)
{
    struct rig *rig = *state;

    reset(rig, 5, 6);
    RIG_RUN(rig, 4, 0xc87f9825 /* ldaxp x5, x6, [x1] */, 0xc8238820 /* stlxp w3, x0, x2, [x1] */,
            0xc8047c3f /* stxr w4, xzr, [x1] */);
    assert_int_equal(rig_register(rig, 6), SECOND);
    assert_int_equal(rig_register(rig, 3), 0);
    assert_int_equal(rig_register(rig, 4), 1);
    assert_int_equal(doubleword(rig, BASE), 5);
    assert_int_equal(doubleword(rig, BASE + 8), 6);
}

static void a_thread_switch_fails_a_store_exclusive(void **state)
{
    struct rig *rig = *state;

    reset(rig, 0, 0);
    rig_step(rig, 0xc85f7c25 /* ldxr x5, [x1] */);
    a64_clear_exclusive(rig->cpu);
    rig_step(rig, 0xc8007c22 /* stxr w0, x2, [x1] */);
    assert_int_equal(rig_register(rig, 0), 1);
    assert_int_equal(doubleword(rig, BASE), FIRST);
}

static void casp_needs_both_halves_to_match(void **state)
{
    struct rig *rig = *state;

    reset(rig, 0, FIRST);
    rig_step(rig, 0x48227c24 /* casp x2, x3, x4, x5, [x1] */);
    assert_int_equal(doubleword(rig, BASE), FIRST);
    assert_int_equal(rig_register(rig, 3), SECOND);

    rig_step(rig, 0x48227c24 /* casp x2, x3, x4, x5, [x1] */);
    assert_int_equal(doubleword(rig, BASE), 0);
    assert_int_equal(doubleword(rig, BASE + 8), 0);
}

static void a_fault_leaves_the_registers_alone(void **state)
{
    enum {
        END = RIG_DATA + RIG_AREA_SIZE
    };
    static const struct {
        const char *name;
        uint32_t word;
        enum cpu_event event;
        uint64_t x2;
    } cases[] = {
        { "ldp x0, x3, [x2], #16", 0xa8c10c40, CPU_EVENT_DATA_FAULT, END - 8 },
        { "str x0, [x2, #8]!", 0xf8008c40, CPU_EVENT_DATA_FAULT, END - 8 },
        { "ldr x0, [x2]", 0xf9400040, CPU_EVENT_DATA_FAULT, 0x7fff00000000 + RIG_DATA },
        { "cas x0, x3, [x2]", 0xc8a07c43, CPU_EVENT_DATA_FAULT, RIG_CODE },
        { "ldxr w0, [x2]", 0x885f7c40, CPU_EVENT_MISALIGNED, BASE + 2 },
        { "ldxp x0, x3, [x2]", 0xc87f0c40, CPU_EVENT_MISALIGNED, BASE + 8 },
        { "ldadd x3, x0, [x2]", 0xf8230040, CPU_EVENT_MISALIGNED, BASE + 4 },
        { "ldapr x0, [x2]", 0xf8bfc040, CPU_EVENT_MISALIGNED, BASE + 4 },
        { "stxr w0, x3, [x2]", 0xc8007c43, CPU_EVENT_MISALIGNED, BASE + 4 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, 7, cases[i].x2);
        enum cpu_event event = RIG_RUN(rig, 4, cases[i].word).event;
        if (event != cases[i].event || rig_register(rig, 0) != 7 || rig_register(rig, 2) != cases[i].x2)
            fail_msg("%s: event %d, x0 %#lx, x2 %#lx", cases[i].name, event, rig_register(rig, 0),
                     rig_register(rig, 2));
    }
}

static void dc_zva_clears_the_block_that_dczid_describes(void **state)
{
    static const uint8_t zeros[32];
    struct rig *rig = *state;

    reset(rig, 0, BASE + 5);
    rig->core.cache_block_size = sizeof zeros;
    RIG_RUN(rig, 4, 0xd53b00e0 /* mrs x0, dczid_el0 */, 0xd50b7422 /* dc zva, x2 */);
    assert_int_equal(4 << rig_register(rig, 0), sizeof zeros);
    assert_int_equal(rig->data[0x1f], 0x9f);
    assert_memory_equal(rig->data + 0x20, zeros, sizeof zeros);
    assert_int_equal(rig->data[0x40], 0xc0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(accesses_change_registers_and_memory),
        RIG_TESTS(vector_loads_zero_the_rest_of_the_register),
        RIG_TESTS(a_store_exclusive_succeeds_once),
        RIG_TESTS(a_thread_switch_fails_a_store_exclusive),
        RIG_TESTS(casp_needs_both_halves_to_match),
        RIG_TESTS(a_fault_leaves_the_registers_alone),
        RIG_TESTS(dc_zva_clears_the_block_that_dczid_describes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
