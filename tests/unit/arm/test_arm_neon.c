/* NEON, with results worked out from the manual and encodings from the GNU assembler. */
#include <string.h>

#include "cpu/arm/a32/state.h"
#include "cpu/arm/common/features.h"
#include "support/containers/array.h"
#include "tests/unit/rig/rig.h"

enum {
    ARM,
    THUMB,

    IOC = 1 << 0,
    IXC = 1 << 4,
    IDC = 1 << 7,
    FZ16 = 1 << 19,
    ROUND_UP = 1 << 22,
    QC = 1 << 27,
};

static struct arm_cpu *start(struct rig *rig, const char *core, unsigned mode, bool big_endian)
{
    rig_reset(rig, &arm_arch, core, big_endian);
    rig->mode = mode;
    for (unsigned i = 0; i < 64; i++)
        rig->data[i] = i;
    return arm_cpu_of(rig->cpu);
}

/* Takes the A32 encoding. Thumb's differs in the first byte, unless it is among the coprocessor instructions. */
static struct engine_stop run_one(struct rig *rig, uint32_t encoding)
{
    uint32_t first_byte = encoding >> 24;

    if (rig->mode == ARM)
        return RIG_RUN(rig, 4, encoding);
    if (first_byte == 0xf2 || first_byte == 0xf3)
        first_byte = first_byte == 0xf2 ? 0xef : 0xff;
    else if (first_byte == 0xf4)
        first_byte = 0xf9;
    return RIG_RUN(rig, 2, first_byte << 8 | bits(encoding, 23, 16), encoding & 0xffff);
}

static void expect_registers(const char *name, const struct arm_cpu *arm, const uint64_t *expected, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (arm->d[i] != expected[i])
            fail_msg("%s: d%u is %#lx, expected %#lx", name, i, arm->d[i], expected[i]);
    }
}

static void results_and_status_in_both_instruction_sets(void **state)
{
    static const struct {
        const char *name;
        uint32_t encoding;
        uint64_t before[6]; /* From d0 on. */
        uint64_t after[2];
        uint32_t controls, raised;
    } cases[] = {
        /* clang-format off */
        /* A doubleword leaves the other half of its quadword alone, and takes no notice of it. */
        { "vadd.i8 d0, d2, d4", 0xf2020804, { 9, 7, 0x00ff7f01, 1, 0x00010101, 1 }, { 0x00008002, 7 }, 0, 0 },
        { "vqadd.s16 d0, d2, d4", 0xf2120014, { 0, 0, 1, 0x7fff, 1, 1 }, { 2, 0 }, 0, 0 },
        { "vqadd.s16 q0, q1, q2", 0xf2120054, { 0, 0, 1, 0x7fff, 1, 1 }, { 2, 0x7fff }, 0, QC },

        { "vshl.s32 d0, d2, d4", 0xf2240402, { 0, 0, 0x8000000000000003, 0, 0xff00000104 },
          { 0xc000000000000030 }, 0, 0 },
        { "vmull.u8 q0, d1, d0", 0xf3810c00, { 0x020000000000ff03, 0x050000000000ff02 },
          { 0xfe010006, 10ULL << 48 }, 0, 0 },
        { "vqrshrun.s16 d0, q1, #4", 0xf38c0852, { 0, 7, 0x80007fffffff0018, 0x30 }, { 0x0300ff0002, 7 }, 0, QC },
        { "vmul.i16 d0, d2, d4[2]", 0xf2920864, { 0, 0, 0x400030002, 0, 0x1000090009 }, { 0x4000300020 }, 0, 0 },
        { "vmvn.i32 q0, #0x12ffff", 0xf2810d72, { 0 }, { 0xffed0000ffed0000, 0xffed0000ffed0000 }, 0, 0 },
        { "vzip.16 d0, d1", 0xf3b60181, { 0x0003000200010000, 0x000d000c000b000a },
          { 0x000b0001000a0000, 0x000d0003000c0002 }, 0, 0 },
        { "vtbx.8 d0, {d1-d3}, d4", 0xf3b10a44, { 0xeeeeeeee, 0x11, 0x22, 0x33ULL << 56, 0xffffffff18170800 },
          { 0xee332211, 0x11 }, 0, 0 },
        { "vsdot.s8 d0, d2, d4[1]", 0xfe220d24, { 100, 0, 0x020180ff, 0, 0x0403020100000000 }, { 0xffffff6e }, 0, 0 },
        { "vmull.p64 q0, d2, d4", 0xf2a20e04, { 0, 0, 0x8000000000000003, 0, 3 }, { 0x8000000000000005, 1 }, 0, 0 },
        { "sha1h.32 q0, q1", 0xf3b902c2, { 9, 9, 0x900000007, 9 }, { 0xc0000001, 0 }, 0, 0 },

        /* Whatever the FPSCR says, NEON flushes singles to zero, gives the default NaN, and rounds to nearest. */
        { "vadd.f32 d0, d2, d4", 0xf2020d04, { 0, 0, 1, 0, 1 }, { 0 }, 0, IDC },
        { "vadd.f32 d0, d2, d4", 0xf2020d04, { 0, 0, 0xff800123 }, { 0x7fc00000 }, 0, IOC },
        { "vadd.f32 d0, d2, d4", 0xf2020d04, { 0, 0, 0x3f800000, 0, 0x33800000 }, { 0x3f800000 }, ROUND_UP, IXC },
        { "vadd.f16 d0, d2, d4", 0xf2120d04, { 0, 0, 1, 0, 1 }, { 2 }, 0, 0 },
        { "vadd.f16 d0, d2, d4", 0xf2120d04, { 0, 0, 1, 0, 1 }, { 0 }, FZ16, 0 },

        /* The square of 1 + 2^-12 ends in 2^-24, which only the fused instruction keeps. */
        { "vmla.f32 d0, d2, d2", 0xf2020d12, { 0xbf801000, 0, 0x3f800800 }, { 0 }, 0, IXC },
        { "vfma.f32 d0, d2, d2", 0xf2020c12, { 0xbf801000, 0, 0x3f800800 }, { 0x33800000 }, 0, 0 },
        { "vcvt.s32.f32 d0, d2, #4", 0xf2bc0f12, { 0, 0, 0xc0200000 }, { 0xffffffd8 }, 0, 0 },
        /* clang-format on */
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        for (unsigned mode = ARM; mode <= THUMB; mode++) {
            struct arm_cpu *arm = start(rig, "neoverse-n1", mode, false);
            memcpy(arm->d, cases[i].before, sizeof cases[i].before);
            arm_set_fpscr(arm, cases[i].controls);

            assert_int_equal(run_one(rig, cases[i].encoding).event, CPU_EVENT_STOP_ADDRESS);
            expect_registers(cases[i].name, arm, cases[i].after, COUNT(cases[i].after));
            if (arm_get_fpscr(arm) != (cases[i].controls | cases[i].raised))
                fail_msg("%s: the FPSCR is %#x", cases[i].name, arm_get_fpscr(arm));
        }
    }
}

