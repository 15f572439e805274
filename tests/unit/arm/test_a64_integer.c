/* AArch64 data processing and branches. Results are worked out from the manual's pseudocode. */
#include "tests/unit/rig/rig.h"

#include "cpu/arm/a64/state.h"

enum {
    N = 8,
    Z = 4,
    C = 2,
    V = 1,
};

#define OLD_X0 0xaaaaaaaaaaaaaaaa
#define MIN64 0x8000000000000000

static void reset(struct rig *rig, uint64_t x1, uint64_t x2, unsigned flags)
{
    rig_reset(rig, &aarch64_arch, "neoverse-n1", false);
    rig_set_register(rig, 0, OLD_X0);
    rig_set_register(rig, 1, x1);
    rig_set_register(rig, 2, x2);
    a64_set_nzcv(rig->cpu, flags << 28);
}

static void instructions_give_results_and_flags(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t x1, x2, x0;
        unsigned flags_before, flags_after;
    } cases[] = {
        { "add w0, w1, #1", 0x11000420, -1, 0, 0, 0, 0 },
        { "sub x0, x1, #1, lsl 12", 0xd1400420, 0x3000, 0, 0x2000, 0, 0 },
        { "adds w0, w1, w2", 0x2b020020, 0x7fffffff, 1, 0x80000000, 0, N | V },
        { "adds w0, w1, w2", 0x2b020020, 0x80000000, 0x80000000, 0, 0, Z | C | V },
        { "adds x0, x1, #1", 0xb1000420, -1, 0, 0, 0, Z | C },
        { "subs x0, x1, x2", 0xeb020020, MIN64, 1, MIN64 - 1, 0, C | V },
        { "cmp w1, #0", 0x7100003f, 0x80000000, 0, OLD_X0, 0, N | C },
        { "cmn x1, #0", 0xb100003f, 0, 0, OLD_X0, C, Z },
        { "neg x0, x2, asr 4", 0xcb8213e0, 0, -32, 2, 0, 0 },
        { "add x0, x1, w2, sxtb 2", 0x8b228820, 100, 0x1ff, 96, 0, 0 },
        { "add x0, x1, w2, uxtw 4", 0x8b225020, 0, -1, 0xffffffff0, 0, 0 },
        { "adcs x0, x1, x2", 0xba020020, -1, 0, 0, C, Z | C },
        { "sbcs w0, w1, w2", 0x7a020020, 5, 5, 0xffffffff, 0, N },
        { "ccmp x1, x2, #1, eq", 0xfa420021, 1, 2, OLD_X0, Z, N },
        { "ccmp x1, #3, #9, eq", 0xfa430829, 3, 0, OLD_X0, C, N | V },
        { "ccmn w1, #1, #0, al", 0x3a41e820, -1, 0, OLD_X0, 0, Z | C },
        { "csel x0, x1, x2, gt", 0x9a82c020, 1, 2, 1, N | V, N | V },
        { "csel x0, x1, x2, nv", 0x9a82f020, 1, 2, 1, 0, 0 },
        { "csinc w0, w1, w2, hi", 0x1a828420, 1, 7, 8, Z | C, Z | C },
        { "cset w0, lt", 0x1a9fa7e0, 0, 0, 1, V, V },
        { "csetm w0, eq", 0x5a9f13e0, 0, 0, 0xffffffff, Z, Z },
        { "cneg x0, x1, mi", 0xda815420, 5, 0, -5, N, N },
        { "msub x0, x1, x2, x1", 0x9b028420, 10, 3, -20, 0, 0 },
        { "smull x0, w1, w2", 0x9b227c20, 0xffffffff, 2, -2, 0, 0 },
        { "umull x0, w1, w2", 0x9ba27c20, -1, 2, 0x1fffffffe, 0, 0 },
        { "smulh x0, x1, x2", 0x9b427c20, MIN64, 4, -2, 0, 0 },
        { "umulh x0, x1, x2", 0x9bc27c20, -1, -1, -2, 0, 0 },
        { "udiv x0, x1, x2", 0x9ac20820, 7, 0, 0, 0, 0 },
        { "sdiv w0, w1, w2", 0x1ac20c20, 0x80000000, -1, 0x80000000, 0, 0 },
        { "sdiv x0, x1, x2", 0x9ac20c20, -7, 2, -3, 0, 0 },
        { "mov x0, #0x5555555555555555", 0xb200f3e0, 0, 0, 0x5555555555555555, 0, 0 },
        { "eor w0, w1, #0xc003c003", 0x52028c20, 1, 0, 0xc003c002, 0, 0 },
        { "ands x0, x1, #0x8000000000000001", 0xf2410420, -2, 0, MIN64, C | V, N },
        { "bics w0, w1, w2, ror 4", 0x6ae21020, 0x10000000, 1, 0, 0, Z },
        { "eon x0, x1, x2", 0xca220020, 1, 3, ~2ULL, 0, 0 },
        { "movn w0, #1, lsl 16", 0x12a00020, 0, 0, 0xfffeffff, 0, 0 },
        { "movk x0, #0x1234, lsl 32", 0xf2c24680, 0, 0, 0xaaaa1234aaaaaaaa, 0, 0 },
        { "movk w0, #0x1234", 0x72824680, 0, 0, 0xaaaa1234, 0, 0 },
        { "lsl w0, w1, #4", 0x531c6c20, 0x1f0000001, 0, 0x10, 0, 0 },
        { "asr w0, w1, #4", 0x13047c20, 0x80000000, 0, 0xf8000000, 0, 0 },
        { "ubfx x0, x1, #4, #8", 0xd3442c20, 0xabcd, 0, 0xbc, 0, 0 },
        { "ubfiz x0, x1, #4, #8", 0xd37c1c20, 0xabcd, 0, 0xcd0, 0, 0 },
        { "sbfx x0, x1, #4, #8", 0x93442c20, 0xabcd, 0, -0x44, 0, 0 },
        { "sbfiz x0, x1, #2, #32", 0x937e7c20, 0xffffffff, 0, -4, 0, 0 },
        { "sbfiz w0, w1, #8, #3", 0x13180820, 4, 0, 0xfffffc00, 0, 0 },
        { "bfi x0, x1, #8, #4", 0xb3780c20, 0xf1, 0, 0xaaaaaaaaaaaaa1aa, 0, 0 },
        { "bfxil w0, w1, #4, #8", 0x33042c20, 0x1234, 0, 0xaaaaaa23, 0, 0 },
        { "extr w0, w1, w2, #8", 0x13822020, 0x11223344, 0x55667788, 0x44556677, 0, 0 },
        { "lsr w0, w1, w2", 0x1ac22420, 0x100, 36, 0x10, 0, 0 },
        { "rbit w0, w1", 0x5ac00020, 3, 0, 0xc0000000, 0, 0 },
        { "rev16 x0, x1", 0xdac00420, 0x0102030405060708, 0, 0x0201040306050807, 0, 0 },
        { "rev32 x0, x1", 0xdac00820, 0x0102030405060708, 0, 0x0403020108070605, 0, 0 },
        { "clz w0, w1", 0x5ac01020, MIN64, 0, 32, 0, 0 },
        { "cls x0, x1", 0xdac01420, -1, 0, 63, 0, 0 },
        { "cls w0, w1", 0x5ac01420, 0xe0000000, 0, 2, 0, 0 },
        { "adr x0, .-3", 0x30ffffe0, 0, 0, RIG_CODE - 3, 0, 0 },
        { "mrs x0, nzcv", 0xd53b4200, 0, 0, 0xa0000000, N | C, N | C },
        { "msr nzcv, x1", 0xd51b4201, 0x5fffffff, 0, OLD_X0, N, Z | V },
        { "paciasp", 0xd503233f, 0, 0, OLD_X0, 0, 0 },
        { "bti c", 0xd503245f, 0, 0, OLD_X0, 0, 0 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, cases[i].x1, cases[i].x2, cases[i].flags_before);
        rig_step(rig, cases[i].word);

        unsigned flags = a64_get_nzcv(rig->cpu) >> 28;
        if (rig_register(rig, 0) != cases[i].x0 || flags != cases[i].flags_after)
            fail_msg("%s: x0 is %#lx with flags %x, expected %#lx with %x", cases[i].name, rig_register(rig, 0), flags,
                     cases[i].x0, cases[i].flags_after);
    }
}

