/*
 * libsim: runs ARM and PowerPC programs and firmware inside your own program, and counts their cycles.
 *
 *     struct sim *sim = sim_create();
 *     uint64_t start, crc;
 *     struct sim_argument word = SIM_WORD(42);
 *     struct sim_result result;
 *
 *     if (sim_set(sim, "core", "cortex-m4") && sim_load(sim, "firmware.elf", NULL) &&
 *         sim_find_symbol(sim, "main", &start) && sim_run_to(sim, start) == SIM_AT_ADDRESS &&
 *         sim_find_symbol(sim, "crc_of_word", &crc) && sim_call(sim, crc, &word, 1, &result))
 *         printf("%" PRIu64 " in %" PRIu64 " cycles\n", result.word, result.cycles);
 *     else
 *         puts(sim_error(sim));
 *     sim_destroy(sim);
 *
 * Build with the flags that `pkg-config --cflags --libs sim` gives. docs/library.md is the guide.
 *
 * A function that fails returns false or SIM_FAILED, and sim_error says why. The library prints nothing and never ends
 * the process. Machines are independent of each other, and each may be used by one thread at a time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define SIM_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Making a machine ---- */

/* A simulated machine, which runs one program. */
struct sim;

/* Null if there is no memory. */
struct sim *sim_create(void);
/* Takes null too. A machine's own callback must not destroy it. */
void sim_destroy(struct sim *sim);

/* Why the latest call failed, or why the latest run ended badly. Valid until the next call on the machine. */
const char *sim_error(const struct sim *sim);

/*
 * Before sim_load: sets an option of `sim run`, named without its dashes, such as "core", "timing", "set" or "board".
 * The value is null for an option that takes none.
 */
bool sim_set(struct sim *sim, const char *option, const char *value);

/* Before sim_load: gives the guest copies of these descriptors as its 0, 1 and 2. sim_destroy closes the copies. */
bool sim_set_streams(struct sim *sim, int input, int output, int error);

/* Chooses who hears warnings, such as of a fault in firmware. One may have several lines. By default nobody does. */
void sim_on_warning(struct sim *sim, void (*warn)(void *context, const char *text), void *context);

/*
 * Loads an ELF file or a firmware image, and leaves it before its first instruction. `arguments` is null, or has the
 * words after the program's name and then a null pointer. After a failure, options may be changed and a file loaded
 * again.
 */
bool sim_load(struct sim *sim, const char *path, const char *const *arguments);

/*
 * Finds a function or a variable of the program, or of a library that it has loaded by now. A function's address has
 * bit 0 set if the code is Thumb.
 */
bool sim_find_symbol(struct sim *sim, const char *name, uint64_t *address);

/* ---- Running ---- */

/* Why a run has stopped. */
enum sim_stop {
    SIM_FAILED, /* The call was wrong, or the simulator could not go on. */

    /* The machine can run on. */
    SIM_AT_ADDRESS, /* The next instruction is the one that sim_run_to asked for. */
    SIM_AT_COUNT,   /* The instructions or cycles that were asked for have passed. */
    SIM_RETURNED,   /* A function that you have called has returned; see sim_get_result. */
    SIM_PAUSED,     /* By sim_pause. */
    SIM_IDLE,       /* Firmware sleeps or loops, and only an interrupt or a change from you can end that. */

    /* The program is over. Its profile can still be taken. */
    SIM_EXITED,     /* With the status that sim_exit_status gives. */
    SIM_CRASHED,    /* By a signal, or by a fault that firmware did not recover from. */
    SIM_STUCK,      /* In a deadlock, in a wait for a register that nothing changes, or in endless resets. */
    SIM_OVER_LIMIT, /* At the option "max-instructions". */
    SIM_PASSED,     /* The program has done what the option "expect", "run-for" or "stop-after" asks for. */
    SIM_REJECTED,   /* Firmware is stuck in an error handler, has reached "fail-at", or has ended without "expect". */
};

/* Runs until the program is over or idle. Like every way to run, it also stops at a pause or a call's return. */
enum sim_stop sim_run(struct sim *sim);
/* Runs at least one instruction, and then until the program is about to run the one at the address. */
enum sim_stop sim_run_to(struct sim *sim, uint64_t address);
/* Runs exactly this many more instructions. */
enum sim_stop sim_run_instructions(struct sim *sim, uint64_t count);
/*
 * Runs for this many more cycles. Firmware stops at the first instruction that starts after them, and may spend them
 * asleep. A Linux program goes on to the next point at which threads could switch.
 */
enum sim_stop sim_run_cycles(struct sim *sim, uint64_t count);

/*
 * Makes the run that is under way return soon, or else the next one. From a device's callback, the run stops after
 * that instruction. A guest that waits for one of your descriptors stops only when that wait ends. This is also safe
 * in a signal's handler and on any thread.
 */
void sim_pause(struct sim *sim);

/* The cycles so far, with those that firmware has slept, and the instructions so far. */
uint64_t sim_cycles(const struct sim *sim);
uint64_t sim_instructions(const struct sim *sim);

