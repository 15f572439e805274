/* Semihosting for an A-profile program that runs with no board, as qemu-user offers it. */
#pragma once

#include "sim/os/base/kernel.h"

/* Carries out the semihosting call that the thread has stopped at. The call may end the thread's process. */
void semihost_serve(struct thread *thread);
