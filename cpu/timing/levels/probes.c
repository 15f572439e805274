/* Lists the lines of code and the groups of accesses of a block that has just been lifted. */
#include "cpu/timing/levels/probes.h"

#include "cpu/lift/arch.h"

enum {
    MAX_LINES_IN_GROUP = 4,
};

/* An address, as a value of the IR plus a constant. The base is IR_NONE if all of it is constant. */
struct split_address {
    ir_ref base;
    int64_t offset;
};

/* The group that is being gathered. */
struct group {
    struct probe *first; /* Null if there is none. */
    ir_ref base;
    int64_t low, high; /* Its offsets from the base: of its lowest byte, and just past its highest. */
};

static struct split_address split_address(const struct ir_op *ops, ir_ref ref)
{
    unsigned bits = 8 * ir_type_size(ops[ref].type);
    uint64_t offset = 0;

    for (; ops[ref].opcode == IR_ADD && ops[ops[ref].b].opcode == IR_CONST; ref = ops[ref].a)
        offset += ops[ops[ref].b].constant;
    if (ops[ref].opcode == IR_CONST)
        return (struct split_address){ IR_NONE, sign_extend(offset + ops[ref].constant, bits) };
    return (struct split_address){ ref, sign_extend(offset, bits) };
}

/* Whether an access is so near the group that no line between them could go untouched. */
static bool can_join(const struct group *group, struct split_address address, unsigned size, int64_t line)
{
    /* The difference is worked out unsigned, since two constants may be any distance apart. */
    int64_t low = (int64_t)((uint64_t)address.offset - (uint64_t)group->low), span = group->high - group->low;

    if (!group->first || address.base != group->base || low <= -line - (int64_t)size || low >= span + line)
        return false;
    return MAX(span, low + size) - MIN(low, 0) <= MAX_LINES_IN_GROUP * line;
}

static void add_to_group(struct group *group, struct probe *access, struct split_address address, int64_t line)
{
    if (!can_join(group, address, access->size, line))
        *group = (struct group){ access, address.base, address.offset, address.offset };

    int64_t low = MIN(group->low, address.offset);
    for (struct probe *member = group->first; member < access; member++)
        member->offset += group->low - low;
    access->offset = address.offset - low;
    group->low = low;
    group->high = low + MAX(group->high - low, access->offset + access->size);
    group->first->span = group->high - low;
    group->first->group_size++;
}

/* An instruction is probed at the address of its first access. Accesses that may not run together share no group. */
static void plan_accesses(struct probe *next, const struct guest *guest, struct lifted_block lifted,
                          const uint16_t *starts)
{
    const struct ir_op *ops = lifted.ir->ops;
    struct group group = { 0 };
    unsigned unplanned = 0; /* The first instruction that may still need a probe. */

    for (const struct ir_op *op = ops; op < ops + lifted.ir->count; op++) {
        if (op->opcode == IR_IF || op->opcode == IR_END_IF || op->opcode == IR_LEAVE_UNLESS)
            group.first = NULL;
        if (!ir_opcode_has(op->opcode, IR_ACCESSES_MEMORY) || op->insn < unplanned)
            continue;

        const struct ir_usage *usage = &lifted.insns[op->insn].usage;
        if (usage->loads + usage->stores == 0)
            continue;
        next->address = hierarchy_instruction_number(lifted.block->location, op->insn);
        next->start = starts[op->insn];
        next->insn = op->insn;
        next->is_store = usage->loads == 0;
        next->size = ir_usage_access_size(usage);
        next->hint = lifted.hints->accesses[op->insn];
        add_to_group(&group, next++, split_address(ops, op->a), guest->core->parts.caches[CACHE_L1D].line);
        unplanned = op->insn + 1;
    }
}

