/* Finds the loops that will never end: those that poll a register which cannot change, and those that do nothing. */
#include "sim/board/stalls.h"

#include <zlib.h>

#include "support/base/alloc.h"

enum {
    SPIN_REPEATS = 20000,
    LONGEST_POLL = 256,    /* In instructions. */
    COST_OF_A_BREAK = 100, /* In repeats. An interrupt now and then must not hide a spin. */
    LOCALS_SIZE = 64,
};

static uint32_t sum_registers(const struct cpu *cpu)
{
    const struct arch *arch = cpu->guest->arch;
    unsigned count = arch->register_count + 2; /* PowerPC's count register follows, after its link register. */

    return crc32_z(cpu->location, (const uint8_t *)cpu + arch->first_register, (size_t)count * arch->register_stride);
}

/* A loop that counts to a limit differs from one trip to the next, in a register or on the stack. */
static uint32_t fingerprint_of(const struct cpu *cpu)
{
    uint64_t stack_pointer = cpu_get_word(cpu, cpu->guest->arch->stack_pointer);
    uint64_t size = memory_span(cpu->memory, stack_pointer, LOCALS_SIZE, MEMORY_READ);

    return crc32_z(sum_registers(cpu), memory_host(cpu->memory, stack_pointer, size, MEMORY_READ), size);
}

static struct poll_watch *watch_of(struct firmware *f)
{
    return &f->polls[engine_current_context(f->processor->thread) % WATCHED_CONTEXTS];
}

bool stalls_allow_read(struct firmware *f, const struct device_access *access)
{
    const struct cpu *cpu = engine_thread_cpu(f->engine, f->processor->thread);
    struct poll_watch *watch = watch_of(f);
    uint64_t count = engine_clock(f->engine).instructions;
    bool is_soon = count - watch->last_instruction_count <= LONGEST_POLL;

    if (cpu->location != watch->location && is_soon)
        return true;

    uint32_t fingerprint = fingerprint_of(cpu);
    if (fingerprint == watch->fingerprint && is_soon)
        watch->repeats++;
    else
        watch->repeats -= MIN(watch->repeats, COST_OF_A_BREAK);
    *watch = (struct poll_watch){ cpu->location, count, fingerprint, watch->repeats };
    f->is_spinning = watch->repeats >= SPIN_REPEATS;
    f->spin = *access;
    return !f->is_spinning;
}

void stalls_record_store(struct firmware *f)
{
    watch_of(f)->repeats = 0;
}

static uint32_t sum_memory(const struct guest_memory *memory)
{
    uint32_t sum = 0;

    MEMORY_FOR_EACH_REGION (region, memory) {
        uint64_t size = region->end - region->start;
        sum = crc32_z(sum, memory_host(memory, region->start, size, MEMORY_READ), size);
    }
    return sum;
}

/* Memory is summed only once the registers have repeated. */
bool stalls_is_going_nowhere(struct firmware *f)
{
    const struct cpu *cpu = f->processor->cpu;
    uint32_t registers = crc32_z(cpu->location, (const uint8_t *)(cpu + 1), cpu->guest->arch->state_size - sizeof *cpu);
    bool may_be_stuck = cpu->is_uninterruptible && !f->has_done_io && registers == f->registers_sum;
    uint32_t memory = may_be_stuck ? sum_memory(cpu->memory) : 0;
    bool is_stuck = may_be_stuck && memory == f->memory_sum;

    f->registers_sum = registers;
    f->memory_sum = memory;
    f->has_done_io = false;
    return is_stuck;
}

/* What a loop is likeliest to wait for comes first: a change of one bit or of two, a small number, or all. */
static uint32_t find_awaited_value(struct firmware *f)
{
    const struct engine_thread *thread = f->processor->thread;
    uint32_t all = low_mask(8 * f->spin.size), now = f->spin.value;

    for (uint32_t bit = 1; bit & all; bit <<= 1) {
        if (engine_would_leave_loop(f->engine, thread, now ^ bit))
            return now ^ bit;
    }
    for (uint32_t pair = 3; pair & all; pair <<= 1) {
        if (engine_would_leave_loop(f->engine, thread, now ^ (pair & all)))
            return now ^ (pair & all);
    }
    for (uint32_t number = 0; number <= UINT8_MAX; number++) {
        if (engine_would_leave_loop(f->engine, thread, number))
            return number;
    }
    return all;
}

char *stalls_suggest_stub(struct firmware *f)
{
    uint32_t address = f->spin.address, value = find_awaited_value(f), added = value & ~f->spin.value;
    bool was_just_enabled =
        f->last_store.address == address && is_power_of_two(added) && (f->last_store.value & added >> 1);

    if (was_just_enabled)
        return alloc_printf("0x%08x = %d follows %d", address, __builtin_ctz(added), __builtin_ctz(added) - 1);
    return alloc_printf("0x%08x = 0x%08x", address, value);
}
