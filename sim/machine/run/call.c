/*
 * A call borrows the current thread. It saves the registers, sets the arguments and a return address where no code is,
 * and runs until that address is reached. The profile shows it as a call by the function that the thread was in.
 */
#include "sim/machine/run/call.h"

#include <inttypes.h>
#include <string.h>

#include "cpu/engine/pauses.h"
#include "sim/board/state.h"
#include "sim/machine/run/inspect.h"
#include "sim/machine/run/running.h"
#include "support/base/alloc.h"

#define HIGHEST_RETURN_ADDRESS 0xe0000000 /* Above it, Cortex-M has its own registers and its exception returns. */

enum {
    THUMB_BIT = 1,
    PPC64_TOC_REGISTER = 2,
    PPC64_ENTRY_REGISTER = 12,
};

/* In ELFv1, the descriptor in .opd that starts with the function's address goes on with its TOC pointer. */
static void load_toc_pointer(struct cpu *cpu, const struct placement *placement)
{
    const struct image_section *descriptors = image_section_named(placement->object->image, ".opd");
    uint8_t words[2][sizeof(uint64_t)];

    for (uint64_t offset = 0; descriptors && offset + sizeof words <= descriptors->size; offset += sizeof words[0]) {
        if (memory_read(cpu->memory, descriptors->address + placement->bias + offset, words, sizeof words) &&
            read_uint(words[0], sizeof words[0], cpu->guest->big_endian) == cpu->location) {
            cpu_set_word(cpu, arch_register(cpu->guest->arch, PPC64_TOC_REGISTER),
                         read_uint(words[1], sizeof words[1], cpu->guest->big_endian));
            return;
        }
    }
}

/* In ELFv2, a function's global entry works out its TOC pointer from its own address. */
static void use_global_entry(struct cpu *cpu, const struct placement *placement)
{
    const struct image *image = placement->object->image;
    uint64_t address = cpu->location - placement->bias;
    size_t index = image_first_function_from(image, address);

    if (index < image->functions.count) {
        const struct image_function *function = &image->functions.items[index];
        if (address == function->start + function->local_entry)
            cpu->location -= function->local_entry;
    }
    cpu_set_word(cpu, arch_register(cpu->guest->arch, PPC64_ENTRY_REGISTER), cpu->location);
}

/* A function of 64-bit PowerPC finds its data through a TOC pointer, which differs from one object to another. */
static void enter_function(struct cpu *cpu, const struct layout *layout, uint64_t function)
{
    const struct placement *placement = range_map_at(&layout->placements, function);
    unsigned abi_version = placement && placement->object ? placement->object->image->abi_version : 0;

    cpu->location = function;
    if (abi_version == 1)
        load_toc_pointer(cpu, placement);
    else if (abi_version == 2)
        use_global_entry(cpu, placement);
}

static bool fail_for_stop(const struct machine *machine, struct error *err)
{
    const char *postmortem = machine_postmortem(machine);

    error_set(err, "the function did not return, because ");
    switch (machine->ending.reason) {
    case ENDING_EXIT:
        return error_append(err, "the program exited with status %u", machine->ending.code);
    case ENDING_INSTRUCTION_LIMIT:
        return error_append(err, "the run reached \"max-instructions\"");
    case ENDING_INTERRUPTED:
        return error_append(err, "the run was paused");
    default:
        return error_append(err, "%s", postmortem ? postmortem : "the simulator could not go on");
    }
}

static bool check_call(const struct platform_thread *thread, const struct cpu *cpu, uint64_t function,
                       struct error *err)
{
    if (thread->is_waiting)
        return error_set(err, "the program waits in a system call; first run it to an address");
    if (!memory_allows(cpu->memory, function, 1, MEMORY_EXECUTE))
        return error_set(err, "there is no code at 0x%" PRIx64 "; give an address from sim_find_symbol", function);
    return true;
}

/* Sets the registers and the stack for the call. Gives the address at which it will have returned. */
static bool begin_call(struct machine *machine, const struct platform_thread *thread, uint64_t function,
                       const struct call_frame *frame, uint64_t *return_address, struct error *err)
{
    struct cpu *cpu = engine_thread_cpu(machine->engine, thread->code);
    bool is_thumb_only = core_is_microcontroller(&machine->core);
    uint64_t from = cpu->location;

    if (!memory_find_free(cpu->memory, MEMORY_PAGE_SIZE, 0, HIGHEST_RETURN_ADDRESS, return_address))
        return error_set(err, "the program has left no address free for a function to return to; map less memory");
    if (!machine_write_memory(machine, frame->address, frame->bytes, frame->size, err))
        return error_set(err, "the program has no stack yet; first run it to main");

    uint64_t return_location = *return_address | (is_thumb_only ? THUMB_BIT : 0);
    cpu_set_word(cpu, cpu->guest->arch->link_register, return_location);
    enter_function(cpu, thread->layout, function | (is_thumb_only ? THUMB_BIT : 0));
    engine_enter_call(machine->engine, thread->code, from, return_location);
    if (machine->is_firmware) /* The architectures let a sleep end at any time. */
        firmware_in(machine->platform)->processor->state = PROCESSOR_RUNNING;
    return true;
}

static bool finish_call(struct machine *machine, const struct cpu *cpu, uint64_t return_address,
                        struct call_result *result, struct error *err)
{
    uint64_t first_cycle = machine_cycles(machine), first_instruction = engine_clock(machine->engine).instructions;

    machine_run(machine, (struct run_limits){ return_address, NO_LIMIT, NO_LIMIT });
    if (machine->ending.reason != ENDING_STOP_SYMBOL)
        return fail_for_stop(machine, err);

    result->value = convention_collect(machine->catalog.objects.items[0]->image, cpu);
    result->cost.cycles = machine_cycles(machine) - first_cycle;
    result->cost.instructions = engine_clock(machine->engine).instructions - first_instruction;
    return true;
}

bool machine_call(struct machine *machine, uint64_t function, const struct call_argument *arguments, size_t count,
                  struct call_result *result, struct error *err)
{
    struct platform_thread thread;
    if (!machine_current_thread(machine, &thread, err))
        return false;

    struct cpu *cpu = engine_thread_cpu(machine->engine, thread.code);
    if (!check_call(&thread, cpu, function, err))
        return false;

    size_t state_size = cpu->guest->arch->state_size;
    void *saved = alloc_copy(cpu, state_size);
    struct call_frame frame;
    uint64_t return_address;

    convention_pass(machine->catalog.objects.items[0]->image, cpu, arguments, count, &frame);
    bool has_begun = begin_call(machine, &thread, function, &frame, &return_address, err);
    bool has_returned = has_begun && finish_call(machine, cpu, return_address, result, err);
    if (has_returned || !has_begun)
        memcpy(cpu, saved, state_size);
    free(saved);
    return has_returned;
}
