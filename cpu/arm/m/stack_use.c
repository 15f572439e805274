/*
 * A scheduler saves a task's other registers below its exception frame, through a copy of the stack pointer. That uses
 * the task's stack too, and shows only in what memory holds once another task resumes.
 */
#include "cpu/arm/m/stack_use.h"

#include <string.h>

enum {
    CALLEE_SAVED_SINGLES = 16,
};

static const void *memory_below(const struct m_processor *m, uint32_t frame)
{
    return memory_host(m->processor.cpu->memory, frame - sizeof m->below_frame, sizeof m->below_frame, MEMORY_READ);
}

void m_remember_below_frame(struct m_processor *m, uint32_t frame)
{
    const void *bytes = memory_below(m, frame);

    m->last_frame = bytes ? frame : 0;
    if (bytes)
        memcpy(m->below_frame, bytes, sizeof m->below_frame);
    memcpy(m->unstacked, &m_registers_of(m)->r[4], sizeof m->unstacked);
}

void m_measure_saved_registers(struct m_processor *m)
{
    const uint32_t *words = m->last_frame ? memory_below(m, m->last_frame) : NULL;
    unsigned saved = 0;

    if (!words)
        return;

    /*
     * Find where r4 to r11 were saved, in words below the frame. They are sought by their values, since saving them
     * changes no memory if the same values lay there already.
     */
    for (unsigned depth = BELOW_FRAME_WORDS; depth >= COUNT(m->unstacked); depth--) {
        if (memcmp(&words[BELOW_FRAME_WORDS - depth], m->unstacked, sizeof m->unstacked) == 0)
            saved = depth;
    }
    /* The floating-point registers may lie further down, so count the words there that have changed. */
    for (unsigned depth = saved + 1; depth <= BELOW_FRAME_WORDS && depth <= saved + CALLEE_SAVED_SINGLES; depth++) {
        if (words[BELOW_FRAME_WORDS - depth] != m->below_frame[BELOW_FRAME_WORDS - depth])
            saved = depth;
    }
    processor_track_push(m->processor.cpu, m->last_frame, m->last_frame - saved * sizeof *words);
}
