/* Makes a block's plan for detailed timing, from the core file and from the IR of each instruction. */
#include "cpu/timing/pipeline/plan.h"

#include <string.h>

#include "support/base/alloc.h"
#include "support/containers/array.h"

enum {
    MAX_PLANNED_LATENCY = INT16_MAX / STAMP_CYCLE - 1, /* The most that fits the `delay` of a timed_operand. */
};

/* The instruction that is being planned. */
struct planned_insn {
    const struct guest *guest;
    const struct ir_builder *ir;
    const struct ir_usage *usage;
    struct insn_figures figures;
};

bool plan_wants_operands(const struct core *core, enum timing_class timing_class)
{
    /* A row's class may yet be refined, so every other multiply or divide counts too. */
    unsigned kind = timing_classes[timing_class].traits & (TRAIT_MULTIPLIES | TRAIT_DIVIDES);

    for (enum timing_class other = 0; other < TIMING_CLASS_COUNT; other++) {
        if (timing_class_has(other, kind) && core->classes[other][FIGURE_QUICKEST].value > 0)
            return true;
    }
    return false;
}

void plan_begin(struct timing_planner *planner)
{
    planner->insn_count = planner->access_count = planner->arithmetic_count = planner->more_count = 0;
}

/*
 * Whether `ref` is computed from `value`, within this instruction and by at most `reach` operations. That is enough to
 * see through an operand's being extended, shifted or added to.
 */
static bool is_made_from(const struct ir_builder *ir, ir_ref ref, ir_ref value, unsigned reach)
{
    const struct ir_op *op = &ir->ops[ref];

    return ref == value || (reach > 0 && ref >= ir->insn_start &&
                            (is_made_from(ir, op->a, value, reach - 1) || is_made_from(ir, op->b, value, reach - 1)));
}

static bool is_product(const struct ir_op *op)
{
    return ir_opcode_has(op->opcode, IR_MULTIPLIES | IR_DIVIDES_INTEGERS);
}

/*
 * Whether a register that is read is what the instruction stores or accumulates, and neither part of an address nor a
 * factor.
 */
static bool is_needed_late(const struct planned_insn *s, const struct ir_read *read)
{
    const unsigned reach = 4;
    const struct ir_builder *ir = s->ir;
    bool has_product = false, is_stored = false;

    for (const struct ir_op *op = &ir->ops[ir->insn_start]; op < &ir->ops[ir->count]; op++) {
        bool accesses = op->opcode == IR_LOAD || op->opcode == IR_STORE;
        if ((accesses || is_product(op)) && is_made_from(ir, op->a, read->value, reach))
            return false;
        if (is_product(op) && is_made_from(ir, op->b, read->value, reach))
            return false;
        has_product |= is_product(op);
        is_stored |= op->opcode == IR_STORE && is_made_from(ir, op->b, read->value, reach);
    }
    if (s->usage->loads || s->usage->stores)
        return is_stored;
    /* An accumulator is an operand of a multiply that is no factor, or a register that is both read and written. */
    return has_product || ir_granules_have(&s->usage->writes, read->slot / IR_GRANULE_SIZE);
}

/*
 * The `delay` of a source. It is negative for a value that is stored or accumulated, which is needed only after issue,
 * and positive for a general register that the core needs early.
 */
static int source_delay(const struct planned_insn *s, unsigned granule)
{
    const struct core_figure *figures = s->guest->core->classes[s->figures.timing_class];
    const struct ir_builder *ir = s->ir;
    /* `reads` has no room for the later registers of a long store multiple. Those are all stored, and so are late. */
    bool is_late = ir->read_count > IR_MAX_READS && s->usage->stores;

    for (const struct ir_read *read = ir->reads; read < ir->reads + MIN(ir->read_count, IR_MAX_READS); read++) {
        if (granule < read->slot / IR_GRANULE_SIZE || granule * IR_GRANULE_SIZE >= (unsigned)read->slot + read->size)
            continue;
        is_late = is_needed_late(s, read);
        if (!is_late)
            break;
    }
    if (is_late)
        return -STAMP_CYCLE * figures[FIGURE_LATE].value;
    return arch_is_register(s->guest->arch, granule * IR_GRANULE_SIZE) ? STAMP_CYCLE * figures[FIGURE_EARLY].value : 0;
}

/*
 * The `delay` of a result. A base register that an access updates comes from the address adder, so it is ready sooner
 * by as many cycles as the next access needs its address early.
 */
