/* The rows of Advanced SIMD on vectors of integers, in the groups of the manual's "A64 Instruction Set Encoding". */
#include "cpu/arm/a64/simd/shapes.h"
#include "cpu/arm/a64/simd/tables.h"

/* clang-format off */
static const struct a64_simd_row rows[] = {
    /* Bitwise */
    SIMD(AND,  "0 Q:1 0 01110 00 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_and,  VECTOR_ALU)
    SIMD(BIC,  "0 Q:1 0 01110 01 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_bic,  VECTOR_ALU)
    SIMD(ORR,  "0 Q:1 0 01110 10 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_orr,  VECTOR_ALU)
    SIMD(ORN,  "0 Q:1 0 01110 11 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_orn,  VECTOR_ALU)
    SIMD(EOR,  "0 Q:1 1 01110 00 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_eor,  VECTOR_ALU)
    SIMD(BSL,  "0 Q:1 1 01110 01 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_bsl,  VECTOR_ALU)
    SIMD(BIT,  "0 Q:1 1 01110 10 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_bit,  VECTOR_ALU)
    SIMD(BIF,  "0 Q:1 1 01110 11 1 Rm:5 00011 1 Rn:5 Rd:5", a64_same,  simd_bif,  VECTOR_ALU)
    SIMD(NOT,  "0 Q:1 1 01110 00 10000 00101 10 Rn:5 Rd:5", a64_unary, simd_mvn,  VECTOR_ALU)
    SIMD(RBIT, "0 Q:1 1 01110 01 10000 00101 10 Rn:5 Rd:5", a64_unary, simd_rbit, VECTOR_ALU)

    /* Three same */
    SIMD(SHADD,    "0 Q:1 0 01110 size:2!=3 1 Rm:5 00000 1 Rn:5 Rd:5",     a64_same,    simd_hadd,    VECTOR_ALU)
    SIMD(UHADD,    "0 Q:1 1 01110 size:2!=3 1 Rm:5 00000 1 Rn:5 Rd:5 U=1", a64_same,    simd_hadd,    VECTOR_ALU)
    SIMD(SQADD,    "0 Q:1 0 01110 size:2 1 Rm:5 00001 1 Rn:5 Rd:5",        a64_same,    simd_qadd,    VECTOR_COMPLEX)
    SIMD(UQADD,    "0 Q:1 1 01110 size:2 1 Rm:5 00001 1 Rn:5 Rd:5 U=1",    a64_same,    simd_qadd,    VECTOR_COMPLEX)
    SIMD(SRHADD,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 00010 1 Rn:5 Rd:5",     a64_same,    simd_rhadd,   VECTOR_ALU)
    SIMD(URHADD,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 00010 1 Rn:5 Rd:5 U=1", a64_same,    simd_rhadd,   VECTOR_ALU)
    SIMD(SHSUB,    "0 Q:1 0 01110 size:2!=3 1 Rm:5 00100 1 Rn:5 Rd:5",     a64_same,    simd_hsub,    VECTOR_ALU)
    SIMD(UHSUB,    "0 Q:1 1 01110 size:2!=3 1 Rm:5 00100 1 Rn:5 Rd:5 U=1", a64_same,    simd_hsub,    VECTOR_ALU)
    SIMD(SQSUB,    "0 Q:1 0 01110 size:2 1 Rm:5 00101 1 Rn:5 Rd:5",        a64_same,    simd_qsub,    VECTOR_COMPLEX)
    SIMD(UQSUB,    "0 Q:1 1 01110 size:2 1 Rm:5 00101 1 Rn:5 Rd:5 U=1",    a64_same,    simd_qsub,    VECTOR_COMPLEX)
    SIMD(CMGT,     "0 Q:1 0 01110 size:2 1 Rm:5 00110 1 Rn:5 Rd:5",        a64_same,    simd_cgt,     VECTOR_ALU)
    SIMD(CMHI,     "0 Q:1 1 01110 size:2 1 Rm:5 00110 1 Rn:5 Rd:5 U=1",    a64_same,    simd_cgt,     VECTOR_ALU)
    SIMD(CMGE,     "0 Q:1 0 01110 size:2 1 Rm:5 00111 1 Rn:5 Rd:5",        a64_same,    simd_cge,     VECTOR_ALU)
    SIMD(CMHS,     "0 Q:1 1 01110 size:2 1 Rm:5 00111 1 Rn:5 Rd:5 U=1",    a64_same,    simd_cge,     VECTOR_ALU)
    SIMD(SSHL,     "0 Q:1 0 01110 size:2 1 Rm:5 01000 1 Rn:5 Rd:5",        a64_same,    simd_shl,     VECTOR_SHIFT)
    SIMD(USHL,     "0 Q:1 1 01110 size:2 1 Rm:5 01000 1 Rn:5 Rd:5 U=1",    a64_same,    simd_shl,     VECTOR_SHIFT)
    SIMD(SQSHL,    "0 Q:1 0 01110 size:2 1 Rm:5 01001 1 Rn:5 Rd:5",        a64_same,    simd_qshl,    VECTOR_COMPLEX)
    SIMD(UQSHL,    "0 Q:1 1 01110 size:2 1 Rm:5 01001 1 Rn:5 Rd:5 U=1",    a64_same,    simd_qshl,    VECTOR_COMPLEX)
    SIMD(SRSHL,    "0 Q:1 0 01110 size:2 1 Rm:5 01010 1 Rn:5 Rd:5",        a64_same,    simd_rshl,    VECTOR_COMPLEX)
    SIMD(URSHL,    "0 Q:1 1 01110 size:2 1 Rm:5 01010 1 Rn:5 Rd:5 U=1",    a64_same,    simd_rshl,    VECTOR_COMPLEX)
    SIMD(SQRSHL,   "0 Q:1 0 01110 size:2 1 Rm:5 01011 1 Rn:5 Rd:5",        a64_same,    simd_qrshl,   VECTOR_COMPLEX)
    SIMD(UQRSHL,   "0 Q:1 1 01110 size:2 1 Rm:5 01011 1 Rn:5 Rd:5 U=1",    a64_same,    simd_qrshl,   VECTOR_COMPLEX)
    SIMD(SMAX,     "0 Q:1 0 01110 size:2!=3 1 Rm:5 01100 1 Rn:5 Rd:5",     a64_same,    simd_max,     VECTOR_ALU)
    SIMD(UMAX,     "0 Q:1 1 01110 size:2!=3 1 Rm:5 01100 1 Rn:5 Rd:5 U=1", a64_same,    simd_max,     VECTOR_ALU)
    SIMD(SMIN,     "0 Q:1 0 01110 size:2!=3 1 Rm:5 01101 1 Rn:5 Rd:5",     a64_same,    simd_min,     VECTOR_ALU)
    SIMD(UMIN,     "0 Q:1 1 01110 size:2!=3 1 Rm:5 01101 1 Rn:5 Rd:5 U=1", a64_same,    simd_min,     VECTOR_ALU)
    SIMD(SABD,     "0 Q:1 0 01110 size:2!=3 1 Rm:5 01110 1 Rn:5 Rd:5",     a64_same,    simd_abd,     VECTOR_ALU)
    SIMD(UABD,     "0 Q:1 1 01110 size:2!=3 1 Rm:5 01110 1 Rn:5 Rd:5 U=1", a64_same,    simd_abd,     VECTOR_ALU)
    SIMD(SABA,     "0 Q:1 0 01110 size:2!=3 1 Rm:5 01111 1 Rn:5 Rd:5",     a64_same,    simd_aba,     VECTOR_COMPLEX)
    SIMD(UABA,     "0 Q:1 1 01110 size:2!=3 1 Rm:5 01111 1 Rn:5 Rd:5 U=1", a64_same,    simd_aba,     VECTOR_COMPLEX)
    SIMD(ADD,      "0 Q:1 0 01110 size:2 1 Rm:5 10000 1 Rn:5 Rd:5",        a64_same,    simd_add,     VECTOR_ALU)
    SIMD(SUB,      "0 Q:1 1 01110 size:2 1 Rm:5 10000 1 Rn:5 Rd:5",        a64_same,    simd_sub,     VECTOR_ALU)
    SIMD(CMTST,    "0 Q:1 0 01110 size:2 1 Rm:5 10001 1 Rn:5 Rd:5",        a64_same,    simd_tst,     VECTOR_ALU)
    SIMD(CMEQ,     "0 Q:1 1 01110 size:2 1 Rm:5 10001 1 Rn:5 Rd:5",        a64_same,    simd_ceq,     VECTOR_ALU)
    SIMD(MLA,      "0 Q:1 0 01110 size:2!=3 1 Rm:5 10010 1 Rn:5 Rd:5",     a64_same,    simd_mla,     VECTOR_MUL)
    SIMD(MLS,      "0 Q:1 1 01110 size:2!=3 1 Rm:5 10010 1 Rn:5 Rd:5",     a64_same,    simd_mls,     VECTOR_MUL)
    SIMD(MUL,      "0 Q:1 0 01110 size:2!=3 1 Rm:5 10011 1 Rn:5 Rd:5",     a64_same,    simd_mul,     VECTOR_MUL)
    SIMD(PMUL,     "0 Q:1 1 01110 00 1 Rm:5 10011 1 Rn:5 Rd:5",            a64_same,    simd_pmul,    VECTOR_MUL)
    SIMD(SMAXP,    "0 Q:1 0 01110 size:2!=3 1 Rm:5 10100 1 Rn:5 Rd:5",     a64_pairs,   simd_max,     VECTOR_ALU)
    SIMD(UMAXP,    "0 Q:1 1 01110 size:2!=3 1 Rm:5 10100 1 Rn:5 Rd:5 U=1", a64_pairs,   simd_max,     VECTOR_ALU)
    SIMD(SMINP,    "0 Q:1 0 01110 size:2!=3 1 Rm:5 10101 1 Rn:5 Rd:5",     a64_pairs,   simd_min,     VECTOR_ALU)
    SIMD(UMINP,    "0 Q:1 1 01110 size:2!=3 1 Rm:5 10101 1 Rn:5 Rd:5 U=1", a64_pairs,   simd_min,     VECTOR_ALU)
    SIMD(SQDMULH,  "0 Q:1 0 01110 size:2 1 Rm:5 10110 1 Rn:5 Rd:5",        a64_same_hs, simd_qdmulh,  VECTOR_MUL)
    SIMD(SQRDMULH, "0 Q:1 1 01110 size:2 1 Rm:5 10110 1 Rn:5 Rd:5",        a64_same_hs, simd_qrdmulh, VECTOR_MUL)
    SIMD(ADDP,     "0 Q:1 0 01110 size:2 1 Rm:5 10111 1 Rn:5 Rd:5",        a64_pairs,   simd_add,     VECTOR_ALU)

    /* Three same, extra */
    SIMD_IF(RDM, SQRDMLAH, "0 Q:1 1 01110 size:2 0 Rm:5 1 0000 1 Rn:5 Rd:5", a64_same_hs, simd_qrdmlah, VECTOR_MUL)
    SIMD_IF(RDM, SQRDMLSH, "0 Q:1 1 01110 size:2 0 Rm:5 1 0001 1 Rn:5 Rd:5", a64_same_hs, simd_qrdmlsh, VECTOR_MUL)

    /* Three different */
    SIMD(SADDL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0000 00 Rn:5 Rd:5",     a64_long,       simd_add,    VECTOR_ALU)
    SIMD(UADDL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0000 00 Rn:5 Rd:5 U=1", a64_long,       simd_add,    VECTOR_ALU)
    SIMD(SADDW,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0001 00 Rn:5 Rd:5",     a64_wide,       simd_add,    VECTOR_ALU)
    SIMD(UADDW,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0001 00 Rn:5 Rd:5 U=1", a64_wide,       simd_add,    VECTOR_ALU)
    SIMD(SSUBL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0010 00 Rn:5 Rd:5",     a64_long,       simd_sub,    VECTOR_ALU)
    SIMD(USUBL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0010 00 Rn:5 Rd:5 U=1", a64_long,       simd_sub,    VECTOR_ALU)
    SIMD(SSUBW,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0011 00 Rn:5 Rd:5",     a64_wide,       simd_sub,    VECTOR_ALU)
    SIMD(USUBW,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0011 00 Rn:5 Rd:5 U=1", a64_wide,       simd_sub,    VECTOR_ALU)
    SIMD(ADDHN,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0100 00 Rn:5 Rd:5",     a64_narrow_two, simd_addhn,  VECTOR_COMPLEX)
    SIMD(RADDHN,  "0 Q:1 1 01110 size:2!=3 1 Rm:5 0100 00 Rn:5 Rd:5",     a64_narrow_two, simd_raddhn, VECTOR_COMPLEX)
    SIMD(SABAL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0101 00 Rn:5 Rd:5",     a64_long,       simd_aba,    VECTOR_COMPLEX)
    SIMD(UABAL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0101 00 Rn:5 Rd:5 U=1", a64_long,       simd_aba,    VECTOR_COMPLEX)
    SIMD(SUBHN,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0110 00 Rn:5 Rd:5",     a64_narrow_two, simd_subhn,  VECTOR_COMPLEX)
    SIMD(RSUBHN,  "0 Q:1 1 01110 size:2!=3 1 Rm:5 0110 00 Rn:5 Rd:5",     a64_narrow_two, simd_rsubhn, VECTOR_COMPLEX)
    SIMD(SABDL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 0111 00 Rn:5 Rd:5",     a64_long,       simd_abd,    VECTOR_ALU)
    SIMD(UABDL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 0111 00 Rn:5 Rd:5 U=1", a64_long,       simd_abd,    VECTOR_ALU)
    SIMD(SMLAL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 1000 00 Rn:5 Rd:5",     a64_long,       simd_mla,    VECTOR_MUL)
    SIMD(UMLAL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 1000 00 Rn:5 Rd:5 U=1", a64_long,       simd_mla,    VECTOR_MUL)
    SIMD(SQDMLAL, "0 Q:1 0 01110 size:2 1 Rm:5 1001 00 Rn:5 Rd:5",        a64_long_hs,    simd_qdmlal, VECTOR_MUL)
    SIMD(SMLSL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 1010 00 Rn:5 Rd:5",     a64_long,       simd_mls,    VECTOR_MUL)
    SIMD(UMLSL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 1010 00 Rn:5 Rd:5 U=1", a64_long,       simd_mls,    VECTOR_MUL)
    SIMD(SQDMLSL, "0 Q:1 0 01110 size:2 1 Rm:5 1011 00 Rn:5 Rd:5",        a64_long_hs,    simd_qdmlsl, VECTOR_MUL)
    SIMD(SMULL,   "0 Q:1 0 01110 size:2!=3 1 Rm:5 1100 00 Rn:5 Rd:5",     a64_long,       simd_mul,    VECTOR_MUL)
    SIMD(UMULL,   "0 Q:1 1 01110 size:2!=3 1 Rm:5 1100 00 Rn:5 Rd:5 U=1", a64_long,       simd_mul,    VECTOR_MUL)
    SIMD(SQDMULL, "0 Q:1 0 01110 size:2 1 Rm:5 1101 00 Rn:5 Rd:5",        a64_long_hs,    simd_qdmull, VECTOR_MUL)
    SIMD(PMULL,   "0 Q:1 0 01110 00 1 Rm:5 1110 00 Rn:5 Rd:5 U=1",        a64_long,       simd_pmull,  VECTOR_MUL)

    /* Two-register miscellaneous */
    SIMD(REV64,  "0 Q:1 0 01110 size:2!=3 10000 00000 10 Rn:5 Rd:5",     a64_unary,     simd_rev64,      VECTOR_PERMUTE)
    SIMD(REV32,  "0 Q:1 1 01110 0 size:1 10000 00000 10 Rn:5 Rd:5",      a64_unary,     simd_rev32,      VECTOR_PERMUTE)
    SIMD(REV16,  "0 Q:1 0 01110 00 10000 00001 10 Rn:5 Rd:5",            a64_unary,     simd_rev16,      VECTOR_PERMUTE)
    SIMD(SADDLP, "0 Q:1 0 01110 size:2!=3 10000 00010 10 Rn:5 Rd:5",     a64_unary,     simd_paddl,      VECTOR_ALU)
    SIMD(UADDLP, "0 Q:1 1 01110 size:2!=3 10000 00010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_paddl,      VECTOR_ALU)
    SIMD(SUQADD, "0 Q:1 0 01110 size:2 10000 00011 10 Rn:5 Rd:5",        a64_unary,     simd_qadd_mixed, VECTOR_COMPLEX)
    SIMD(USQADD, "0 Q:1 1 01110 size:2 10000 00011 10 Rn:5 Rd:5 U=1",    a64_unary,     simd_qadd_mixed, VECTOR_COMPLEX)
    SIMD(CLS,    "0 Q:1 0 01110 size:2!=3 10000 00100 10 Rn:5 Rd:5",     a64_unary,     simd_cls,        VECTOR_ALU)
    SIMD(CLZ,    "0 Q:1 1 01110 size:2!=3 10000 00100 10 Rn:5 Rd:5",     a64_unary,     simd_clz,        VECTOR_ALU)
    SIMD(CNT,    "0 Q:1 0 01110 00 10000 00101 10 Rn:5 Rd:5",            a64_unary,     simd_cnt,        VECTOR_ALU)
    SIMD(SADALP, "0 Q:1 0 01110 size:2!=3 10000 00110 10 Rn:5 Rd:5",     a64_unary,     simd_padal,      VECTOR_COMPLEX)
    SIMD(UADALP, "0 Q:1 1 01110 size:2!=3 10000 00110 10 Rn:5 Rd:5 U=1", a64_unary,     simd_padal,      VECTOR_COMPLEX)
    SIMD(SQABS,  "0 Q:1 0 01110 size:2 10000 00111 10 Rn:5 Rd:5",        a64_unary,     simd_qabs,       VECTOR_COMPLEX)
    SIMD(SQNEG,  "0 Q:1 1 01110 size:2 10000 00111 10 Rn:5 Rd:5",        a64_unary,     simd_qneg,       VECTOR_COMPLEX)
    SIMD(CMGT,   "0 Q:1 0 01110 size:2 10000 01000 10 Rn:5 Rd:5",        a64_with_zero, simd_cgt,        VECTOR_ALU)
    SIMD(CMGE,   "0 Q:1 1 01110 size:2 10000 01000 10 Rn:5 Rd:5",        a64_with_zero, simd_cge,        VECTOR_ALU)
    SIMD(CMEQ,   "0 Q:1 0 01110 size:2 10000 01001 10 Rn:5 Rd:5",        a64_with_zero, simd_ceq,        VECTOR_ALU)
    SIMD(CMLE,   "0 Q:1 1 01110 size:2 10000 01001 10 Rn:5 Rd:5",        a64_zero_with, simd_cge,        VECTOR_ALU)
    SIMD(CMLT,   "0 Q:1 0 01110 size:2 10000 01010 10 Rn:5 Rd:5",        a64_zero_with, simd_cgt,        VECTOR_ALU)
    SIMD(ABS,    "0 Q:1 0 01110 size:2 10000 01011 10 Rn:5 Rd:5",        a64_unary,     simd_abs,        VECTOR_ALU)
    SIMD(NEG,    "0 Q:1 1 01110 size:2 10000 01011 10 Rn:5 Rd:5",        a64_unary,     simd_neg,        VECTOR_ALU)
    SIMD(XTN,    "0 Q:1 0 01110 size:2!=3 10000 10010 10 Rn:5 Rd:5",     a64_narrow,    simd_movn,       VECTOR_PERMUTE)
    SIMD(SQXTUN, "0 Q:1 1 01110 size:2!=3 10000 10010 10 Rn:5 Rd:5",     a64_narrow,    simd_qmovun,     VECTOR_COMPLEX)
    SIMD(SHLL,   "0 Q:1 1 01110 size:2!=3 10000 10011 10 Rn:5 Rd:5",     a64_shll,      simd_shl_imm,    VECTOR_SHIFT)
    SIMD(SQXTN,  "0 Q:1 0 01110 size:2!=3 10000 10100 10 Rn:5 Rd:5",     a64_narrow,    simd_qmovn,      VECTOR_COMPLEX)
    SIMD(UQXTN,  "0 Q:1 1 01110 size:2!=3 10000 10100 10 Rn:5 Rd:5 U=1", a64_narrow,    simd_qmovn,      VECTOR_COMPLEX)

    /* Across lanes */
    SIMD(SADDLV, "0 Q:1 0 01110 size:2!=3 11000 00011 10 Rn:5 Rd:5",     a64_sum_long, simd_addv, VECTOR_COMPLEX)
    SIMD(UADDLV, "0 Q:1 1 01110 size:2!=3 11000 00011 10 Rn:5 Rd:5 U=1", a64_sum_long, simd_addv, VECTOR_COMPLEX)
    SIMD(SMAXV,  "0 Q:1 0 01110 size:2!=3 11000 01010 10 Rn:5 Rd:5",     a64_across,   simd_max,  VECTOR_COMPLEX)
    SIMD(UMAXV,  "0 Q:1 1 01110 size:2!=3 11000 01010 10 Rn:5 Rd:5 U=1", a64_across,   simd_max,  VECTOR_COMPLEX)
    SIMD(SMINV,  "0 Q:1 0 01110 size:2!=3 11000 11010 10 Rn:5 Rd:5",     a64_across,   simd_min,  VECTOR_COMPLEX)
    SIMD(UMINV,  "0 Q:1 1 01110 size:2!=3 11000 11010 10 Rn:5 Rd:5 U=1", a64_across,   simd_min,  VECTOR_COMPLEX)
    SIMD(ADDV,   "0 Q:1 0 01110 size:2!=3 11000 11011 10 Rn:5 Rd:5 U=1", a64_sum,      simd_addv, VECTOR_COMPLEX)

    /* Shift by immediate */
    SIMD(SSHR,     "0 Q:1 0 011110 immh:4!=0 immb:3 00000 1 Rn:5 Rd:5",       a64_right, simd_shr,      VECTOR_SHIFT)
    SIMD(USHR,     "0 Q:1 1 011110 immh:4!=0 immb:3 00000 1 Rn:5 Rd:5 U=1",   a64_right, simd_shr,      VECTOR_SHIFT)
    SIMD(SSRA,     "0 Q:1 0 011110 immh:4!=0 immb:3 00010 1 Rn:5 Rd:5",       a64_right, simd_sra,      VECTOR_COMPLEX)
    SIMD(USRA,     "0 Q:1 1 011110 immh:4!=0 immb:3 00010 1 Rn:5 Rd:5 U=1",   a64_right, simd_sra,      VECTOR_COMPLEX)
    SIMD(SRSHR,    "0 Q:1 0 011110 immh:4!=0 immb:3 00100 1 Rn:5 Rd:5",       a64_right, simd_rshr,     VECTOR_COMPLEX)
    SIMD(URSHR,    "0 Q:1 1 011110 immh:4!=0 immb:3 00100 1 Rn:5 Rd:5 U=1",   a64_right, simd_rshr,     VECTOR_COMPLEX)
    SIMD(SRSRA,    "0 Q:1 0 011110 immh:4!=0 immb:3 00110 1 Rn:5 Rd:5",       a64_right, simd_rsra,     VECTOR_COMPLEX)
    SIMD(URSRA,    "0 Q:1 1 011110 immh:4!=0 immb:3 00110 1 Rn:5 Rd:5 U=1",   a64_right, simd_rsra,     VECTOR_COMPLEX)
    SIMD(SRI,      "0 Q:1 1 011110 immh:4!=0 immb:3 01000 1 Rn:5 Rd:5",       a64_right, simd_sri,      VECTOR_SHIFT)
    SIMD(SHL,      "0 Q:1 0 011110 immh:4!=0 immb:3 01010 1 Rn:5 Rd:5",       a64_left,  simd_shl_imm,  VECTOR_SHIFT)
    SIMD(SLI,      "0 Q:1 1 011110 immh:4!=0 immb:3 01010 1 Rn:5 Rd:5",       a64_left,  simd_sli,      VECTOR_SHIFT)
    SIMD(SQSHLU,   "0 Q:1 1 011110 immh:4!=0 immb:3 01100 1 Rn:5 Rd:5",       a64_left,  simd_qshlu,    VECTOR_COMPLEX)
    SIMD(SQSHL,    "0 Q:1 0 011110 immh:4!=0 immb:3 01110 1 Rn:5 Rd:5",       a64_left,  simd_qshl_imm, VECTOR_COMPLEX)
    SIMD(UQSHL,    "0 Q:1 1 011110 immh:4!=0 immb:3 01110 1 Rn:5 Rd:5 U=1",   a64_left,  simd_qshl_imm, VECTOR_COMPLEX)
    SIMD(SHRN,     "0 Q:1 0 011110 0 immh:3!=0 immb:3 10000 1 Rn:5 Rd:5 U=1", a64_shrn,  simd_shrn,     VECTOR_SHIFT)
    SIMD(SQSHRUN,  "0 Q:1 1 011110 0 immh:3!=0 immb:3 10000 1 Rn:5 Rd:5",     a64_shrn,  simd_qshrun,   VECTOR_COMPLEX)
    SIMD(RSHRN,    "0 Q:1 0 011110 0 immh:3!=0 immb:3 10001 1 Rn:5 Rd:5 U=1", a64_shrn,  simd_rshrn,    VECTOR_COMPLEX)
    SIMD(SQRSHRUN, "0 Q:1 1 011110 0 immh:3!=0 immb:3 10001 1 Rn:5 Rd:5",     a64_shrn,  simd_qrshrun,  VECTOR_COMPLEX)
    SIMD(SQSHRN,   "0 Q:1 0 011110 0 immh:3!=0 immb:3 10010 1 Rn:5 Rd:5",     a64_shrn,  simd_qshrn,    VECTOR_COMPLEX)
    SIMD(UQSHRN,   "0 Q:1 1 011110 0 immh:3!=0 immb:3 10010 1 Rn:5 Rd:5 U=1", a64_shrn,  simd_qshrn,    VECTOR_COMPLEX)
    SIMD(SQRSHRN,  "0 Q:1 0 011110 0 immh:3!=0 immb:3 10011 1 Rn:5 Rd:5",     a64_shrn,  simd_qrshrn,   VECTOR_COMPLEX)
    SIMD(UQRSHRN,  "0 Q:1 1 011110 0 immh:3!=0 immb:3 10011 1 Rn:5 Rd:5 U=1", a64_shrn,  simd_qrshrn,   VECTOR_COMPLEX)
    SIMD(SSHLL,    "0 Q:1 0 011110 0 immh:3!=0 immb:3 10100 1 Rn:5 Rd:5",     a64_sshll, simd_shl_imm,  VECTOR_SHIFT)
    SIMD(USHLL,    "0 Q:1 1 011110 0 immh:3!=0 immb:3 10100 1 Rn:5 Rd:5 U=1", a64_sshll, simd_shl_imm,  VECTOR_SHIFT)

    /* By element */
    SIMD(MLA,      "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 0000 H:1 0 Rn:5 Rd:5", a64_element, simd_mla,     VECTOR_MUL)
    SIMD(MLS,      "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 0100 H:1 0 Rn:5 Rd:5", a64_element, simd_mls,     VECTOR_MUL)
    SIMD(MUL,      "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 1000 H:1 0 Rn:5 Rd:5", a64_element, simd_mul,     VECTOR_MUL)
    SIMD(SQDMULH,  "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 1100 H:1 0 Rn:5 Rd:5", a64_element, simd_qdmulh,  VECTOR_MUL)
    SIMD(SQRDMULH, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 1101 H:1 0 Rn:5 Rd:5", a64_element, simd_qrdmulh, VECTOR_MUL)

    /* By element, long */
    SIMD(SMLAL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 0010 H:1 0 Rn:5 Rd:5",     a64_element_long, simd_mla, VECTOR_MUL)
    SIMD(UMLAL, "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 0010 H:1 0 Rn:5 Rd:5 U=1", a64_element_long, simd_mla, VECTOR_MUL)
    SIMD(SMLSL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 0110 H:1 0 Rn:5 Rd:5",     a64_element_long, simd_mls, VECTOR_MUL)
    SIMD(UMLSL, "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 0110 H:1 0 Rn:5 Rd:5 U=1", a64_element_long, simd_mls, VECTOR_MUL)
    SIMD(SMULL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 1010 H:1 0 Rn:5 Rd:5",     a64_element_long, simd_mul, VECTOR_MUL)
    SIMD(UMULL, "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 1010 H:1 0 Rn:5 Rd:5 U=1", a64_element_long, simd_mul, VECTOR_MUL)

    /* By element, long, doubling and saturating */
    SIMD(SQDMLAL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 0011 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmlal, VECTOR_MUL)
    SIMD(SQDMLSL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 0111 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmlsl, VECTOR_MUL)
    SIMD(SQDMULL, "0 Q:1 0 01111 size:2 L:1 M:1 Rm:4 1011 H:1 0 Rn:5 Rd:5", a64_element_long, simd_qdmull, VECTOR_MUL)

    /* By element, rounding and accumulating */
    SIMD_IF(RDM, SQRDMLAH, "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 1101 H:1 0 Rn:5 Rd:5",
            a64_element, simd_qrdmlah, VECTOR_MUL)
    SIMD_IF(RDM, SQRDMLSH, "0 Q:1 1 01111 size:2 L:1 M:1 Rm:4 1111 H:1 0 Rn:5 Rd:5",
            a64_element, simd_qrdmlsh, VECTOR_MUL)

    /* Dot product */
    SIMD_IF(DOTPROD, SDOT, "0 Q:1 0 01110 10 0 Rm:5 1 0010 1 Rn:5 Rd:5 size=2",     a64_same, simd_dot, VECTOR_MUL)
    SIMD_IF(DOTPROD, UDOT, "0 Q:1 1 01110 10 0 Rm:5 1 0010 1 Rn:5 Rd:5 size=2 U=1", a64_same, simd_dot, VECTOR_MUL)

    /* Dot product by element */
    SIMD_IF(DOTPROD, SDOT, "0 Q:1 0 01111 10 L:1 M:1 Rm:4 1110 H:1 0 Rn:5 Rd:5 size=2",
            a64_element, simd_dot, VECTOR_MUL)
    SIMD_IF(DOTPROD, UDOT, "0 Q:1 1 01111 10 L:1 M:1 Rm:4 1110 H:1 0 Rn:5 Rd:5 size=2 U=1",
            a64_element, simd_dot, VECTOR_MUL)

    /* Permute */
    SIMD(UZP1, "0 Q:1 001110 size:2 0 Rm:5 0 001 10 Rn:5 Rd:5", a64_same, simd_uzp1, VECTOR_PERMUTE)
    SIMD(TRN1, "0 Q:1 001110 size:2 0 Rm:5 0 010 10 Rn:5 Rd:5", a64_same, simd_trn1, VECTOR_PERMUTE)
    SIMD(ZIP1, "0 Q:1 001110 size:2 0 Rm:5 0 011 10 Rn:5 Rd:5", a64_same, simd_zip1, VECTOR_PERMUTE)
    SIMD(UZP2, "0 Q:1 001110 size:2 0 Rm:5 0 101 10 Rn:5 Rd:5", a64_same, simd_uzp2, VECTOR_PERMUTE)
    SIMD(TRN2, "0 Q:1 001110 size:2 0 Rm:5 0 110 10 Rn:5 Rd:5", a64_same, simd_trn2, VECTOR_PERMUTE)
    SIMD(ZIP2, "0 Q:1 001110 size:2 0 Rm:5 0 111 10 Rn:5 Rd:5", a64_same, simd_zip2, VECTOR_PERMUTE)
};
/* clang-format on */

const struct decode_table a64_simd_vector_table = DECODE_TABLE(rows);
