/* What lies behind the opaque `struct sim` of sim.h. */
#pragma once

#include "profile/report/report.h"
#include "sim/machine/run/state.h"

struct embedded_device;

struct sim {
    struct machine_options *options; /* `own_options`, or those that the command line has parsed. */
    struct machine_options own_options;
    ARRAY(char *) arguments; /* The program's, ending with a null pointer. The options keep their text. */
    struct machine *machine; /* Null until a program is loaded. */
    ARRAY(struct embedded_device *) devices;

    void (*warn)(void *context, const char *text); /* Or null. */
    void *warn_context;

    /* The profile so far and its report, from when they are first asked for until the machine next runs. */
    struct profile *profile;
    struct report report;

    struct error error;
    void *signal_stack; /* Of HOST_FAULT_STACK_SIZE bytes. */
    bool is_running;
    bool is_broken; /* An allocation failed in the middle of some work. */
};