static int result_delay(const struct planned_insn *s, unsigned granule, enum timing_event cause)
{
    unsigned latency = s->figures.latency;
    unsigned early = s->guest->core->classes[s->figures.timing_class][FIGURE_EARLY].value;

    if ((s->usage->loads || s->usage->stores) && !ir_granules_have(&s->usage->loaded, granule))
        latency = s->figures.update_latency - MIN(early, s->figures.update_latency);
    return (int)stamp_at(MIN(latency, MAX_PLANNED_LATENCY), cause == CAUSE_ISSUE ? CAUSE_DEPENDENCY : cause);
}

/*
 * Whether timing follows a granule among those that an instruction reads or writes. It leaves out the simulator's own
 * state. A general register's first granule stands for all of it. On a 64-bit architecture, so does the first granule
 * of each doubleword of other registers, if the instruction uses both.
 */
static bool is_timed(const struct arch *arch, const struct ir_granules *granules, unsigned granule)
{
    ir_slot slot = granule * IR_GRANULE_SIZE;

    if (slot < sizeof(struct cpu) || (unsigned)(slot - arch->first_untimed) < arch->untimed_bytes)
        return false;
    if (arch_is_register(arch, slot))
        return (slot - arch->first_register) % arch->register_stride == 0;
    bool is_flag = (unsigned)(slot - arch->first_flag) < arch->flag_bytes;
    return is_flag || arch->register_stride == 4 || slot % 8 == 0 || !ir_granules_have(granules, granule - 1);
}

/* Lists an instruction's sources or results, and gives how many went to `more_operands`. */
static unsigned list_operands(struct timing_planner *planner, const struct planned_insn *s, struct timed_insn *insn,
                              bool are_results)
{
    const struct ir_granules *granules = are_results ? &s->usage->writes : &s->usage->reads;
    struct timed_operand *usual = are_results ? insn->results : insn->sources;
    unsigned room = are_results ? USUAL_RESULTS : USUAL_SOURCES, count = 0;

    for (unsigned word = 0; word < COUNT(granules->words); word++) {
        for (uint64_t rest = granules->words[word]; rest && count < UINT8_MAX; rest &= rest - 1) {
            unsigned granule = word * 64 + __builtin_ctzll(rest);
            if (!is_timed(s->guest->arch, granules, granule))
                continue;
            int delay = are_results ? result_delay(s, granule, insn->cause) : source_delay(s, granule);
            struct timed_operand operand = { granule, (int16_t)delay };
            if (count < room)
                usual[count] = operand;
            else
                planner->more_operands[planner->more_count++] = operand;
            count++;
        }
    }
    for (; count < room; count++)
        usual[count] = (struct timed_operand){ are_results ? GRANULE_NEVER_READ : GRANULE_NEVER_WRITTEN, 0 };
    return count - room;
}

static enum timing_event cause_of(enum timing_class timing_class)
{
    if (timing_class_has(timing_class, TRAIT_MULTIPLIES | TRAIT_DIVIDES | TRAIT_DIVIDES_FLOATS))
        return CAUSE_MULTIPLY_DIVIDE;
    return CAUSE_ISSUE;
}

/*
 * Whether a multiply or divide is signed, as its IR shows. A long multiply that extends no sign is unsigned. Any other
 * that shows nothing is taken to be signed.
 */
static bool has_signed_operands(const struct planned_insn *s)
{
    bool is_long = s->figures.timing_class == TIMING_MUL_LONG || s->figures.timing_class == TIMING_MUL_LONG_ADD;

    for (const struct ir_op *op = &s->ir->ops[s->ir->insn_start]; op < &s->ir->ops[s->ir->count]; op++) {
        if (op->opcode == IR_DIV_UNSIGNED || op->opcode == IR_MUL_HIGH_UNSIGNED)
            return false;
        if (op->opcode == IR_SIGN_EXTEND || op->opcode == IR_MUL_HIGH_SIGNED)
            return true;
    }
    return !is_long;
}

/* Takes as the operands the first two general registers that the instruction reads. False if there are not two. */
static bool pick_operands(const struct planned_insn *s, bool skips_accumulator, struct timed_arithmetic *row)
{
    const struct ir_builder *ir = s->ir;
    unsigned count = 0;

    for (const struct ir_read *read = ir->reads; read < ir->reads + MIN(ir->read_count, IR_MAX_READS); read++) {
        if (read->trace_index == IR_NOT_TRACED || !arch_is_register(s->guest->arch, read->slot) ||
            (skips_accumulator && is_needed_late(s, read)))
            continue;
        row->may_be_skipped = read->size < sizeof(uint64_t);
        row->operand_words[count++] = RECORD_HEADER_SIZE + read->trace_index;
        if (count == COUNT(row->operand_words))
            return true;
    }
    return false;
}

