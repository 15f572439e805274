/* The JIT's back end for x86-64: its assembler, read back by Zydis, and what a run leaves in the host's registers. */
#include "tests/unit/rig/rig.h"

#include <Zydis/Zydis.h>
#include <asm/prctl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

#include "cpu/jit/x86/asm/lanes.h"
#include "cpu/ppc/state.h"
#include "support/containers/array.h"

struct bench {
    uint8_t bytes[512];
    struct code_memory code;
    struct x86_assembler as;
};

static int set_up(void **state)
{
    static struct bench bench;
    bench.code = (struct code_memory){ .next = bench.bytes };
    bench.as = (struct x86_assembler){ .code = &bench.code };
    *state = &bench;
    return 0;
}

/* Checks that exactly one instruction has been assembled, and starts again. Addresses count from its start. */
static ZydisDisassembledInstruction read_back(struct bench *bench)
{
    ZydisDisassembledInstruction insn;
    size_t size = bench->code.next - bench->bytes;

    assert_true(ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, 0, bench->bytes, size, &insn)));
    assert_int_equal(insn.info.length, size);
    bench->code.next = bench->bytes;
    return insn;
}

static void expect(struct bench *bench, const char *text)
{
    ZydisDisassembledInstruction insn = read_back(bench);
    assert_string_equal(insn.text, text);
}

static ZydisRegister general(enum x86_register reg)
{
    return reg == X86_NONE ? ZYDIS_REGISTER_NONE : ZYDIS_REGISTER_RAX + reg;
}

/* RSP, RBP, R12 and R13 each have an encoding that means something else. */
static void every_address_has_its_parts(void **state)
{
    static const int32_t offsets[] = { 0, 127, 128, -128, -129, INT32_MAX };
    struct bench *bench = *state;

    for (enum x86_register base = RAX; base <= R15; base++) {
        for (enum x86_register candidate = RAX; candidate <= R15; candidate++) {
            enum x86_register index = candidate == RSP ? X86_NONE : candidate;
            for (size_t i = 0; i < COUNT(offsets); i++) {
                x86_op(&bench->as, X86_LEA, 8, candidate, x86_indexed(base, index, i % 4, offsets[i]));
                ZydisDisassembledInstruction insn = read_back(bench);
                assert_int_equal(insn.operands[0].reg.value, general(candidate));
                assert_int_equal(insn.operands[1].mem.base, general(base));
                assert_int_equal(insn.operands[1].mem.index, general(index));
                assert_int_equal(insn.operands[1].mem.scale, index == X86_NONE ? 0 : 1 << i % 4);
                assert_int_equal(insn.operands[1].mem.disp.value, offsets[i]);
            }
        }
    }
}

static void moves_choose_their_form(void **state)
{
    struct bench *bench = *state;
    struct x86_operand guest = x86_mem(R9, 4);

    guest.through_gs = guest.wraps_at_32_bits = true;
    const struct {
        unsigned size;
        struct x86_operand to, from;
        const char *text;
    } cases[] = {
        { 8, x86_reg(R8), x86_reg(RBX), "mov r8, rbx" },
        { 1, x86_reg(RAX), x86_reg(RSI), "movzx eax, sil" },
        { 1, x86_mem(RBP, 0), x86_reg(RDI), "mov [rbp], dil" },
        { 2, x86_mem(RSP, 8), x86_imm(0x1234), "mov word ptr [rsp+0x08], 0x1234" },
        { 8, x86_reg(RCX), x86_imm(UINT32_MAX), "mov ecx, 0xFFFFFFFF" },
        { 8, x86_reg(RCX), x86_imm(INT64_MAX), "mov rcx, 0x7FFFFFFFFFFFFFFF" },
        { 4, x86_reg(R15), guest, "mov r15d, gs:[r9d+0x04]" },
        { 8, x86_reg(XMM9), x86_reg(R10), "vmovq xmm9, r10" },
        { 4, x86_reg(RDX), x86_reg(XMM1), "vmovd edx, xmm1" },
        { 16, guest, x86_reg(XMM13), "vmovups gs:[r9d+0x04], xmm13" },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        x86_move(&bench->as, cases[i].size, cases[i].to, cases[i].from);
        expect(bench, cases[i].text);
    }
    assert_int_equal(bench->as.flag_changes, 0);
}

