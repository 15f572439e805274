/* ARM's view of the floating-point environment. AArch64's FPCR and FPSR are the two parts of AArch32's FPSCR. */
#pragma once

#include "cpu/fp/fp.h"

enum {
    ARM_FP_FZ16 = 1 << 19, /* Only a core with half-precision arithmetic has this control. */
};

/* AHP, DN, FZ, RMode and FZ16. The trap enables read as zero, as on a core that cannot trap. */
uint32_t arm_get_fp_controls(const struct fp_env *env);
void arm_set_fp_controls(struct fp_env *env, uint32_t controls);

/* The cumulative exception bits. */
uint32_t arm_get_fp_exceptions(const struct fp_env *env);
void arm_set_fp_exceptions(struct fp_env *env, uint32_t exceptions);
