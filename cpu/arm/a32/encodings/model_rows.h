/* The rows of the instructions that a processor's model carries out. */
#pragma once

#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/state.h"
#include "cpu/bare/processor.h"

typedef void a32_performer(struct processor *p, const struct a32_fields *f, const struct engine_stop *stop);

struct a32_system_row {
    struct a32_row row;
    a32_performer *perform; /* Null if the lifter does all. */
};

/* clang-format off */
#define PERFORMED(name, pattern, performer, timing, feature) \
    { INSN(name, pattern, a32_system, timing, feature), performer }
#define LIFTED(name, pattern, lifter, timing, feature) { INSN(name, pattern, lifter, timing, feature), NULL }
/* clang-format on */

/* Carries out the instruction that the engine stopped after. False if it has no performer. */
static inline bool a32_perform(struct processor *p, const struct engine_stop *stop)
{
    const struct block_insn *insn = stop->insn;
    enum a32_set thumb_set = insn->size == 2 ? A32_SET_THUMB_16 : A32_SET_THUMB_32;
    struct a32_fields f;
    const struct a32_system_row *row = (const struct a32_system_row *)engine_decode_system(
        p->engine, insn->location & ARM_LOCATION_THUMB ? thumb_set : A32_SET_ARM, insn->encoding, &f);

    if (!row || !row->perform)
        return false;
    row->perform(p, &f, stop);
    return true;
}
