/* Gives a semihosted program its heap, and passes its calls to sim/platform/semihosting.h. */
#include "sim/os/run/semihost.h"

#include "sim/os/base/messages.h"
#include "sim/os/memory/space.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/time/clock.h"
#include "sim/platform/semihosting.h"

enum {
    HEAP_SIZE = 128 << 20,
};

/* A semihosted program cannot ask for more memory, so it is given its heap at once. */
static struct heap_info make_heap(struct process *process)
{
    struct address_space *space = process->space;
    uint64_t start = whole_pages(space, space->heap_end);
    struct memory_backing zeros = { .fd = -1 };
    bool is_made = memory_is_free(space->memory, start, HEAP_SIZE) &&
                   space_map(space, start, HEAP_SIZE, MEMORY_READ | MEMORY_WRITE, zeros) == 0;

    return (struct heap_info){
        .heap_base = start,
        .heap_limit = is_made ? start + HEAP_SIZE : start,
        .stack_base = space->first_stack_pointer,
        .stack_limit = space->stack_bottom,
    };
}

void semihost_serve(struct thread *thread)
{
    struct kernel *kernel = thread->process->kernel;
    const struct program_options *options = kernel->options;

    if (!kernel->semihosting) {
        kernel->console = (struct console){ .streams = options->inherited.streams, .progress = options->progress };
        kernel->semihosting = semihosting_create((struct semihosting_options){
            .path = options->path,
            .arguments = options->arguments,
            .repeatable = options->repeatable,
            .date = options->date,
            .console = &kernel->console,
            .heap = make_heap(thread->process),
            .layer = options->layer,
        });
    }

    struct semihosting *semihosting = kernel->semihosting;
    uint64_t cycles = engine_clock(kernel->engine).cycles, hertz = (uint64_t)kernel->mhz * HERTZ_PER_MHZ;
    semihosting_serve(semihosting, thread->cpu,
                      (struct semihosting_time){ cycles, clock_cycles_to_nanoseconds(kernel, cycles), hertz });
    console_flush(&kernel->console);
    if (semihosting->has_run_host_command)
        kernel_add_outside_input(kernel, "a command on the host");
    if (kernel->console.has_read_terminal)
        kernel_add_outside_input(kernel, "input from a terminal");
    if (semihosting->has_exited || kernel->console.is_broken)
        process_finish(thread->process, (struct process_end){ .status = semihosting->status,
                                                              .signal = kernel->console.is_broken ? SIGPIPE : 0 });
    semihosting->has_exited = false; /* All processes share this state, and only the caller has exited. */
}
