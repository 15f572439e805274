/*
 * Has the host hold a guest to its credentials. The host keeps credentials for each thread, so the thread that runs the
 * guests takes on a guest's for the length of a system call. It keeps sim's saved IDs and permitted capabilities, which
 * let it come back. `own` is always sim's credentials.
 */
#pragma once

#include "sim/posix/base/rights.h"

/* The credentials of the calling host thread. Release them with free. */
struct credentials *host_rights_read(void);

/* Whether host_rights_assume has anything to do. */
bool host_rights_differ(const struct credentials *own, const struct credentials *guest);

/* Changes nothing if the host refuses, as it does for an ID that a container does not map. */
int host_rights_assume(const struct credentials *own, const struct credentials *guest);

/* Undoes host_rights_assume. */
void host_rights_resume(const struct credentials *own, const struct credentials *guest);

/*
 * Gives the result of `work`, or an error. The work is done on a thread that also has those of the guest's limits that
 * cannot be undone, so that a program that it starts inherits them. The caller has assumed the guest's rights.
 */
int host_rights_confine(const struct credentials *own, const struct credentials *guest, int (*work)(void *context),
                        void *context);
