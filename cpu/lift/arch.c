/* Makes a thread's registers, and reaches the ones that every architecture has. */
#include "cpu/lift/arch.h"

#include <assert.h>
#include <string.h>

#include "cpu/ir/usage.h"
#include "support/base/alloc.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow view of a slot starts at the same offset");

struct cpu *cpu_create(const struct guest *guest, struct guest_memory *memory)
{
    assert(guest->arch->state_size <= IR_STATE_SIZE && guest->arch->flag_bytes <= ARCH_MAX_FLAG_BYTES);
    struct cpu *cpu = alloc_zeroed(1, guest->arch->state_size);
    cpu->guest = guest;
    cpu->memory = memory;
    guest->arch->reset(cpu);
    return cpu;
}

uint64_t cpu_get_word(const struct cpu *cpu, ir_slot slot)
{
    const void *word = (const char *)cpu + slot;
    return cpu->guest->arch->word_size == 4 ? *(const uint32_t *)word : *(const uint64_t *)word;
}

void cpu_set_word(struct cpu *cpu, ir_slot slot, uint64_t value)
{
    memcpy((char *)cpu + slot, &value, cpu->guest->arch->word_size);
}

uint64_t cpu_get_pc(const struct cpu *cpu)
{
    return cpu->location & cpu->guest->arch->address_mask;
}

void cpu_set_pc(struct cpu *cpu, uint64_t address)
{
    uint64_t mask = cpu->guest->arch->address_mask;
    cpu->location = (cpu->location & ~mask) | (address & mask);
}