static void relative_operands_allow_for_what_follows_them(void **state)
{
    struct bench *bench = *state;

    x86_arithmetic(&bench->as, X86_CMP, 4, x86_at(&bench->bytes[256]), x86_imm(1000));
    expect(bench, "cmp dword ptr [0x0000000000000100], 0x3E8");
    x86_vex_imm(&bench->as, X86_VPALIGNR, XMM0, XMM8, x86_at(&bench->bytes[256]), 3);
    expect(bench, "vpalignr xmm0, xmm8, [0x0000000000000100], 0x03");
    x86_jump(&bench->as, X86_LE, &bench->bytes[16]);
    expect(bench, "jle 0x0000000000000010");
    x86_patch(&bench->as, x86_call(&bench->as, NULL), &bench->bytes[400]);
    expect(bench, "call 0x0000000000000190");
}

static void lane_operations_are_the_instructions_of_their_width(void **state)
{
    static const struct {
        enum ir_vector_operation operation;
        enum ir_lane first;
        const char *names[4];
    } cases[] = {
        { IR_V_ADD, IR_LANE_S8, { "vpaddb", "vpaddw", "vpaddd", "vpaddq" } },
        { IR_V_SUB, IR_LANE_U8, { "vpsubb", "vpsubw", "vpsubd", "vpsubq" } },
        { IR_V_ADD_SATURATE, IR_LANE_U8, { "vpaddusb", "vpaddusw" } },
        { IR_V_SUB_SATURATE, IR_LANE_S8, { "vpsubsb", "vpsubsw" } },
        { IR_V_MIN, IR_LANE_U8, { "vpminub", "vpminuw", "vpminud" } },
        { IR_V_MAX, IR_LANE_S8, { "vpmaxsb", "vpmaxsw", "vpmaxsd" } },
        { IR_V_GREATER, IR_LANE_S8, { "vpcmpgtb", "vpcmpgtw", "vpcmpgtd", "vpcmpgtq" } },
        { IR_V_SHR, IR_LANE_U32, { "vpsrlvd", "vpsrlvq" } },
        { IR_V_ZIP_HIGH, IR_LANE_U8, { "vpunpckhbw", "vpunpckhwd", "vpunpckhdq", "vpunpckhqdq" } },
    };
    struct bench *bench = *state;
    char text[64];

    for (size_t i = 0; i < COUNT(cases); i++) {
        for (unsigned width = 0; width < 4 && cases[i].names[width]; width++) {
            x86_vex(&bench->as, lanes_opcode(cases[i].operation, cases[i].first + width), XMM1, XMM12, x86_reg(XMM9));
            snprintf(text, sizeof text, "%s xmm1, xmm12, xmm9", cases[i].names[width]);
            expect(bench, text);
        }
    }
}

static void a_run_leaves_gs_and_mxcsr_as_it_found_them(void **state)
{
    const uintptr_t own_base = 0x12345000;
    const unsigned usual_mxcsr = _mm_getcsr(), own_mxcsr = _MM_MASK_MASK | _MM_ROUND_TOWARD_ZERO | _MM_FLUSH_ZERO_ON;
    struct rig *rig = *state;
    uintptr_t base;

    rig_reset(rig, &ppc_arch, "750", true);
    write_uint(rig->data, 4, true, 42);
    rig_set_register(rig, 6, RIG_DATA);

    assert_int_equal(syscall(SYS_arch_prctl, ARCH_SET_GS, own_base), 0);
    _mm_setcsr(own_mxcsr);
    rig_step(rig, 0x80a60000); /* lwz r5, 0(r6) */
    unsigned mxcsr = _mm_getcsr();
    _mm_setcsr(usual_mxcsr);
    assert_int_equal(syscall(SYS_arch_prctl, ARCH_GET_GS, &base), 0);

    assert_int_equal(rig_register(rig, 5), 42);
    assert_int_equal(base, own_base);
    assert_int_equal(mxcsr, own_mxcsr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_address_has_its_parts, set_up),
        cmocka_unit_test_setup(moves_choose_their_form, set_up),
        cmocka_unit_test_setup(relative_operands_allow_for_what_follows_them, set_up),
        cmocka_unit_test_setup(lane_operations_are_the_instructions_of_their_width, set_up),
        RIG_TESTS(a_run_leaves_gs_and_mxcsr_as_it_found_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