static unsigned count_accesses(struct lifted_block lifted)
{
    unsigned count = 0, uncounted = 0;

    for (const struct ir_op *op = lifted.ir->ops; op < lifted.ir->ops + lifted.ir->count; op++) {
        const struct ir_usage *usage = &lifted.insns[op->insn].usage;
        if (ir_opcode_has(op->opcode, IR_ACCESSES_MEMORY) && op->insn >= uncounted &&
            usage->loads + usage->stores > 0) {
            count++;
            uncounted = op->insn + 1;
        }
    }
    return count;
}

struct probed_block *probes_plan(const struct guest *guest, struct lifted_block lifted, bool has_ideal_memory,
                                 struct arena *arena)
{
    const struct block *block = lifted.block;
    const struct core_parts *parts = &guest->core->parts;
    struct block_line lines[BLOCK_MAX_LINES];
    unsigned fetch_count =
        has_ideal_memory ? 0 : block_lines(block, guest->arch->address_mask, parts->caches[CACHE_L1I].line, lines);
    unsigned access_count = has_ideal_memory ? 0 : count_accesses(lifted);
    struct probed_block *probed =
        arena_take(arena, sizeof *probed + (fetch_count + access_count) * sizeof(struct probe));
    uint16_t starts[BLOCK_MAX_INSNS];

    for (unsigned i = 0, start = 0; i < block->insn_count; start += block->insns[i++].cycles)
        starts[i] = MIN(start, UINT16_MAX);
    for (unsigned i = 0; i < fetch_count; i++) {
        probed->probes[i].address = lines[i].address;
        probed->probes[i].insn = lines[i].insn;
        probed->probes[i].offset = i == 0 ? (block->location & guest->arch->address_mask) - lines[0].address : 0;
        probed->probes[i].start = starts[lines[i].insn];
    }
    if (access_count > 0)
        plan_accesses(probed->probes + fetch_count, guest, lifted, starts);

    probed->branch = timed_branch_of(block, guest->arch->address_mask);
    probed->branch.exists &= parts->predictor.kind != PREDICTOR_NONE;
    probed->branch.taken_cycles = block->exits[BLOCK_END].extra_cycles;
    probed->branch.not_taken_cycles = block->exits[BLOCK_SKIPPED].extra_cycles;
    probed->may_be_taken = !probed->branch.is_conditional || probed->branch.is_computed ||
                           block->exits[BLOCK_END].target != block->next_location;
    probed->next_location = block->next_location;
    probed->branch_start = block->cycles;
    probed->insn_count = block->insn_count;
    probed->fetch_count = fetch_count;
    probed->access_count = access_count;
    probed->hint = lifted.hints->branch;
    return probed;
}

void probes_add_events(const struct probed_block *block, struct timing_events *by_insn)
{
    for (unsigned i = 0; i < (unsigned)block->fetch_count + block->access_count; i++) {
        const struct probe *probe = &block->probes[i];
        uint64_t *events = by_insn[probe->insn].counts;
        bool is_fetch = i < block->fetch_count;

        events[is_fetch ? CAUSE_FETCH_MISS : CAUSE_DATA_MISS] += probe->counts.counts[DATA_MISS_CYCLES];
        events[is_fetch ? COUNT_L1I_MISSES : COUNT_L1D_MISSES] += probe->counts.counts[DATA_L1D_MISSES];
        events[COUNT_L2_MISSES] += probe->counts.counts[DATA_L2_MISSES];
        events[COUNT_PAGE_FAULTS] += probe->counts.counts[DATA_PAGE_FAULTS];
    }
    by_insn[block->insn_count - 1].counts[COUNT_MISPREDICTS] += block->mispredicts;
    by_insn[block->insn_count - 1].counts[CAUSE_MISPREDICT] += block->mispredict_cycles;
}

void probes_clear_counts(struct probed_block *block)
{
    for (unsigned i = 0; i < (unsigned)block->fetch_count + block->access_count; i++)
        block->probes[i].counts = (struct data_counts){ 0 };
    block->mispredicts = block->mispredict_cycles = 0;
}
