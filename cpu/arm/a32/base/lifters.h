/* The lifters of the base instructions, by the files that define them. Each serves A32 and Thumb alike. */
#pragma once

#include "cpu/arm/a32/lift/fields.h"

/* data_processing.c */
a32_lifter a32_and, a32_eor, a32_orr, a32_orn, a32_bic, a32_mov, a32_mvn, a32_tst, a32_teq;
a32_lifter a32_add, a32_adc, a32_sub, a32_sbc, a32_rsb, a32_rsc, a32_cmp, a32_cmn, a32_adr, a32_movt;

/* bits.c */
a32_lifter a32_bfi, a32_sbfx, a32_ubfx, a32_clz, a32_rbit, a32_rev, a32_rev16, a32_revsh, a32_pkh, a32_crc32;
a32_lifter a32_extend_byte, a32_extend_half, a32_extend_bytes;

/* multiply.c */
a32_lifter a32_mla, a32_mls, a32_mull, a32_mlal, a32_umaal, a32_divide;
a32_lifter a32_smla_xy, a32_smlaw_y, a32_smlal_xy, a32_smlad, a32_smlald, a32_smmla, a32_smmls;

/* media.c */
a32_lifter a32_add16, a32_sub16, a32_asx, a32_sax, a32_add8, a32_sub8, a32_sel, a32_usada8;
a32_lifter a32_qadd, a32_qsub, a32_qdadd, a32_qdsub, a32_sat, a32_sat16;

/* load_store.c */
a32_lifter a32_ldr, a32_ldrb, a32_ldrsb, a32_ldrh, a32_ldrsh, a32_ldrd, a32_ldm, a32_pld;
a32_lifter a32_str, a32_strb, a32_strh, a32_strd, a32_stm;
a32_lifter a32_ldrex, a32_strex, a32_clrex, a32_lda, a32_stl, a32_swp;

/* branch.c */
a32_lifter a32_b, a32_b_conditional, a32_bl, a32_blx_immediate, a32_bx, a32_blx, a32_cbz, a32_table_branch, a32_it;

/* system.c */
a32_lifter a32_nop, a32_svc, a32_bkpt, a32_trap, a32_udf, a32_privileged, a32_unimplemented, a32_mrs, a32_msr,
    a32_setend;
a32_lifter a32_semihosting, a32_system, a32_system_return;
a32_lifter a32_read_tpidruro, a32_read_tpidrurw, a32_write_tpidrurw, a32_read_cntfrq, a32_read_cntvct;
a32_lifter a32_move_pmu, a32_move_pmccntr_pair;
