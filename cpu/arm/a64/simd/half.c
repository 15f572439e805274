/* The rows of Advanced SIMD in half precision, in the groups of the manual's "A64 Instruction Set Encoding". */
#include "cpu/arm/a64/simd/shapes.h"
#include "cpu/arm/a64/simd/tables.h"

#define SCALAR(name, pattern, ...) HALF(name, pattern " scalar=1", __VA_ARGS__)

/* clang-format off */
static const struct a64_simd_row rows[] = {
    /* Three same */
    HALF(FMAXNM,  "0 Q:1 0 01110 0 10 Rm:5 00 000 1 Rn:5 Rd:5", a64_same,  simd_fmaxnm,  VECTOR_FP)
    HALF(FMINNM,  "0 Q:1 0 01110 1 10 Rm:5 00 000 1 Rn:5 Rd:5", a64_same,  simd_fminnm,  VECTOR_FP)
    HALF(FMAXNMP, "0 Q:1 1 01110 0 10 Rm:5 00 000 1 Rn:5 Rd:5", a64_pairs, simd_fmaxnm,  VECTOR_FP)
    HALF(FMINNMP, "0 Q:1 1 01110 1 10 Rm:5 00 000 1 Rn:5 Rd:5", a64_pairs, simd_fminnm,  VECTOR_FP)
    HALF(FMLA,    "0 Q:1 0 01110 0 10 Rm:5 00 001 1 Rn:5 Rd:5", a64_same,  simd_fma,     VECTOR_FP_MAC)
    HALF(FMLS,    "0 Q:1 0 01110 1 10 Rm:5 00 001 1 Rn:5 Rd:5", a64_same,  simd_fms,     VECTOR_FP_MAC)
    HALF(FADD,    "0 Q:1 0 01110 0 10 Rm:5 00 010 1 Rn:5 Rd:5", a64_same,  simd_fadd,    VECTOR_FP)
    HALF(FSUB,    "0 Q:1 0 01110 1 10 Rm:5 00 010 1 Rn:5 Rd:5", a64_same,  simd_fsub,    VECTOR_FP)
    HALF(FADDP,   "0 Q:1 1 01110 0 10 Rm:5 00 010 1 Rn:5 Rd:5", a64_pairs, simd_fadd,    VECTOR_FP)
    HALF(FABD,    "0 Q:1 1 01110 1 10 Rm:5 00 010 1 Rn:5 Rd:5", a64_same,  simd_fabd,    VECTOR_FP)
    HALF(FMULX,   "0 Q:1 0 01110 0 10 Rm:5 00 011 1 Rn:5 Rd:5", a64_same,  simd_fmulx,   VECTOR_FP)
    HALF(FMUL,    "0 Q:1 1 01110 0 10 Rm:5 00 011 1 Rn:5 Rd:5", a64_same,  simd_fmul,    VECTOR_FP)
    HALF(FCMEQ,   "0 Q:1 0 01110 0 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same,  simd_fceq,    VECTOR_FP)
    HALF(FCMGE,   "0 Q:1 1 01110 0 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same,  simd_fcge,    VECTOR_FP)
    HALF(FCMGT,   "0 Q:1 1 01110 1 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same,  simd_fcgt,    VECTOR_FP)
    HALF(FACGE,   "0 Q:1 1 01110 0 10 Rm:5 00 101 1 Rn:5 Rd:5", a64_same,  simd_facge,   VECTOR_FP)
    HALF(FACGT,   "0 Q:1 1 01110 1 10 Rm:5 00 101 1 Rn:5 Rd:5", a64_same,  simd_facgt,   VECTOR_FP)
    HALF(FMAX,    "0 Q:1 0 01110 0 10 Rm:5 00 110 1 Rn:5 Rd:5", a64_same,  simd_fmax,    VECTOR_FP)
    HALF(FMIN,    "0 Q:1 0 01110 1 10 Rm:5 00 110 1 Rn:5 Rd:5", a64_same,  simd_fmin,    VECTOR_FP)
    HALF(FMAXP,   "0 Q:1 1 01110 0 10 Rm:5 00 110 1 Rn:5 Rd:5", a64_pairs, simd_fmax,    VECTOR_FP)
    HALF(FMINP,   "0 Q:1 1 01110 1 10 Rm:5 00 110 1 Rn:5 Rd:5", a64_pairs, simd_fmin,    VECTOR_FP)
    HALF(FRECPS,  "0 Q:1 0 01110 0 10 Rm:5 00 111 1 Rn:5 Rd:5", a64_same,  simd_frecps,  VECTOR_FP_MAC)
    HALF(FRSQRTS, "0 Q:1 0 01110 1 10 Rm:5 00 111 1 Rn:5 Rd:5", a64_same,  simd_frsqrts, VECTOR_FP_MAC)
    HALF(FDIV,    "0 Q:1 1 01110 0 10 Rm:5 00 111 1 Rn:5 Rd:5", a64_same,  simd_fdiv,    FP_DIV_SINGLE)

    /* Two-register miscellaneous */
    HALF(FCMGT,   "0 Q:1 0 01110 1 111100 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcgt,    VECTOR_FP)
    HALF(FCMGE,   "0 Q:1 1 01110 1 111100 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcge,    VECTOR_FP)
    HALF(FCMEQ,   "0 Q:1 0 01110 1 111100 01101 10 Rn:5 Rd:5",     a64_with_zero, simd_fceq,    VECTOR_FP)
    HALF(FCMLE,   "0 Q:1 1 01110 1 111100 01101 10 Rn:5 Rd:5",     a64_zero_with, simd_fcge,    VECTOR_FP)
    HALF(FCMLT,   "0 Q:1 0 01110 1 111100 01110 10 Rn:5 Rd:5",     a64_zero_with, simd_fcgt,    VECTOR_FP)
    HALF(FABS,    "0 Q:1 0 01110 1 111100 01111 10 Rn:5 Rd:5",     a64_unary,     simd_fabs,    VECTOR_ALU)
    HALF(FNEG,    "0 Q:1 1 01110 1 111100 01111 10 Rn:5 Rd:5",     a64_unary,     simd_fneg,    VECTOR_ALU)
    HALF(FRINTN,  "0 Q:1 0 01110 0 111100 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frintn,  VECTOR_FP)
    HALF(FRINTP,  "0 Q:1 0 01110 1 111100 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frintp,  VECTOR_FP)
    HALF(FRINTA,  "0 Q:1 1 01110 0 111100 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frinta,  VECTOR_FP)
    HALF(FRINTM,  "0 Q:1 0 01110 0 111100 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintm,  VECTOR_FP)
    HALF(FRINTZ,  "0 Q:1 0 01110 1 111100 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintz,  VECTOR_FP)
    HALF(FRINTX,  "0 Q:1 1 01110 0 111100 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintx,  VECTOR_FP)
    HALF(FRINTI,  "0 Q:1 1 01110 1 111100 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frinti,  VECTOR_FP)
    HALF(FCVTNS,  "0 Q:1 0 01110 0 111100 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtn,   VECTOR_FP)
    HALF(FCVTNU,  "0 Q:1 1 01110 0 111100 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtn,   VECTOR_FP)
    HALF(FCVTPS,  "0 Q:1 0 01110 1 111100 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtp,   VECTOR_FP)
    HALF(FCVTPU,  "0 Q:1 1 01110 1 111100 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtp,   VECTOR_FP)
    HALF(FCVTMS,  "0 Q:1 0 01110 0 111100 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtm,   VECTOR_FP)
    HALF(FCVTMU,  "0 Q:1 1 01110 0 111100 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtm,   VECTOR_FP)
    HALF(FCVTZS,  "0 Q:1 0 01110 1 111100 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtz,   VECTOR_FP)
    HALF(FCVTZU,  "0 Q:1 1 01110 1 111100 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtz,   VECTOR_FP)
    HALF(FCVTAS,  "0 Q:1 0 01110 0 111100 11100 10 Rn:5 Rd:5",     a64_unary,     simd_fcvta,   VECTOR_FP)
    HALF(FCVTAU,  "0 Q:1 1 01110 0 111100 11100 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvta,   VECTOR_FP)
    HALF(SCVTF,   "0 Q:1 0 01110 0 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_cvtf,    VECTOR_FP)
    HALF(UCVTF,   "0 Q:1 1 01110 0 111100 11101 10 Rn:5 Rd:5 U=1", a64_unary,     simd_cvtf,    VECTOR_FP)
    HALF(FRECPE,  "0 Q:1 0 01110 1 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frecpe,  FP_ESTIMATE)
    HALF(FRSQRTE, "0 Q:1 1 01110 1 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frsqrte, FP_ESTIMATE)
    HALF(FSQRT,   "0 Q:1 1 01110 1 111100 11111 10 Rn:5 Rd:5",     a64_unary,     simd_fsqrt,   FP_SQRT_SINGLE)

    /* Across lanes */
    HALF(FMAXNMV, "0 Q:1 0 01110 0 0 11000 01100 10 Rn:5 Rd:5", a64_across_pairs, simd_fmaxnm, VECTOR_FP)
    HALF(FMINNMV, "0 Q:1 0 01110 1 0 11000 01100 10 Rn:5 Rd:5", a64_across_pairs, simd_fminnm, VECTOR_FP)
    HALF(FMAXV,   "0 Q:1 0 01110 0 0 11000 01111 10 Rn:5 Rd:5", a64_across_pairs, simd_fmax,   VECTOR_FP)
    HALF(FMINV,   "0 Q:1 0 01110 1 0 11000 01111 10 Rn:5 Rd:5", a64_across_pairs, simd_fmin,   VECTOR_FP)

    /* By element */
    HALF(FMLA,  "0 Q:1 0 01111 00 L:1 M:1 Rm:4 0001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fma,   VECTOR_FP_MAC)
    HALF(FMLS,  "0 Q:1 0 01111 00 L:1 M:1 Rm:4 0101 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fms,   VECTOR_FP_MAC)
    HALF(FMUL,  "0 Q:1 0 01111 00 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmul,  VECTOR_FP)
    HALF(FMULX, "0 Q:1 1 01111 00 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmulx, VECTOR_FP)

    /* Fixed point */
    HALF(SCVTF,  "0 Q:1 0 011110 001 immh:1 immb:3 11100 1 Rn:5 Rd:5",     a64_right, simd_cvtf,  VECTOR_FP)
    HALF(UCVTF,  "0 Q:1 1 011110 001 immh:1 immb:3 11100 1 Rn:5 Rd:5 U=1", a64_right, simd_cvtf,  VECTOR_FP)
    HALF(FCVTZS, "0 Q:1 0 011110 001 immh:1 immb:3 11111 1 Rn:5 Rd:5",     a64_right, simd_fcvtz, VECTOR_FP)
    HALF(FCVTZU, "0 Q:1 1 011110 001 immh:1 immb:3 11111 1 Rn:5 Rd:5 U=1", a64_right, simd_fcvtz, VECTOR_FP)

    /* Scalar three same */
    SCALAR(FABD,    "01 1 11110 1 10 Rm:5 00 010 1 Rn:5 Rd:5", a64_same, simd_fabd,    VECTOR_FP)
    SCALAR(FMULX,   "01 0 11110 0 10 Rm:5 00 011 1 Rn:5 Rd:5", a64_same, simd_fmulx,   VECTOR_FP)
    SCALAR(FCMEQ,   "01 0 11110 0 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same, simd_fceq,    VECTOR_FP)
    SCALAR(FCMGE,   "01 1 11110 0 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same, simd_fcge,    VECTOR_FP)
    SCALAR(FCMGT,   "01 1 11110 1 10 Rm:5 00 100 1 Rn:5 Rd:5", a64_same, simd_fcgt,    VECTOR_FP)
    SCALAR(FACGE,   "01 1 11110 0 10 Rm:5 00 101 1 Rn:5 Rd:5", a64_same, simd_facge,   VECTOR_FP)
    SCALAR(FACGT,   "01 1 11110 1 10 Rm:5 00 101 1 Rn:5 Rd:5", a64_same, simd_facgt,   VECTOR_FP)
    SCALAR(FRECPS,  "01 0 11110 0 10 Rm:5 00 111 1 Rn:5 Rd:5", a64_same, simd_frecps,  VECTOR_FP_MAC)
    SCALAR(FRSQRTS, "01 0 11110 1 10 Rm:5 00 111 1 Rn:5 Rd:5", a64_same, simd_frsqrts, VECTOR_FP_MAC)

    /* Scalar two-register miscellaneous */
    SCALAR(FCMGT,   "01 0 11110 1 111100 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcgt,    VECTOR_FP)
    SCALAR(FCMGE,   "01 1 11110 1 111100 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcge,    VECTOR_FP)
    SCALAR(FCMEQ,   "01 0 11110 1 111100 01101 10 Rn:5 Rd:5",     a64_with_zero, simd_fceq,    VECTOR_FP)
    SCALAR(FCMLE,   "01 1 11110 1 111100 01101 10 Rn:5 Rd:5",     a64_zero_with, simd_fcge,    VECTOR_FP)
    SCALAR(FCMLT,   "01 0 11110 1 111100 01110 10 Rn:5 Rd:5",     a64_zero_with, simd_fcgt,    VECTOR_FP)
    SCALAR(FCVTNS,  "01 0 11110 0 111100 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtn,   FP_CONVERT)
    SCALAR(FCVTNU,  "01 1 11110 0 111100 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtn,   FP_CONVERT)
    SCALAR(FCVTPS,  "01 0 11110 1 111100 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtp,   FP_CONVERT)
    SCALAR(FCVTPU,  "01 1 11110 1 111100 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtp,   FP_CONVERT)
    SCALAR(FCVTMS,  "01 0 11110 0 111100 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtm,   FP_CONVERT)
    SCALAR(FCVTMU,  "01 1 11110 0 111100 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtm,   FP_CONVERT)
    SCALAR(FCVTZS,  "01 0 11110 1 111100 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtz,   FP_CONVERT)
    SCALAR(FCVTZU,  "01 1 11110 1 111100 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtz,   FP_CONVERT)
    SCALAR(FCVTAS,  "01 0 11110 0 111100 11100 10 Rn:5 Rd:5",     a64_unary,     simd_fcvta,   FP_CONVERT)
    SCALAR(FCVTAU,  "01 1 11110 0 111100 11100 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvta,   FP_CONVERT)
    SCALAR(SCVTF,   "01 0 11110 0 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_cvtf,    FP_CONVERT)
    SCALAR(UCVTF,   "01 1 11110 0 111100 11101 10 Rn:5 Rd:5 U=1", a64_unary,     simd_cvtf,    FP_CONVERT)
    SCALAR(FRECPE,  "01 0 11110 1 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frecpe,  FP_ESTIMATE)
    SCALAR(FRSQRTE, "01 1 11110 1 111100 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frsqrte, FP_ESTIMATE)
    SCALAR(FRECPX,  "01 0 11110 1 111100 11111 10 Rn:5 Rd:5",     a64_unary,     simd_frecpx,  FP_ESTIMATE)

    /* Scalar pairwise */
    SCALAR(FMAXNMP, "01 0 11110 0 0 11000 01100 10 Rn:5 Rd:5", a64_across, simd_fmaxnm, VECTOR_FP)
    SCALAR(FMINNMP, "01 0 11110 1 0 11000 01100 10 Rn:5 Rd:5", a64_across, simd_fminnm, VECTOR_FP)
    SCALAR(FADDP,   "01 0 11110 0 0 11000 01101 10 Rn:5 Rd:5", a64_across, simd_fadd,   VECTOR_FP)
    SCALAR(FMAXP,   "01 0 11110 0 0 11000 01111 10 Rn:5 Rd:5", a64_across, simd_fmax,   VECTOR_FP)
    SCALAR(FMINP,   "01 0 11110 1 0 11000 01111 10 Rn:5 Rd:5", a64_across, simd_fmin,   VECTOR_FP)

    /* Scalar by element */
    SCALAR(FMLA,  "01 0 11111 00 L:1 M:1 Rm:4 0001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fma,   VECTOR_FP_MAC)
    SCALAR(FMLS,  "01 0 11111 00 L:1 M:1 Rm:4 0101 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fms,   VECTOR_FP_MAC)
    SCALAR(FMUL,  "01 0 11111 00 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmul,  VECTOR_FP)
    SCALAR(FMULX, "01 1 11111 00 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmulx, VECTOR_FP)

    /* Scalar fixed point */
    SCALAR(SCVTF,  "01 0 111110 001 immh:1 immb:3 11100 1 Rn:5 Rd:5",     a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(UCVTF,  "01 1 111110 001 immh:1 immb:3 11100 1 Rn:5 Rd:5 U=1", a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(FCVTZS, "01 0 111110 001 immh:1 immb:3 11111 1 Rn:5 Rd:5",     a64_right, simd_fcvtz, FP_CONVERT)
    SCALAR(FCVTZU, "01 1 111110 001 immh:1 immb:3 11111 1 Rn:5 Rd:5 U=1", a64_right, simd_fcvtz, FP_CONVERT)
};
/* clang-format on */

const struct decode_table a64_simd_half_table = DECODE_TABLE(rows);
