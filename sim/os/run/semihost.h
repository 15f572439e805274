/* Semihosting for an A-profile program that runs with no board, as qemu-user offers it. */
#pragma once

#include "sim/os/base/kernel.h"

void semihost_serve(struct thread *thread);
