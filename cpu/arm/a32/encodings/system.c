/*
 * The encodings of the A profile's system instructions, as user mode sees them: CPS and the hints, WFI among them, do
 * nothing. One UDF of each instruction set is what Linux takes for a breakpoint. See "System Instructions" in the
 * ARMv7-A Architecture Reference Manual.
 */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/encodings/tables.h"

/* clang-format off */
static const struct a32_row arm_rows[] = {
    /* Before there were hints, their encodings were an MSR that writes nothing. */
    COND(HINT,   "0011 0010 0000 1111 0000 op:8",               a32_nop,         NOP,              BASE),
    COND(MSR,    "0011 0010 mask:4 1111 rot:4<<1 imm:8 I=1",    a32_msr,         SPECIAL_REGISTER, BASE),
    COND(MSR,    "0001 0010 mask:4 1111 0000 0000 Rn:4",        a32_msr,         SPECIAL_REGISTER, BASE),
    COND(MRS,    "0001 0000 1111 Rd:4 0000 0000 0000",          a32_mrs,         SPECIAL_REGISTER, BASE),
    INSN(SETEND, "1111 0001 0000 0001 0000 00 E:1 0 0000 0000", a32_setend,      SPECIAL_REGISTER, V6),
    INSN(CPS,    "1111 0001 0000 xxx0 0000 000x xx0x xxxx",     a32_nop,         SPECIAL_REGISTER, V6),
    INSN(UDF,    "1110 0111 1111 0000 0000 0001 1111 0000",     a32_trap,        SYSTEM,           BASE),
    INSN(HLT,    "1110 0001 0000 1111 0000 0000 0111 0000",     a32_semihosting, SYSTEM,           BASE),

    COND(MSR_SPSR, "0011 0110 xxxx 1111 xxxx xxxx xxxx",      a32_privileged, SYSTEM, BASE),
    COND(MSR_SPSR, "0001 0110 xxxx 1111 0000 0000 xxxx",      a32_privileged, SYSTEM, BASE),
    COND(MRS_SPSR, "0001 0100 1111 xxxx 0000 0000 0000",      a32_privileged, SYSTEM, BASE),
    COND(LDM_USER, "100x x1x1 xxxx xxxx xxxx xxxx xxxx",      a32_privileged, SYSTEM, BASE),
    COND(STM_USER, "100x x1x0 xxxx xxxx xxxx xxxx xxxx",      a32_privileged, SYSTEM, BASE),
    COND(SMC,      "0001 0110 0000 0000 0000 0111 xxxx",      a32_privileged, SYSTEM, V6K),
    INSN(SRS,      "1111 100x x1x0 1101 0000 0101 000x xxxx", a32_privileged, SYSTEM, V6),
    INSN(RFE,      "1111 100x x0x1 xxxx 0000 1010 0000 0000", a32_privileged, SYSTEM, V6),
};

static const struct a32_row thumb_16_rows[] = {
    INSN(SETEND, "1011 0110 0101 E:1 000", a32_setend,      SPECIAL_REGISTER, V6),
    INSN(CPS,    "1011 0110 011x 0xxx",    a32_nop,         SPECIAL_REGISTER, V6),
    INSN(UDF,    "1101 1110 0000 0001",    a32_trap,        SYSTEM,           BASE),
    INSN(HLT,    "1011 1010 1011 1100",    a32_semihosting, SYSTEM,           BASE),
};

