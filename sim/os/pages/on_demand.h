/* Memory that is mapped only when it is missed, by an instruction or by the system on a thread's behalf. */
#pragma once

#include "sim/os/base/kernel.h"

/* Says whose accesses the system makes from now on. With null, they are sim's own, and map nothing. */
void on_demand_serve(struct thread *thread);
/* Call it when a thread has left the engine. True if that was for such memory, so that it can simply go on. */
bool on_demand_resolves(struct thread *thread, const struct engine_stop *stop);
