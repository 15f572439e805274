#include "tests/fault_handlers.h"

void take_fault_handlers(void)
{
    static char stack[HOST_FAULT_STACK_SIZE];
    static struct host_fault_hold hold;
    static bool is_held;

    if (is_held)
        host_fault_release(&hold);
    host_fault_hold(&hold, stack);
    is_held = true;
}
