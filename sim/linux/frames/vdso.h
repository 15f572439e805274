/* Makes PowerPC's page of restorers a shared library that names them and says how to unwind through them. */
#pragma once

#include "cpu/lift/arch.h"
#include "sim/linux/frames/restorer.h"

/* Fills the page below RESTORERS_START. */
void vdso_describe(uint8_t *page, const struct guest *guest, const struct restorer_set *set);
