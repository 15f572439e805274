/* --gdb: lets GDB stop the program that was started and look at it. Its child processes run on unwatched. */
#pragma once

#include "sim/platform/platform.h"

struct gdb_stub;

/* Starts to listen on the loopback interface. `say` prints a message for the user. Returns null on failure. */
struct gdb_stub *gdb_stub_create(uint16_t port, void (*say)(const char *text), struct error *err);
void gdb_stub_destroy(struct gdb_stub *stub);

/* The value for `debugger` in the engine's options. */
const struct engine_debugger *gdb_stub_hooks(struct gdb_stub *stub);

/* Waits for GDB. The program then stops before its first instruction. */
void gdb_stub_attach(struct gdb_stub *stub, struct platform *platform, struct engine *engine,
                     const struct guest *guest);
/* Call it between the platform's steps, to notice GDB's Ctrl-C and to send its signals. */
void gdb_stub_poll(struct gdb_stub *stub);
/* Lets GDB look at a thread that a signal is killing. It fits `struct death_watch`, with the stub as the context. */
void gdb_stub_report_death(void *context, uint32_t thread_id, int signal);
void gdb_stub_report_ending(struct gdb_stub *stub, struct run_ending ending);