static void register_31_is_sp_or_zero_by_instruction(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t x0, sp;
    } cases[] = {
        { "add x0, sp, #1", 0x910007e0, 0x1001, 0x1000 }, { "mov x0, xzr", 0xaa1f03e0, 0, 0x1000 },
        { "sub sp, sp, x1", 0xcb2163ff, OLD_X0, 0xfe1 },  { "add xzr, x1, x1", 0x8b01003f, OLD_X0, 0x1000 },
        { "cmp sp, #1", 0xf10007ff, OLD_X0, 0x1000 },     { "and sp, x1, #-16", 0x927cec3f, OLD_X0, 0x10 },
        { "tst x1, #-16", 0xf27cec3f, OLD_X0, 0x1000 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, 0x1f, 0, 0);
        rig_set_register(rig, A64_SP, 0x1000);
        rig_step(rig, cases[i].word);
        if (rig_register(rig, 0) != cases[i].x0 || rig_register(rig, A64_SP) != cases[i].sp)
            fail_msg("%s: x0 is %#lx and sp %#lx", cases[i].name, rig_register(rig, 0), rig_register(rig, A64_SP));
    }
}

/* In one block the builder folds the two into one comparison, which must mean what C's operators do. */
static void conditions_after_cmp_compare_the_operands(void **state)
{
    static const int64_t values[] = { INT64_MIN, -1, 0, INT64_MAX };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(values) * COUNT(values); i++) {
        int64_t a = values[i / COUNT(values)];
        int64_t b = values[i % COUNT(values)];

        reset(rig, a, b, 0);
        RIG_RUN(rig, 4, 0xeb02003f /* cmp x1, x2 */, 0x9a9fa7e3 /* cset x3, lt */, 0x9a9fd7e4 /* cset x4, gt */,
                0x9a9f87e5 /* cset x5, ls */, 0x9a9f37e6 /* cset x6, hs */);
        assert_int_equal(rig_register(rig, 3), a < b);
        assert_int_equal(rig_register(rig, 4), a > b);
        assert_int_equal(rig_register(rig, 5), (uint64_t)a <= (uint64_t)b);
        assert_int_equal(rig_register(rig, 6), (uint64_t)a >= (uint64_t)b);
    }
}

