/* Finds the superinstructions of superinstructions.def among a block's steps. */
#pragma once

#include "cpu/interp/step.h"

enum {
    MAX_STEPS_IN_SUPERINSTRUCTION = 6,
};

/* Changes the kind of the first step of each. */
void superinstructions_mark(struct step *steps, unsigned count);
