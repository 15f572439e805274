/* Finds the superinstructions of superinstructions.def among a block's steps. */
#pragma once

#include "cpu/interp/step.h"

enum {
    MAX_STEPS_IN_SUPERINSTRUCTION = 6,
};

/* Wherever the steps match a superinstruction, gives the first of them its kind. */
void superinstructions_mark(struct step *steps, unsigned count);
