/*
 * A processor with no operating system on it: its modes, exceptions and timers. The engine runs its ordinary
 * instructions, and stops for the model at all else. Each model's own state begins with a `struct processor`.
 */
#pragma once

#include "cpu/bare/stack_use.h"
#include "cpu/engine/firmware.h"
#include "cpu/lift/decode.h"

#define CYCLE_NEVER UINT64_MAX

enum {
    PROCESSOR_MAX_EXCEPTIONS = 256,
};

enum processor_state {
    PROCESSOR_RUNNING,
    PROCESSOR_ASLEEP,
    PROCESSOR_LOCKED_UP, /* By a fault that it has no way to handle. */
    PROCESSOR_IN_RESET,  /* As the firmware has asked. */
};

enum access_result {
    ACCESS_NOT_OURS,
    ACCESS_DONE,
    ACCESS_REFUSED,
};

/* The board, as the processor sees it. */
struct wiring {
    bool (*access)(void *context, struct device_access *access); /* To any address. */
    void (*print)(void *context, uint8_t byte);
    void (*warn)(void *context, const char *text);
    /* Called before the handler is entered. A severe fault is one that firmware does not mean to cause. */
    void (*on_fault)(void *context, const struct engine_stop *stop, const char *description, bool is_severe);
    void *context;
    unsigned reference_divider; /* From the core's clock to SysTick's other one. */
};

struct handler_use {
    uint64_t handler; /* The address of the first that it had. */
    uint64_t calls, returns;
    uint64_t cycles, best_cycles, worst_cycles;
};

/* A handler that has been entered and has not returned. */
struct activation {
    unsigned exception;
    uint64_t cycles;
};

struct processor {
    const struct processor_model *model;
    struct guest *guest;
    struct cpu *cpu;
    struct engine *engine;
    struct engine_thread *thread;
    struct wiring wiring;
    enum processor_state state;
    uint64_t idle_cycles;
    struct map kept; /* The registers that only read back, by keys of the model's choosing. */

    struct stack_use stack_use;
    struct handler_use handlers[PROCESSOR_MAX_EXCEPTIONS];
    ARRAY(struct activation) activations;
    uint64_t charged_until; /* The engine's clock when an activation was last charged. */
};

struct boot {
    uint64_t entry, stack_pointer; /* For a processor that does not take them from a vector table. */
    bool has_vector_table;
    uint64_t vector_table;
};

struct processor_model {
    size_t size;
    const struct decode_set *system_sets[ARCH_MAX_DECODE_SETS]; /* Each is null, or tried before the architecture's. */
    const struct register_file *registers;                      /* Null for the architecture's. */
    uint64_t first_exception_return;                            /* As in the tracker. */
    bool boots_from_vector_table;
    unsigned line_count; /* Of interrupts from the board. */

    void (*reset)(struct processor *p, struct boot boot);
    /* Deals with any event that is not the engine's, the debugger's or semihosting. */
    void (*handle)(struct processor *p, const struct engine_stop *stop);
    /* Null, or serves its own registers. The live registers are then the engine's, so it may not touch the cpu. */
    enum access_result (*access)(struct processor *p, struct device_access *access);

    /* A line stays pending until its exception is taken. It is heeded if it would now be taken, or end a sleep. */
    void (*raise)(struct processor *p, unsigned line);
    bool (*heeds)(const struct processor *p, unsigned line);
    /* Takes the exceptions that are due. Gives the cycle of the next from its own timers that it would heed. */
    uint64_t (*advance)(struct processor *p);

    /* Release the name with free. */
    char *(*name_exception)(const struct processor *p, unsigned exception);
    bool (*is_fault)(unsigned exception);
};

struct processor *processor_create(struct guest *guest, struct guest_memory *memory, struct engine *engine,
                                   struct wiring wiring);
/* Resets it, and makes its thread. */
void processor_start(struct processor *p, struct engine_space *space, struct boot boot);
void processor_destroy(struct processor *p);

/* Brings the handlers' cycles up to date. Call it after each run. */
void processor_charge(struct processor *p);

/* The rest is for the models. */

static inline uint64_t processor_now(const struct processor *p)
{
    return engine_clock(p->engine).cycles + p->idle_cycles;
}

/* Words in the guest's byte order, at any address. */
bool processor_read(struct processor *p, uint32_t address, uint32_t *words, unsigned count);
bool processor_write(struct processor *p, uint32_t address, const uint32_t *words, unsigned count);

uint32_t processor_recall(const struct processor *p, uint64_t key);
void processor_keep(struct processor *p, uint64_t key, uint32_t value);

/* Where the cpu is, for an exception to come back to. */
struct interruption processor_interruption(const struct processor *p);

struct exception_entry {
    unsigned exception;
    uint64_t handler; /* Where its vector leads. */
    struct interruption interrupted;
    unsigned cycles;
};

/* Call these after setting the registers. */
void processor_enter_handler(struct processor *p, struct exception_entry entry);
void processor_leave_handler(struct processor *p, const struct engine_stop *stop, unsigned cycles);

void processor_note_push(struct cpu *cpu, uint32_t before, uint32_t after);

/* Whether memory holds anything there but what it has when it is cleared or erased. */
bool processor_has_code_at(const struct processor *p, uint64_t address);
/* Reports the exception if it is a fault, and locks the processor up if its vector has no code. False if so. */
bool processor_can_handle(struct processor *p, const struct engine_stop *stop, unsigned exception, uint64_t vector);
