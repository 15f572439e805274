/* The engine's side of a block that is walked, one instruction at a time. */
#include <string.h>

#include "cpu/engine/state.h"
#include "cpu/interp/walk.h"

struct walker {
    struct engine *engine;
    unsigned insn;
    uint8_t before[IR_STATE_SIZE]; /* The guest's state as that instruction began. */
};

static void consult_debugger(const struct walker *walker)
{
    struct engine *engine = walker->engine;
    const struct engine_debugger *debugger = engine->options.debugger;

    debugger->before_insn(debugger->context,
                          cost_add(engine_clock(engine), block_prefix_cost(engine->interp.block, walker->insn)));

    /* The rest of the block may hold the old values, so it has to be given up. */
    engine->was_redirected = memcmp(walker->before, engine->cpu, engine->guest->arch->state_size) != 0;
}

static bool may_go_on(struct engine *engine)
{
    const struct engine_debugger *debugger = engine->options.debugger;
    bool needs_platform = debugger->needs_platform(debugger->context);

    engine->turn_is_over |= needs_platform;
    return !engine->was_redirected && !needs_platform;
}

static bool before_insn(void *context, unsigned insn)
{
    struct walker *walker = context;
    struct engine *engine = walker->engine;

    walker->insn = insn;
    memcpy(walker->before, engine->cpu, engine->guest->arch->state_size);
    if (engine->was_redirected)
        engine->was_redirected = false;
    else
        consult_debugger(walker);
    return may_go_on(engine);
}

/* The debugger sees the registers as a fault would leave them. If it only looks, the instruction goes on midway. */
static bool before_access(void *context, uint64_t address, unsigned size, bool is_store)
{
    const struct walker *walker = context;
    struct engine *engine = walker->engine;
    const struct engine_debugger *debugger = engine->options.debugger;
    size_t state_size = engine->guest->arch->state_size;
    uint8_t midway[IR_STATE_SIZE];

    if (!debugger->stops_at_access(debugger->context, address, size, is_store))
        return true;
    memcpy(midway, engine->cpu, state_size);
    memcpy(engine->cpu, walker->before, state_size);
    consult_debugger(walker);
    if (!may_go_on(engine))
        return false;
    memcpy(engine->cpu, midway, state_size);
    return true;
}

static bool reach_device(void *context, struct device_access *access)
{
    const struct engine *engine = ((const struct walker *)context)->engine;
    return engine->options.access_device(engine->options.device_context, access);
}

struct block_outcome engine_walk(struct engine *engine, struct block *block, uint64_t max_insns, bool is_watched)
{
    struct walker walker; /* Not cleared, since every access of a device comes this way. */
    struct walk_hooks hooks = {
        .before_insn = is_watched ? before_insn : NULL,
        .before_access = is_watched ? before_access : NULL,
        .access_device = block->reaches_devices ? reach_device : NULL,
        .context = &walker,
    };

    walker.engine = engine;
    engine->interp.block = block;
    return walk_block(engine->cpu, engine->interp.frame.values, block, max_insns, &hooks);
}