/* No core has both NEON and BE32, so qemu-user cannot judge that pair. Memory holds the bytes 0, 1, 2 and so on. */
static void loads_keep_lane_0_first_in_every_byte_order(void **state)
{
    static const struct {
        const char *name;
        uint32_t encoding;
        unsigned advance;
        uint64_t little_endian[3], big_endian[3];
    } cases[] = {
        /* clang-format off */
        { "vld1.8 {d0}, [r0]", 0xf420070f, 0, { 0x0706050403020100 }, { 0x0706050403020100 } },
        { "vld1.64 {d1-d2}, [r0]!", 0xf4201acd, 16,
          { 0, 0x0706050403020100, 0x0f0e0d0c0b0a0908 }, { 0, 0x0001020304050607, 0x08090a0b0c0d0e0f } },
        { "vld2.16 {d0, d2}, [r0], r1", 0xf4200941, 100,
          { 0x0d0c090805040100, 0, 0x0f0e0b0a07060302 }, { 0x0c0d080904050001, 0, 0x0e0f0a0b06070203 } },
        { "vld3.16 {d0[1], d1[1], d2[1]}, [r0]!", 0xf4a0064d, 6,
          { 0x01000000, 0x03020000, 0x05040000 }, { 0x00010000, 0x02030000, 0x04050000 } },
        { "vld1.32 {d1[], d2[]}, [r0]!", 0xf4a01cad, 4,
          { 0, 0x0302010003020100, 0x0302010003020100 }, { 0, 0x0001020300010203, 0x0001020300010203 } },
        /* clang-format on */
    };
    enum {
        LITTLE,
        BE8,
        BE32,
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        for (unsigned order = LITTLE; order <= BE32; order++) {
            for (unsigned mode = ARM; mode <= THUMB; mode++) {
                struct arm_cpu *arm = start(rig, "cortex-a7", mode, order != LITTLE);
                rig->guest.big_endian_code = order == BE32;
                arm->r[0] = RIG_DATA;
                arm->r[1] = 100;

                assert_int_equal(run_one(rig, cases[i].encoding).event, CPU_EVENT_STOP_ADDRESS);
                expect_registers(cases[i].name, arm, order == LITTLE ? cases[i].little_endian : cases[i].big_endian, 3);
                assert_int_equal(arm->r[0], RIG_DATA + cases[i].advance);
            }
        }
    }
}