static void plan_arithmetic(struct timing_planner *planner, const struct planned_insn *s)
{
    enum timing_class kind = s->figures.timing_class;
    struct timed_arithmetic row = {
        .insn = planner->insn_count,
        .bits = kind == TIMING_MUL_64 || kind == TIMING_MUL_HIGH_64 || kind == TIMING_DIV_64 ? 64 : 32,
        .divides = timing_class_has(kind, TRAIT_DIVIDES),
        .is_signed = has_signed_operands(s),
        .most_saved = s->figures.most_saved,
    };

    /*
     * Prefer the registers that are factors. Where the builder has folded a constant factor away, no read looks like
     * one, so the first two are taken.
     */
    if (pick_operands(s, true, &row) || pick_operands(s, false, &row))
        planner->arithmetic[planner->arithmetic_count++] = row;
}

/* An instruction that both loads and stores, as an atomic one does, counts as a load. */
static void plan_access(struct timing_planner *planner, const struct planned_insn *s)
{
    planner->accesses[planner->access_count++] = (struct timed_access){
        .insn = planner->insn_count,
        .alignment = MIN(s->usage->bytes_moved / (s->usage->loads + s->usage->stores), sizeof(uint32_t)),
        .is_store = s->usage->loads == 0,
        .address_word = RECORD_HEADER_SIZE + s->ir->tracing.address_index,
        .size = ir_usage_access_size(s->usage),
    };
}

void plan_insn(struct timing_planner *planner, const struct guest *guest, const struct ir_builder *ir,
               const struct timing_insn *timing)
{
    struct planned_insn planned_insn = { guest, ir, &timing->usage, insn_figures_of(guest->core, timing) };
    struct timed_insn *insn = &planner->insns[planner->insn_count];

    *insn = (struct timed_insn){
        .first_more = planner->more_count,
        .busy = planned_insn.figures.busy,
        .latency = planned_insn.figures.latency,
        .unit = planned_insn.figures.unit,
        .rule = planned_insn.figures.rule,
        .cause = cause_of(timing->timing_class),
        .is_speculated = guest->core->speculates && timing->timing_class == TIMING_BRANCH,
        .loads = timing->usage.loads > 0,
        .stores = timing->usage.stores > 0,
    };
    insn->more_sources = list_operands(planner, &planned_insn, insn, false);
    insn->more_results = list_operands(planner, &planned_insn, insn, true);
    if (ir->tracing.address_index != IR_NOT_TRACED)
        plan_access(planner, &planned_insn);
    if (planned_insn.figures.most_saved > 0)
        plan_arithmetic(planner, &planned_insn);
    planner->insn_count++;
}

static bool is_single_load(const struct timing_insn *insn)
{
    return insn->timing_class == TIMING_LOAD || insn->timing_class == TIMING_LOAD_NARROW;
}

/* Takes one cycle off a load, and off the results that it loads. An updated base register keeps its time. */
static void shorten(struct timed_insn *insn)
{
    insn->busy -= insn->busy > 1;
    for (struct timed_operand *result = insn->results; result < insn->results + USUAL_RESULTS; result++)
        result->delay -= stamp_cycle(result->delay) >= insn->latency ? STAMP_CYCLE : 0;
    insn->latency--;
}

/*
 * Applies Cortex-M's rules for neighbouring instructions, `load_overlap` and `folds_it`. The data phase of a load
 * overlaps the address phase of the next access. An access whose address comes from that load still waits, since it
 * needs its address early (FIGURE_EARLY).
 */
static void apply_rules(struct timing_planner *planner, const struct core_parts *parts, const struct block *block,
                        const struct timing_insn *timings)
{
    for (unsigned i = 1; i < block->insn_count; i++) {
        bool is_access = is_single_load(&timings[i]) || timings[i].timing_class == TIMING_STORE;
        bool branches = i + 1 == block->insn_count && block->exits[BLOCK_END].is_branch;
        if (parts->load_overlap && is_single_load(&timings[i - 1]) && is_access && !branches)
            shorten(&planner->insns[i - 1]);
        if (parts->folds_it && timings[i].timing_class == TIMING_IF_THEN && block->insns[i - 1].size == 2)
            planner->insns[i].rule = ISSUE_FOLDED;
    }
}

