/* A guest's struct sigevent, which says how it wants to be told of something. */
#pragma once

#include "sim/os/abi/tables.h"

struct signal_event {
    uint64_t value;
    int number, notify;
    pid_t thread_id;
};

extern const struct guest_struct signal_event_layout;
