/* The bit-band aliases of the Cortex-M3 and Cortex-M4, as a device of the board. */
#pragma once

#include "cpu/arm/m/state.h"

/* Carries out the access, or gives ACCESS_NOT_OURS if its address is in no alias. */
enum access_result m_access_bit_band(struct m_processor *m, struct device_access *access);
