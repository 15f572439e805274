/* AArch64 scalar floating point. Results are worked out from the manual's pseudocode. */
#include "tests/unit/rig/rig.h"

#include "cpu/arm/a64/state.h"

enum {
    IOC = 1 << 0,
    DZC = 1 << 1,
    OFC = 1 << 2,
    UFC = 1 << 3,
    IXC = 1 << 4,
    IDC = 1 << 7,

    FZ16 = 1 << 19,
    ROUND_UP = 1 << 22,
    ROUND_DOWN = 2 << 22,
    FZ = 1 << 24,
    DN = 1 << 25,
    AHP = 1 << 26,
};

/* Singles. */
#define ONE 0x3f800000
#define TWO 0x40000000
#define TWO_AND_A_HALF 0x40200000
#define THREE 0x40400000
#define QUIET_NAN 0x7fc00001
#define SIGNALLING_NAN 0x7f800002
#define MINUS 0x80000000

/* The first operand goes to both V1 and X1. */
static struct a64_state *reset(struct rig *rig, uint64_t first, uint64_t second, uint32_t fpcr)
{
    rig_reset(rig, &aarch64_arch, "neoverse-n1", false);
    struct a64_state *registers = a64_state(rig->cpu);

    registers->x[0] = -1;
    registers->x[1] = first;
    registers->vectors[0] = (struct a64_vector){ -1, -1 };
    registers->vectors[1] = (struct a64_vector){ first, -1 };
    registers->vectors[2] = (struct a64_vector){ second, -1 };
    a64_set_fpcr(rig->cpu, fpcr);
    return registers;
}

static void operations_give_results_and_exceptions(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t first, second, result;
        uint32_t fpcr, fpsr;
    } cases[] = {
        { "fmov d0, #-0.125", 0x1e781000, 0, 0, 0xbfc0000000000000, 0, 0 },
        { "fmov h0, #31.0", 0x1ee7f000, 0, 0, 0x4fc0, 0, 0 },
        { "fmov h0, w1", 0x1ee70020, 0x12345678, 0, 0x5678, 0, 0 },
        { "fneg s0, s1", 0x1e214020, SIGNALLING_NAN, 0, MINUS | SIGNALLING_NAN, 0, 0 },
        { "fabs h0, h1", 0x1ee0c020, 0xffffbc00, 0, 0x3c00, 0, 0 },
        { "fadd s0, s1, s2", 0x1e222820, ONE, 1, ONE + 1, ROUND_UP, IXC },
        { "fadd s0, s1, s2", 0x1e222820, ONE, 1, ONE, FZ, IDC },
        { "fadd s0, s1, s2", 0x1e222820, QUIET_NAN, SIGNALLING_NAN, 0x7fc00002, 0, IOC },
        { "fadd s0, s1, s2", 0x1e222820, QUIET_NAN, ONE, 0x7fc00000, DN, 0 },
        { "fadd h0, h1, h2", 0x1ee22820, 0x7bff, 0x7bff, 0x7c00, 0, OFC | IXC },
        { "fadd h0, h1, h2", 0x1ee22820, 1, 1, 0, FZ16, 0 },
        { "fsub s0, s1, s2", 0x1e223820, ONE, ONE, MINUS, ROUND_DOWN, 0 },
        { "fdiv s0, s1, s2", 0x1e221820, ONE, MINUS, 0xff800000, 0, DZC },
        { "fmul s0, s1, s2", 0x1e220820, 0x00800000, 0x3f000000, 0, FZ, UFC },
        { "fnmul s0, s1, s2", 0x1e228820, QUIET_NAN, ONE, MINUS | QUIET_NAN, 0, 0 },
        { "fsqrt d0, d1", 0x1e61c020, 0xbff0000000000000, 0, 0x7ff8000000000000, 0, IOC },
        { "fmsub s0, s1, s1, s2", 0x1f018820, TWO, ONE, MINUS | THREE, 0, 0 },
        { "fmsub s0, s1, s2, s2", 0x1f028820, QUIET_NAN, ONE, MINUS | QUIET_NAN, 0, 0 },
        { "fnmadd s0, s1, s2, s2", 0x1f220820, TWO, ONE, MINUS | THREE, 0, 0 },
        { "fnmsub s0, s1, s1, s2", 0x1f218820, TWO, ONE, THREE, 0, 0 },
        { "fmax s0, s1, s2", 0x1e224820, QUIET_NAN, ONE, QUIET_NAN, 0, 0 },
        { "fmaxnm s0, s1, s2", 0x1e226820, QUIET_NAN, ONE, ONE, 0, 0 },
        { "fmin s0, s1, s2", 0x1e225820, 0, MINUS, MINUS, 0, 0 },
        { "fcsel s0, s1, s2, eq", 0x1e220c20, ONE, TWO, TWO, 0, 0 },
        { "frintn s0, s1", 0x1e244020, TWO_AND_A_HALF, 0, TWO, ROUND_UP, 0 },
        { "frinta s0, s1", 0x1e264020, TWO_AND_A_HALF, 0, THREE, 0, 0 },
        { "frinta s0, s1", 0x1e264020, 0x3effffff, 0, 0, ROUND_UP, 0 }, /* Just below a half. */
        { "frinta s0, s1", 0x1e264020, MINUS | TWO_AND_A_HALF, 0, MINUS | THREE, ROUND_UP, 0 },
        { "frinta s0, s1", 0x1e264020, 0, 0, 0, ROUND_DOWN, 0 },
        { "frinta s0, s1", 0x1e264020, MINUS, 0, MINUS, 0, 0 },
        { "frinta s0, s1", 0x1e264020, 0x7f800000, 0, 0x7f800000, 0, 0 },
        { "frintx s0, s1", 0x1e274020, TWO_AND_A_HALF, 0, THREE, ROUND_UP, IXC },
        { "fcvt d0, s1", 0x1e22c020, ONE, 0, 0x3ff0000000000000, 0, 0 },
        { "fcvt s0, h1", 0x1ee24020, 0x7c00, 0, 0x47800000, AHP, 0 },
        { "scvtf s0, w1", 0x1e220020, 0xffffffff, 0, MINUS | ONE, 0, 0 },
        { "ucvtf s0, x1", 0x9e230020, -1, 0, 0x5f800000, 0, IXC },
        { "scvtf s0, w1, #1", 0x1e02fc20, 5, 0, TWO_AND_A_HALF, 0, 0 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct a64_vector *v0 = reset(rig, cases[i].first, cases[i].second, cases[i].fpcr)->vectors;
        rig_step(rig, cases[i].word);
        if (v0->low != cases[i].result || v0->high != 0 || a64_get_fpsr(rig->cpu) != cases[i].fpsr)
            fail_msg("case %zu, %s: v0 is %016lx%016lx, FPSR %#x", i, cases[i].name, v0->high, v0->low,
                     a64_get_fpsr(rig->cpu));
    }
}

