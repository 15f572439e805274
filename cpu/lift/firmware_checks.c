#include "cpu/lift/firmware_checks.h"

#include "cpu/bare/processor.h"

#define SLOT(member) ((ir_slot)offsetof(struct cpu, member))

static void trap_if(struct ir_builder *ir, ir_ref condition, enum cpu_event event)
{
    ir_if(ir, condition);
    ir_append(ir, (struct ir_op){ IR_TRAP, .a = ir_const(ir, IR_I64, 0), .event = event });
    ir_end_if(ir);
}

void check_code_is_unchanged(struct ir_builder *ir, const struct guest_memory *memory, uint64_t start, uint64_t size)
{
    static const enum ir_memory_type types[] = { [2] = IR_U16, [4] = IR_U32, [8] = IR_U64 };
    unsigned width = size >= 8 ? 8 : size >= 4 ? 4 : 2;
    ir_ref differences = ir_const(ir, IR_I64, 0);

    for (uint64_t offset = 0; offset < size; offset += width) {
        uint64_t address = start + MIN(offset, size - width); /* The last piece may overlap the one before. */
        uint64_t expected = read_uint(memory->base + address, width, ir->big_endian);
        ir_ref found = ir_load(ir, IR_I64, types[width], ir_const(ir, IR_I32, address));
        differences = ir_or(ir, differences, ir_binary_imm(ir, IR_XOR, found, expected));
    }
    trap_if(ir, ir_compare_imm(ir, IR_NE, differences, 0), CPU_EVENT_CODE_CHANGED);
}

void check_loop_can_end(struct ir_builder *ir)
{
    trap_if(ir, ir_get(ir, IR_BOOL, SLOT(is_uninterruptible)), CPU_EVENT_FINAL_LOOP);
}

void check_fp_is_ready(struct ir_builder *ir)
{
    trap_if(ir, ir_not(ir, ir_get(ir, IR_BOOL, SLOT(is_fp_ready))), CPU_EVENT_FP_NOT_READY);
}

bool has_any_effect(const struct ir_builder *ir)
{
    for (const struct ir_op *op = ir->ops; op < ir->ops + ir->count; op++) {
        if (ir_has_effect(op))
            return true;
    }
    return false;
}

static uint64_t note_stack_pointer(struct cpu *cpu, uint64_t before, uint64_t after, uint64_t unused)
{
    (void)unused;
    processor_note_push(cpu, before, after);
    return 0;
}

static const struct ir_helper stack_helper = { "note_stack_pointer", note_stack_pointer, IR_HELPER_ANY_STATE };

void stack_watch_before(struct stack_watch *watch, struct ir_builder *ir)
{
    watch->before = ir_get(ir, IR_I32, watch->arch->stack_pointer);
    ir_begin_insn(ir, ir->insn);
}

static bool has_slot(const struct ir_granules *granules, ir_slot slot)
{
    unsigned granule = slot / IR_GRANULE_SIZE;
    return bit(granules->words[granule / 64], granule % 64);
}

void stack_watch_after(struct stack_watch *watch, struct ir_builder *ir)
{
    ir_slot slot = watch->arch->stack_pointer;
    bool writes = has_slot(&ir->usage.writes, slot);
    bool steps = has_slot(&ir->usage.reads, slot) && !ir->usage.loads; /* From its old value, as a push does. */
    bool may_grow = writes && steps && (ir->usage.stores || !watch->was_just_loaded);

    watch->was_just_loaded = writes && !steps;
    if (!may_grow || ir->left || watch->before < ir->oldest_usable)
        return;

    ir_ref after = ir_get(ir, IR_I32, slot);
    ir_ref height = ir_binary(ir, IR_SUB, after, ir_get(ir, IR_I32, SLOT(stack_low)));
    ir_if(ir, ir_compare(ir, IR_LTU, ir_get(ir, IR_I32, SLOT(stack_span)), height));
    ir_call(ir, &stack_helper, IR_VOID, watch->before, after, IR_NONE);
    ir_end_if(ir);
}
