/* PowerPC's fixed-point instructions. Encodings are the GNU assembler's, and results follow the Power ISA's Book I. */
#include <inttypes.h>

#include "cpu/ppc/features.h"
#include "cpu/ppc/state.h"
#include "tests/unit/rig/rig.h"

#define SO 0x80000000
#define OV 0x40000000
#define CA 0x20000000
#define OV32 0x00080000
#define CA32 0x00040000

#define LT 0x80000000
#define GT 0x40000000
#define EQ 0x20000000
#define CR0_SO 0x10000000

/* r3 starts as UNTOUCHED, unless the case gives a value. */
struct integer_case {
    const char *name;
    uint32_t word;
    uint64_t r4, r5, result;
    uint32_t xer, cr;
    uint32_t xer_before, cr_before;
    uint64_t r3;
};

enum {
    UNTOUCHED = 0x2aaaaaaa,
};

static void check_cases(struct rig *rig, const struct integer_case *cases, size_t count)
{
    for (const struct integer_case *c = cases; c < cases + count; c++) {
        rig_set_register(rig, 0, UNTOUCHED);
        rig_set_register(rig, 3, c->r3 ? c->r3 : UNTOUCHED);
        rig_set_register(rig, 4, c->r4);
        rig_set_register(rig, 5, c->r5);
        ppc_set_xer(rig->cpu, c->xer_before);
        ppc_set_cr(rig->cpu, c->cr_before);
        rig_step(rig, c->word);

        uint64_t result = rig_register(rig, 3);
        if (result != c->result || ppc_get_xer(rig->cpu) != c->xer || ppc_get_cr(rig->cpu) != c->cr)
            fail_msg("%s on %" PRIx64 ", %" PRIx64 ": r3 %" PRIx64 ", XER %08x, CR %08x", c->name, c->r4, c->r5, result,
                     ppc_get_xer(rig->cpu), ppc_get_cr(rig->cpu));
    }
}

static void words_on_a_32_bit_core(void **state)
{
    static const struct integer_case cases[] = {
        { "addi r3,0,-1", 0x3860ffff, .result = 0xffffffff },
        { "addis r3,r4,-1", 0x3c64ffff, 0x10001, .result = 1 },
        { "addo. r3,r4,r5", 0x7c642e15, 0x7fffffff, 1, 0x80000000, SO | OV, .cr = LT | CR0_SO },
        { "addo r3,r4,r5", 0x7c642e14, 1, 1, 2, SO, .xer_before = SO | OV },
        { "addic. r3,r4,-1", 0x3464ffff, 1, 0, 0, CA, .cr = EQ },
        { "addic r3,r4,-1", 0x3064ffff, 0, 0, 0xffffffff, .xer_before = CA },
        { "adde r3,r4,r5", 0x7c642914, 0xffffffff, 0, 0, CA, .xer_before = CA },
        { "addme r3,r4", 0x7c6401d4, 0, .result = 0xffffffff },
        { "addzeo r3,r4", 0x7c640594, 0x7fffffff, 0, 0x80000000, SO | OV, .xer_before = CA },
        { "subfc r3,r4,r5", 0x7c642810, 5, 5, 0, .xer = CA },
        { "subfic r3,r4,0", 0x20640000, 1, .result = 0xffffffff },
        { "subfe r3,r4,r4", 0x7c642110, 77, .result = 0xffffffff },
        { "subfe r3,r4,r4", 0x7c642110, 77, 0, 0, CA, .xer_before = CA },
        { "subfze r3,r4", 0x7c640190, 0, 0, 0, CA, .xer_before = CA },
        { "subfme r3,r4", 0x7c6401d0, 0, 0, 0xfffffffe, .xer = CA },
        { "nego r3,r4", 0x7c6404d0, 0x80000000, 0, 0x80000000, .xer = SO | OV },
        { "mullwo r3,r4,r5", 0x7c642dd6, 0x10000, 0x8000, 0x80000000, .xer = SO | OV },
        { "mullwo r3,r4,r5", 0x7c642dd6, 0xffff0000, 0x8000, .result = 0x80000000 },
        { "mulhw r3,r4,r5", 0x7c642896, 0xffffffff, 2, .result = 0xffffffff },
        { "mulhwu r3,r4,r5", 0x7c642816, 0xffffffff, 2, .result = 1 },
        { "divw r3,r4,r5", 0x7c642bd6, 0xfffffff9, 2, .result = 0xfffffffd },
        { "divwu r3,r4,r5", 0x7c642b96, 0xfffffff9, 2, .result = 0x7ffffffc },
        { "andis. r3,r4,0x8000", 0x74838000, 0xffffffff, 0, 0x80000000, .cr = LT },
        { "orc r3,r4,r5", 0x7c832b38, 1, 0xffff00ff, .result = 0xff01 },
        { "eqv r3,r4,r5", 0x7c832a38, 0xff00ff00, 0xffff0000, .result = 0xff0000ff },
        { "extsb. r3,r4", 0x7c830775, 0x180, 0, 0xffffff80, .cr = LT },
        { "cntlzw r3,r4", 0x7c830034, 0, .result = 32 },
        { "slwi r3,r4,4", 0x54832036, 0x12345678, .result = 0x23456780 },
        { "srwi r3,r4,4", 0x5483e13e, 0x12345678, .result = 0x01234567 },
        { "rlwinm r3,r4,8,28,3", 0x54834706, 0x12345678, .result = 0x30000002 },
        { "rlwinm r3,r4,16,24,31", 0x5483863e, 0x12345678, .result = 0x34 },
        { "rlwimi r3,r4,8,16,23", 0x5083442e, 0x12345678, .result = 0x2aaa78aa },
        { "rlwnm r3,r4,r5,0,31", 0x5c83283e, 0x12345678, 36, .result = 0x23456781 },
        { "slw r3,r4,r5", 0x7c832830, 1, 32, .result = 0 },
        { "srw r3,r4,r5", 0x7c832c30, 2, 65, .result = 1 },
        { "sraw r3,r4,r5", 0x7c832e30, 0x80000000, 31, .result = 0xffffffff },
        { "sraw r3,r4,r5", 0x7c832e30, 0x80000000, 32, 0xffffffff, .xer = CA },
        { "srawi r3,r4,1", 0x7c830e70, 0xfffffffd, 0, 0xfffffffe, .xer = CA },
        { "srawi r3,r4,1", 0x7c830e70, 3, 0, 1, .xer_before = CA },
        { "cmpw cr7,r4,r5", 0x7f842800, 0xffffffff, 1, UNTOUCHED, SO, 9, .xer_before = SO },
        { "cmplwi r4,0xffff", 0x2804ffff, 0xffffffff, 0, UNTOUCHED, .cr = GT },
        { "mfcr r3", 0x7c600026, .result = 0x12345687, .cr = 0x12345687, .cr_before = 0x12345687 },
        { "mfocrf r3,0x10", 0x7c710026, .result = 0x12345687, .cr = 0x12345687, .cr_before = 0x12345687 },
        { "mtcrf 0x81,r4", 0x7c881120, 0x12345678, 0, UNTOUCHED, .cr = 0x1ffffff8, .cr_before = 0xffffffff },
        { "mcrf cr7,cr0", 0x4f800000, .result = UNTOUCHED, .cr = 0x50000005, .cr_before = 0x5000000a },
        { "crorc 31,0,1", 0x4fe00b42, .result = UNTOUCHED, .cr = 1 },
        { "crclr 2", 0x4c421182, .result = UNTOUCHED, .cr_before = EQ },
        { "mcrxr cr7", 0x7f800400, .result = UNTOUCHED, .xer = 5, .cr = 0xa, .xer_before = SO | CA | 5 },
        { "mtxer r4", 0x7c8103a6, OV | CA32 | 9, 0, UNTOUCHED, .xer = OV | 9 },
        { "mfxer r3", 0x7c6102a6, .result = SO | CA | 9, .xer = SO | CA | 9, .xer_before = SO | CA | 9 },
        { "mfpvr r3", 0x7c7f42a6, .result = 0x00080301 },
    };

    rig_reset(*state, &ppc_arch, "750", true);
    check_cases(*state, cases, COUNT(cases));
}

