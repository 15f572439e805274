/* The 16-bit Thumb encodings. See "16-bit Thumb instruction encoding" in the ARMv7-A Architecture Reference Manual. */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/encodings/tables.h"

/* clang-format off */
static const struct a32_row rows[] = {
    /* Shift, add, subtract, move and compare. */
    INSN(MOV, "000 type:2!=3 shift:5 Rm:3 Rd:3 autoS=1", a32_mov, ALU,     BASE),
    INSN(ADD, "000 1100 Rm:3 Rn:3 Rd:3 autoS=1",         a32_add, ALU,     BASE),
    INSN(SUB, "000 1101 Rm:3 Rn:3 Rd:3 autoS=1",         a32_sub, ALU,     BASE),
    INSN(ADD, "000 1110 imm:3 Rn:3 Rd:3 I=1 autoS=1",    a32_add, ALU,     BASE),
    INSN(SUB, "000 1111 imm:3 Rn:3 Rd:3 I=1 autoS=1",    a32_sub, ALU,     BASE),
    INSN(MOV, "001 00 Rd:3 imm:8 I=1 autoS=1",           a32_mov, ALU,     BASE),
    INSN(CMP, "001 01 Rn:3 imm:8 I=1",                   a32_cmp, COMPARE, BASE),
    INSN(ADD, "001 10 Rdn:3 imm:8 I=1 autoS=1",          a32_add, ALU,     BASE),
    INSN(SUB, "001 11 Rdn:3 imm:8 I=1 autoS=1",          a32_sub, ALU,     BASE),

    /* Data processing on two low registers. */
    INSN(AND, "010000 0000 Rm:3 Rdn:3 autoS=1",            a32_and, ALU,                BASE),
    INSN(EOR, "010000 0001 Rm:3 Rdn:3 autoS=1",            a32_eor, ALU,                BASE),
    INSN(LSL, "010000 0010 Rs:3 Rdm:3 R=1 type=0 autoS=1", a32_mov, ALU_REGISTER_SHIFT, BASE),
    INSN(LSR, "010000 0011 Rs:3 Rdm:3 R=1 type=1 autoS=1", a32_mov, ALU_REGISTER_SHIFT, BASE),
    INSN(ASR, "010000 0100 Rs:3 Rdm:3 R=1 type=2 autoS=1", a32_mov, ALU_REGISTER_SHIFT, BASE),
    INSN(ADC, "010000 0101 Rm:3 Rdn:3 autoS=1",            a32_adc, ALU,                BASE),
    INSN(SBC, "010000 0110 Rm:3 Rdn:3 autoS=1",            a32_sbc, ALU,                BASE),
    INSN(ROR, "010000 0111 Rs:3 Rdm:3 R=1 type=3 autoS=1", a32_mov, ALU_REGISTER_SHIFT, BASE),
    INSN(TST, "010000 1000 Rm:3 Rn:3 S=1",                 a32_tst, COMPARE,            BASE),
    INSN(RSB, "010000 1001 Rn:3 Rd:3 I=1 autoS=1",         a32_rsb, ALU,                BASE),
    INSN(CMP, "010000 1010 Rm:3 Rn:3",                     a32_cmp, COMPARE,            BASE),
    INSN(CMN, "010000 1011 Rm:3 Rn:3",                     a32_cmn, COMPARE,            BASE),
    INSN(ORR, "010000 1100 Rm:3 Rdn:3 autoS=1",            a32_orr, ALU,                BASE),
    INSN(MUL, "010000 1101 Rn:3 Rdm:3 Ra=15 autoS=1",      a32_mla, MUL,                BASE),
    INSN(BIC, "010000 1110 Rm:3 Rdn:3 autoS=1",            a32_bic, ALU,                BASE),
    INSN(MVN, "010000 1111 Rm:3 Rd:3 autoS=1",             a32_mvn, ALU,                BASE),

    /* Data processing on high or low registers, and branches to a register. */
    INSN(ADD, "010001 00 Rdn:1 Rm:4 Rdn:3", a32_add, ALU,     BASE),
    INSN(CMP, "010001 01 Rn:1 Rm:4 Rn:3",   a32_cmp, COMPARE, BASE),
    INSN(MOV, "010001 10 Rd:1 Rm:4 Rd:3",   a32_mov, ALU,     BASE),
    INSN(BX,  "010001 110 Rm:4 000",        a32_bx,  BRANCH,  BASE),
    INSN(BLX, "010001 111 Rm:4 000",        a32_blx, BRANCH,  V5TE),

    /* Loads and stores. */
    INSN(LDR,   "0100 1 Rt:3 imm:8<<2 Rn=15 I=1 P=1 U=1",  a32_ldr,   LOAD,           BASE),
    INSN(STR,   "0101 000 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_str,   STORE,          BASE),
    INSN(STRH,  "0101 001 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_strh,  STORE,          BASE),
    INSN(STRB,  "0101 010 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_strb,  STORE,          BASE),
    INSN(LDRSB, "0101 011 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_ldrsb, LOAD_NARROW,    BASE),
    INSN(LDR,   "0101 100 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_ldr,   LOAD,           BASE),
    INSN(LDRH,  "0101 101 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_ldrh,  LOAD_NARROW,    BASE),
    INSN(LDRB,  "0101 110 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_ldrb,  LOAD_NARROW,    BASE),
    INSN(LDRSH, "0101 111 Rm:3 Rn:3 Rt:3 P=1 U=1",         a32_ldrsh, LOAD_NARROW,    BASE),
    INSN(STR,   "0110 0 imm:5<<2 Rn:3 Rt:3 I=1 P=1 U=1",   a32_str,   STORE,          BASE),
    INSN(LDR,   "0110 1 imm:5<<2 Rn:3 Rt:3 I=1 P=1 U=1",   a32_ldr,   LOAD,           BASE),
    INSN(STRB,  "0111 0 imm:5 Rn:3 Rt:3 I=1 P=1 U=1",      a32_strb,  STORE,          BASE),
    INSN(LDRB,  "0111 1 imm:5 Rn:3 Rt:3 I=1 P=1 U=1",      a32_ldrb,  LOAD_NARROW,    BASE),
    INSN(STRH,  "1000 0 imm:5<<1 Rn:3 Rt:3 I=1 P=1 U=1",   a32_strh,  STORE,          BASE),
    INSN(LDRH,  "1000 1 imm:5<<1 Rn:3 Rt:3 I=1 P=1 U=1",   a32_ldrh,  LOAD_NARROW,    BASE),
    INSN(STR,   "1001 0 Rt:3 imm:8<<2 Rn=13 I=1 P=1 U=1",  a32_str,   STORE,          BASE),
    INSN(LDR,   "1001 1 Rt:3 imm:8<<2 Rn=13 I=1 P=1 U=1",  a32_ldr,   LOAD,           BASE),
    /* The ninth bit of PUSH's list stands for LR, and that of POP's for the PC; the shifts put them there. */
    INSN(PUSH,  "1011 010 list:1<<6 list:8 Rn=13 P=1 W=1", a32_stm,   STORE_MULTIPLE, BASE),
    INSN(POP,   "1011 110 list:1<<7 list:8 Rn=13 U=1 W=1", a32_ldm,   LOAD_MULTIPLE,  BASE),
    INSN(STM,   "1100 0 Rn:3 list:8 U=1 W=1",              a32_stm,   STORE_MULTIPLE, BASE),
    INSN(LDM,   "1100 1 Rn:3 list:8 U=1 W=1",              a32_ldm,   LOAD_MULTIPLE,  BASE),

    /* Miscellaneous. */
    INSN(ADR,   "1010 0 Rd:3 imm:8<<2 U=1",        a32_adr,         ALU,     BASE),
    INSN(ADD,   "1010 1 Rd:3 imm:8<<2 Rn=13 I=1",  a32_add,         ALU,     BASE),
    INSN(ADD,   "1011 0000 0 imm:7<<2 Rdn=13 I=1", a32_add,         ALU,     BASE),
    INSN(SUB,   "1011 0000 1 imm:7<<2 Rdn=13 I=1", a32_sub,         ALU,     BASE),
    INSN(XTH,   "1011 0010 U:1 0 Rm:3 Rd:3 Rn=15", a32_extend_half, SHIFT,   V6),
    INSN(XTB,   "1011 0010 U:1 1 Rm:3 Rd:3 Rn=15", a32_extend_byte, SHIFT,   V6),
    INSN(REV,   "1011 1010 00 Rm:3 Rd:3",          a32_rev,         SHIFT,   V6),
    INSN(REV16, "1011 1010 01 Rm:3 Rd:3",          a32_rev16,       SHIFT,   V6),
    INSN(REVSH, "1011 1010 11 Rm:3 Rd:3",          a32_revsh,       SHIFT,   V6),
    INSN(BKPT,  "1011 1110 imm:8",                 a32_bkpt,        SYSTEM,  V5TE),
    INSN(HINT,  "1011 1111 op:4 0000",             a32_nop,         NOP,     V6T2),
    INSN(IT,    "1011 1111 cond:4!=15 mask:4!=0",  a32_it,          IF_THEN, V6T2),

    /* Branches and exceptions. */
    INSN(CBZ, "1011 op:1 0 imm:1 1 imm:5<<1 Rn:3", a32_cbz,           BRANCH, V6T2),
    INSN(UDF, "1101 1110 imm:8",                   a32_udf,           SYSTEM, BASE),
    INSN(SVC, "1101 1111 imm:8",                   a32_svc,           SYSTEM, BASE),
    INSN(B,   "1101 cond:4 imm:s8<<1",             a32_b_conditional, BRANCH, BASE),
    INSN(B,   "1110 0 imm:s11<<1",                 a32_b,             BRANCH, BASE),
};
/* clang-format on */

const struct decode_table t16_table = DECODE_TABLE(rows);
