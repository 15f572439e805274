/* The rows of Advanced SIMD on one integer, in the groups of the manual's "A64 Instruction Set Encoding". */
#include "cpu/arm/a64/simd/shapes.h"
#include "cpu/arm/a64/simd/tables.h"

#define SCALAR(name, pattern, ...) SIMD(name, pattern " scalar=1", __VA_ARGS__)
#define SCALAR_RDM(name, pattern, ...) SIMD_IF(RDM, name, pattern " scalar=1", __VA_ARGS__)
/* For the instructions whose one lane is always a doubleword. */
#define SCALAR_D(name, pattern, ...) SCALAR(name, pattern " size=3", __VA_ARGS__)

/* clang-format off */
static const struct a64_simd_row rows[] = {
    /* Three same */
    SCALAR(SQADD,    "01 0 11110 size:2 1 Rm:5 00001 1 Rn:5 Rd:5",     a64_same,    simd_qadd,    VECTOR_COMPLEX)
    SCALAR(UQADD,    "01 1 11110 size:2 1 Rm:5 00001 1 Rn:5 Rd:5 U=1", a64_same,    simd_qadd,    VECTOR_COMPLEX)
    SCALAR(SQSUB,    "01 0 11110 size:2 1 Rm:5 00101 1 Rn:5 Rd:5",     a64_same,    simd_qsub,    VECTOR_COMPLEX)
    SCALAR(UQSUB,    "01 1 11110 size:2 1 Rm:5 00101 1 Rn:5 Rd:5 U=1", a64_same,    simd_qsub,    VECTOR_COMPLEX)
    SCALAR_D(CMGT,   "01 0 11110 11 1 Rm:5 00110 1 Rn:5 Rd:5",         a64_same,    simd_cgt,     VECTOR_ALU)
    SCALAR_D(CMHI,   "01 1 11110 11 1 Rm:5 00110 1 Rn:5 Rd:5 U=1",     a64_same,    simd_cgt,     VECTOR_ALU)
    SCALAR_D(CMGE,   "01 0 11110 11 1 Rm:5 00111 1 Rn:5 Rd:5",         a64_same,    simd_cge,     VECTOR_ALU)
    SCALAR_D(CMHS,   "01 1 11110 11 1 Rm:5 00111 1 Rn:5 Rd:5 U=1",     a64_same,    simd_cge,     VECTOR_ALU)
    SCALAR_D(SSHL,   "01 0 11110 11 1 Rm:5 01000 1 Rn:5 Rd:5",         a64_same,    simd_shl,     VECTOR_SHIFT)
    SCALAR_D(USHL,   "01 1 11110 11 1 Rm:5 01000 1 Rn:5 Rd:5 U=1",     a64_same,    simd_shl,     VECTOR_SHIFT)
    SCALAR(SQSHL,    "01 0 11110 size:2 1 Rm:5 01001 1 Rn:5 Rd:5",     a64_same,    simd_qshl,    VECTOR_COMPLEX)
    SCALAR(UQSHL,    "01 1 11110 size:2 1 Rm:5 01001 1 Rn:5 Rd:5 U=1", a64_same,    simd_qshl,    VECTOR_COMPLEX)
    SCALAR_D(SRSHL,  "01 0 11110 11 1 Rm:5 01010 1 Rn:5 Rd:5",         a64_same,    simd_rshl,    VECTOR_COMPLEX)
    SCALAR_D(URSHL,  "01 1 11110 11 1 Rm:5 01010 1 Rn:5 Rd:5 U=1",     a64_same,    simd_rshl,    VECTOR_COMPLEX)
    SCALAR(SQRSHL,   "01 0 11110 size:2 1 Rm:5 01011 1 Rn:5 Rd:5",     a64_same,    simd_qrshl,   VECTOR_COMPLEX)
    SCALAR(UQRSHL,   "01 1 11110 size:2 1 Rm:5 01011 1 Rn:5 Rd:5 U=1", a64_same,    simd_qrshl,   VECTOR_COMPLEX)
    SCALAR_D(ADD,    "01 0 11110 11 1 Rm:5 10000 1 Rn:5 Rd:5",         a64_same,    simd_add,     VECTOR_ALU)
    SCALAR_D(SUB,    "01 1 11110 11 1 Rm:5 10000 1 Rn:5 Rd:5",         a64_same,    simd_sub,     VECTOR_ALU)
    SCALAR_D(CMTST,  "01 0 11110 11 1 Rm:5 10001 1 Rn:5 Rd:5",         a64_same,    simd_tst,     VECTOR_ALU)
    SCALAR_D(CMEQ,   "01 1 11110 11 1 Rm:5 10001 1 Rn:5 Rd:5",         a64_same,    simd_ceq,     VECTOR_ALU)
    SCALAR(SQDMULH,  "01 0 11110 size:2 1 Rm:5 10110 1 Rn:5 Rd:5",     a64_same_hs, simd_qdmulh,  VECTOR_MUL)
    SCALAR(SQRDMULH, "01 1 11110 size:2 1 Rm:5 10110 1 Rn:5 Rd:5",     a64_same_hs, simd_qrdmulh, VECTOR_MUL)

    /* Three same, extra */
    SCALAR_RDM(SQRDMLAH, "01 1 11110 size:2 0 Rm:5 1 0000 1 Rn:5 Rd:5", a64_same_hs, simd_qrdmlah, VECTOR_MUL)
    SCALAR_RDM(SQRDMLSH, "01 1 11110 size:2 0 Rm:5 1 0001 1 Rn:5 Rd:5", a64_same_hs, simd_qrdmlsh, VECTOR_MUL)

    /* Three different */
    SCALAR(SQDMLAL, "01 0 11110 size:2 1 Rm:5 1001 00 Rn:5 Rd:5", a64_long_hs, simd_qdmlal, VECTOR_MUL)
    SCALAR(SQDMLSL, "01 0 11110 size:2 1 Rm:5 1011 00 Rn:5 Rd:5", a64_long_hs, simd_qdmlsl, VECTOR_MUL)
    SCALAR(SQDMULL, "01 0 11110 size:2 1 Rm:5 1101 00 Rn:5 Rd:5", a64_long_hs, simd_qdmull, VECTOR_MUL)

    /* Two-register miscellaneous */
    SCALAR(SUQADD, "01 0 11110 size:2 10000 00011 10 Rn:5 Rd:5",        a64_unary,     simd_qadd_mixed, VECTOR_COMPLEX)
    SCALAR(USQADD, "01 1 11110 size:2 10000 00011 10 Rn:5 Rd:5 U=1",    a64_unary,     simd_qadd_mixed, VECTOR_COMPLEX)
    SCALAR(SQABS,  "01 0 11110 size:2 10000 00111 10 Rn:5 Rd:5",        a64_unary,     simd_qabs,       VECTOR_COMPLEX)
    SCALAR(SQNEG,  "01 1 11110 size:2 10000 00111 10 Rn:5 Rd:5",        a64_unary,     simd_qneg,       VECTOR_COMPLEX)
    SCALAR_D(CMGT, "01 0 11110 11 10000 01000 10 Rn:5 Rd:5",            a64_with_zero, simd_cgt,        VECTOR_ALU)
    SCALAR_D(CMGE, "01 1 11110 11 10000 01000 10 Rn:5 Rd:5",            a64_with_zero, simd_cge,        VECTOR_ALU)
    SCALAR_D(CMEQ, "01 0 11110 11 10000 01001 10 Rn:5 Rd:5",            a64_with_zero, simd_ceq,        VECTOR_ALU)
    SCALAR_D(CMLE, "01 1 11110 11 10000 01001 10 Rn:5 Rd:5",            a64_zero_with, simd_cge,        VECTOR_ALU)
    SCALAR_D(CMLT, "01 0 11110 11 10000 01010 10 Rn:5 Rd:5",            a64_zero_with, simd_cgt,        VECTOR_ALU)
    SCALAR_D(ABS,  "01 0 11110 11 10000 01011 10 Rn:5 Rd:5",            a64_unary,     simd_abs,        VECTOR_ALU)
    SCALAR_D(NEG,  "01 1 11110 11 10000 01011 10 Rn:5 Rd:5",            a64_unary,     simd_neg,        VECTOR_ALU)
    SCALAR(SQXTUN, "01 1 11110 size:2!=3 10000 10010 10 Rn:5 Rd:5",     a64_narrow,    simd_qmovun,     VECTOR_COMPLEX)
    SCALAR(SQXTN,  "01 0 11110 size:2!=3 10000 10100 10 Rn:5 Rd:5",     a64_narrow,    simd_qmovn,      VECTOR_COMPLEX)
    SCALAR(UQXTN,  "01 1 11110 size:2!=3 10000 10100 10 Rn:5 Rd:5 U=1", a64_narrow,    simd_qmovn,      VECTOR_COMPLEX)

    /* Pairwise */
    SCALAR_D(ADDP, "01 0 11110 11 11000 11011 10 Rn:5 Rd:5", a64_across, simd_add, VECTOR_ALU)

    /* Shift a doubleword by an immediate */
    SCALAR_D(SSHR,  "01 0 111110 1 immh:3 immb:3 00000 1 Rn:5 Rd:5",     a64_right, simd_shr,     VECTOR_SHIFT)
    SCALAR_D(USHR,  "01 1 111110 1 immh:3 immb:3 00000 1 Rn:5 Rd:5 U=1", a64_right, simd_shr,     VECTOR_SHIFT)
    SCALAR_D(SSRA,  "01 0 111110 1 immh:3 immb:3 00010 1 Rn:5 Rd:5",     a64_right, simd_sra,     VECTOR_COMPLEX)
    SCALAR_D(USRA,  "01 1 111110 1 immh:3 immb:3 00010 1 Rn:5 Rd:5 U=1", a64_right, simd_sra,     VECTOR_COMPLEX)
    SCALAR_D(SRSHR, "01 0 111110 1 immh:3 immb:3 00100 1 Rn:5 Rd:5",     a64_right, simd_rshr,    VECTOR_COMPLEX)
    SCALAR_D(URSHR, "01 1 111110 1 immh:3 immb:3 00100 1 Rn:5 Rd:5 U=1", a64_right, simd_rshr,    VECTOR_COMPLEX)
    SCALAR_D(SRSRA, "01 0 111110 1 immh:3 immb:3 00110 1 Rn:5 Rd:5",     a64_right, simd_rsra,    VECTOR_COMPLEX)
    SCALAR_D(URSRA, "01 1 111110 1 immh:3 immb:3 00110 1 Rn:5 Rd:5 U=1", a64_right, simd_rsra,    VECTOR_COMPLEX)
    SCALAR_D(SRI,   "01 1 111110 1 immh:3 immb:3 01000 1 Rn:5 Rd:5",     a64_right, simd_sri,     VECTOR_SHIFT)
    SCALAR_D(SHL,   "01 0 111110 1 immh:3 immb:3 01010 1 Rn:5 Rd:5",     a64_left,  simd_shl_imm, VECTOR_SHIFT)
    SCALAR_D(SLI,   "01 1 111110 1 immh:3 immb:3 01010 1 Rn:5 Rd:5",     a64_left,  simd_sli,     VECTOR_SHIFT)

    /* Shift by immediate, saturating */
    SCALAR(SQSHLU,   "01 1 111110 immh:4!=0 immb:3 01100 1 Rn:5 Rd:5",       a64_left, simd_qshlu,    VECTOR_COMPLEX)
    SCALAR(SQSHL,    "01 0 111110 immh:4!=0 immb:3 01110 1 Rn:5 Rd:5",       a64_left, simd_qshl_imm, VECTOR_COMPLEX)
    SCALAR(UQSHL,    "01 1 111110 immh:4!=0 immb:3 01110 1 Rn:5 Rd:5 U=1",   a64_left, simd_qshl_imm, VECTOR_COMPLEX)
    SCALAR(SQSHRUN,  "01 1 111110 0 immh:3!=0 immb:3 10000 1 Rn:5 Rd:5",     a64_shrn, simd_qshrun,   VECTOR_COMPLEX)
    SCALAR(SQRSHRUN, "01 1 111110 0 immh:3!=0 immb:3 10001 1 Rn:5 Rd:5",     a64_shrn, simd_qrshrun,  VECTOR_COMPLEX)
    SCALAR(SQSHRN,   "01 0 111110 0 immh:3!=0 immb:3 10010 1 Rn:5 Rd:5",     a64_shrn, simd_qshrn,    VECTOR_COMPLEX)
    SCALAR(UQSHRN,   "01 1 111110 0 immh:3!=0 immb:3 10010 1 Rn:5 Rd:5 U=1", a64_shrn, simd_qshrn,    VECTOR_COMPLEX)
    SCALAR(SQRSHRN,  "01 0 111110 0 immh:3!=0 immb:3 10011 1 Rn:5 Rd:5",     a64_shrn, simd_qrshrn,   VECTOR_COMPLEX)
    SCALAR(UQRSHRN,  "01 1 111110 0 immh:3!=0 immb:3 10011 1 Rn:5 Rd:5 U=1", a64_shrn, simd_qrshrn,   VECTOR_COMPLEX)

    /* By element */
    SCALAR(SQDMLAL,  "01 0 11111 size:2 L:1 M:1 Rm:4 0011 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmlal,  VECTOR_MUL)
    SCALAR(SQDMLSL,  "01 0 11111 size:2 L:1 M:1 Rm:4 0111 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmlsl,  VECTOR_MUL)
    SCALAR(SQDMULL,  "01 0 11111 size:2 L:1 M:1 Rm:4 1011 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmull,  VECTOR_MUL)
    SCALAR(SQDMULH,  "01 0 11111 size:2 L:1 M:1 Rm:4 1100 H:1 0 Rn:5 Rd:5", a64_element,      simd_qdmulh,  VECTOR_MUL)
    SCALAR(SQRDMULH, "01 0 11111 size:2 L:1 M:1 Rm:4 1101 H:1 0 Rn:5 Rd:5", a64_element,      simd_qrdmulh, VECTOR_MUL)

    /* By element, rounding and accumulating */
    SCALAR_RDM(SQRDMLAH, "01 1 11111 size:2 L:1 M:1 Rm:4 1101 H:1 0 Rn:5 Rd:5", a64_element, simd_qrdmlah, VECTOR_MUL)
    SCALAR_RDM(SQRDMLSH, "01 1 11111 size:2 L:1 M:1 Rm:4 1111 H:1 0 Rn:5 Rd:5", a64_element, simd_qrdmlsh, VECTOR_MUL)
};
/* clang-format on */

const struct decode_table a64_simd_scalar_table = DECODE_TABLE(rows);
