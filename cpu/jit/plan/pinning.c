#include "cpu/jit/plan/pinning.h"

#include <assert.h>

#include "cpu/ir/usage.h"
#include "cpu/jit/plan/region.h"

static const enum x86_register general_pins[] = { RBX, RSI, RDI, R8, R9, R10, R12, R13, R14, R15 };
static const enum x86_register vector_pins[] = { XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, XMM13 };

enum {
    PINNABLE_SIZES = 3, /* 4, 8 and 16 bytes. */
};

/* How often a region touches one slot at one size. */
struct candidate {
    struct pin pin;
    int64_t as_integer, as_vector;
    int64_t gain;
};

struct census {
    ARRAY(struct candidate) candidates;
    uint16_t numbers[IR_GRANULE_COUNT][PINNABLE_SIZES]; /* One more than the candidate's index. */
};

void pinning_choose_base(struct pinning *base, const struct arch *arch)
{
    *base = (struct pinning){ 0 };
    for (size_t i = 0; i < COUNT(general_pins) && arch->busiest_slots[i]; i++)
        base->pins[general_pins[i]] = (struct pin){ arch->busiest_slots[i], arch->word_size, .is_written = true };
}

static bool can_pin(const struct arch *arch, ir_slot slot, unsigned size)
{
    bool is_flag = slot + size > arch->first_flag && slot < arch->first_flag + arch->flag_bytes;
    return size >= IR_GRANULE_SIZE && slot % IR_GRANULE_SIZE == 0 && slot >= sizeof(struct cpu) && !is_flag;
}

static void count_accesses(struct census *census, const struct arch *arch, const struct region_block *copy)
{
    const struct block *block = &copy->block->code;

    for (const struct ir_op *op = copy->plan->ops; op < copy->plan->ops + block->op_count; op++) {
        enum ir_type type = op->opcode == IR_GET ? op->type : op->operand_type;
        if ((op->opcode != IR_GET && op->opcode != IR_SET) || !can_pin(arch, op->slot, ir_type_size(type)))
            continue;

        uint16_t *number = &census->numbers[op->slot / IR_GRANULE_SIZE][ir_type_size(type) / 8];
        if (*number == 0) {
            ARRAY_PUSH(&census->candidates)->pin = (struct pin){ .slot = op->slot, .size = ir_type_size(type) };
            *number = census->candidates.count;
        }
        assert(census->candidates.items);
        struct candidate *candidate = &census->candidates.items[*number - 1];
        candidate->pin.is_written |= op->opcode == IR_SET;
        if (ir_type_is_integer(type))
            candidate->as_integer += copy->plan->heat;
        else
            candidate->as_vector += copy->plan->heat;
    }
}

static bool overlap(struct pin a, struct pin b)
{
    return a.slot < b.slot + b.size && b.slot < a.slot + a.size;
}

static bool same_slot(struct pin a, struct pin b)
{
    return a.slot == b.slot && a.size == b.size;
}

/* An access of another size costs a store and perhaps a load. */
static void estimate_gains(struct census *census)
{
    ARRAY_FOR_EACH (candidate, &census->candidates) {
        candidate->gain = MAX(candidate->as_integer, candidate->as_vector);
        ARRAY_FOR_EACH (other, &census->candidates) {
            if (other != candidate && overlap(other->pin, candidate->pin))
                candidate->gain -= 2 * (other->as_integer + other->as_vector);
        }
    }
}

static int compare_gains(const void *a, const void *b)
{
    return COMPARE(((const struct candidate *)b)->gain, ((const struct candidate *)a)->gain);
}

static bool is_covered(const struct pinning *pinning, struct pin pin)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (overlap(pinning->pins[reg], pin))
            return true;
    }
    return false;
}

/* Gives the candidate the register that is worth least, if that pays for the moves at the region's border. */
static void try_to_pin(struct pinning *pinning, int64_t worth[], const struct candidate *candidate, uint64_t crossings)
{
    bool is_vector = candidate->as_vector > candidate->as_integer;
    const enum x86_register *choices = is_vector ? vector_pins : general_pins;
    size_t choice_count = is_vector ? COUNT(vector_pins) : COUNT(general_pins);
    enum x86_register reg = choices[0];

    for (size_t i = 1; i < choice_count; i++)
        reg = worth[choices[i]] <= worth[reg] ? choices[i] : reg;

    /* Half of the crossings lead in and half out. */
    unsigned moves_in_and_out = 1 + candidate->pin.is_written + (pinning->pins[reg].size ? 2 : 0);
    if (candidate->gain > worth[reg] + (int64_t)(crossings * moves_in_and_out / 2)) {
        pinning->pins[reg] = candidate->pin;
        worth[reg] = INT64_MAX / 2; /* So that no later candidate takes it. */
    }
}

void pinning_choose_for_region(struct region *region, const struct pinning *base, const struct arch *arch)
{
    struct census census = { 0 };
    int64_t worth[X86_REGISTER_COUNT] = { 0 };

    for (size_t i = 0; i < region->block_count; i++)
        count_accesses(&census, arch, &region->blocks[i]);
    estimate_gains(&census);
    ARRAY_SORT(&census.candidates, compare_gains);

    region->pinning = *base;
    ARRAY_FOR_EACH (candidate, &census.candidates) {
        for (size_t i = 0; i < COUNT(general_pins); i++) {
            if (same_slot(base->pins[general_pins[i]], candidate->pin))
                worth[general_pins[i]] = candidate->gain;
        }
    }

    /* A slot that loses its base register must not come back in another, or changing over would need an order. */
    ARRAY_FOR_EACH (candidate, &census.candidates) {
        if (!is_covered(base, candidate->pin) && !is_covered(&region->pinning, candidate->pin))
            try_to_pin(&region->pinning, worth, candidate, region->crossings);
    }
    ARRAY_FREE(&census.candidates);
}

struct x86_operand pinning_operand(const struct pinning *pinning, ir_slot slot)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (pinning->pins[reg].size && pinning->pins[reg].slot == slot)
            return x86_reg(reg);
    }
    return slot_in_memory(slot);
}

void pinning_emit_change(struct x86_assembler *as, const struct pinning *from, const struct pinning *to)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        struct pin old = from->pins[reg];
        struct pin new = to->pins[reg];
        if (same_slot(old, new))
            continue;
        if (old.is_written)
            x86_move(as, old.size, slot_in_memory(old.slot), x86_reg(reg));
        if (new.size)
            x86_move(as, new.size, x86_reg(reg), slot_in_memory(new.slot));
    }
}