static void conversions_to_integers_round_and_saturate(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint64_t operand, x0;
        uint32_t fpsr;
    } cases[] = {
        { "fcvtzs w0, s1", 0x1e380020, MINUS | TWO_AND_A_HALF, 0xfffffffe, IXC },
        { "fcvtms x0, s1", 0x9e300020, MINUS | TWO_AND_A_HALF, -3, IXC },
        { "fcvtau x0, s1", 0x9e250020, TWO_AND_A_HALF, 3, IXC },
        { "fcvtzu w0, s1", 0x1e390020, MINUS | ONE, 0, IOC },
        { "fcvtzs w0, s1", 0x1e380020, 0x4f000000, 0x7fffffff, IOC },
        { "fcvtzs x0, s1", 0x9e380020, QUIET_NAN, 0, IOC },
        { "fcvtzs w0, s1, #4", 0x1e18f020, TWO_AND_A_HALF, 40, 0 },
        { "fmov w0, s1", 0x1e260020, 0x1122334455667788, 0x55667788, 0 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, cases[i].operand, 0, 0);
        rig_step(rig, cases[i].word);
        if (rig_register(rig, 0) != cases[i].x0 || a64_get_fpsr(rig->cpu) != cases[i].fpsr)
            fail_msg("%s: x0 is %#lx, FPSR %#x", cases[i].name, rig_register(rig, 0), a64_get_fpsr(rig->cpu));
    }
}

static void comparisons_set_nzcv(void **state)
{
    static const struct {
        const char *name;
        uint32_t word;
        uint32_t first, second, nzcv, fpsr;
    } cases[] = {
        { "fcmp s1, s2", 0x1e222020, ONE, TWO, 0x8, 0 },
        { "fcmp s1, s2", 0x1e222020, TWO, ONE, 0x2, 0 },
        { "fcmp s1, #0.0", 0x1e202028, MINUS, ONE, 0x6, 0 },
        { "fcmp s1, s2", 0x1e222020, QUIET_NAN, ONE, 0x3, 0 },
        { "fcmpe s1, s2", 0x1e222030, QUIET_NAN, ONE, 0x3, IOC },
        { "fccmpe s1, s2, #9, ne", 0x1e221439, QUIET_NAN, ONE, 0x3, IOC },
        { "fccmpe s1, s2, #9, eq", 0x1e220439, QUIET_NAN, ONE, 0x9, 0 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        reset(rig, cases[i].first, cases[i].second, 0);
        rig_step(rig, cases[i].word);
        if (a64_get_nzcv(rig->cpu) >> 28 != cases[i].nzcv || a64_get_fpsr(rig->cpu) != cases[i].fpsr)
            fail_msg("%s: NZCV is %#x, FPSR %#x", cases[i].name, a64_get_nzcv(rig->cpu), a64_get_fpsr(rig->cpu));
    }
}

static void fmov_to_the_top_half_keeps_the_bottom(void **state)
{
    struct rig *rig = *state;
    const struct a64_state *registers = reset(rig, 5, 6, 0);

    RIG_RUN(rig, 4, 0x9eaf0022 /* fmov v2.d[1], x1 */, 0x9eae0040 /* fmov x0, v2.d[1] */);
    assert_int_equal(registers->vectors[2].low, 6);
    assert_int_equal(registers->vectors[2].high, 5);
    assert_int_equal(registers->x[0], 5);
}

static void status_registers_act_within_a_block(void **state)
{
    struct rig *rig = *state;
    const struct a64_state *registers = reset(rig, ONE, 1, 0);

    rig_set_register(rig, 3, ROUND_UP | 0x9f00); /* No trap can be enabled. */
    rig_set_register(rig, 4, 0xf8000000 | DZC);
    RIG_RUN(rig, 4, 0xd51b4403 /* msr fpcr, x3 */, 0xd51b4424 /* msr fpsr, x4 */, 0x1e222820 /* fadd s0, s1, s2 */,
            0xd53b4405 /* mrs x5, fpcr */, 0xd53b4426 /* mrs x6, fpsr */);
    assert_int_equal(registers->vectors[0].low, ONE + 1);
    assert_int_equal(registers->x[5], ROUND_UP);
    assert_int_equal(registers->x[6], 0xf8000000 | DZC | IXC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(operations_give_results_and_exceptions),
        RIG_TESTS(conversions_to_integers_round_and_saturate),
        RIG_TESTS(comparisons_set_nzcv),
        RIG_TESTS(fmov_to_the_top_half_keeps_the_bottom),
        RIG_TESTS(status_registers_act_within_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
