/* The rows of Advanced SIMD on singles and doubles, in the groups of the manual's "A64 Instruction Set Encoding". */
#include "cpu/arm/a64/simd/shapes.h"
#include "cpu/arm/a64/simd/tables.h"

#define SCALAR(name, pattern, ...) FLOAT(name, pattern " scalar=1", __VA_ARGS__)

/* clang-format off */
static const struct a64_simd_row rows[] = {
    /* Three same */
    FLOAT(FMAXNM,  "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 000 1 Rn:5 Rd:5",   a64_same,  simd_fmaxnm,  VECTOR_FP)
    FLOAT(FMINNM,  "0 Q:1 0 01110 1 sz:1 1 Rm:5 11 000 1 Rn:5 Rd:5",   a64_same,  simd_fminnm,  VECTOR_FP)
    FLOAT(FMAXNMP, "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 000 1 Rn:5 Rd:5",   a64_pairs, simd_fmaxnm,  VECTOR_FP)
    FLOAT(FMINNMP, "0 Q:1 1 01110 1 sz:1 1 Rm:5 11 000 1 Rn:5 Rd:5",   a64_pairs, simd_fminnm,  VECTOR_FP)
    FLOAT(FMLA,    "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 001 1 Rn:5 Rd:5",   a64_same,  simd_fma,     VECTOR_FP_MAC)
    FLOAT(FMLS,    "0 Q:1 0 01110 1 sz:1 1 Rm:5 11 001 1 Rn:5 Rd:5",   a64_same,  simd_fms,     VECTOR_FP_MAC)
    FLOAT(FADD,    "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 010 1 Rn:5 Rd:5",   a64_same,  simd_fadd,    VECTOR_FP)
    FLOAT(FSUB,    "0 Q:1 0 01110 1 sz:1 1 Rm:5 11 010 1 Rn:5 Rd:5",   a64_same,  simd_fsub,    VECTOR_FP)
    FLOAT(FADDP,   "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 010 1 Rn:5 Rd:5",   a64_pairs, simd_fadd,    VECTOR_FP)
    FLOAT(FABD,    "0 Q:1 1 01110 1 sz:1 1 Rm:5 11 010 1 Rn:5 Rd:5",   a64_same,  simd_fabd,    VECTOR_FP)
    FLOAT(FMULX,   "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 011 1 Rn:5 Rd:5",   a64_same,  simd_fmulx,   VECTOR_FP)
    FLOAT(FMUL,    "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 011 1 Rn:5 Rd:5",   a64_same,  simd_fmul,    VECTOR_FP)
    FLOAT(FCMEQ,   "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5",   a64_same,  simd_fceq,    VECTOR_FP)
    FLOAT(FCMGE,   "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5",   a64_same,  simd_fcge,    VECTOR_FP)
    FLOAT(FCMGT,   "0 Q:1 1 01110 1 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5",   a64_same,  simd_fcgt,    VECTOR_FP)
    FLOAT(FACGE,   "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 101 1 Rn:5 Rd:5",   a64_same,  simd_facge,   VECTOR_FP)
    FLOAT(FACGT,   "0 Q:1 1 01110 1 sz:1 1 Rm:5 11 101 1 Rn:5 Rd:5",   a64_same,  simd_facgt,   VECTOR_FP)
    FLOAT(FMAX,    "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 110 1 Rn:5 Rd:5",   a64_same,  simd_fmax,    VECTOR_FP)
    FLOAT(FMIN,    "0 Q:1 0 01110 1 sz:1 1 Rm:5 11 110 1 Rn:5 Rd:5",   a64_same,  simd_fmin,    VECTOR_FP)
    FLOAT(FMAXP,   "0 Q:1 1 01110 0 sz:1 1 Rm:5 11 110 1 Rn:5 Rd:5",   a64_pairs, simd_fmax,    VECTOR_FP)
    FLOAT(FMINP,   "0 Q:1 1 01110 1 sz:1 1 Rm:5 11 110 1 Rn:5 Rd:5",   a64_pairs, simd_fmin,    VECTOR_FP)
    FLOAT(FRECPS,  "0 Q:1 0 01110 0 sz:1 1 Rm:5 11 111 1 Rn:5 Rd:5",   a64_same,  simd_frecps,  VECTOR_FP_MAC)
    FLOAT(FRSQRTS, "0 Q:1 0 01110 1 sz:1 1 Rm:5 11 111 1 Rn:5 Rd:5",   a64_same,  simd_frsqrts, VECTOR_FP_MAC)
    FLOAT(FDIV,    "0 Q:1 1 01110 0 0 1 Rm:5 11 111 1 Rn:5 Rd:5",      a64_same,  simd_fdiv,    FP_DIV_SINGLE)
    FLOAT(FDIV,    "0 Q:1 1 01110 0 1 1 Rm:5 11 111 1 Rn:5 Rd:5 sz=1", a64_same,  simd_fdiv,    FP_DIV_DOUBLE)

    /* Two-register miscellaneous */
    FLOAT(FCMGT,   "0 Q:1 0 01110 1 sz:1 10000 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcgt,    VECTOR_FP)
    FLOAT(FCMGE,   "0 Q:1 1 01110 1 sz:1 10000 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcge,    VECTOR_FP)
    FLOAT(FCMEQ,   "0 Q:1 0 01110 1 sz:1 10000 01101 10 Rn:5 Rd:5",     a64_with_zero, simd_fceq,    VECTOR_FP)
    FLOAT(FCMLE,   "0 Q:1 1 01110 1 sz:1 10000 01101 10 Rn:5 Rd:5",     a64_zero_with, simd_fcge,    VECTOR_FP)
    FLOAT(FCMLT,   "0 Q:1 0 01110 1 sz:1 10000 01110 10 Rn:5 Rd:5",     a64_zero_with, simd_fcgt,    VECTOR_FP)
    FLOAT(FABS,    "0 Q:1 0 01110 1 sz:1 10000 01111 10 Rn:5 Rd:5",     a64_unary,     simd_fabs,    VECTOR_ALU)
    FLOAT(FNEG,    "0 Q:1 1 01110 1 sz:1 10000 01111 10 Rn:5 Rd:5",     a64_unary,     simd_fneg,    VECTOR_ALU)
    FLOAT(FRINTN,  "0 Q:1 0 01110 0 sz:1 10000 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frintn,  VECTOR_FP)
    FLOAT(FRINTP,  "0 Q:1 0 01110 1 sz:1 10000 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frintp,  VECTOR_FP)
    FLOAT(FRINTA,  "0 Q:1 1 01110 0 sz:1 10000 11000 10 Rn:5 Rd:5",     a64_unary,     simd_frinta,  VECTOR_FP)
    FLOAT(FRINTM,  "0 Q:1 0 01110 0 sz:1 10000 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintm,  VECTOR_FP)
    FLOAT(FRINTZ,  "0 Q:1 0 01110 1 sz:1 10000 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintz,  VECTOR_FP)
    FLOAT(FRINTX,  "0 Q:1 1 01110 0 sz:1 10000 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frintx,  VECTOR_FP)
    FLOAT(FRINTI,  "0 Q:1 1 01110 1 sz:1 10000 11001 10 Rn:5 Rd:5",     a64_unary,     simd_frinti,  VECTOR_FP)
    FLOAT(FCVTNS,  "0 Q:1 0 01110 0 sz:1 10000 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtn,   VECTOR_FP)
    FLOAT(FCVTNU,  "0 Q:1 1 01110 0 sz:1 10000 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtn,   VECTOR_FP)
    FLOAT(FCVTPS,  "0 Q:1 0 01110 1 sz:1 10000 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtp,   VECTOR_FP)
    FLOAT(FCVTPU,  "0 Q:1 1 01110 1 sz:1 10000 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtp,   VECTOR_FP)
    FLOAT(FCVTMS,  "0 Q:1 0 01110 0 sz:1 10000 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtm,   VECTOR_FP)
    FLOAT(FCVTMU,  "0 Q:1 1 01110 0 sz:1 10000 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtm,   VECTOR_FP)
    FLOAT(FCVTZS,  "0 Q:1 0 01110 1 sz:1 10000 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtz,   VECTOR_FP)
    FLOAT(FCVTZU,  "0 Q:1 1 01110 1 sz:1 10000 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtz,   VECTOR_FP)
    FLOAT(FCVTAS,  "0 Q:1 0 01110 0 sz:1 10000 11100 10 Rn:5 Rd:5",     a64_unary,     simd_fcvta,   VECTOR_FP)
    FLOAT(FCVTAU,  "0 Q:1 1 01110 0 sz:1 10000 11100 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvta,   VECTOR_FP)
    FLOAT(SCVTF,   "0 Q:1 0 01110 0 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_cvtf,    VECTOR_FP)
    FLOAT(UCVTF,   "0 Q:1 1 01110 0 sz:1 10000 11101 10 Rn:5 Rd:5 U=1", a64_unary,     simd_cvtf,    VECTOR_FP)
    FLOAT(FRECPE,  "0 Q:1 0 01110 1 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frecpe,  FP_ESTIMATE)
    FLOAT(FRSQRTE, "0 Q:1 1 01110 1 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frsqrte, FP_ESTIMATE)
    FLOAT(FSQRT,   "0 Q:1 1 01110 1 0 10000 11111 10 Rn:5 Rd:5",        a64_unary,     simd_fsqrt,   FP_SQRT_SINGLE)
    FLOAT(FSQRT,   "0 Q:1 1 01110 1 1 10000 11111 10 Rn:5 Rd:5 sz=1",   a64_unary,     simd_fsqrt,   FP_SQRT_DOUBLE)

    /* Across lanes */
    FLOAT(FMAXNMV, "0 Q:1 1 01110 0 0 11000 01100 10 Rn:5 Rd:5", a64_across_pairs, simd_fmaxnm, VECTOR_FP)
    FLOAT(FMINNMV, "0 Q:1 1 01110 1 0 11000 01100 10 Rn:5 Rd:5", a64_across_pairs, simd_fminnm, VECTOR_FP)
    FLOAT(FMAXV,   "0 Q:1 1 01110 0 0 11000 01111 10 Rn:5 Rd:5", a64_across_pairs, simd_fmax,   VECTOR_FP)
    FLOAT(FMINV,   "0 Q:1 1 01110 1 0 11000 01111 10 Rn:5 Rd:5", a64_across_pairs, simd_fmin,   VECTOR_FP)

    /* By element */
    FLOAT(FMLA,  "0 Q:1 0 01111 1 sz:1 L:1 M:1 Rm:4 0001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fma,   VECTOR_FP_MAC)
    FLOAT(FMLS,  "0 Q:1 0 01111 1 sz:1 L:1 M:1 Rm:4 0101 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fms,   VECTOR_FP_MAC)
    FLOAT(FMUL,  "0 Q:1 0 01111 1 sz:1 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmul,  VECTOR_FP)
    FLOAT(FMULX, "0 Q:1 1 01111 1 sz:1 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmulx, VECTOR_FP)

    /* Fixed point */
    FLOAT(SCVTF,  "0 Q:1 0 011110 01 immh:2 immb:3 11100 1 Rn:5 Rd:5",         a64_right, simd_cvtf,  VECTOR_FP)
    FLOAT(SCVTF,  "0 Q:1 0 011110 1 immh:3 immb:3 11100 1 Rn:5 Rd:5 sz=1",     a64_right, simd_cvtf,  VECTOR_FP)
    FLOAT(UCVTF,  "0 Q:1 1 011110 01 immh:2 immb:3 11100 1 Rn:5 Rd:5 U=1",     a64_right, simd_cvtf,  VECTOR_FP)
    FLOAT(UCVTF,  "0 Q:1 1 011110 1 immh:3 immb:3 11100 1 Rn:5 Rd:5 sz=1 U=1", a64_right, simd_cvtf,  VECTOR_FP)
    FLOAT(FCVTZS, "0 Q:1 0 011110 01 immh:2 immb:3 11111 1 Rn:5 Rd:5",         a64_right, simd_fcvtz, VECTOR_FP)
    FLOAT(FCVTZS, "0 Q:1 0 011110 1 immh:3 immb:3 11111 1 Rn:5 Rd:5 sz=1",     a64_right, simd_fcvtz, VECTOR_FP)
    FLOAT(FCVTZU, "0 Q:1 1 011110 01 immh:2 immb:3 11111 1 Rn:5 Rd:5 U=1",     a64_right, simd_fcvtz, VECTOR_FP)
    FLOAT(FCVTZU, "0 Q:1 1 011110 1 immh:3 immb:3 11111 1 Rn:5 Rd:5 sz=1 U=1", a64_right, simd_fcvtz, VECTOR_FP)

    /* Scalar three same */
    SCALAR(FABD,    "01 1 11110 1 sz:1 1 Rm:5 11 010 1 Rn:5 Rd:5", a64_same, simd_fabd,    VECTOR_FP)
    SCALAR(FMULX,   "01 0 11110 0 sz:1 1 Rm:5 11 011 1 Rn:5 Rd:5", a64_same, simd_fmulx,   VECTOR_FP)
    SCALAR(FCMEQ,   "01 0 11110 0 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5", a64_same, simd_fceq,    VECTOR_FP)
    SCALAR(FCMGE,   "01 1 11110 0 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5", a64_same, simd_fcge,    VECTOR_FP)
    SCALAR(FCMGT,   "01 1 11110 1 sz:1 1 Rm:5 11 100 1 Rn:5 Rd:5", a64_same, simd_fcgt,    VECTOR_FP)
    SCALAR(FACGE,   "01 1 11110 0 sz:1 1 Rm:5 11 101 1 Rn:5 Rd:5", a64_same, simd_facge,   VECTOR_FP)
    SCALAR(FACGT,   "01 1 11110 1 sz:1 1 Rm:5 11 101 1 Rn:5 Rd:5", a64_same, simd_facgt,   VECTOR_FP)
    SCALAR(FRECPS,  "01 0 11110 0 sz:1 1 Rm:5 11 111 1 Rn:5 Rd:5", a64_same, simd_frecps,  VECTOR_FP_MAC)
    SCALAR(FRSQRTS, "01 0 11110 1 sz:1 1 Rm:5 11 111 1 Rn:5 Rd:5", a64_same, simd_frsqrts, VECTOR_FP_MAC)

    /* Scalar two-register miscellaneous */
    SCALAR(FCMGT,   "01 0 11110 1 sz:1 10000 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcgt,    VECTOR_FP)
    SCALAR(FCMGE,   "01 1 11110 1 sz:1 10000 01100 10 Rn:5 Rd:5",     a64_with_zero, simd_fcge,    VECTOR_FP)
    SCALAR(FCMEQ,   "01 0 11110 1 sz:1 10000 01101 10 Rn:5 Rd:5",     a64_with_zero, simd_fceq,    VECTOR_FP)
    SCALAR(FCMLE,   "01 1 11110 1 sz:1 10000 01101 10 Rn:5 Rd:5",     a64_zero_with, simd_fcge,    VECTOR_FP)
    SCALAR(FCMLT,   "01 0 11110 1 sz:1 10000 01110 10 Rn:5 Rd:5",     a64_zero_with, simd_fcgt,    VECTOR_FP)
    SCALAR(FCVTNS,  "01 0 11110 0 sz:1 10000 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtn,   FP_CONVERT)
    SCALAR(FCVTNU,  "01 1 11110 0 sz:1 10000 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtn,   FP_CONVERT)
    SCALAR(FCVTPS,  "01 0 11110 1 sz:1 10000 11010 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtp,   FP_CONVERT)
    SCALAR(FCVTPU,  "01 1 11110 1 sz:1 10000 11010 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtp,   FP_CONVERT)
    SCALAR(FCVTMS,  "01 0 11110 0 sz:1 10000 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtm,   FP_CONVERT)
    SCALAR(FCVTMU,  "01 1 11110 0 sz:1 10000 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtm,   FP_CONVERT)
    SCALAR(FCVTZS,  "01 0 11110 1 sz:1 10000 11011 10 Rn:5 Rd:5",     a64_unary,     simd_fcvtz,   FP_CONVERT)
    SCALAR(FCVTZU,  "01 1 11110 1 sz:1 10000 11011 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvtz,   FP_CONVERT)
    SCALAR(FCVTAS,  "01 0 11110 0 sz:1 10000 11100 10 Rn:5 Rd:5",     a64_unary,     simd_fcvta,   FP_CONVERT)
    SCALAR(FCVTAU,  "01 1 11110 0 sz:1 10000 11100 10 Rn:5 Rd:5 U=1", a64_unary,     simd_fcvta,   FP_CONVERT)
    SCALAR(SCVTF,   "01 0 11110 0 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_cvtf,    FP_CONVERT)
    SCALAR(UCVTF,   "01 1 11110 0 sz:1 10000 11101 10 Rn:5 Rd:5 U=1", a64_unary,     simd_cvtf,    FP_CONVERT)
    SCALAR(FRECPE,  "01 0 11110 1 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frecpe,  FP_ESTIMATE)
    SCALAR(FRSQRTE, "01 1 11110 1 sz:1 10000 11101 10 Rn:5 Rd:5",     a64_unary,     simd_frsqrte, FP_ESTIMATE)
    SCALAR(FRECPX,  "01 0 11110 1 sz:1 10000 11111 10 Rn:5 Rd:5",     a64_unary,     simd_frecpx,  FP_ESTIMATE)

    /* Scalar pairwise */
    SCALAR(FMAXNMP, "01 1 11110 0 sz:1 11000 01100 10 Rn:5 Rd:5", a64_across, simd_fmaxnm, VECTOR_FP)
    SCALAR(FMINNMP, "01 1 11110 1 sz:1 11000 01100 10 Rn:5 Rd:5", a64_across, simd_fminnm, VECTOR_FP)
    SCALAR(FADDP,   "01 1 11110 0 sz:1 11000 01101 10 Rn:5 Rd:5", a64_across, simd_fadd,   VECTOR_FP)
    SCALAR(FMAXP,   "01 1 11110 0 sz:1 11000 01111 10 Rn:5 Rd:5", a64_across, simd_fmax,   VECTOR_FP)
    SCALAR(FMINP,   "01 1 11110 1 sz:1 11000 01111 10 Rn:5 Rd:5", a64_across, simd_fmin,   VECTOR_FP)

    /* Scalar by element */
    SCALAR(FMLA,  "01 0 11111 1 sz:1 L:1 M:1 Rm:4 0001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fma,   VECTOR_FP_MAC)
    SCALAR(FMLS,  "01 0 11111 1 sz:1 L:1 M:1 Rm:4 0101 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fms,   VECTOR_FP_MAC)
    SCALAR(FMUL,  "01 0 11111 1 sz:1 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmul,  VECTOR_FP)
    SCALAR(FMULX, "01 1 11111 1 sz:1 L:1 M:1 Rm:4 1001 H:1 0 Rn:5 Rd:5", a64_element_fp, simd_fmulx, VECTOR_FP)

    /* Scalar fixed point */
    SCALAR(SCVTF,  "01 0 111110 01 immh:2 immb:3 11100 1 Rn:5 Rd:5",         a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(SCVTF,  "01 0 111110 1 immh:3 immb:3 11100 1 Rn:5 Rd:5 sz=1",     a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(UCVTF,  "01 1 111110 01 immh:2 immb:3 11100 1 Rn:5 Rd:5 U=1",     a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(UCVTF,  "01 1 111110 1 immh:3 immb:3 11100 1 Rn:5 Rd:5 sz=1 U=1", a64_right, simd_cvtf,  FP_CONVERT)
    SCALAR(FCVTZS, "01 0 111110 01 immh:2 immb:3 11111 1 Rn:5 Rd:5",         a64_right, simd_fcvtz, FP_CONVERT)
    SCALAR(FCVTZS, "01 0 111110 1 immh:3 immb:3 11111 1 Rn:5 Rd:5 sz=1",     a64_right, simd_fcvtz, FP_CONVERT)
    SCALAR(FCVTZU, "01 1 111110 01 immh:2 immb:3 11111 1 Rn:5 Rd:5 U=1",     a64_right, simd_fcvtz, FP_CONVERT)
    SCALAR(FCVTZU, "01 1 111110 1 immh:3 immb:3 11111 1 Rn:5 Rd:5 sz=1 U=1", a64_right, simd_fcvtz, FP_CONVERT)

    /* Between precisions */
    SIMD(FCVTN,    "0 Q:1 0 01110 0 sz:1 10000 10110 10 Rn:5 Rd:5 size=1", a64_narrow, simd_fnarrow,     VECTOR_FP)
    SIMD(FCVTL,    "0 Q:1 0 01110 0 sz:1 10000 10111 10 Rn:5 Rd:5 size=1", a64_half,   simd_fwiden,      VECTOR_FP)
    FLOAT(FCVTXN,  "0 Q:1 1 01110 0 1 10000 10110 10 Rn:5 Rd:5",           a64_narrow, simd_fnarrow_odd, VECTOR_FP)
    SCALAR(FCVTXN, "01 1 11110 0 1 10000 10110 10 Rn:5 Rd:5",              a64_narrow, simd_fnarrow_odd, FP_CONVERT)

    /* Estimates in fixed point */
    SIMD(URECPE,  "0 Q:1 0 01110 1 0 10000 11100 10 Rn:5 Rd:5 size=2", a64_unary, simd_urecpe,  FP_ESTIMATE)
    SIMD(URSQRTE, "0 Q:1 1 01110 1 0 10000 11100 10 Rn:5 Rd:5 size=2", a64_unary, simd_ursqrte, FP_ESTIMATE)
};
/* clang-format on */

const struct decode_table a64_simd_float_table = DECODE_TABLE(rows);