static void doublewords_on_power9(void **state)
{
    static const struct integer_case cases[] = {
        { "addco r3,r4,r5", 0x7c642c14, 0x80000000, 0x80000000, 0x100000000, .xer = OV32 | CA32 },
        { "add. r3,r4,r5", 0x7c642a15, 0x7fffffff, 1, 0x80000000, .cr = GT },
        { "addex r3,r4,r5,0", 0x7c642954, UINT64_MAX, 0, 0, OV | OV32, .xer_before = OV },
        { "addpcis r3,-1", 0x4c7fffc5, .result = RIG_CODE + 4 - 0x10000 },
        { "oris r3,r4,0x8000", 0x64838000, .result = 0x80000000 },
        { "mullw r3,r4,r5", 0x7c6429d6, 0x180000000, 2, .result = 0xffffffff00000000 },
        { "mulldo r3,r4,r5", 0x7c642dd2, 0x100000000, 0x80000000, 0x8000000000000000, .xer = SO | OV | OV32 },
        { "mulhdu r3,r4,r5", 0x7c642812, UINT64_MAX, UINT64_MAX, .result = UINT64_MAX - 1 },
        { "maddhd r3,r4,r5,r3", 0x106428f0, 0, 0, UINT64_MAX, .r3 = UINT64_MAX },
        { "maddhdu r3,r4,r5,r3", 0x106428f1, 1, 1, 1, .r3 = UINT64_MAX },
        { "divde r3,r4,r5", 0x7c642b52, UINT64_MAX, 4, .result = 0xc000000000000000 },
        { "divdeu r3,r4,r5", 0x7c642b12, 1, 3, .result = 0x5555555555555555 },
        { "modsd r3,r4,r5", 0x7c642e12, -7, 4, .result = -3 },
        { "rlwinm r3,r4,0,28,3", 0x54830706, 0x12345678, .result = 0x1234567810000008 },
        { "clrldi r3,r4,32", 0x78830020, UINT64_MAX, .result = 0xffffffff },
        { "sldi r3,r4,36", 0x788326c6, 0x1234567f, .result = 0x234567f000000000 },
        { "rldic r3,r4,4,56", 0x78832628, UINT64_MAX, .result = 0xf0 },
        { "rldimi r3,r4,32,0", 0x7883000e, 0x12345678, .result = 0x123456782aaaaaaa },
        { "rldcr r3,r4,r5,3", 0x788328d2, 0xff, 60, .result = 0xf000000000000000 },
        { "sld r3,r4,r5", 0x7c832836, 1, 64, .result = 0 },
        { "srad r3,r4,r5", 0x7c832e34, 0x8000000000000000, 64, UINT64_MAX, .xer = CA | CA32 },
        { "sradi r3,r4,63", 0x7c83fe76, 0x8000000000000000, .result = UINT64_MAX },
        { "srawi r3,r4,0", 0x7c830670, 0x80000000, .result = 0xffffffff80000000 },
        { "extswsli r3,r4,4", 0x7c8326f4, 0x80000000, .result = 0xfffffff800000000 },
        { "cmpw r4,r5", 0x7c042800, 0x100000000, 0, UNTOUCHED, .cr = EQ },
        { "cmpd r4,r5", 0x7c242800, 0x100000000, 0, UNTOUCHED, .cr = GT },
        { "cmpb r3,r4,r5", 0x7c832bf8, 0x1122334455660080, 0x1100330055000100, .result = 0xff00ff00ff000000 },
        { "cmpeqb cr0,r4,r5", 0x7c0429c0, 0x155, 0x1100330055000100, UNTOUCHED, .cr = GT },
        { "cmprb cr0,1,r4,r5", 0x7c242980, 'q', 0x7a615a41, UNTOUCHED, .cr = GT },
        { "cmprb cr0,0,r4,r5", 0x7c042980, 'q', 0x7a615a41, UNTOUCHED, .cr_before = GT },
        { "isel r3,0,r5,2", 0x7c60289e, 0, 5, 0, .cr = EQ, .cr_before = EQ },
        { "setb r3,cr0", 0x7c600100, .result = UINT64_MAX, .cr = LT | GT, .cr_before = LT | GT },
        { "popcntb r3,r4", 0x7c8300f4, 0xff0f030100807f55, .result = 0x0804020100010704 },
        { "popcntw r3,r4", 0x7c8302f4, 0xffffffff00000101, .result = 0x2000000002 },
        { "prtyw r3,r4", 0x7c830134, 0x01010100fe000101, .result = 0x100000000 },
        { "cnttzw r3,r4", 0x7c830434, 0x100000000, .result = 32 },
        { "bpermd r3,r4,r5", 0x7c8329f8, 0x003f400101010100, 0x8000000000000001, .result = 0xc1 },
        { "cbcdtd r3,r4", 0x7c830274, 0x0099900500080555, .result = 0x0003fc0500002ad5 },
        { "cdtbcd r3,r4", 0x7c830234, 0x0003fc0500002ad5, .result = 0x0099900500080555 },
        { "addg6s r3,r4,r5", 0x7c642894, 0xf0, 0x10, .result = 0x6666666666666606 },
    };

    rig_reset(*state, &ppc64_arch, "power9", false);
    check_cases(*state, cases, COUNT(cases));
}