/* The check values of the two CRCs are those of the text "123456789". */
static void crcs_give_their_check_values(void **state)
{
    struct rig *rig = *state;

    reset(rig, 0x3837363534333231, '9', 0);
    RIG_RUN(rig, 4, 0x12800000 /* mov w0, #-1 */, 0x9ac14c03 /* crc32x w3, w0, x1 */,
            0x1ac24063 /* crc32b w3, w3, w2 */, 0x9ac15c04 /* crc32cx w4, w0, x1 */,
            0x1ac25084 /* crc32cb w4, w4, w2 */);
    assert_int_equal(rig_register(rig, 3), ~0xcbf43926U);
    assert_int_equal(rig_register(rig, 4), ~0xe3069283U);
}

static void branches_reach_their_targets(void **state)
{
    enum {
        NEXT = RIG_CODE + 4,
        BACK = RIG_CODE - 8,
        LINK = 0x2000
    };
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t x1, target, lr;
    } cases[] = {
        { "b .-8", 0x17fffffe, 0, BACK, LINK },
        { "bl .-8", 0x97fffffe, 0, BACK, NEXT },
        { "b.ne .-8", 0x54ffffc1, 0, BACK, LINK },
        { "b.eq .-8", 0x54ffffc0, 0, NEXT, LINK },
        { "b.nv .-8", 0x54ffffcf, 0, BACK, LINK },
        { "cbz w1, .-8", 0x34ffffc1, MIN64, BACK, LINK },
        { "cbz x1, .-8", 0xb4ffffc1, MIN64, NEXT, LINK },
        { "tbnz x1, #63, .-8", 0xb7ffffc1, MIN64, BACK, LINK },
        { "tbz x1, #33, .-8", 0xb60fffc1, 1ULL << 33, NEXT, LINK },
        { "br x1", 0xd61f0020, 0x3000, 0x3000, LINK },
        { "blr x30", 0xd63f03c0, 0, LINK, NEXT },
        { "ret", 0xd65f03c0, 0, LINK, LINK },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, cases[i].x1, 0, 0);
        rig_set_register(rig, A64_LR, LINK);
        RIG_RUN(rig, 4, cases[i].word);
        if (rig->cpu->location != cases[i].target || rig_register(rig, A64_LR) != cases[i].lr)
            fail_msg("%s: went to %#lx with lr %#lx", cases[i].name, rig->cpu->location, rig_register(rig, A64_LR));
    }
}

static void a_branch_to_an_unaligned_address_faults_there(void **state)
{
    struct rig *rig = *state;

    reset(rig, RIG_CODE + 2, 0, 0);
    assert_int_equal(RIG_RUN(rig, 4, 0xd61f0020 /* br x1 */).event, CPU_EVENT_MISALIGNED);
    assert_int_equal(rig->cpu->location, RIG_CODE + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(instructions_give_results_and_flags),
        RIG_TESTS(register_31_is_sp_or_zero_by_instruction),
        RIG_TESTS(conditions_after_cmp_compare_the_operands),
        RIG_TESTS(crcs_give_their_check_values),
        RIG_TESTS(branches_reach_their_targets),
        RIG_TESTS(a_branch_to_an_unaligned_address_faults_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