static void plan_fetches(struct timed_block *timed, const struct guest *guest, const struct block *block)
{
    struct block_line lines[BLOCK_MAX_LINES];

    timed->fetch_count =
        block_lines(block, guest->arch->address_mask, guest->core->parts.caches[CACHE_L1I].line, lines);
    timed->fetches = alloc_copy(lines, timed->fetch_count * sizeof *lines);
}

/*
 * An address delays its block if it is misaligned, or if its top bit is set: a skipped access leaves its word all ones.
 */
static void plan_delay_masks(struct timed_block *timed, unsigned value_count)
{
    timed->delay_masks = alloc_zeroed(MAX(value_count, MASKED_TRACE_VALUES), sizeof *timed->delay_masks);
    for (const struct timed_access *access = timed->accesses; access < timed->accesses + timed->access_count; access++)
        timed->delay_masks[access->address_word - RECORD_HEADER_SIZE] = (uint64_t)1 << 63 | (access->alignment - 1);
}

static struct timed_branch plan_branch(const struct guest *guest, const struct block *block,
                                       const struct ir_usage *usage)
{
    struct timed_branch branch = timed_branch_of(block, guest->arch->address_mask);

    branch.taken_cycles = guest->core->exits[core_exit_of(&block->exits[BLOCK_END], usage)].value;
    branch.not_taken_cycles = guest->core->exits[CORE_EXIT_NOT_TAKEN].value;
    return branch;
}

struct timed_block *plan_finish(struct timing_planner *planner, const struct guest *guest, struct block *block,
                                const struct timing_insn *timings, struct ir_builder *ir)
{
    unsigned value_count = ir->tracing.count;
    struct timed_block *timed = NEW(struct timed_block);

    apply_rules(planner, &guest->core->parts, block, timings);
    *timed = (struct timed_block){
        .location = block->location,
        .next_location = block->next_location,
        .record_size = RECORD_HEADER_SIZE + value_count,
        .insn_count = block->insn_count,
        .access_count = planner->access_count,
        .arithmetic_count = planner->arithmetic_count,
        .starts_misaligned =
            guest->core->parts.misaligned_target > 0 && timings[0].is_wide_thumb && bit(block->location, 1),
        .accesses = alloc_copy(planner->accesses, planner->access_count * sizeof *timed->accesses),
        .branch = plan_branch(guest, block, &timings[block->insn_count - 1].usage),
        .arithmetic = alloc_copy(planner->arithmetic, planner->arithmetic_count * sizeof *timed->arithmetic),
        .insns = alloc_copy(planner->insns, block->insn_count * sizeof *timed->insns),
        .more_operands = alloc_copy(planner->more_operands, planner->more_count * sizeof *timed->more_operands),
        .schedules = NEW(struct schedule),
        .events = alloc_zeroed(block->insn_count, sizeof *timed->events),
    };
    plan_fetches(timed, guest, block);
    plan_delay_masks(timed, value_count);

    /* While the block runs, the cpu points to the end of its record. */
    for (struct ir_op *op = ir->ops; op < ir->ops + ir->count; op++) {
        if (op->opcode == IR_TRACE)
            op->trace_index = (int16_t)(op->trace_index - (int)value_count);
    }
    return timed;
}

struct timing_events timed_block_events(const struct timed_block *block, unsigned insn)
{
    struct timing_events events = block->events[insn];

    for (unsigned slot = 0; slot <= block->schedule_mask; slot++) {
        const struct schedule *schedule = &block->schedules[slot];
        for (unsigned cause = 0; schedule->after && cause < CAUSE_COUNT; cause++)
            events.counts[cause] += schedule->count * schedule->cycles[insn][cause];
    }
    return events;
}

void timed_block_clear_counts(struct timed_block *block)
{
    memset(block->events, 0, block->insn_count * sizeof *block->events);
    for (unsigned slot = 0; slot <= block->schedule_mask; slot++)
        block->schedules[slot].count = 0;
}

void timed_block_destroy(struct timed_block *block)
{
    if (!block)
        return;
    for (unsigned slot = 0; slot <= block->schedule_mask; slot++)
        free(block->schedules[slot].cycles);
    free(block->schedules);
    free(block->fetches);
    free(block->delay_masks);
    free(block->accesses);
    free(block->arithmetic);
    free(block->insns);
    free(block->more_operands);
    free(block->events);
    free(block);
}
