/* Linux's error numbers. Everything else in sim has the host's, which are translated only as they reach a guest. */
#pragma once

#include "sim/os/abi/tables.h"

extern const struct guest_numbers linux_errors;

/* 0 stays 0. An error of the host's that Linux does not have becomes EIO. */
int error_to_guest(int host);
