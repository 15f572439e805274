/*
 * Compiled code does not run on the C stack, so a handler of a host signal would overwrite our data there unless it was
 * installed with SA_ONSTACK. sim's own handlers are. Those of a program that embeds sim need not be, so its signals
 * wait while compiled code runs, which is for milliseconds at a time.
 */
#pragma once

#include <stdbool.h>

/* Says whether this thread may have such handlers. If not, the other functions do nothing. */
void foreign_signals_expect(bool are_expected);

/* Blocks all signals but faults, unless that has been done. Call it before compiled code runs. */
void foreign_signals_defer(void);
/* Lets any deferred signals in. Call it when a run ends, and before anything that may wait. */
void foreign_signals_admit(void);
