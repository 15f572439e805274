/*
 * Compiled code uses the shadow stack as the host's stack. A handler of a host signal would overrun that, unless it was
 * installed with SA_ONSTACK. sim's own handlers are. The handlers of a program that embeds sim need not be, so that
 * program's signals are blocked while compiled code runs, which is for milliseconds at a time.
 */
#pragma once

#include <stdbool.h>

/* Says whether this thread may have handlers without SA_ONSTACK. If not, the other functions do nothing. */
void foreign_signals_expect(bool are_expected);

/* Blocks all signals but faults, unless that has been done. Call it before compiled code runs. */
void foreign_signals_defer(void);
/* Lets any deferred signals in. Call it when a run ends, and before anything that may wait. */
void foreign_signals_admit(void);
