/* Counts what a scheduler saves below a task's exception frame as use of that task's stack. */
#pragma once

#include "cpu/arm/m/state.h"

/* Call this after pushing an exception frame on the process stack. */
void m_remember_below_frame(struct m_processor *m, uint32_t frame);
/* Call this on a return through a frame other than the one last remembered, which shows a switch of tasks. */
void m_measure_saved_registers(struct m_processor *m);
