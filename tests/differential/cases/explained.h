/* The differences from qemu-user that have a reason. explained.txt lists them, and describes its own format. */
#pragma once

#include "tests/differential/batch/fuzzer.h"

struct case_records {
    const struct record *input, *from_sim, *from_qemu;
};

struct explanations *explained_load(const char *path);
void explained_free(struct explanations *explanations);

/* Keeps, from now on, to the lines that name the fuzzer's target. */
void explained_select(struct explanations *explanations, const struct fuzzer *fuzzer);

/* The reason why qemu-user can judge no case of the row, or null. */
const char *explained_no_reference(const struct fuzzer *fuzzer, const struct row *row);

/* The reason why the instruction must not be run, or null. */
const char *explained_skip(const struct fuzzer *fuzzer, const struct insn *insn);

/* Whether the instruction may pass a difference on to later ones, so that qemu-user cannot judge its sequence. */
bool explained_taints(const struct fuzzer *fuzzer, const struct insn *insn);

/* Whether sim is right to refuse an instruction, which the disassembler calls `mnemonic`. */
bool explained_refusal(const struct fuzzer *fuzzer, const struct insn *insn, const char *mnemonic);

/*
 * Adds the bits of each place that may differ after the instruction, and returns whether anything at all may.
 * In a sequence its own state is unknown, so `input` is null and conditions on registers are taken to hold.
 */
bool explained_allow(const struct fuzzer *fuzzer, const struct insn *insn, struct case_records records,
                     uint128 allowed[MAX_PLACES]);