/* From the PPC440 core's user's manual. */
static void halfword_multiplies_on_the_440(void **state)
{
    static const struct integer_case cases[] = {
        { "mulchw r3,r4,r5", 0x10642950, 0x0005ffff, 0x00030007, .result = 0xfffffffd },
        { "mulhhwu r3,r4,r5", 0x10642810, 0xffff0001, 0x00020001, .result = 0x1fffe },
        { "maclhw. r3,r4,r5", 0x10642b59, 2, 0xfffd, 4, .cr = GT, .r3 = 10 },
        { "maclhwo r3,r4,r5", 0x10642f58, 1, 1, 0x80000000, SO | OV, .r3 = 0x7fffffff },
        { "maclhws r3,r4,r5", 0x10642bd8, 1, 1, 0x7fffffff, .r3 = 0x7fffffff },
        { "maclhwsu r3,r4,r5", 0x10642b98, 2, 2, 0xffffffff, .r3 = 0xfffffffe },
        { "nmaclhws r3,r4,r5", 0x10642bdc, 2, 2, 0x80000000, .r3 = 0x80000001 },
        { "dlmzb. r3,r4,r5", 0x7c83289d, 0x41004100, 0, 2, 2, .cr = GT },
        { "dlmzb. r3,r4,r5", 0x7c83289d, 0x41414141, 0x41414100, 8, 8, .cr = LT },
        { "dlmzb. r3,r4,r5", 0x7c83289d, 0x41414141, 0x41414141, 8, 8, .cr = EQ },
    };
    struct rig *rig = *state;

    rig_reset(rig, &ppc_arch, "750", true);
    rig->core.features |= 1 << PPC_MAC;
    check_cases(rig, cases, COUNT(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(words_on_a_32_bit_core),
        RIG_TESTS(doublewords_on_power9),
        RIG_TESTS(halfword_multiplies_on_the_440),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