static const struct a32_row thumb_32_rows[] = {
    INSN(MSR, "11110 0111 000 Rn:4 1000 mask:4 0000 0000",    a32_msr,  SPECIAL_REGISTER, V6T2),
    INSN(MRS, "11110 0111 110 1111 1000 Rd:4 0000 0000",      a32_mrs,  SPECIAL_REGISTER, V6T2),
    INSN(CPS, "11110 0111 010 1111 1000 0 op:3!=0 xxxx xxxx", a32_nop,  SPECIAL_REGISTER, V6T2),
    INSN(BXJ, "11110 0111 100 Rm:4 1000 1111 0000 0000",      a32_bx,   BRANCH,           V6T2),
    INSN(UDF, "11110 1111 111 0000 1010 0000 0000 0000",      a32_trap, SYSTEM,           V6T2),

    INSN(MSR_SPSR, "11110 0111 001 xxxx 1000 xxxx 0000 0000",  a32_privileged, SYSTEM, V6T2),
    INSN(MRS_SPSR, "11110 0111 111 1111 1000 xxxx 0000 0000",  a32_privileged, SYSTEM, V6T2),
    INSN(SUBS_PC,  "11110 0111 101 1110 1000 1111 xxxx xxxx",  a32_privileged, SYSTEM, V6T2),
    INSN(SMC,      "11110 1111 111 xxxx 1000 0000 0000 0000",  a32_privileged, SYSTEM, V6T2),
    INSN(SRSDB,    "1110100 000 x 0 1101 1100 0000 000x xxxx", a32_privileged, SYSTEM, V6T2),
    INSN(SRSIA,    "1110100 110 x 0 1101 1100 0000 000x xxxx", a32_privileged, SYSTEM, V6T2),
    INSN(RFEDB,    "1110100 000 x 1 xxxx 1100 0000 0000 0000", a32_privileged, SYSTEM, V6T2),
    INSN(RFEIA,    "1110100 110 x 1 xxxx 1100 0000 0000 0000", a32_privileged, SYSTEM, V6T2),
};

/* A register's name stands for the MRC or MCR that reaches it: 1110 opc1 L CRn Rt 1111 opc2 1 CRm. */
static const struct a32_row cp15_rows[] = {
    COND(TPIDRURO, "1110 000 1 1101 Rt:4 1111 011 1 0000",         a32_read_tpidruro,  SPECIAL_REGISTER, V6K),
    COND(TPIDRURW, "1110 000 1 1101 Rt:4 1111 010 1 0000",         a32_read_tpidrurw,  SPECIAL_REGISTER, V6K),
    COND(TPIDRURW, "1110 000 0 1101 Rt:4 1111 010 1 0000",         a32_write_tpidrurw, SPECIAL_REGISTER, V6K),
    COND(CP15ISB,  "1110 000 0 0111 Rt:4 1111 100 1 0101",         a32_nop,            BARRIER,          V6),
    COND(CP15DSB,  "1110 000 0 0111 Rt:4 1111 100 1 1010",         a32_nop,            BARRIER,          V6),
    COND(CP15DMB,  "1110 000 0 0111 Rt:4 1111 101 1 1010",         a32_nop,            BARRIER,          V6),
    COND(CNTFRQ,   "1110 000 1 1110 Rt:4 1111 000 1 0000",         a32_read_cntfrq,    SPECIAL_REGISTER, V7),
    COND(CNTVCT,   "1100 010 1 Rt2:4!=15 Rt:4!=15 1111 0001 1110", a32_read_cntvct,    SPECIAL_REGISTER, V7),

    COND(PMU,     "1110 000 L:1 1001 Rt:4!=15 1111 kind:3 1 11 Rm:2",     a32_move_pmu,          SPECIAL_REGISTER, V7),
    COND(PMEVn,   "1110 000 L:1 1110 Rt:4!=15 1111 kind:3 1 1 Rm:3 op=1", a32_move_pmu,          SPECIAL_REGISTER, V8),
    COND(PMCCNTR, "1100 010 L:1 Rt2:4!=15 Rt:4!=15 1111 0000 1001",       a32_move_pmccntr_pair, SPECIAL_REGISTER, V8),

    COND(MCR,      "1110 xxx 0 xxxx xxxx 1111 xxx 1 xxxx",         a32_privileged,     SYSTEM,           BASE),
    COND(MRC,      "1110 xxx 1 xxxx xxxx 1111 xxx 1 xxxx",         a32_privileged,     SYSTEM,           BASE),
};
/* clang-format on */

const struct decode_table a32_system_table = DECODE_TABLE(arm_rows);
const struct decode_table t16_system_table = DECODE_TABLE(thumb_16_rows);
const struct decode_table t32_system_table = DECODE_TABLE(thumb_32_rows);
const struct decode_table a32_cp15_table = DECODE_TABLE(cp15_rows);
