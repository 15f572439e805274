/* For the tests that use an engine or a guest's memory without the library, which would see to this. */
#pragma once

#include "cpu/guest/signals/host_fault.h"

/* Holds the handlers of host faults afresh, since cmocka puts its own in their place for each test. */
void take_fault_handlers(void);