/* The program's status after SIM_EXITED, and otherwise -1. */
int sim_exit_status(const struct sim *sim);

/* ---- Calling a function ---- */

enum sim_type {
    SIM_TYPE_WORD, /* A pointer, or an integer that is no wider than one. */
    SIM_TYPE_INT64,
    SIM_TYPE_FLOAT,
    SIM_TYPE_DOUBLE,
};

struct sim_argument {
    enum sim_type type;
    uint64_t integer;
    double real;
};

#ifdef __cplusplus
#define SIM_ARGUMENT(...) (sim_argument{ __VA_ARGS__ })
#else
#define SIM_ARGUMENT(...) ((struct sim_argument){ __VA_ARGS__ })
#endif
#define SIM_WORD(value) SIM_ARGUMENT(SIM_TYPE_WORD, (uint64_t)(value), 0)
#define SIM_INT64(value) SIM_ARGUMENT(SIM_TYPE_INT64, (uint64_t)(value), 0)
#define SIM_FLOAT(value) SIM_ARGUMENT(SIM_TYPE_FLOAT, 0, (double)(value))
#define SIM_DOUBLE(value) SIM_ARGUMENT(SIM_TYPE_DOUBLE, 0, (double)(value))

struct sim_result {
    /* What the function returned. Read the member for its type; cast `word` to a narrower type, such as int. */
    uint64_t word;
    uint64_t int64;
    float as_float;
    double as_double;

    /* From the function's first instruction to its return, with any interrupts and other threads in between. */
    uint64_t cycles, instructions;
};

/*
 * Sets up a call of the function at an address that sim_find_symbol gave, by the program's calling convention and on
 * its stack. Run the machine in any way and in any number of pieces, until it stops with SIM_RETURNED. The general,
 * floating-point and flag registers are then as they were; system registers, such as PRIMASK, keep what it did to them.
 */
bool sim_begin_call(struct sim *sim, uint64_t function, const struct sim_argument *arguments, size_t count);
/* After a run that has stopped with SIM_RETURNED. */
bool sim_get_result(struct sim *sim, struct sim_result *result);

/*
 * Does sim_begin_call, sim_run and sim_get_result; `result` may be null. It fails if the run stops for another reason.
 * After a pause, or if the firmware is idle, the call stays open and a later run can finish it.
 */
bool sim_call(struct sim *sim, uint64_t function, const struct sim_argument *arguments, size_t count,
              struct sim_result *result);

/* ---- Registers and memory ---- */

/*
 * Registers have GDB's names, such as r0, x0, sp, pc, xpsr, d0 and f1, and a value is their bits. For one of 128 bits,
 * it is the low 64. Under Linux they are those of the first process's thread that ran last. On ARM, an odd value for pc
 * selects Thumb, and an even one leaves the instruction set as it is.
 */
bool sim_get_register(struct sim *sim, const char *name, uint64_t *value);
bool sim_set_register(struct sim *sim, const char *name, uint64_t value);

/* The bytes are in the guest's order. Neither function reaches a device, and each copies all the bytes or none. */
bool sim_read_memory(struct sim *sim, uint64_t address, void *bytes, size_t size);
bool sim_write_memory(struct sim *sim, uint64_t address, const void *bytes, size_t size);

/* ---- Devices, for firmware ---- */

struct sim_access {
    uint64_t offset; /* From the device's first address. */
    unsigned size;   /* 1, 2 or 4 bytes. A wider access comes as several. */
    bool is_write;
    uint32_t value; /* What is written. For a read, the callback sets it. */
};

/*
 * Serves an access, or returns false to make it a bus fault. It may read the clock and registers, read and write
 * memory, raise an interrupt and pause. It may not run any machine.
 */
typedef bool sim_device_callback(struct sim *sim, void *context, struct sim_access *access);

/* After sim_load: serves a range that has no memory. It takes the place of whatever the board or the core has there. */
bool sim_add_device(struct sim *sim, uint64_t address, uint64_t size, sim_device_callback *serve, void *context);

/*
 * Makes an interrupt pending, until the processor takes it. On Cortex-M the line is the IRQ's number. On other ARM
 * cores 0 is IRQ and 1 is FIQ, and on PowerPC 0 is the external interrupt.
 */
bool sim_raise_interrupt(struct sim *sim, unsigned line);

/* ---- The profile so far. Taking it changes nothing, and the machine may run on. ---- */

struct sim_cost {
    uint64_t calls;
    uint64_t self;      /* In the function's own instructions. */
    uint64_t inclusive; /* With all that it called. */
};

/* What one function has cost, in an event such as "cycles" or "instructions". It fails if the function has not run. */
bool sim_function_cost(struct sim *sim, const char *function, const char *event, struct sim_cost *cost);

/* Writes a report in a format of `sim report`, such as "text", "json" or "callgrind". */
bool sim_write_report(struct sim *sim, const char *format, FILE *out);

/* Writes sim.profile, gmon.out and gmon.syms into a directory, which is made if need be. */
bool sim_save_profile(struct sim *sim, const char *directory);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