/* qemu-user never checks for more than 16 bytes. */
static void an_address_must_be_as_aligned_as_the_instruction_says(void **state)
{
    static const struct {
        const char *name;
        uint32_t encoding;
        unsigned alignment;
    } cases[] = {
        { "vld1.16 {d0[0]}, [r0:16]!", 0xf4a0041d, 2 },
        { "vst2.16 {d0[0], d1[0]}, [r0:32]!", 0xf480051d, 4 },
        { "vld4.32 {d0[], d1[], d2[], d3[]}, [r0:64]!", 0xf4a00f9d, 8 },
        { "vld4.32 {d0[], d1[], d2[], d3[]}, [r0:128]!", 0xf4a00fdd, 16 },
        { "vld1.8 {d0-d3}, [r0:256]!", 0xf420023d, 32 },
        { "vld2.8 {d0-d3}, [r0:256]!", 0xf420033d, 32 },
        { "vst4.8 {d0-d3}, [r0:256]!", 0xf400003d, 32 },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct arm_cpu *arm = start(rig, "cortex-a7", ARM, false);
        uint32_t misaligned = RIG_DATA + cases[i].alignment / 2;

        arm->r[0] = misaligned;
        struct engine_stop stop = run_one(rig, cases[i].encoding);
        if (stop.event != CPU_EVENT_MISALIGNED || stop.argument != misaligned || arm->r[0] != misaligned)
            fail_msg("%s: no precise fault at half its alignment", cases[i].name);

        arm->r[0] = RIG_DATA + cases[i].alignment;
        assert_int_equal(run_one(rig, cases[i].encoding).event, CPU_EVENT_STOP_ADDRESS);
    }
}

static void what_cannot_run_changes_nothing(void **state)
{
    static const struct {
        const char *name;
        uint32_t encoding;
        const char *core;
        enum cpu_event event;
        enum arm_feature feature;
    } cases[] = {
        { "vadd.f32 to an odd quadword", 0xf2021d44, "cortex-a7", CPU_EVENT_UNDEFINED, 0 },
        { "vswp with an odd quadword", 0xf3b20043, "cortex-a7", CPU_EVENT_UNDEFINED, 0 },
        { "vld4.8 {d29-d32}, [r0]!", 0xf460d00d, "cortex-a7", CPU_EVENT_UNDEFINED, 0 },
        { "vtbl.8 d0, {d31-d32}, d0", 0xf3bf0980, "cortex-a7", CPU_EVENT_UNDEFINED, 0 },
        { "vmaxnm.f32 d0, d2, d4", 0xf3020f14, "cortex-a7", CPU_EVENT_MISSING_FEATURE, ARM_V8 },
        { "vmull.p64 q0, d2, d4", 0xf2a20e04, "cortex-a7", CPU_EVENT_MISSING_FEATURE, ARM_PMULL },
        { "vqrdmlah.s16 d0, d2, d4", 0xf3120b14, "cortex-a53", CPU_EVENT_MISSING_FEATURE, ARM_RDM },
        { "vneg.f16 d0, d2", 0xf3b50782, "cortex-a53", CPU_EVENT_MISSING_FEATURE, ARM_FULLFP16 },
    };
    static const uint64_t registers[] = { 1, 2, 0x7f800001, 4, 5, 6 }; /* Arithmetic on them would raise flags. */
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct arm_cpu *arm = start(rig, cases[i].core, ARM, false);
        memcpy(arm->d, registers, sizeof registers);
        arm->r[0] = RIG_DATA;

        struct engine_stop stop = run_one(rig, cases[i].encoding);
        if (stop.event != cases[i].event || stop.argument != cases[i].feature)
            fail_msg("%s: the event is %d, with %lu", cases[i].name, stop.event, stop.argument);
        expect_registers(cases[i].name, arm, registers, COUNT(registers));
        assert_int_equal(arm->r[0], RIG_DATA);
        assert_int_equal(arm_get_fpscr(arm), 0);
    }
}

/* The bits are those of Linux's arch/arm/include/uapi/asm/hwcap.h. */
static void hardware_capabilities_follow_the_core(void **state)
{
    enum {
        NEON = 1 << 12,
        HALF_AND_DOT_PRODUCT = 7 << 22,
        CRYPTO_AND_CRC = 0x1f,
    };
    static const struct {
        const char *core;
        uint32_t hwcap, hwcap2;
    } cases[] = {
        { "arm926ej-s", 0, 0 },
        { "cortex-a7", NEON, 0 },
        { "cortex-a53", NEON, CRYPTO_AND_CRC },
        { "neoverse-n1", NEON | HALF_AND_DOT_PRODUCT, CRYPTO_AND_CRC },
    };
    struct rig *rig = *state;

    for (size_t i = 0; i < COUNT(cases); i++) {
        start(rig, cases[i].core, ARM, false);
        struct arch_capabilities capabilities = arm_arch.capabilities(&rig->core, false);
        assert_int_equal(capabilities.hwcap & (NEON | HALF_AND_DOT_PRODUCT), cases[i].hwcap);
        assert_int_equal(capabilities.hwcap2, cases[i].hwcap2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(results_and_status_in_both_instruction_sets),
        RIG_TESTS(loads_keep_lane_0_first_in_every_byte_order),
        RIG_TESTS(an_address_must_be_as_aligned_as_the_instruction_says),
        RIG_TESTS(what_cannot_run_changes_nothing),
        RIG_TESTS(hardware_capabilities_follow_the_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
